//! Exact play: the solver, and the tables that it makes. `docs/tables.md` explains both.

mod codec;
mod layers;
mod shelf;
mod solver;
mod table;
#[cfg(test)]
mod tests;

pub use shelf::{SOLVED_AT_ONCE, Shelf, cache_folder};
pub use solver::{MOST_CELLS, Step, solve};
pub use table::{Prospects, Summary, Table};
