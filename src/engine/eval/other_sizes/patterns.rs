//! The default evaluator on 3x4: learned weights for patterns of six cells, whose sum is the
//! number of moves that the game has left. `examples/patterns.rs` trains them.

use super::recent::Recent;
use crate::engine::platform::Data;
use crate::game::{Grid, Nibbles, Size};

/// The cells of each pattern, on a packed board. Each is read on all four mirror images.
const PATTERNS: [u64; 5] = [
    0x0fff_0fff,
    0x00ff_00ff_00ff,
    0x0ff0_0ff0_0ff0,
    0x00ff_ffff,
    0xffff_00ff,
];
/// The weights that one board selects.
pub const READS: usize = 4 * PATTERNS.len();
/// All patterns share one table, by their hashes. Those that games meet seldom give way in training.
pub const WEIGHTS: usize = 1 << 21;
/// A stored weight is 16 bits, little-endian, in these parts of a move.
pub const UNIT: f32 = 4.0;
/// More moves than any game has.
pub const WON: f64 = 1e5;
/// A slide that falls this many moves behind counts as twice as bad.
pub const LAG: f64 = 200.0;

#[derive(Clone, Copy)]
pub struct Patterns {
    weights: &'static [[u8; 2]; WEIGHTS],
}

/// The places of the weights that a packed board selects.
#[inline(always)]
pub fn selected(nibbles: Nibbles, board: u64) -> [u32; READS] {
    let mut places = [0; READS];
    for (number, (places, mask)) in (1..).zip(places.chunks_mut(4).zip(PATTERNS)) {
        for (place, image) in places.iter_mut().zip(nibbles.mirrors(board)) {
            let hash = (image & mask | number << 48).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            *place = (hash >> (64 - WEIGHTS.ilog2())) as u32;
        }
    }
    places
}

impl Patterns {
    pub const SIZE: Size = Size::new(3, 4).expect("3x4 is a size");

    pub fn embedded() -> Option<Self> {
        Self::from_bytes(Data::Patterns.bytes())
    }

    pub fn from_bytes(bytes: &'static [u8]) -> Option<Self> {
        Some(Self {
            weights: bytes.as_chunks().0.try_into().ok()?,
        })
    }

    /// Whether the board is of their size, and holds no tile that a game cannot make.
    pub fn suit(board: Grid) -> bool {
        board.size().lying() == Self::SIZE && board.largest_tile() <= 1 << Self::SIZE.top_exponent()
    }

    #[inline(always)]
    pub(super) fn values(&self, boards: &[Grid], values: &mut [f64], recent: &mut Recent<i32>) {
        let nibbles = Nibbles::new(Self::SIZE).expect("3x4 can be packed");
        let weight =
            |place: u32| i32::from(i16::from_le_bytes(self.weights[place as usize % WEIGHTS]));
        for (board, value) in boards.iter().zip(values) {
            let board = Nibbles::pack(board.lying());
            let sum = recent.get(board, || {
                selected(nibbles, board).into_iter().map(weight).sum()
            });
            // A live board has this move at least.
            *value = 1.0 + f64::from(sum.max(0)) / f64::from(UNIT);
        }
    }
}
