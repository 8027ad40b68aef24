//! Data that the `tilefish` crate embeds. It is a crate of its own so that each stays small enough
//! to publish, and is of no use to any other.

#![no_std]

/// The weights of the 3x4 evaluator.
pub static PATTERNS_3X4: &[u8] = include_bytes!("3x4.weights");

/// The table of the 4x4 crises.
pub static CRISES: &[u8] = include_bytes!("4x4-10.table");
