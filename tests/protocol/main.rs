//! The engine as harnesses meet it: the real binary behind pipes.

#[path = "../common/mod.rs"]
pub mod common;

mod answers;
mod arbitrary;
mod errors;
mod order;
mod resources;
mod transcripts;
