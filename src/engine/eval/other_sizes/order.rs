//! The default evaluator on a board that has no learned weights. It rewards room and merges, and
//! rows and columns that only rise or only fall. An evolution strategy fitted its constants at depth 2.

use arrayvec::ArrayVec;

use super::recent::Recent;
use crate::game::Grid;

/// A weight, and the power of a tile's rank that it multiplies, in eighths. The rank is a quarter of the exponent.
type Term = (f64, u32);

/// For each pair of equal tiles that can merge. An empty cell is worth 1.
const PAIR: Term = (7.5, 8);
/// The rest are costs. For each tile, so that a merge gains:
const TILE: Term = (3.27, 17);
/// For the step from each tile to the next.
const STEP: Term = (1.33, 15);
/// For the lesser of a line's rises and falls, with its gaps and without them.
const BEND: Term = (7.9, 20);
const BEND_OF_TILES: Term = (2.75, 20);
/// For each tile in a line that is not along an edge.
const INNER_TILE: Term = (0.41, 20);
/// How much more a bend costs along an edge.
const EDGE_BEND: f64 = 1.63;
/// A slide that falls this far behind counts as twice as bad.
pub const LAG: f64 = 150.0;

/// Square roots are exact to the last bit, so this is the same on every CPU.
fn term((weight, eighths): Term, exponent: u8) -> f64 {
    let root = (f64::from(exponent) / 4.0).sqrt().sqrt().sqrt();
    (0..eighths).fold(weight, |product, _| product * root)
}

fn bend(cost: Term, line: &[u8]) -> f64 {
    let steps = line
        .windows(2)
        .map(|pair| term(cost, pair[1]) - term(cost, pair[0]));
    let (rises, falls) = steps.fold((0.0, 0.0), |(rises, falls), step| {
        (rises + step.max(0.0), falls - step.min(0.0))
    });
    f64::min(rises, falls)
}

/// The worth of a line inside the board, and along an edge.
#[cold]
fn worth(line: &[u8]) -> [f32; 2] {
    let tiles = ArrayVec::<u8, 8>::from_iter(line.iter().copied().filter(|&exponent| exponent > 0));
    let all = |cost| {
        tiles
            .iter()
            .map(|&exponent| term(cost, exponent))
            .sum::<f64>()
    };
    let between = |pair: &[u8]| {
        f64::from(pair[0] == pair[1]) * term(PAIR, pair[0])
            - (term(STEP, pair[0]) - term(STEP, pair[1])).abs()
    };
    let anywhere =
        (line.len() - tiles.len()) as f64 - all(TILE) + tiles.windows(2).map(between).sum::<f64>();
    let bends = bend(BEND, line) + bend(BEND_OF_TILES, &tiles);
    [
        anywhere - bends - all(INNER_TILE),
        anywhere - EDGE_BEND * bends,
    ]
    .map(|worth| worth as f32)
}

#[inline(always)]
pub fn values(boards: &[Grid], values: &mut [f64], lines: &mut Recent<[f32; 2]>) {
    for (board, value) in boards.iter().zip(values) {
        *value = rows(board, lines) + rows(&board.transposed(), lines);
    }
}

#[inline(always)]
fn rows(board: &Grid, lines: &mut Recent<[f32; 2]>) -> f64 {
    let (count, length, mut sum) = (board.size().rows(), board.size().columns(), 0.0);
    for (row, &cells) in board.words()[..count].iter().enumerate() {
        // No exponent has its top bit set, so that of the last cell can tell the length.
        let worths = lines.get(cells | 1 << (8 * length - 1), || {
            worth(&cells.to_le_bytes()[..length])
        });
        sum += f64::from(worths[usize::from(row == 0 || row == count - 1)]);
    }
    sum
}
