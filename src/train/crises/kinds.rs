//! Where the plan of each crisis starts, and how fine a difference matters in it.

use crate::game::{Board, Nibbles};

pub struct Kind {
    pub large_tiles: u8,
    /// The formations that the network comes with, each with its share.
    starts: &'static [(&'static str, f32)],
    /// Slides whose risks lie this near are both explored.
    pub near: f32,
    /// The least doubt in the network's risk of a board.
    pub least_doubt: f32,
    /// Once the 512 can be made, a board with less risk than this is left to the network.
    pub safe: f32,
    /// Its share of all the boards that are solved, and of those that the table holds.
    pub share: f64,
}

#[rustfmt::skip]
pub static KINDS: [Kind; 3] = [
    Kind {
        large_tiles: 5, near: 3e-5, least_doubt: 1e-4, safe: 0.002, share: 0.62,
        starts: &[("8192 4096 512 4/2048 1024 4 0/4 2 0 0/2 4 0 2", 0.9), ("8192 4096 2048 2/1024 512 0 2/8 8 0 0/4 0 0 0", 0.1)],
    },
    Kind {
        large_tiles: 6, near: 2e-4, least_doubt: 1e-3, safe: 0.01, share: 0.28,
        starts: &[("16384 8192 1024 8/4096 2048 512 8/2 0 2 0/0 2 0 0", 1.0)],
    },
    Kind {
        large_tiles: 7, near: 1e-4, least_doubt: 1e-3, safe: 0.01, share: 0.10,
        starts: &[("32768 16384 2048 2/8192 4096 1024 8/512 4 0 0/4 2 0 2", 0.7), ("32768 16384 2048 512/8192 4096 1024 8/2 0 4 0/0 0 0 2", 0.3)],
    },
];

impl Kind {
    /// Packed boards with the slider to move, and their shares.
    pub fn starts(&self) -> impl Iterator<Item = (u64, f32)> {
        self.starts.iter().map(|&(text, share)| {
            let board: Board = text.parse().expect("a start is a board");
            (Nibbles::pack(board.into()), share)
        })
    }

    /// The sum of its large tiles.
    pub fn base(&self) -> usize {
        512 * ((1 << self.large_tiles) - 1)
    }
}
