//! Where the large tiles belong: packed into a corner, which leaves the small ones the most room.
//!
//! A bad formation does its harm thousands of moves later, beyond the network's horizon. So
//! training charges a little risk for each move that is spent in one.

use std::sync::LazyLock;

use super::Recipe;
use crate::game::{Board, SYMMETRIES};

/// The share of the disorder cost for large tiles that are packed, but fill an edge, as a snake does.
const EDGE_SHARE: f32 = 0.35;

/// The share of the disorder cost for each set of cells that the tiles from 1024 up may hold.
static DISORDER: LazyLock<Vec<f32>> = LazyLock::new(|| {
    let mut shares = vec![1.0; 1 << 16];
    for digits in 0..5_usize.pow(4) {
        let lengths = [1, 5, 25, 125].map(|place| digits / place % 5);
        if !lengths.is_sorted_by(|upper, lower| upper >= lower) {
            continue;
        }
        let fills_an_edge = lengths[0] == 4 || lengths[3] > 0;
        for symmetry in SYMMETRIES {
            let cells = (0..16).filter(|cell| cell % 4 < lengths[cell / 4]);
            let set: usize = cells.map(|cell| 1 << symmetry[cell]).sum();
            shares[set] = if fills_an_edge { EDGE_SHARE } else { 0.0 };
        }
    }
    shares
});

/// The risk that is added for one move on this board.
#[inline(always)]
pub fn cost(board: Board, recipe: &Recipe) -> f32 {
    let (mut set, mut count, mut sum) = (0, 0, 0_u32);
    for (cell, exponent) in board.0.into_iter().enumerate() {
        set |= usize::from(exponent >= 10) << cell;
        count += u32::from(exponent >= 9);
        sum += 1 << exponent >> 9;
    }
    let unmerged = count - sum.count_ones();
    recipe.disorder_cost * DISORDER[set] + recipe.unmerged_cost * unmerged as f32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Grid;

    #[test]
    fn a_block_is_free_in_every_corner_and_the_rest_pay() {
        let recipe = Recipe {
            disorder_cost: 1.0,
            unmerged_cost: 8.0,
            ..Recipe::default()
        };
        for (cells, expected) in [
            ([14, 13, 10, 1, 12, 11, 2, 0, 1, 0, 0, 0, 0, 0, 0, 9], 0.0),
            ([1, 0, 0, 0, 0, 8, 8, 0, 0, 0, 0, 0, 0, 0, 0, 0], 0.0),
            (
                [14, 13, 12, 11, 1, 2, 3, 10, 0, 0, 0, 0, 0, 0, 0, 0],
                EDGE_SHARE,
            ),
            ([14, 1, 13, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], 1.0),
            ([14, 9, 0, 0, 9, 10, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], 17.0),
        ] {
            for board in Grid::from(Board(cells)).images().filter_map(Grid::as_board) {
                assert_eq!(cost(board, &recipe), expected, "{board}");
            }
        }
    }
}
