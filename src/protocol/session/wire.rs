//! What carries a session's lines.

use std::{io, time::Duration};

use crate::notation::file::TextLine;

pub trait Wire {
    /// The next line, if it has come.
    fn line(&mut self) -> Option<TextLine<'_>>;

    /// Takes in more input if some comes within `patience`, and says whether it did.
    fn look(&mut self, patience: Duration) -> bool;

    /// Waits for more input. A wire that cannot wait says `false`, and the session returns to its caller.
    fn wait(&mut self) -> bool;

    /// Whether no line will ever come.
    fn has_ended(&self) -> bool;

    /// Sends whole lines.
    fn send(&mut self, text: &str) -> io::Result<()>;
}
