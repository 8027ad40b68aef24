//! The analysis board: one page, and the requests that it makes.
//!
//! The page holds the games. Each request is a bounded piece of work on the board that it brings,
//! so nothing runs once the page is closed.

mod analyst;
mod hinter;
mod page;

pub use analyst::{Analyst, Bot, LARGEST_UPLOAD, WATCHED_MOVETIME};
pub use hinter::Hinter;
pub use page::Home;
