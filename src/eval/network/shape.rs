//! The shape of a network, which is data: its patterns and the sizes of its layers.

use std::{fmt, str::FromStr};

use arrayvec::ArrayVec;

use crate::game::Board;

/// A board selects one row for its stage and one for each pattern.
pub const MAX_PATTERNS: usize = 56;
/// One row for each set of tiles from 1024 up.
pub const STAGES: usize = 256;

/// Up to four cells, whose exponents select a row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    pub cells: ArrayVec<u8, 4>,
    /// Exponents up to this one count as the same.
    pub floor: u8,
    /// Exponents from this one up count as the same.
    pub cap: u8,
}

impl Pattern {
    pub fn symbols(&self) -> usize {
        usize::from(self.cap - self.floor) + 1
    }

    pub fn rows(&self) -> usize {
        self.symbols().pow(self.cells.len() as u32)
    }
}

/// Written as `64x16 0123:0-8 4567:6-15 …`: width and hidden units, then each pattern's cells
/// in hexadecimal, with its floor and cap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The weights in a row.
    pub width: usize,
    pub hidden: usize,
    pub patterns: Vec<Pattern>,
}

impl Shape {
    pub fn rows(&self) -> usize {
        STAGES + self.patterns.iter().map(Pattern::rows).sum::<usize>()
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ShapeError {
    #[error(
        "a shape starts with WIDTHxHIDDEN: a width of 32, 64 or 128, and 16, 32, 48 or 64 hidden units"
    )]
    Sizes,
    #[error(
        "{0:?} is not a pattern; write one to four cells, a floor and a higher cap up to 17, as in 0145:0-8"
    )]
    Pattern(String),
    #[error("a shape has 1 to {MAX_PATTERNS} patterns, not {0}")]
    Count(usize),
}

fn pattern_from(word: &str) -> Option<Pattern> {
    let (digits, range) = word.split_once(':')?;
    let (floor, cap) = range.split_once('-')?;
    let (floor, cap) = (floor.parse().ok()?, cap.parse().ok()?);
    let mut cells = ArrayVec::new();
    for digit in digits.chars() {
        cells.try_push(digit.to_digit(16)? as u8).ok()?;
    }
    (!cells.is_empty() && floor < cap && cap <= Board::MAX_EXPONENT).then_some(Pattern {
        cells,
        floor,
        cap,
    })
}

impl FromStr for Shape {
    type Err = ShapeError;

    fn from_str(text: &str) -> Result<Self, ShapeError> {
        let mut words = text.split_whitespace();
        let sizes = words
            .next()
            .and_then(|word| word.split_once('x'))
            .ok_or(ShapeError::Sizes)?;
        let (Ok(width @ (32 | 64 | 128)), Ok(hidden @ (16 | 32 | 48 | 64))) =
            (sizes.0.parse(), sizes.1.parse())
        else {
            return Err(ShapeError::Sizes);
        };
        let patterns = words
            .map(|word| {
                pattern_from(word)
                    .ok_or_else(|| ShapeError::Pattern(word.chars().take(40).collect()))
            })
            .collect::<Result<Vec<_>, _>>()?;
        if !(1..=MAX_PATTERNS).contains(&patterns.len()) {
            return Err(ShapeError::Count(patterns.len()));
        }
        Ok(Self {
            width,
            hidden,
            patterns,
        })
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.hidden)?;
        for pattern in &self.patterns {
            f.write_str(" ")?;
            pattern
                .cells
                .iter()
                .try_for_each(|cell| write!(f, "{cell:x}"))?;
            write!(f, ":{}-{}", pattern.floor, pattern.cap)?;
        }
        Ok(())
    }
}
