//! `snake` and `blend` on a board of any size.

use crate::engine::eval::Blend;
use crate::game::{AnyBoard, Grid, Size};

/// The cells of one of the eight paths, in the order of the 4x4 ones.
fn path(size: Size, number: usize) -> impl Iterator<Item = usize> {
    let (rows, columns) = (size.rows(), size.columns());
    let (lines, length) = if number & 1 == 0 {
        (rows, columns)
    } else {
        (columns, rows)
    };
    let cell = move |line: usize, step: usize| {
        let along = if line & 1 == 0 {
            step
        } else {
            length - 1 - step
        };
        let (row, column) = if number & 1 == 0 {
            (line, along)
        } else {
            (along, line)
        };
        let row = if number & 4 == 0 { row } else { rows - 1 - row };
        8 * row
            + if number & 2 == 0 {
                column
            } else {
                columns - 1 - column
            }
    };
    (0..lines).flat_map(move |line| (0..length).map(move |step| cell(line, step)))
}

fn tile(exponent: u8) -> f64 {
    if exponent == 0 {
        0.0
    } else {
        f64::from_bits((1023 + u64::from(exponent)) << 52)
    }
}

/// The score and the number of the best path. Each place counts a quarter of the one before.
pub fn best_path(grid: Grid) -> (f64, usize) {
    let score = |number| {
        let add =
            |(sum, weight), cell: usize| (sum + weight * tile(grid.cells[cell]), weight / 4.0);
        (path(grid.size(), number).fold((0.0, 1.0), add).0, number)
    };
    (1..8).map(score).fold(
        score(0),
        |best, other| if other.0 > best.0 { other } else { best },
    )
}

pub fn first_empty_cell(grid: Grid) -> Option<usize> {
    path(grid.size(), best_path(grid).1).find(|&cell| grid.cells[cell] == 0)
}

pub fn blend(&Blend([empty, monotonicity, smoothness, largest]): &Blend, grid: Grid) -> f64 {
    let (mut pairs, mut ordered, mut roughness) = (0, 0, 0);
    for lines in [grid, grid.transposed()] {
        for pair in lines.rows().flat_map(|line| line.windows(2)) {
            pairs += 1;
            ordered += u32::from(pair[0] >= pair[1]);
            roughness += if pair.contains(&0) {
                0
            } else {
                u32::from(pair[0].abs_diff(pair[1]))
            };
        }
    }
    empty * f64::from(grid.empty_bits().count_ones())
        + monotonicity * (f64::from(ordered) / f64::from(pairs))
        - smoothness * f64::from(roughness)
        + largest * tile(grid.largest_exponent())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::eval::{Evaluate, snake::CLASSIC_SNAKE};
    use crate::game::{Board, Portable, tests::boards};

    #[test]
    fn on_4x4_they_are_the_classic_evaluators() {
        let weights = Blend(Blend::CLASSIC);
        for board in boards(5).take(2000) {
            let (mut snake, mut blended) = ([0.0], [0.0]);
            (&CLASSIC_SNAKE).values(Portable, &[board], &mut snake);
            (&weights).values(Portable, &[board], &mut blended);
            assert_eq!(
                (best_path(board.into()).0, blend(&weights, board.into())),
                (snake[0], blended[0])
            );
            let cell = CLASSIC_SNAKE.first_empty_cell(board).map(Board::cell_of);
            assert_eq!(
                first_empty_cell(board.into()).map(Grid::cell_of),
                cell,
                "{board}"
            );
        }
    }
}
