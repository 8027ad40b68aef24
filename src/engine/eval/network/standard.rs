//! The standard form of a board, which lets boards that play alike share weights.
//!
//! Above 512, each run of missing tile values is shrunk to one. Then the board is turned or
//! mirrored so that its weight lies in the top left corner and along the top row.

use bytemuck::cast;

use crate::game::{Board, SYMMETRIES, Simd};

/// One for each set of tiles from 1024 up.
pub const STAGES: usize = 256;
/// One for each even tile sum below 2048, and each count of the larger powers of two in the sum.
pub const PHASES: usize = 7 * 1024;

/// The counts of tiles from 512 up that have heads of their own: up to three, four, five, and more.
pub const CROWDINGS: usize = 4;

/// The exponent of 512. The tiles above it make the stage.
const LAST_SMALL: u8 = 9;

/// For each stage, how far each exponent above [`LAST_SMALL`] is lowered.
static SHRINK: [[u8; 16]; STAGES] = {
    let mut table = [[0; 16]; STAGES];
    let mut stage = 0;
    while stage < STAGES {
        let mut above = 3;
        while above <= 8 {
            let two_missing_below = stage >> (above - 3) & 3 == 0;
            table[stage][above] = table[stage][above - 1] + two_missing_below as u8;
            above += 1;
        }
        stage += 1;
    }
    table
};

/// The bit in the stage of each exponent above [`LAST_SMALL`].
const STAGE_BIT: [u8; 16] = [0, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0];

/// How heavy each exponent from 2 up is, when the board is turned.
const MASS: [u8; 16] = [
    0, 1, 2, 3, 5, 8, 13, 21, 34, 52, 76, 106, 140, 176, 214, 255,
];
/// How strongly each cell of the standard form pulls.
const PULL: [u8; 16] = [40, 32, 26, 22, 18, 14, 12, 10, 6, 5, 4, 3, 1, 1, 0, 0];

/// [`PULL`] as each symmetry lays it over the unturned board.
const PULLS: [[u8; 16]; 8] = {
    let mut pulls = [[0; 16]; 8];
    let mut index = 0;
    while index < 8 * 16 {
        pulls[index / 16][SYMMETRIES[index / 16][index % 16] as usize] = PULL[index % 16];
        index += 1;
    }
    pulls
};

/// A board in its standard form.
#[derive(Clone, Copy, Default)]
pub struct Standard {
    pub cells: [u8; 16],
    pub stage: u8,
    /// How far the game has come. No slide changes it.
    pub phase: u16,
}

/// The phase of a board with half this tile sum, leaving out any 131072.
#[inline(always)]
fn phase(half_sum: u32) -> u16 {
    ((half_sum >> 10).count_ones().min(6) << 10 | half_sum & 1023) as u16
}

/// Which of `heads` serves a phase: by how many tiles from 512 up its sum holds, and then by how
/// much of the next 512. No slide changes that, so the same head judges all the slides on a board.
#[inline(always)]
pub fn head_of(phase: u16, heads: usize) -> usize {
    let phase = usize::from(phase);
    let large = (phase >> 10) + (phase >> 8 & 3).count_ones() as usize;
    let crowding = large.clamp(3, 2 + CROWDINGS) - 3;
    (crowding << 8 | phase & 255) * heads / (CROWDINGS << 8)
}

impl Standard {
    #[inline(always)]
    pub fn portable(board: Board) -> Self {
        let above = |exponent: u8| usize::from(exponent.saturating_sub(LAST_SMALL));
        let stage = board
            .0
            .iter()
            .fold(0, |stage, &exponent| stage | STAGE_BIT[above(exponent)]);
        let shrunk = board
            .0
            .map(|exponent| exponent - SHRINK[usize::from(stage)][above(exponent)]);
        let masses = shrunk.map(|exponent| MASS[usize::from(exponent.saturating_sub(2))]);
        let moments = PULLS.map(|pull| {
            (0..16)
                .map(|cell| i32::from(masses[cell]) * i32::from(pull[cell]))
                .sum()
        });
        let cells = SYMMETRIES[heaviest(moments, [0, 1, 2, 3, 4, 5, 6, 7])]
            .map(|cell| shrunk[usize::from(cell)]);
        let halves = board.0.map(|exponent| (1 << exponent >> 1) & 0xffff);
        Self {
            cells,
            stage,
            phase: phase(halves.into_iter().sum()),
        }
    }

    #[inline(always)]
    pub fn vector<S: Simd>(s: S, board: Board) -> Self {
        let board = s.both_halves(&board.0);
        let above = s.saturating_sub8(board, cast([LAST_SMALL; 32]));
        let [low, high, ..]: [u64; 4] = cast(s.shuffle(s.both_halves(&STAGE_BIT), above));
        let stage = [32, 16, 8]
            .iter()
            .fold(low | high, |bits, shift| bits | bits >> shift) as u8;
        let shrunk = s.sub8(
            board,
            s.shuffle(s.both_halves(&SHRINK[usize::from(stage)]), above),
        );

        let masses = s.shuffle(
            s.both_halves(&MASS),
            s.saturating_sub8(shrunk, cast([2_u8; 32])),
        );
        let mut sums: [S::Vector; 4] = cast(PULLS);
        for sum in &mut sums {
            *sum = s.dot16(s.dot8(masses, *sum), cast([1_i16; 16]));
        }
        let moments = s.pair_sums32(
            s.pair_sums32(sums[0], sums[1]),
            s.pair_sums32(sums[2], sums[3]),
        );
        let symmetry = heaviest(cast(moments), [0, 2, 4, 6, 1, 3, 5, 7]);
        let [cells, _]: [[u8; 16]; 2] =
            cast(s.shuffle(shrunk, s.both_halves(&SYMMETRIES[symmetry])));

        // One half of the vector sums the low bytes of the halved tiles, and the other the high.
        let places = s.min8(
            s.saturating_sub8(board, cast([[0_u8; 16], [8; 16]])),
            cast([9_u8; 32]),
        );
        let bytes = s.dot8(
            s.shuffle(s.both_halves(&STAGE_BIT), places),
            cast([1_u8; 32]),
        );
        let parts = s.dot16(bytes, cast([[1_i16; 8], [256; 8]]));
        let half_sum = cast::<_, [u32; 8]>(parts).into_iter().sum();
        Self {
            cells,
            stage,
            phase: phase(half_sum),
        }
    }
}

/// The symmetry with the largest moment, and the last of equals.
#[inline(always)]
fn heaviest(moments: [i32; 8], symmetries: [i32; 8]) -> usize {
    let mut best = 0;
    for (moment, symmetry) in moments.into_iter().zip(symmetries) {
        best = best.max(moment << 3 | symmetry);
    }
    (best & 7) as usize
}
