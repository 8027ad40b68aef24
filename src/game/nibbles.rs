//! Boards of up to four rows and four columns in 64 bits, for the solver and for pattern weights.
//!
//! A cell is four bits, and a row sixteen, from the lowest up. Cells beyond the size stay zero.

use std::sync::LazyLock;

use super::{Board, Grid, Size};

/// For each row: the row after a slide toward its first cell, and above it a quarter of the points.
static SLID: LazyLock<Box<[u32; 1 << 16]>> = LazyLock::new(|| {
    let slid = |row: u32| {
        let (mut after, mut filled, mut open) = (0, 0, 0);
        for exponent in [0, 4, 8, 12].map(|shift| row >> shift & 15) {
            if exponent == open && (1..15).contains(&exponent) {
                (after, open) = (after + (1 << (filled - 4)) + (1 << (exponent + 15)), 0);
            } else if exponent > 0 {
                (after, filled, open) = (after | exponent << filled, filled + 4, exponent);
            }
        }
        after
    };
    let rows = Vec::from_iter((0..1 << 16).map(slid));
    rows.try_into().expect("one entry for each row")
});

/// The rules for the packed boards of one size. Two cells that hold 15 do not merge.
#[derive(Clone, Copy)]
pub struct Nibbles {
    rows: u32,
    columns: u32,
    /// The lowest bit of each cell of the size.
    cells: u64,
    slid: &'static [u32; 1 << 16],
}

impl Nibbles {
    /// `None` if a side is longer than four.
    #[inline(always)]
    pub fn new(size: Size) -> Option<Self> {
        let (rows, columns) = (size.rows() as u32, size.columns() as u32);
        (rows.max(columns) <= 4).then(|| Self {
            rows,
            columns,
            cells: ((0x1111 >> (16 - 4 * columns)) * 0x0001_0001_0001_0001) >> (64 - 16 * rows),
            slid: &SLID,
        })
    }

    #[inline(always)]
    pub fn usual() -> Self {
        Self::new(Size::USUAL).expect("4x4 fits")
    }

    /// The 4x4 board that was packed.
    #[inline(always)]
    pub fn unpack(board: u64) -> Board {
        Board(std::array::from_fn(|cell| (board >> (4 * cell) & 15) as u8))
    }

    /// A grid of at most four rows and columns, with no exponent above 15.
    #[inline(always)]
    pub fn pack(grid: Grid) -> u64 {
        let row = |row: usize| {
            let pairs = (grid.words()[row] | grid.words()[row] >> 4) & 0x00ff_00ff;
            ((pairs | pairs >> 8) & 0xffff) << (16 * row)
        };
        row(0) | row(1) | row(2) | row(3)
    }

    /// The lowest bit of each empty cell.
    #[inline(always)]
    pub fn empty(self, board: u64) -> u64 {
        let pairs = board | board >> 2;
        !(pairs | pairs >> 1) & self.cells
    }

    /// How many of all sixteen cells are empty.
    #[inline(always)]
    pub fn empty_cells(board: u64) -> usize {
        let pairs = board | board >> 2;
        let flags = !(pairs | pairs >> 1) & 0x1111_1111_1111_1111;
        // No board is all empty, so the sum fits the top cell.
        (flags.wrapping_mul(0x1111_1111_1111_1111) >> 60) as usize
    }

    /// The board with `exponent` on each of its empty cells in turn.
    #[inline(always)]
    pub fn placed(self, board: u64, exponent: u64) -> impl Iterator<Item = u64> {
        let mut empty = self.empty(board);
        std::iter::from_fn(move || {
            let cell = empty & empty.wrapping_neg();
            empty ^= cell;
            (cell != 0).then_some(board | (cell * exponent))
        })
    }

    #[inline(always)]
    pub fn largest_exponent(board: u64) -> usize {
        (0..16).fold(0, |most, at| most.max(board >> (4 * at) & 15)) as usize
    }

    pub fn tile_sum(board: u64) -> usize {
        (0..16).map(|at| 1 << (board >> (4 * at) & 15) & !1).sum()
    }

    /// The board and the points after each of [`Direction::ALL`](super::Direction::ALL). An illegal
    /// slide leaves the board unchanged.
    #[inline(always)]
    pub fn slides(self, board: u64) -> [(u64, u32); 4] {
        let both_ways = |lines: u64, length: u32| {
            let (back, points) = self.slid_rows(mirrored(lines, length));
            (self.slid_rows(lines).0, mirrored(back, length), points)
        };
        let (up, down, vertical) = both_ways(transposed(board), self.rows);
        let (left, right, level) = both_ways(board, self.columns);
        [
            (transposed(up), vertical),
            (transposed(down), vertical),
            (left, level),
            (right, level),
        ]
    }

    #[inline(always)]
    fn slid_rows(self, board: u64) -> (u64, u32) {
        let (mut after, mut points) = (0, 0);
        for shift in [0, 16, 32, 48] {
            let row = self.slid[usize::from((board >> shift) as u16)];
            after |= u64::from(row as u16) << shift;
            points += row >> 16 << 2;
        }
        (after, points)
    }

    /// The board itself, and mirrored in either direction and in both.
    #[inline(always)]
    pub fn mirrors(self, board: u64) -> [u64; 4] {
        let flipped = |board: u64| {
            let halves = board.rotate_left(32);
            (halves << 16 & 0xffff_0000_ffff_0000 | halves >> 16 & 0x0000_ffff_0000_ffff)
                >> (64 - 16 * self.rows)
        };
        let mirror = mirrored(board, self.columns);
        [board, mirror, flipped(board), flipped(mirror)]
    }

    /// The least of the boards that are this one up to symmetry.
    #[inline(always)]
    pub fn canonical(self, board: u64) -> u64 {
        let least = |board| self.mirrors(board).into_iter().fold(u64::MAX, u64::min);
        match self.rows == self.columns {
            true => least(board).min(least(transposed(board))),
            false => least(board),
        }
    }
}

/// Reverses each row, which has this many cells.
#[inline(always)]
fn mirrored(board: u64, length: u32) -> u64 {
    let pairs = board << 8 & 0xff00_ff00_ff00_ff00 | board >> 8 & 0x00ff_00ff_00ff_00ff;
    (pairs << 4 & 0xf0f0_f0f0_f0f0_f0f0 | pairs >> 4 & 0x0f0f_0f0f_0f0f_0f0f) >> (16 - 4 * length)
}

#[inline(always)]
pub fn transposed(board: u64) -> u64 {
    let swap = |board: u64, mask: u64, shift: u32| {
        let differing = (board ^ board >> shift) & mask;
        board ^ differing ^ differing << shift
    };
    swap(
        swap(board, 0x0000_f0f0_0000_f0f0, 12),
        0x0000_0000_ff00_ff00,
        24,
    )
}
