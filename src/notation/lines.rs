//! Bytes to lines of text, in bounded memory, however the text was saved.
//!
//! Text may be UTF-8 or UTF-16, and lines may end in LF, CRLF or CR. A line that is not valid
//! UTF-8 is read as Windows-1252. Byte-order marks are dropped at the start of every line, since
//! joined files keep theirs.

use std::{
    borrow::Cow,
    io::{self, Read},
};

use encoding_rs::{Decoder, Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The longest line that is kept whole, in bytes.
pub const MAX_LINE: usize = 1 << 20;

/// A line without its end.
pub struct TextLine<'a> {
    /// Counted from 1.
    pub number: u64,
    pub text: Cow<'a, str>,
    /// The line was over [`MAX_LINE`], and `text` is only its start.
    pub too_long: bool,
}

enum Decoding {
    /// Too few bytes have come to tell.
    Unknown,
    Bytes,
    Utf16(Decoder),
}

/// Takes bytes as they come and hands out whole lines. Empty it before feeding it again.
pub struct LineBuffer {
    decoding: Decoding,
    /// Whether UTF-16 needs an ASCII character after its mark.
    wary: bool,
    bytes: Vec<u8>,
    /// Where the next line starts.
    start: usize,
    /// No line ends between `start` and here.
    scanned: usize,
    after_return: bool,
    ended: bool,
    number: u64,
}

impl LineBuffer {
    /// For a text file.
    fn new() -> Self {
        Self {
            decoding: Decoding::Unknown,
            wary: false,
            bytes: Vec::new(),
            start: 0,
            scanned: 0,
            after_return: false,
            ended: false,
            number: 0,
        }
    }

    /// For commands, where a few stray bytes must not turn all that follows into UTF-16.
    pub fn for_commands() -> Self {
        Self {
            wary: true,
            ..Self::new()
        }
    }

    /// Adds bytes. None at all mean the end of the input.
    pub fn feed(&mut self, chunk: &[u8]) {
        self.bytes.drain(..self.start);
        self.scanned -= self.start;
        self.start = 0;
        if self.scanned > MAX_LINE {
            // One byte over the limit stays, to mark the line as too long.
            self.bytes.drain(MAX_LINE + 1..self.scanned);
            self.scanned = MAX_LINE + 1;
        }
        self.ended |= chunk.is_empty();
        self.append(chunk);
        if matches!(self.decoding, Decoding::Unknown) {
            self.choose_decoding();
        }
    }

    fn append(&mut self, chunk: &[u8]) {
        if let Decoding::Utf16(decoder) = &mut self.decoding {
            // A byte of UTF-16 never takes over three of UTF-8, and a few may be held over.
            let mut text = String::with_capacity(3 * chunk.len() + 16);
            let _ = decoder.decode_to_string(chunk, &mut text, self.ended);
            self.bytes.extend_from_slice(text.as_bytes());
        } else {
            self.bytes.extend_from_slice(chunk);
        }
    }

    fn choose_decoding(&mut self) {
        let utf16: Option<&Encoding> = match self.bytes[..] {
            [0xff, 0xfe, 1..0x80, 0, ..] => Some(UTF_16LE),
            [0xfe, 0xff, 0, 1..0x80, ..] => Some(UTF_16BE),
            [0xff, 0xfe, ..] | [1..0x80, 0, 1..0x80, 0, ..] if !self.wary => Some(UTF_16LE),
            [0xfe, 0xff, ..] | [0, 1..0x80, 0, 1..0x80, ..] if !self.wary => Some(UTF_16BE),
            [_] | [0xfe | 0xff | 0, _] | [0xfe | 0xff | 0, _, _] | [_, 0] | [_, 0, _]
                if !self.ended =>
            {
                return;
            }
            _ => None,
        };
        self.decoding = match utf16 {
            Some(encoding) => Decoding::Utf16(encoding.new_decoder_without_bom_handling()),
            None => Decoding::Bytes,
        };
        let held = std::mem::take(&mut self.bytes);
        self.append(&held);
    }

    /// Whether the input has ended and every line has been handed out.
    pub fn is_done(&self) -> bool {
        self.ended && self.start == self.bytes.len()
    }

    /// Whether `pop` has a line to give.
    fn has_line(&mut self) -> bool {
        if matches!(self.decoding, Decoding::Unknown) {
            return false;
        }
        if self.after_return {
            // Text-mode writers on Windows turn CRLF into CR CR LF.
            self.start += match self.bytes[self.start..] {
                [] | [b'\r'] if !self.ended => return false,
                [b'\n', ..] => 1,
                [b'\r', b'\n', ..] => 2,
                _ => 0,
            };
            self.scanned = self.start;
            self.after_return = false;
        }
        let unscanned = &self.bytes[self.scanned..];
        self.scanned += memchr::memchr2(b'\n', b'\r', unscanned).unwrap_or(unscanned.len());
        self.scanned < self.bytes.len() || (self.ended && self.start < self.bytes.len())
    }

    /// The next whole line, if it has come.
    pub fn pop(&mut self) -> Option<TextLine<'_>> {
        if !self.has_line() {
            return None;
        }
        let line = &self.bytes[self.start..self.scanned];
        self.after_return = self.bytes.get(self.scanned) == Some(&b'\r');
        self.start = self.bytes.len().min(self.scanned + 1);
        self.scanned = self.start;
        self.number += 1;
        let too_long = line.len() > MAX_LINE;
        let mut line = &line[..line.len().min(MAX_LINE)];
        while let Some(rest) = line.strip_prefix("\u{feff}".as_bytes()) {
            line = rest;
        }
        Some(TextLine {
            number: self.number,
            text: str::from_utf8(line).map_or_else(
                |_| WINDOWS_1252.decode_without_bom_handling(line).0,
                Cow::Borrowed,
            ),
            too_long,
        })
    }
}

/// The lines of a file or a pipe, each as soon as it has come.
pub struct Lines<R> {
    reader: R,
    buffer: LineBuffer,
    chunk: Vec<u8>,
}

impl<R: Read> Lines<R> {
    pub fn new(reader: R) -> Self {
        Self {
            reader,
            buffer: LineBuffer::new(),
            chunk: vec![0; 64 << 10],
        }
    }

    /// The next line, or `None` at the end.
    pub fn next_line(&mut self) -> io::Result<Option<TextLine<'_>>> {
        while !self.buffer.has_line() && !self.buffer.is_done() {
            match self.reader.read(&mut self.chunk) {
                Ok(length) => self.buffer.feed(&self.chunk[..length]),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(self.buffer.pop())
    }
}
