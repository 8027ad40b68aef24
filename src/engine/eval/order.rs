//! The default evaluator on a board that has no learned weights. It rewards room, and rows and
//! columns that only rise or only fall.

use bytemuck::cast;

use crate::game::{AnyBoard, Grid};

/// What each of the [`features`] is worth. An evolution strategy fitted them at depth 2, on 4x5 and 5x5.
const WEIGHTS: [f64; 8] = [540.0, 700.0, 1.0, 1.0, 47.0, 1.0, 7.0, 1.0];

#[inline(always)]
pub fn value(grid: Grid) -> f64 {
    let features = features(grid);
    (0..8).fold(0.0, |sum, at| sum + WEIGHTS[at] * features[at])
}

/// The empty cells, and the pairs of neighbours that are equal. Then, as costs: the doublings between
/// neighbours; how far each line is from rising or falling, in the squares and the fourth powers of
/// its exponents; and the sums of those two powers, which a merge lowers.
#[inline(always)]
pub fn features(grid: Grid) -> [f64; 8] {
    let mut lanes = [[0_i32; 8]; 7];
    add_columns(grid, &mut lanes);
    add_columns(grid.transposed(), &mut lanes);
    let mut features = [f64::from(grid.empty_bits().count_ones()); 8];
    for (feature, lanes) in features[1..].iter_mut().zip(lanes) {
        *feature = lanes.into_iter().map(i64::from).sum::<i64>() as f64;
    }
    features
}

#[inline(always)]
fn add_columns(grid: Grid, [pairs, ranks, steps, bends2, bends4, sums2, sums4]: &mut [[i32; 8]; 7]) {
    let rows: [[u8; 8]; 8] = cast(grid.cells);
    let (mut rises2, mut falls2, mut rises4, mut falls4) = ([0; 8], [0; 8], [0; 8], [0; 8]);
    let (mut above, mut above2, mut above4) = ([0_i32; 8], [0_i32; 8], [0_i32; 8]);
    for (number, row) in rows[..grid.size().rows()].iter().enumerate() {
        let follows = -i32::from(number > 0);
        for lane in 0..8 {
            let exponent = i32::from(row[lane]);
            let square = exponent * exponent;
            let fourth = square * square;
            let are_tiles = -i32::from((exponent > 0) & (above[lane] > 0));
            let are_equal = -i32::from(exponent == above[lane]) & are_tiles;
            pairs[lane] -= are_equal;
            ranks[lane] += exponent & are_equal;
            steps[lane] -= (exponent - above[lane]).abs() & are_tiles;
            rises2[lane] += (square - above2[lane]).max(0) & follows;
            falls2[lane] += (above2[lane] - square).max(0);
            rises4[lane] += (fourth - above4[lane]).max(0) & follows;
            falls4[lane] += (above4[lane] - fourth).max(0);
            sums2[lane] -= square;
            sums4[lane] -= fourth;
            (above[lane], above2[lane], above4[lane]) = (exponent, square, fourth);
        }
    }
    for lane in 0..8 {
        bends2[lane] -= rises2[lane].min(falls2[lane]);
        bends4[lane] -= rises4[lane].min(falls4[lane]);
    }
}
