//! Bytes to lines of text, in bounded memory. Lines may end in LF, CRLF or CR.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::{Decoder, Encoding};

use crate::notation::MAX_LINE;

/// The number of a line from 1, its text without the end, and 0.
/// A line of over [`MAX_LINE`] comes in parts, which are counted from 1 in place of that 0.
pub type TextLine<'a> = (u64, &'a str, usize);

/// Takes bytes as they come and hands out lines. Empty it before feeding it again.
#[derive(Default)]
pub struct LineBuffer {
    /// `None` once the input has ended.
    decoder: Option<Decoder>,
    text: String,
    /// Where the next line starts, and how far from there no line ends.
    start: usize,
    scanned: usize,
    /// What may still come of the last line's end. Text-mode writers on Windows make CR CR LF.
    after_return: bool,
    parts: usize,
    number: u64,
}

impl LineBuffer {
    /// A byte-order mark overrides the `encoding`.
    pub fn new(encoding: &'static Encoding) -> Self {
        Self {
            decoder: Some(encoding.new_decoder()),
            ..Self::default()
        }
    }

    /// Adds bytes. None at all mean the end of the input.
    pub fn feed(&mut self, chunk: &[u8]) {
        self.text.drain(..std::mem::take(&mut self.start));
        if let Some(decoder) = &mut self.decoder {
            let room = decoder.max_utf8_buffer_length(chunk.len());
            let mut text = String::with_capacity(room.unwrap_or_default());
            let _ = decoder.decode_to_string(chunk, &mut text, chunk.is_empty());
            self.text += &text;
        }
        self.decoder.take_if(|_| chunk.is_empty());
    }

    /// Whether the input has ended and every line has been handed out.
    pub fn is_done(&self) -> bool {
        self.decoder.is_none() && self.start == self.text.len()
    }

    fn has_line(&mut self) -> bool {
        if self.after_return {
            self.start += match self.text.as_bytes()[self.start..] {
                [] | [b'\r'] if self.decoder.is_some() => return false,
                [b'\n', ..] => 1,
                [b'\r', b'\n', ..] => 2,
                _ => 0,
            };
            self.after_return = false;
        }
        let rest = &self.text.as_bytes()[self.start..];
        self.scanned += memchr::memchr2(b'\n', b'\r', &rest[self.scanned..])
            .unwrap_or(rest.len() - self.scanned);
        self.scanned < rest.len()
            || self.scanned > MAX_LINE
            || self.decoder.is_none() && !rest.is_empty()
    }

    /// The next line, if it has come.
    pub fn pop(&mut self) -> Option<TextLine<'_>> {
        self.has_line().then_some(())?;
        let rest = &self.text[self.start..];
        let mut text = &rest[..std::mem::take(&mut self.scanned)];
        let is_end = text.len() <= MAX_LINE;
        if !is_end {
            // A long list is cut between two of its items.
            text = &text[..text.floor_char_boundary(MAX_LINE)];
            let item_end = text.rfind([']', '}']).or(text.rfind("\","));
            text = &text[..item_end.map_or(text.len(), |at| at + 1)];
        }
        self.after_return = is_end && rest[text.len()..].starts_with('\r');
        self.start += rest.len().min(text.len() + usize::from(is_end));
        let part = self.parts + usize::from(!is_end || self.parts > 0);
        self.number += u64::from(part <= 1);
        self.parts = if is_end { 0 } else { part };
        Some((self.number, text, part))
    }
}

/// The lines of a file or a pipe, each as soon as it has come.
pub struct Lines<R>(BufReader<R>, LineBuffer);

impl<R: Read> Lines<R> {
    pub fn new(source: R, encoding: &'static Encoding) -> Self {
        Self(BufReader::new(source), LineBuffer::new(encoding))
    }

    /// The next line, or `None` at the end.
    pub fn next_line(&mut self) -> io::Result<Option<TextLine<'_>>> {
        let Self(source, lines) = self;
        while !lines.has_line() && !lines.is_done() {
            lines.feed(source.fill_buf()?);
            source.consume(source.buffer().len());
        }
        Ok(lines.pop())
    }
}
