//! Slides and placements, and their names.

use std::{fmt, str::FromStr};

/// The side that the tiles slide toward.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// Toward row 1.
    Up,
    /// Toward the last row.
    Down,
    /// Toward column `a`.
    Left,
    /// Toward the last column.
    Right,
}

impl Direction {
    /// Up, down, left and right.
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::Up => "up",
            Self::Down => "down",
            Self::Left => "left",
            Self::Right => "right",
        }
    }

    /// The 16 cells as four lines, each starting at the side that its tiles move toward.
    pub(crate) const fn lines(self) -> [u8; 16] {
        match self {
            Self::Up => [0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15],
            Self::Down => [12, 8, 4, 0, 13, 9, 5, 1, 14, 10, 6, 2, 15, 11, 7, 3],
            Self::Left => [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15],
            Self::Right => [3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12],
        }
    }
}

/// A cell, named like a spreadsheet's: `a1` is top left, and on 4x4 `d4` is bottom right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell(pub(crate) u8);

impl Cell {
    /// The cell of a 4x4 board at `index` in reading order, from 0 to 15.
    pub fn new(index: usize) -> Option<Self> {
        Self::at(index / 4, index % 4).filter(|_| index < 16)
    }

    /// The cell in this row and column, each from 0 to 7.
    pub fn at(row: usize, column: usize) -> Option<Self> {
        (row < 8 && column < 8).then(|| Self((8 * row + column) as u8))
    }

    /// Its place on a 4x4 board in reading order, from 0 to 15. For others, see [`Size::index_of`](super::Size::index_of).
    pub fn index(self) -> usize {
        4 * self.row() + self.column()
    }

    /// From 0 at the top.
    pub fn row(self) -> usize {
        usize::from(self.0 / 8)
    }

    /// From 0 at the left.
    pub fn column(self) -> usize {
        usize::from(self.0 % 8)
    }
}

/// A new 2 or 4 on a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Placement {
    /// Where the tile goes.
    pub cell: Cell,
    /// Whether it is a 4, and not a 2.
    pub is_four: bool,
}

impl Placement {
    pub(crate) fn exponent(self) -> u8 {
        1 + u8::from(self.is_four)
    }
}

/// A move of either side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// The slider's move.
    Slide(Direction),
    /// The placer's move.
    Place(Placement),
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", char::from(b'a' + self.0 % 8), self.0 / 8 + 1)
    }
}

impl fmt::Display for Placement {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}@{}", 1 << self.exponent(), self.cell)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Slide(direction) => direction.fmt(f),
            Self::Place(placement) => placement.fmt(f),
        }
    }
}

/// A word that names no move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseMoveError(String);

impl std::error::Error for ParseMoveError {}

impl fmt::Display for ParseMoveError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let hint = "write up, down, left, right or a placement such as 2@b3";
        write!(f, "{:?} is not a move; {hint}", self.0)
    }
}

impl FromStr for Move {
    type Err = ParseMoveError;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        if let &[tile @ (b'2' | b'4'), b'@', column, row @ b'1'..=b'8'] = word.as_bytes()
            && let column @ b'a'..=b'h' = column.to_ascii_lowercase()
        {
            let cell = Cell((row - b'1') * 8 + (column - b'a'));
            return Ok(Self::Place(Placement {
                cell,
                is_four: tile == b'4',
            }));
        }
        Direction::ALL
            .into_iter()
            .find(|direction| word.eq_ignore_ascii_case(direction.name()))
            .map(Self::Slide)
            .ok_or_else(|| ParseMoveError(word.chars().take(40).collect()))
    }
}
