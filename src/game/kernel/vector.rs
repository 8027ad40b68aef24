//! The slides in vector code, written once over the few instructions that each CPU supplies.

use super::Kernel;
use crate::game::{Board, Direction};

/// A 32-byte vector and its instructions. A value of the type proves that the CPU has them.
///
/// The number in a name is the width of a lane in bits.
pub trait Simd: Copy + Send + Sync + 'static {
    type Vector: bytemuck::Pod;

    fn enter<R>(self, body: impl FnOnce() -> R) -> R;
    fn touch<T>(self, data: *const T);

    /// The same 16 bytes in both halves.
    fn both_halves(self, bytes: &[u8; 16]) -> Self::Vector;
    /// Sixteen signed bytes as 16-bit lanes.
    fn widen(self, bytes: &[i8; 16]) -> Self::Vector;
    fn splat32(self, value: i32) -> Self::Vector;
    /// In each half, the bytes of `table` at `indices`, which are below 16.
    fn shuffle(self, table: Self::Vector, indices: Self::Vector) -> Self::Vector;
    /// One bit for each zero byte.
    fn zero_mask(self, bytes: &[u8; 16]) -> u16;

    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// `a` without the bits of `b`.
    fn without(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// The bytes of `a` where those of `mask` are all ones, and of `b` where they are zero.
    fn select(self, mask: Self::Vector, a: Self::Vector, b: Self::Vector) -> Self::Vector;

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
    fn sub32(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn min32(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn max32(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// In each half: the sums of the neighbouring lanes of `a`, then those of `b`.
    fn pair_sums32(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Shifts each 32-bit lane one byte toward its first.
    fn byte_down32(self, a: Self::Vector) -> Self::Vector;
    /// Shifts each 32-bit lane one byte away from its first.
    fn byte_up32(self, a: Self::Vector) -> Self::Vector;
}

const fn inverse(order: [u8; 16]) -> [u8; 16] {
    let mut inverse = [0; 16];
    let mut index = 0;
    while index < 16 {
        inverse[order[index] as usize] = index as u8;
        index += 1;
    }
    inverse
}

/// Removes the first empty cell of each line, if it has one.
#[inline(always)]
fn close_gap<S: Simd>(s: S, lines: S::Vector) -> S::Vector {
    let zero = s.splat32(0);
    let empty = s.eq8(lines, zero);
    let from_gap = s.or(empty, s.sub32(zero, empty));
    s.select(from_gap, s.byte_down32(lines), lines)
}

/// Two slides at once: each half is turned so that its direction runs down a 32-bit lane.
#[inline(always)]
fn slide_pair<S: Simd>(
    s: S,
    board: S::Vector,
    into: [[u8; 16]; 2],
    back: [[u8; 16]; 2],
) -> [Board; 2] {
    let lines = s.shuffle(board, bytemuck::cast(into));
    let lines = close_gap(s, close_gap(s, close_gap(s, lines)));

    let largest = s.splat32(i32::from_ne_bytes([Board::MAX_EXPONENT; 4]));
    let inert = s.or(s.eq8(lines, s.splat32(0)), s.eq8(lines, largest));
    let equal = s.without(s.eq8(lines, s.byte_down32(lines)), inert);
    // Of a run of equal neighbours, the first pair merges and the pair that overlaps it does not.
    let first = s.without(equal, s.byte_up32(equal));
    let merging = s.without(equal, s.byte_up32(first));
    let merged = s.without(s.sub8(lines, merging), s.byte_up32(merging));

    let halves: [[u8; 16]; 2] =
        bytemuck::cast(s.shuffle(close_gap(s, merged), bytemuck::cast(back)));
    [Board(halves[0]), Board(halves[1])]
}

impl<S: Simd> Kernel for S {
    #[inline(always)]
    fn run<R>(self, body: impl FnOnce() -> R) -> R {
        self.enter(body)
    }

    #[inline(always)]
    fn slides(self, board: Board) -> [Board; 4] {
        const UP: [u8; 16] = Direction::Up.lines();
        const DOWN: [u8; 16] = Direction::Down.lines();
        const LEFT: [u8; 16] = Direction::Left.lines();
        const RIGHT: [u8; 16] = Direction::Right.lines();
        let board = self.both_halves(&board.0);
        let [up, down] = slide_pair(
            self,
            board,
            [UP, DOWN],
            const { [inverse(UP), inverse(DOWN)] },
        );
        let [left, right] = slide_pair(
            self,
            board,
            [LEFT, RIGHT],
            const { [inverse(LEFT), inverse(RIGHT)] },
        );
        [up, down, left, right]
    }

    #[inline(always)]
    fn empty_mask(self, board: Board) -> u16 {
        self.zero_mask(&board.0)
    }

    #[inline(always)]
    fn prefetch<T>(self, data: *const T) {
        self.touch(data);
    }
}
