//! Gathers replies, so that a whole answer takes one write.

use std::{
    fmt::{Display, Write},
    io,
};

use super::Wire;

#[derive(Default)]
pub struct Outbox {
    text: String,
}

impl Outbox {
    pub fn send(&mut self, line: impl Display) {
        // Writing to a string cannot fail.
        let _ = writeln!(self.text, "{line}");
    }

    pub fn flush(&mut self, wire: &mut impl Wire) -> io::Result<()> {
        if !self.text.is_empty() {
            wire.send(&self.text)?;
            self.text.clear();
        }
        Ok(())
    }
}
