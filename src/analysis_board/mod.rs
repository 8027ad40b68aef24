//! The analysis board: one page, and the requests that it makes.
//!
//! The page holds the games. Each request is a bounded piece of work on the board that it brings,
//! so nothing runs once the page is closed.

mod analyst;
mod bot;
mod hinter;
mod server;

pub use analyst::Analyst;
pub use bot::Bot;
pub use server::listen;
