//! What a placer aims for while the slider is still far from losing.

use crate::game::Board;

/// The risk that a point of clutter adds. Any real danger outweighs it.
const RISK_A_POINT: f64 = 1e-5;

/// Two points a tile. Neighbours add one for each doubling between them, or take four if equal.
#[inline(always)]
fn clutter(board: Board) -> i32 {
    let cells = board.exponents().map(i32::from);
    let between = |a: i32, b: i32| match (a - b).abs() {
        _ if a == 0 || b == 0 => 0,
        0 => -4,
        doublings => doublings,
    };
    let tiles = cells.iter().filter(|&&cell| cell > 0).count() as i32;
    let neighbours = (0..12).map(|index| {
        let left = index + index / 3;
        between(cells[left], cells[left + 1]) + between(cells[index], cells[index + 4])
    });
    (2 * tiles + neighbours.sum::<i32>()).max(0)
}

/// The network's `value` of `board`, moved a little toward a loss by its clutter.
#[inline(always)]
pub fn with_clutter(value: f64, board: Board) -> f64 {
    value - RISK_A_POINT * f64::from(clutter(board)) * (1.0 + value)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn board(text: &str) -> Board {
        text.parse().unwrap()
    }

    #[test]
    fn clutter_counts_tiles_and_neighbours_in_rows_and_columns() {
        assert_eq!(clutter(board("0 0 0 2/64 0 0 0/0 0 0 0/0 0 0 0")), 4);
        assert_eq!(clutter(board("0 0 0 0/0 0 0 0/0 0 0 64/0 0 8 2")), 13);
        assert_eq!(clutter(board("0 0 0 0/0 0 0 0/0 0 0 64/0 0 2 2")), 7);
        assert_eq!(clutter(board("2 2 2 2/2 2 2 2/0 0 0 0/0 0 0 0")), 0);
    }

    #[test]
    fn the_most_cluttered_board_adds_under_half_a_point_and_never_passes_a_loss() {
        let rows = "2 131072 2 131072/131072 2 131072 2";
        let worst = board(&format!("{rows}/{rows}"));
        assert!((-0.005..-0.004).contains(&with_clutter(0.0, worst)));
        assert!(with_clutter(-0.9999, worst) > -1.0);
        assert_eq!(with_clutter(-1.0, worst), -1.0);
    }
}
