//! From a board to the rows that it selects.
//!
//! The board is first brought to a standard form, so that boards that play alike share weights.
//! Above 512, each run of missing tile values is shrunk to one. Then the board is turned or
//! mirrored so that its weight lies in the top left corner and along the top row.

use bytemuck::cast;

use super::shape::{MAX_PATTERNS, STAGES, Shape};
use crate::game::{Board, Simd};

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

/// The eight symmetries: for each cell of the turned board, the cell that it comes from.
pub const SYMMETRIES: [[u8; 16]; 8] = {
    let mut symmetries = [[0; 16]; 8];
    let mut index = 0;
    while index < 8 * 16 {
        let (symmetry, cell) = (index / 16, index % 16);
        let turned = if symmetry & 4 == 0 {
            cell
        } else {
            cell % 4 * 4 + cell / 4
        };
        symmetries[symmetry][cell] = (turned ^ ((symmetry & 1) * 3) ^ ((symmetry & 2) * 6)) as u8;
        index += 1;
    }
    symmetries
};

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
    cells: [u8; 16],
    stage: u8,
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
        Self { cells, stage }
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
        Self { cells, stage }
    }
}

/// The rows that one board selects.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct Selection {
    pub patterns: [[u32; 8]; MAX_PATTERNS / 8],
    pub stage: u32,
}

impl Selection {
    pub const NONE: Self = Self {
        patterns: [[0; 8]; MAX_PATTERNS / 8],
        stage: 0,
    };
}

/// Eight patterns, one in each 32-bit lane.
#[derive(Clone, Default)]
#[repr(C, align(32))]
struct Group {
    cells: [[u8; 4]; 8],
    floors: [[u8; 4]; 8],
    /// The highest symbol. Zero for a cell that the pattern does not have.
    tops: [[u8; 4]; 8],
    cell_strides: [[u8; 4]; 8],
    pair_strides: [[u16; 2]; 8],
    first_rows: [u32; 8],
}

/// A shape's patterns, laid out for vector code.
#[derive(Clone)]
pub struct Indexer {
    groups: Vec<Group>,
    patterns: usize,
}

impl Indexer {
    pub fn new(shape: &Shape) -> Self {
        let mut groups = vec![Group::default(); shape.patterns.len().div_ceil(8)];
        let mut first_row = STAGES;
        for (index, pattern) in shape.patterns.iter().enumerate() {
            let (group, lane) = (&mut groups[index / 8], index % 8);
            let (len, symbols) = (pattern.cells.len(), pattern.symbols());
            group.cells[lane][..len].copy_from_slice(&pattern.cells);
            group.floors[lane] = [pattern.floor; 4];
            group.tops[lane][..len].fill(pattern.cap - pattern.floor);
            group.cell_strides[lane] = [1, symbols as u8, 1, symbols as u8];
            group.pair_strides[lane] = [1, (symbols * symbols) as u16];
            group.first_rows[lane] = first_row as u32;
            first_row += pattern.rows();
        }
        Self {
            groups,
            patterns: shape.patterns.len(),
        }
    }

    /// The rows of the patterns in `selection`, without its stage.
    #[inline(always)]
    pub fn pattern_rows<'a>(&self, selection: &'a Selection) -> &'a [u32] {
        &selection.patterns.as_flattened()[..self.patterns]
    }

    #[inline(always)]
    pub fn select_portable(&self, standard: &Standard, selection: &mut Selection) {
        selection.stage = standard.stage.into();
        for (group, rows) in self.groups.iter().zip(&mut selection.patterns) {
            for (lane, row) in rows.iter_mut().enumerate() {
                let symbols = u32::from(group.cell_strides[lane][1]);
                let index = (0..4).rev().fold(0, |index, place| {
                    let exponent = standard.cells[usize::from(group.cells[lane][place])];
                    let symbol = exponent
                        .saturating_sub(group.floors[lane][place])
                        .min(group.tops[lane][place]);
                    index * symbols + u32::from(symbol)
                });
                *row = group.first_rows[lane] + index;
            }
        }
    }

    #[inline(always)]
    pub fn select_vector<S: Simd>(&self, s: S, standard: &Standard, selection: &mut Selection) {
        let cells = s.both_halves(&standard.cells);
        selection.stage = standard.stage.into();
        for (group, rows) in self.groups.iter().zip(&mut selection.patterns) {
            let exponents = s.shuffle(cells, cast(group.cells));
            let symbols = s.min8(
                s.saturating_sub8(exponents, cast(group.floors)),
                cast(group.tops),
            );
            let index = s.dot16(
                s.dot8(symbols, cast(group.cell_strides)),
                cast(group.pair_strides),
            );
            *rows = cast(s.add32(index, cast(group.first_rows)));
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
