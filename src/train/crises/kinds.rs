//! Where the plan of each crisis starts, and how fine a difference matters along it.

use crate::game::{Board, Nibbles};

/// The layers in which one 512 is built, and those by which its last merges may come late.
const STAGE: usize = 256;
pub const LATE: usize = 42;

/// The building of one 512.
pub struct Stage {
    /// Slides whose risks lie this near are both explored. Less is at stake before a harder stage.
    pub near: f32,
    /// The least doubt in the network's risk of a board.
    pub least_doubt: f32,
}

pub struct Kind {
    /// The exponent of the tile that it leads to.
    pub goal: u8,
    /// A board in the formation that the network comes with.
    start: &'static str,
    stages: &'static [Stage],
    /// Once the goal can be made, a board with less risk than this is left to the network.
    pub safe: f32,
    /// Its share of all the boards that are solved, and of those that the table holds.
    pub solved: f64,
    pub held: f64,
}

const fn stage(near: f32, least_doubt: f32) -> Stage {
    Stage { near, least_doubt }
}

#[rustfmt::skip]
pub static KINDS: [Kind; 3] = [
    Kind {
        goal: 14, safe: 0.002, solved: 0.26, held: 0.17,
        start: "8192 4096 512 4/2048 1024 4 0/4 2 0 0/2 4 0 2",
        stages: &[stage(3e-5, 1e-4)],
    },
    Kind {
        goal: 15, safe: 0.01, solved: 0.37, held: 0.30,
        start: "16384 8192 1024 4/4096 2048 4 0/4 2 0 0/2 4 0 2",
        stages: &[stage(3e-5, 1e-4), stage(2e-4, 1e-3)],
    },
    Kind {
        goal: 16, safe: 0.01, solved: 0.37, held: 0.53,
        start: "32768 16384 1024 8/8192 4096 512 8/2 0 2 0/0 2 0 0",
        stages: &[stage(2e-5, 1e-3), stage(5e-6, 1e-4), stage(2e-5, 1e-3), stage(3e-5, 1e-3), stage(1e-4, 1e-3)],
    },
];

impl Kind {
    /// Packed, with the slider to move.
    pub fn start(&self) -> u64 {
        let board: Board = self.start.parse().expect("a start is a board");
        Nibbles::pack(board.into())
    }

    /// The number of the layer whose tiles add up to the goal.
    pub fn last_steps(&self) -> usize {
        STAGE * self.stages.len()
    }

    pub fn layers(&self) -> usize {
        self.last_steps() + LATE
    }

    /// The number of a board's layer.
    pub fn number_of(&self, board: u64) -> usize {
        Nibbles::tile_sum(board) / 2 + self.last_steps() - (1 << (self.goal - 1))
    }

    pub fn stage(&self, number: usize) -> &Stage {
        &self.stages[number.saturating_sub(LATE) / STAGE]
    }
}
