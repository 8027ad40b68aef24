//! Mistakes in a game: reads it from a record or a log, and searches for better slides.

mod connect;
mod game;
mod habits;
mod judge;
mod profile;
mod show;
mod show_profile;
mod source;

pub use habits::Habit;
pub use judge::{Review, confirmed_mistakes, searched_look};
pub use profile::Profile;
pub use source::{Choice, read};
