//! The standard form of a board, which lets boards that play alike share weights.
//!
//! Above the least large tile, each run of missing tile values is shrunk to one. Then the board is
//! turned or mirrored so that its weight lies in the top left corner and along the top row.

use bytemuck::cast;

use crate::game::{Grid, Simd, Size};

/// One for each set of the eight tiles above the least large one.
pub const STAGES: usize = 256;
/// The counts of large tiles that have heads of their own. On 4x4: up to three, four, five, and more.
pub const CROWDINGS: usize = 4;
/// Cells are handled in parts of sixteen.
pub const PARTS: usize = 4;

/// For a set of the tiles above the least large one, how far each of those is lowered.
const fn lowerings(stage: usize) -> [u8; 16] {
    let (mut lowered, mut above) = ([0; 16], 3);
    while above < 16 {
        let two_missing_below = stage >> (above - 3) & 3 == 0;
        lowered[above] = lowered[above - 1] + two_missing_below as u8;
        above += 1;
    }
    lowered
}

static LOWERINGS: [[u8; 16]; STAGES] = {
    let (mut table, mut stage) = ([[0; 16]; STAGES], 0);
    while stage < STAGES {
        table[stage] = lowerings(stage);
        stage += 1;
    }
    table
};

/// The bit in the stage of each exponent above the least large one.
const STAGE_BIT: [u8; 16] = [0, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0];

/// How heavy each exponent from 2 up is when a 4x4 board is turned, below a shape's `level` and from there on.
#[rustfmt::skip]
const MASSES: [[u8; 16]; 2] = [
    [0, 1, 2, 3, 5, 8, 13, 21, 34, 52, 76, 106, 140, 176, 214, 255],
    [0, 1, 2, 5, 12, 26, 50, 80, 100, 110, 114, 117, 120, 123, 126, 129],
];
/// How strongly each cell of the standard form pulls. Other sizes stretch it over their cells.
const PULL: [u8; 16] = [40, 32, 26, 22, 18, 14, 12, 10, 6, 5, 4, 3, 1, 1, 0, 0];

/// A board in its standard form.
#[derive(Clone, Copy, Default)]
#[repr(C, align(16))]
pub struct Standard {
    /// In reading order, with no more rows than columns.
    pub cells: [[u8; 16]; PARTS],
    pub stage: u8,
    /// How far the game has come. No slide changes it.
    pub phase: u16,
}

/// What the standard form is on one size.
#[derive(Clone)]
#[repr(C, align(32))]
pub struct Frame {
    /// For each part and symmetry: the pull on each cell of the unturned board, and the cell that
    /// each of the turned board's comes from.
    pulls: [[[u8; 16]; 8]; PARTS],
    turns: [[[u8; 16]; 8]; PARTS],
    masses: [[[u8; 16]; 2]; 2],
    /// The fewest large tiles in the sum of a board that takes the second masses.
    level: u32,
    bar: u8,
    /// Exponents above this count as this.
    top: u8,
    /// The most tiles above twice the least large one that a phase counts.
    most_counted: u32,
    /// The most large tiles of the least crowding.
    roomy: usize,
    pub parts: usize,
}

impl Frame {
    /// The exponent of the least large tile: 512 from 15 cells up, and less on fewer.
    pub fn bar(size: Size) -> u8 {
        (size.area().div_ceil(2) + 1).min(9) as u8
    }

    pub fn new(size: Size, level: Option<u8>) -> Self {
        let (size, area) = (size.lying(), size.area());
        let bar = usize::from(Self::bar(size));
        let mass = |place: usize| match (MASSES[place / 32], place % 32 + 9 - bar) {
            (masses, place @ ..16) => masses[place],
            (masses, place) => masses[15].saturating_add(3 * (place - 15) as u8),
        };
        let mut frame = Self {
            pulls: Default::default(),
            turns: [[[0x80; 16]; 8]; PARTS],
            masses: cast(std::array::from_fn::<_, 64, _>(mass)),
            level: level.map_or(u32::MAX, u32::from),
            bar: bar as u8,
            top: bar as u8 + if area <= 16 { 8 } else { 15 },
            most_counted: (area - bar - 1).min(14) as u32,
            roomy: area.saturating_sub(bar + 4).max(1),
            parts: area.div_ceil(16),
        };
        for (symmetry, cell) in (0..8).flat_map(|turn| (0..area).map(move |cell| (turn, cell))) {
            let (mut row, mut column) = (cell / size.columns(), cell % size.columns());
            if symmetry & 4 > 0 && size.is_square() {
                (row, column) = (column, row);
            }
            let column = [column, size.columns() - 1 - column][symmetry & 1];
            let from = [row, size.rows() - 1 - row][symmetry >> 1 & 1] * size.columns() + column;
            let place = (cell * 15) as f32 / (area - 1) as f32;
            let [near, far] = [place.floor(), place.ceil()].map(|at| f32::from(PULL[at as usize]));
            frame.pulls[from / 16][symmetry][from % 16] =
                (near + (far - near) * place.fract()) as u8;
            frame.turns[cell / 16][symmetry][cell % 16] = from as u8;
        }
        frame
    }

    /// One for each even tile sum below four least large tiles, and each count of the larger powers of two in the sum.
    pub fn phases(&self) -> usize {
        (self.most_counted as usize + 1) << (self.bar + 1)
    }

    /// The phase of a board with half this tile sum.
    #[inline(always)]
    pub fn phase(&self, half_sum: u32) -> u16 {
        let bits = self.bar + 1;
        let counted = (half_sum >> bits).count_ones().min(self.most_counted);
        (counted << bits | half_sum & ((1 << bits) - 1)) as u16
    }

    #[inline(always)]
    fn masses(&self, half_sum: u32) -> &[[u8; 16]; 2] {
        &self.masses[usize::from((half_sum >> (self.bar - 1)).count_ones() >= self.level)]
    }

    /// Which of the [`CROWDINGS`] a phase is in, by how many large tiles its sum holds.
    #[inline(always)]
    pub fn crowding(&self, phase: u16) -> usize {
        let halves = usize::from(phase) >> (self.bar - 1);
        let large = (halves >> 2) + (halves & 3).count_ones() as usize;
        large.saturating_sub(self.roomy).min(CROWDINGS - 1)
    }

    /// Which of `heads` serves a phase: by its crowding, and then by how much of the next large tile
    /// it has. No slide changes that, so the same head judges all the slides on a board.
    #[inline(always)]
    pub fn head_of(&self, phase: u16, heads: usize) -> usize {
        let next = usize::from(phase) << (9 - self.bar) & 255;
        (self.crowding(phase) << 8 | next) * heads / (CROWDINGS << 8)
    }

    /// A board's cells in reading order, with no more rows than columns.
    #[inline(always)]
    pub fn cells(grid: Grid) -> [[u8; 16]; PARTS] {
        let (grid, mut cells) = (grid.lying(), [0; 64]);
        for (row, word) in grid.words().iter().enumerate().take(grid.size().rows()) {
            cells[row * grid.size().columns()..][..8].copy_from_slice(&word.to_le_bytes());
        }
        cast(cells)
    }

    #[inline(always)]
    pub fn portable(&self, cells: &[[u8; 16]], standard: &mut Standard) {
        let (mut shrunk, mut present, mut half_sum) = ([[0; 16]; PARTS], 0, 0);
        // On 4x4, a phase leaves out any 131072.
        let counted = if self.parts == 1 { 0xffff } else { u32::MAX };
        for (shrunk, cells) in shrunk.iter_mut().zip(cells) {
            for (shrunk, &exponent) in shrunk.iter_mut().zip(cells) {
                *shrunk = exponent.min(self.top);
                present |= 1_u32 << shrunk.saturating_sub(self.bar);
                half_sum += 1 << *shrunk >> 1 & counted;
            }
        }
        let (lowered, mut moments) = (lowerings(present as usize >> 1), [0; 8]);
        let weights = self.masses(half_sum).as_flattened();
        for (shrunk, pulls) in shrunk[..cells.len()].iter_mut().zip(&self.pulls) {
            let mut masses = [0; 16];
            for (exponent, mass) in shrunk.iter_mut().zip(&mut masses) {
                *exponent -= lowered[usize::from(exponent.saturating_sub(self.bar)) % 16];
                *mass = weights[usize::from(exponent.saturating_sub(2)) % 32];
            }
            for (moment, pull) in moments.iter_mut().zip(pulls) {
                for cell in 0..16 {
                    *moment += i32::from(masses[cell]) * i32::from(pull[cell]);
                }
            }
        }
        let symmetry = heaviest(moments, [0, 1, 2, 3, 4, 5, 6, 7]);
        for (turned, turns) in standard.cells[..cells.len()].iter_mut().zip(&self.turns) {
            for (cell, from) in turned.iter_mut().zip(turns[symmetry]) {
                *cell = shrunk.as_flattened()[usize::from(from) % 64];
            }
        }
        (standard.stage, standard.phase) = ((present >> 1) as u8, self.phase(half_sum));
    }

    /// The same for a board of one part.
    #[inline(always)]
    pub fn vector<S: Simd>(&self, s: S, cells: &[u8; 16], standard: &mut Standard) {
        let board = s.min8(s.both_halves(cells), cast([self.top; 32]));
        let above = s.saturating_sub8(board, cast([self.bar; 32]));
        let [low, high, ..]: [u64; 4] = cast(s.shuffle(s.both_halves(&STAGE_BIT), above));
        let folded = |bits, shift| bits | bits >> shift;
        let stage = [32, 16, 8].into_iter().fold(low | high, folded) as u8;
        let lowered = s.shuffle(s.both_halves(&LOWERINGS[usize::from(stage)]), above);
        let shrunk = s.sub8(board, lowered);

        // One half of the vector sums the low bytes of the halved tiles, and the other the high.
        let places = s.saturating_sub8(board, cast([[0_u8; 16], [8; 16]]));
        let bytes = s.shuffle(s.both_halves(&STAGE_BIT), s.min8(places, cast([9_u8; 32])));
        let parts = s.dot16(
            s.dot8(bytes, cast([1_u8; 32])),
            cast([[1_i16; 8], [256; 8]]),
        );
        let half_sum = cast::<_, [u32; 8]>(parts).into_iter().sum();

        let places = s.saturating_sub8(shrunk, cast([2_u8; 32]));
        let masses = s.shuffle(s.both_halves(&self.masses(half_sum)[0]), places);
        let mut sums: [S::Vector; 4] = cast(self.pulls[0]);
        for sum in &mut sums {
            *sum = s.dot16(s.dot8(masses, *sum), cast([1_i16; 16]));
        }
        let [a, b, c, d] = sums;
        let moments = s.pair_sums32(s.pair_sums32(a, b), s.pair_sums32(c, d));
        let symmetry = heaviest(cast(moments), [0, 2, 4, 6, 1, 3, 5, 7]);
        let turned = s.shuffle(shrunk, s.both_halves(&self.turns[0][symmetry]));
        let [cells, _]: [[u8; 16]; 2] = cast(turned);

        let phase = self.phase(half_sum);
        (standard.cells[0], standard.stage, standard.phase) = (cells, stage, phase);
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
