//! What training charges for large tiles that stand badly.
//!
//! They do their harm thousands of moves later, beyond the network's horizon. So each move that is
//! spent with them adds a little risk.

use super::Recipe;
use crate::game::AnyBoard;

/// The risk that is added for one move on this board. Tiles are large from the exponent `bar` up.
#[inline(always)]
pub fn cost<B: AnyBoard>(board: B, bar: u8, recipe: &Recipe) -> f32 {
    let (mut count, mut sum) = (0, 0_u64);
    for &exponent in &board.cells()[..board.size().rows() * B::STRIDE] {
        count += u32::from(exponent >= bar);
        sum += 1 << exponent.min(40) >> bar;
    }
    let is_charged = |cost: f32| cost > 0.0 && sum.count_ones() < recipe.free_from as u32;
    let disorder = is_charged(recipe.disorder_cost).then(|| stray_tiles(board, bar + 1));
    let loose = is_charged(recipe.loose_cost).then(|| loose_tiles(board, bar));
    recipe.unmerged_cost * (count - sum.count_ones()) as f32
        + recipe.disorder_cost * disorder.unwrap_or(0) as f32
        + recipe.loose_cost * loose.unwrap_or(0) as f32
        + recipe.corner_cost * f32::from(!board.is_cornered())
}

/// One bit for each cell that holds a large tile.
#[inline(always)]
pub fn places(board: impl AnyBoard, bar: u8) -> u64 {
    let cells = board.cells().iter().rev();
    cells.fold(0, |bits, &exponent| bits << 1 | u64::from(exponent >= bar))
}

/// How many large tiles have a smaller one or a gap beside them toward a corner, for the corner with the fewest.
#[inline(always)]
fn stray_tiles<B: AnyBoard>(board: B, bar: u8) -> u32 {
    let large = places(board, bar);
    let rows = board.size().rows();
    let columns = board.size().columns();
    let left = (0..rows).fold(0, |bits, row| bits | 1 << (row * B::STRIDE));
    let top = (1 << columns) - 1;
    let across = [large << 1 | left, large >> 1 | left << (columns - 1)];
    let down = [
        large << B::STRIDE | top,
        large >> B::STRIDE | top << ((rows - 1) * B::STRIDE),
    ];
    let strays = |corner: usize| (large & !(across[corner % 2] & down[corner / 2])).count_ones();
    (0..4).map(strays).fold(u32::MAX, u32::min)
}

/// How many of the large tiles' values have no tile beside one of the next larger value.
#[inline(always)]
fn loose_tiles<B: AnyBoard>(board: B, bar: u8) -> u32 {
    let cells = &board.cells()[..board.size().rows() * B::STRIDE];
    let bit = |exponent: u8| 1_u64 << exponent.min(63);
    let present = cells.iter().fold(0, |set, &exponent| set | bit(exponent));
    let mut linked = 1 << present.ilog2();
    for (place, &first) in cells.iter().enumerate().filter(|cell| *cell.1 >= bar) {
        let right = cells.get(place + 1).filter(|_| (place + 1) % B::STRIDE > 0);
        for &second in right.into_iter().chain(cells.get(place + B::STRIDE)) {
            let (low, high) = (bit(first.min(second)), bit(first.max(second)));
            linked |= if present & high.wrapping_sub(low) == low {
                low
            } else {
                0
            };
        }
    }
    ((present & !linked) >> bar).count_ones()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Grid;

    #[test]
    fn a_chain_from_any_corner_is_free_and_the_rest_pay() {
        let (loose_cost, unmerged_cost, corner_cost, disorder_cost) = (1.0, 8.0, 64.0, 128.0);
        let recipe = Recipe {
            loose_cost,
            disorder_cost,
            free_from: 6.0,
            unmerged_cost,
            corner_cost,
            ..Recipe::default()
        };
        for (board, expected) in [
            ("16384 8192 2 0/1024 4096 4 0/512 0 0 0/0 0 0 256", 0.0),
            ("16384 2 8192 0/0 0 0 0/0 0 0 0/0 0 0 0", 129.0),
            ("16384 8192 2 1024/4096 2048 4 512/0 0 0 0/0 0 0 0", 0.0),
            ("16384 8192 0 0/0 4096 0 0/0 0 0 0/0 0 0 0", 128.0),
            ("0 0 0 0 1024/512 0 0 0 0/0 0 0 0 0", 1.0),
            ("16384 1024 0 0/512 512 0 0/0 0 0 0/0 0 0 0", 16.0),
            ("2 8 0/0 0 0/0 0 4", 64.0),
        ] {
            for image in board.parse::<Grid>().unwrap().images() {
                let usual = image.as_board().map(|board| cost(board, 9, &recipe));
                assert_eq!(
                    [cost(image, 9, &recipe), usual.unwrap_or(expected)],
                    [expected; 2],
                    "{image}"
                );
            }
        }
    }
}
