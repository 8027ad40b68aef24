//! Mistakes in a game: reads it from a record or a log, and searches for better slides.

mod columns;
mod connect;
mod game;
mod judge;
mod log_line;
mod show;
mod source;

pub use judge::Review;
pub use source::{Choice, read};
