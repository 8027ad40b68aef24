//! The slides in vector code, written once over the few instructions that each CPU supplies.

use bytemuck::cast;

use super::Kernel;
use crate::game::{Board, Direction};

/// A 32-byte vector and its instructions. A value of the type proves that the CPU has them.
///
/// The number in a name is the width of a lane in bits.
pub trait Simd: Copy + Send + Sync + 'static {
    type Vector: bytemuck::Pod;

    fn enter<R>(self, body: impl FnOnce() -> R) -> R;
    fn touch<T>(self, data: *const T);
    #[cfg(target_arch = "x86_64")]
    fn widened(self) -> Option<super::Avx512>;

    /// The same 16 bytes in both halves.
    fn both_halves(self, bytes: &[u8; 16]) -> Self::Vector;
    /// Sixteen signed bytes as 16-bit lanes.
    fn widen(self, bytes: &[i8; 16]) -> Self::Vector;
    fn splat32(self, value: i32) -> Self::Vector;
    /// In each half, the bytes of `table` at `indices`, or zero for an index from 128 up.
    fn shuffle(self, table: Self::Vector, indices: Self::Vector) -> Self::Vector;
    /// One bit for each zero byte.
    fn zero_mask(self, bytes: &[u8; 16]) -> u16;

    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn add8(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn eq8(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn min8(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn sub8(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn saturating_sub8(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Multiplies bytes, those of `b` below 128, and adds neighbours. The sums must fit 15 bits.
    fn dot8(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    fn add16(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn max16(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Multiplies signed 16-bit lanes and adds neighbours into 32 bits.
    fn dot16(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    fn add32(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn min32(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn max32(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// In each half: the sums of the neighbouring lanes of `a`, then those of `b`.
    fn pair_sums32(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// The 32-bit lanes of `table` at the lowest three bits of `indices`.
    fn look_up32(self, table: Self::Vector, indices: Self::Vector) -> Self::Vector;
    /// Shifts each lane up by its count of bits, which is a multiple of 8 up to 32.
    fn shift_up32(self, a: Self::Vector, counts: Self::Vector) -> Self::Vector;
    /// Shifts each 32-bit lane one byte toward its first.
    fn byte_down32(self, a: Self::Vector) -> Self::Vector;
}

/// In a line's shuffle, a cell that is left empty.
const X: u8 = 0x80;

/// Closes a line's gaps, by which of its first three cells are empty. An empty fourth needs no care.
const CLOSE_GAPS: [[u8; 4]; 8] = [
    [0, 1, 2, 3],
    [1, 2, 3, X],
    [0, 2, 3, X],
    [2, 3, X, X],
    [0, 1, 3, X],
    [1, 3, X, X],
    [0, 3, X, X],
    [3, X, X, X],
];

/// Merges a line toward its start, by which of its first three tiles equal the next. Those have
/// all been doubled already, so of three equal tiles the last is the one that stays single.
const MERGE_TO_START: [[u8; 4]; 8] = [
    [0, 1, 2, 3],
    [0, 2, 3, X],
    [0, 1, 3, X],
    [0, 2, 3, X],
    [0, 1, 2, X],
    [0, 2, X, X],
    [0, 1, 3, X],
    [0, 2, X, X],
];

/// The same toward its end.
const MERGE_TO_END: [[u8; 4]; 8] = [
    [0, 1, 2, 3],
    [X, 0, 2, 3],
    [X, 0, 1, 3],
    [X, 2, 0, 3],
    [X, 0, 1, 2],
    [X, X, 0, 2],
    [X, 0, 3, 1],
    [X, X, 0, 2],
];

/// For each line, the sum of `weights` over the cells whose flag is 1.
#[inline(always)]
fn weigh<S: Simd>(s: S, flags: S::Vector, weights: [u8; 4]) -> S::Vector {
    s.dot16(s.dot8(flags, cast([weights; 8])), cast([1_i16; 16]))
}

/// The shuffle that rearranges each line by the entry of `table` that its code selects.
#[inline(always)]
fn order<S: Simd>(s: S, table: [[u8; 4]; 8], codes: S::Vector) -> S::Vector {
    const LINE_STARTS: [[[u8; 4]; 4]; 2] = [[[0; 4], [4; 4], [8; 4], [12; 4]]; 2];
    s.add8(s.look_up32(cast(table), codes), cast(LINE_STARTS))
}

/// Columns in one half and rows in the other, a line to each 32-bit lane. It is its own inverse.
const TURN: [[u8; 16]; 2] = [Direction::Up.lines(), Direction::Left.lines()];

/// A board's lines, and for each its gaps: where they are in the lowest three bits, and their
/// width in bits above those.
#[inline(always)]
fn find_gaps<S: Simd>(s: S, board: &Board) -> [S::Vector; 2] {
    let lines = s.shuffle(s.both_halves(&board.0), cast(TURN));
    let empty = s.saturating_sub8(cast([1_u8; 32]), lines);
    [lines, weigh(s, empty, [8 + 1, 8 + 2, 8 + 4, 8])]
}

/// Closes the gaps, and doubles each tile that equals the next. Opposite slides share all this.
/// Returns the tiles, where each line's pairs are, and the width of its gaps.
#[inline(always)]
fn find_pairs<S: Simd>(s: S, [lines, gaps]: [S::Vector; 2]) -> [S::Vector; 3] {
    let tiles = s.shuffle(lines, order(s, CLOSE_GAPS, gaps));
    let room_to_grow = s.sub8(cast([Board::MAX_EXPONENT; 32]), tiles);
    let can_merge = s.min8(s.min8(tiles, room_to_grow), cast([1_u8; 32]));
    let equal = s.and(s.eq8(tiles, s.byte_down32(tiles)), can_merge);
    [
        s.add8(tiles, equal),
        weigh(s, equal, [1, 2, 4, 0]),
        s.and(gaps, s.splat32(0x38)),
    ]
}

#[inline(always)]
fn merge<S: Simd>(s: S, [doubled, pairs, width]: [S::Vector; 3]) -> [Board; 4] {
    let to_start = s.shuffle(doubled, order(s, MERGE_TO_START, pairs));
    let to_end = s.shift_up32(s.shuffle(doubled, order(s, MERGE_TO_END, pairs)), width);
    let [up, left] = cast(s.shuffle(to_start, cast(TURN)));
    let [down, right] = cast(s.shuffle(to_end, cast(TURN)));
    [Board(up), Board(down), Board(left), Board(right)]
}

impl<S: Simd> Kernel for S {
    #[inline(always)]
    fn run<R>(self, body: impl FnOnce() -> R) -> R {
        self.enter(body)
    }

    #[inline(always)]
    fn slides(self, board: Board) -> [Board; 4] {
        merge(self, find_pairs(self, find_gaps(self, &board)))
    }

    /// One board's steps wait on each other, so three boards are under way at once.
    #[inline(always)]
    fn slides_of_each(self, boards: &[Board], mut take: impl FnMut(&Board, [Board; 4])) {
        let [first, second, rest @ ..] = boards else {
            for board in boards {
                take(board, self.slides(*board));
            }
            return;
        };
        let mut pairs = find_pairs(self, find_gaps(self, first));
        let mut gaps = find_gaps(self, second);
        for (board, after_next) in boards.iter().zip(rest) {
            take(board, merge(self, pairs));
            pairs = find_pairs(self, gaps);
            gaps = find_gaps(self, after_next);
        }
        take(&boards[rest.len()], merge(self, pairs));
        take(&boards[rest.len() + 1], merge(self, find_pairs(self, gaps)));
    }

    #[inline(always)]
    fn empty_mask(self, board: Board) -> u16 {
        self.zero_mask(&board.0)
    }

    #[inline(always)]
    fn prefetch<T>(self, data: *const T) {
        self.touch(data);
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn wide(self) -> Option<super::Avx512> {
        self.widened()
    }
}
