//! A game's moves at two characters a turn.
//!
//! The first is the slide, `u`, `d`, `l` or `r`, as a capital if a 4 was placed after it. The
//! second is the placed cell in reading order, as a hexadecimal digit: `left 4@b3` is `L9`.

use serde::{Deserialize, Serialize};

use crate::game::{Cell, Direction, Placement};

/// Slides, each with the placement that followed it. The text is always well formed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Moves(String);

impl Moves {
    pub fn push(&mut self, slide: Direction, placement: Placement) {
        let mut letter = slide.name().as_bytes()[0];
        if placement.is_four {
            letter.make_ascii_uppercase();
        }
        self.0.push(letter.into());
        self.0
            .push(b"0123456789abcdef"[placement.cell.index()].into());
    }

    /// As turns of a log are, whose last placement may be missing.
    pub fn played(&self) -> impl Iterator<Item = (Direction, Option<Placement>)> + '_ {
        self.turns().map(|(slide, tile)| (slide, Some(tile)))
    }

    pub fn turns(&self) -> impl ExactSizeIterator<Item = (Direction, Placement)> + '_ {
        let (turns, _) = self.0.as_bytes().as_chunks();
        turns.iter().map(|&[letter, digit]| {
            let slide = match letter.to_ascii_lowercase() {
                b'u' => Direction::Up,
                b'd' => Direction::Down,
                b'l' => Direction::Left,
                _ => Direction::Right,
            };
            let placement = Placement {
                cell: Cell(digit - if digit < b'a' { b'0' } else { b'a' - 10 }),
                is_four: letter.is_ascii_uppercase(),
            };
            (slide, placement)
        })
    }
}

impl From<Moves> for String {
    fn from(moves: Moves) -> Self {
        moves.0
    }
}

impl TryFrom<String> for Moves {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let (turns, rest) = text.as_bytes().as_chunks();
        // No branches, since this runs over nearly every byte of a results file.
        let valid = turns
            .iter()
            .fold(rest.is_empty(), |valid, &[letter, digit]| {
                let letter = letter | 0x20;
                valid
                    & ((letter == b'u') | (letter == b'd') | (letter == b'l') | (letter == b'r'))
                    & ((digit.wrapping_sub(b'0') < 10) | (digit.wrapping_sub(b'a') < 6))
            });
        if valid {
            Ok(Self(text))
        } else {
            Err("the moves are not pairs of a slide (u, d, l, r) and a cell (0 to f)")
        }
    }
}
