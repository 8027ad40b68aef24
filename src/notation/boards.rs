//! The boards of a file or a pipe, each as soon as its last line has come.

use std::io::{self, Read};

use super::{BoardError, BoardStream, Found, Lines, Notation, clean::clean, excerpt};

/// Yields each board or its error. Text without a single board is one error.
pub struct Boards<R> {
    lines: Lines<R>,
    stream: BoardStream,
    /// The error for the first line of text, until anything else is found.
    only_text: Option<Found>,
    found_any: bool,
}

impl<R: Read> Boards<R> {
    pub fn new(reader: R, notation: Notation) -> Self {
        Self {
            lines: Lines::new(reader),
            stream: BoardStream::new(notation),
            only_text: None,
            found_any: false,
        }
    }

    fn find(&mut self) -> io::Result<Option<Found>> {
        loop {
            if let Some(found) = self.stream.pop() {
                (self.only_text, self.found_any) = (None, true);
                return Ok(Some(found));
            }
            let Some(line) = self.lines.next_line()? else {
                self.stream.finish();
                let only_text = self.only_text.take();
                return Ok(self.stream.pop().or(only_text));
            };
            if line.too_long {
                self.stream.refuse(line.number, BoardError::TooLong);
                continue;
            }
            if !self.found_any && self.only_text.is_none() && !clean(&line.text).trim().is_empty() {
                self.only_text = Some(Found {
                    line: line.number,
                    board: Err(BoardError::NoBoard(excerpt(&line.text))),
                });
            }
            self.stream.push(line.number, &line.text);
        }
    }
}

impl<R: Read> Iterator for Boards<R> {
    type Item = io::Result<Found>;

    fn next(&mut self) -> Option<Self::Item> {
        self.find().transpose()
    }
}
