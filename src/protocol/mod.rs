//! The U2I protocol as types: commands, replies, limits and scores, read and written.

mod limits;

pub use limits::{Clock, Limits};
