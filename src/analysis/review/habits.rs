//! What kind of mistake a slide was, by how its board differs from the best slide's.

use crate::game::{AnyBoard, Grid};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Habit {
    DeadEnd,
    LeavesCorner,
    PassesUpMerge,
    BreaksOrder,
    Other,
}

impl Habit {
    pub const ALL: [Self; 5] = [
        Self::DeadEnd,
        Self::LeavesCorner,
        Self::PassesUpMerge,
        Self::BreaksOrder,
        Self::Other,
    ];

    /// The first habit that tells the board after the slide `played` from the one after the `best`.
    pub fn of(played: Grid, best: Grid) -> Self {
        if can_end(played) && !can_end(best) {
            Self::DeadEnd
        } else if is_cornered(best) && !is_cornered(played) {
            Self::LeavesCorner
        } else if best.empty_cells().count() > played.empty_cells().count() {
            Self::PassesUpMerge
        } else if disorder(played) > disorder(best) {
            Self::BreaksOrder
        } else {
            Self::Other
        }
    }

    pub fn name(self) -> &'static str {
        [
            "dead end",
            "leaves corner",
            "passes up merge",
            "breaks order",
            "other",
        ][self as usize]
    }

    pub fn advice(self) -> &'static str {
        match self {
            Self::DeadEnd => "Before each slide, check that no new tile can end the game",
            Self::LeavesCorner => "Keep the largest tile in a corner",
            Self::PassesUpMerge => "When the board gets crowded, take the merge",
            Self::BreaksOrder => {
                "When the board gets crowded, keep rows and columns in order of size"
            }
            Self::Other => "Look further ahead, at the tiles that may come",
        }
    }

    pub fn in_words(self) -> &'static str {
        match self {
            Self::DeadEnd => "The board is filled up while another slide is safe",
            Self::LeavesCorner => "The largest tile leaves its corner, or stays out of it",
            Self::PassesUpMerge => "A merge is passed up",
            Self::BreaksOrder => "Tiles fall out of order, with small ones between large ones",
            Self::Other => "No simple rule tells these slides apart",
        }
    }
}

fn can_end(board: Grid) -> bool {
    board
        .legal_placements()
        .any(|placement| board.place(placement).is_some_and(Grid::is_over))
}

fn is_cornered(board: Grid) -> bool {
    let (bottom, right) = (8 * (board.size().rows() - 1), board.size().columns() - 1);
    [0, right, bottom, bottom + right]
        .iter()
        .any(|&corner| board.cells[corner] == board.largest_exponent())
}

/// How far the tiles of each row and column are from only rising or only falling, in doublings.
fn disorder(board: Grid) -> u32 {
    let of_line = |cells: &[u8]| {
        let tiles = Vec::from_iter(cells.iter().copied().filter(|&exponent| exponent > 0));
        let climb = |from: usize| {
            tiles
                .windows(2)
                .map(|pair| u32::from(pair[1 - from].saturating_sub(pair[from])))
                .sum::<u32>()
        };
        climb(0).min(climb(1))
    };
    board
        .rows()
        .chain(board.transposed().rows())
        .map(of_line)
        .sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Direction::{self, *};
    use crate::notation::{Notation, parse_board};

    #[test]
    fn each_habit_is_told_from_the_others() {
        let habit = |board: &str, played: Direction, best: Direction| {
            let board = parse_board(board, Notation::Tiles).unwrap();
            Habit::of(board.slide(played).unwrap().0, board.slide(best).unwrap().0)
        };
        assert_eq!(
            habit("256 64 8 0/2 0 4 0/0 2 0 0/0 0 0 0", Right, Up),
            Habit::LeavesCorner
        );
        assert_eq!(
            habit("256 64 8 2/4 4 0 0/0 0 2 0/0 0 0 0", Up, Left),
            Habit::PassesUpMerge
        );
        assert_eq!(
            habit("256 64 32 16/0 2 0 0/0 0 0 0/0 0 0 0", Right, Left),
            Habit::Other
        );
        assert_eq!(
            habit("16 64 32 16/64 32 16 8/8 16 8 4/4 8 2 2", Left, Right),
            Habit::DeadEnd
        );
        assert_eq!(
            habit("256 64 32 16/2 0 0 0/0 8 0 0/0 0 0 0", Left, Up),
            Habit::BreaksOrder
        );
    }
}
