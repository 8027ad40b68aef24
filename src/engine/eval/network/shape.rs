//! The shape of a network, which is data: its patterns and the sizes of its layers.

use std::{fmt, io};

use arrayvec::ArrayVec;

use super::standard::{CROWDINGS, Frame, STAGES};
use crate::game::Size;

pub const MAX_PATTERNS: usize = 96;
pub const MAX_LARGE: usize = 24;
pub const MAX_HIDDEN: usize = 64;
pub const MAX_OUTPUTS: usize = 8;
const MAX_HEADS: usize = 64;
/// The most ways to fill the cells of one large pattern.
const MAX_KEYS: usize = 1 << 24;
const MAX_KEPT: usize = 1 << 22;
const MAX_CAP: u8 = 24;
/// The names of the cells, in reading order.
const CELLS: &str = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ+/";

/// Some cells, whose exponents make a key that selects a row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    pub cells: ArrayVec<u8, 8>,
    /// Exponents up to this one count as the same.
    pub floor: u8,
    /// Exponents from this one up count as the same.
    pub cap: u8,
}

impl Pattern {
    pub fn symbols(&self) -> usize {
        usize::from(self.cap - self.floor) + 1
    }

    pub fn keys(&self) -> usize {
        self.symbols().saturating_pow(self.cells.len() as u32)
    }
}

/// Written as `64x32x8 phase 0123:0-8 89acde:0-8 keep=100000`. `docs/training.md` has the rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape {
    /// That of the board, with no more rows than columns. It is no part of the text.
    pub size: Size,
    /// The weights in a row.
    pub width: usize,
    pub hidden: usize,
    pub outputs: usize,
    /// The sets of hidden units and outputs, of which the phase selects one.
    pub heads: usize,
    /// Whether the phase selects a row.
    pub phase: bool,
    /// Whether each phase has odds of losing that no slide can lower.
    pub floors: bool,
    /// From this many large tiles on, a board is turned by where they lie, and hardly by their order.
    pub level: Option<u8>,
    /// Patterns of up to four cells, with a row for every key.
    pub small: Vec<Pattern>,
    /// Patterns of more cells, with a row only for the keys that are kept.
    pub large: Vec<Pattern>,
    /// The most keys kept, over all the large patterns.
    pub keep: usize,
}

impl Shape {
    pub fn frame(&self) -> Frame {
        Frame::new(self.size, self.level)
    }

    /// The size of each table of rows that is not a large pattern's, in their order.
    pub fn fixed_tables(&self) -> impl Iterator<Item = usize> {
        let phases = self.phase.then(|| self.frame().phases());
        [STAGES]
            .into_iter()
            .chain(phases)
            .chain(self.small.iter().map(Pattern::keys))
    }

    pub fn fixed_rows(&self) -> usize {
        self.fixed_tables().sum()
    }

    /// The most rows. Each large pattern has one for all the keys that are not kept.
    pub fn rows(&self) -> usize {
        self.fixed_rows() + self.large.len() + self.keep
    }

    /// A board selects one row from each table.
    pub fn tables(&self) -> usize {
        self.fixed_tables().count() + self.large.len()
    }
}

fn pattern_from(word: &str, size: Size) -> Option<Pattern> {
    let (digits, range) = word.split_once(':')?;
    let (floor, cap) = range.split_once('-')?;
    let (floor, cap) = (floor.parse().ok()?, cap.parse().ok()?);
    let mut cells = ArrayVec::new();
    for digit in digits.chars() {
        cells
            .try_push(CELLS[..size.area()].find(digit)? as u8)
            .ok()?;
    }
    (!cells.is_empty() && floor < cap && cap <= MAX_CAP)
        .then_some(Pattern { cells, floor, cap })
        .filter(|pattern| pattern.keys() <= MAX_KEYS)
}

fn sizes_from(word: &str) -> Option<[usize; 3]> {
    let sizes: Vec<usize> = word
        .split('x')
        .map(|size| size.parse().ok())
        .collect::<Option<_>>()?;
    let sizes = match sizes[..] {
        [width, hidden] => [width, hidden, 1],
        [width, hidden, outputs] => [width, hidden, outputs],
        _ => return None,
    };
    matches!(sizes, [32 | 64 | 128, 16 | 32 | 48 | 64, 1..=MAX_OUTPUTS]).then_some(sizes)
}

impl Shape {
    pub fn read(text: &str, size: Size) -> io::Result<Self> {
        let refuse = |cause: String| Err(io::Error::other(cause));
        let mut words = text.split_whitespace();
        let Some([width, hidden, outputs]) = words.next().and_then(sizes_from) else {
            return refuse(format!(
                "a shape starts with WIDTHxHIDDEN or WIDTHxHIDDENxOUTPUTS: a width of 32, 64 or 128; 16, 32, 48 or 64 hidden units; and 1 to {MAX_OUTPUTS} outputs"
            ));
        };
        let (mut phase, mut floors, mut patterns) = (false, false, Vec::new());
        let (mut heads, mut keep, mut level) = (1, 0, None);
        for word in words {
            match (word, word.split_once('=')) {
                ("phase", _) => phase = true,
                ("floors", _) => floors = true,
                ("level", _) => level = Some(0),
                (_, Some(("level", count))) if let Ok(count) = count.parse() => level = Some(count),
                (_, Some(("heads", count))) => heads = count.parse().unwrap_or(usize::MAX),
                (_, Some(("keep", count))) => keep = count.parse().unwrap_or(usize::MAX),
                _ if let Some(pattern) = pattern_from(word, size) => patterns.push(pattern),
                _ => {
                    return refuse(format!(
                        "\"{word:.40}\" is not a pattern; write one to eight cells of {size}, a floor and a higher cap up to {MAX_CAP}, as in 0145:0-8, with at most {MAX_KEYS} ways to fill them"
                    ));
                }
            }
        }
        if heads != 1 && !((CROWDINGS..=MAX_HEADS).contains(&heads) && heads % CROWDINGS == 0) {
            return refuse(format!(
                "heads=N takes 1, or a multiple of {CROWDINGS} up to {MAX_HEADS}"
            ));
        }
        if !(1..=MAX_PATTERNS).contains(&patterns.len()) {
            return refuse(format!(
                "a shape has 1 to {MAX_PATTERNS} patterns, not {}",
                patterns.len()
            ));
        }
        let (small, large): (Vec<_>, Vec<_>) = patterns
            .into_iter()
            .partition(|pattern| pattern.cells.len() <= 4);
        if large.len() > MAX_LARGE {
            return refuse(format!(
                "a shape has at most {MAX_LARGE} patterns of more than four cells, not {}",
                large.len()
            ));
        }
        if large.is_empty() != (keep == 0) || keep > MAX_KEPT {
            return refuse(format!(
                "keep=N, from 1 to {MAX_KEPT}, goes with patterns of more than four cells, and only with those"
            ));
        }
        Ok(Self {
            size: size.lying(),
            level,
            width,
            hidden,
            outputs,
            heads,
            phase,
            floors,
            small,
            large,
            keep,
        })
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.hidden)?;
        if self.outputs > 1 {
            write!(f, "x{}", self.outputs)?;
        }
        if self.heads > 1 {
            write!(f, " heads={}", self.heads)?;
        }
        f.write_str(if self.phase { " phase" } else { "" })?;
        f.write_str(if self.floors { " floors" } else { "" })?;
        match self.level {
            Some(0) => f.write_str(" level")?,
            Some(count) => write!(f, " level={count}")?,
            None => {}
        }
        for Pattern { cells, floor, cap } in self.small.iter().chain(&self.large) {
            let names = cells.iter().map(|&cell| &CELLS[cell.into()..][..1]);
            write!(f, " {}:{floor}-{cap}", String::from_iter(names))?;
        }
        if self.keep > 0 {
            write!(f, " keep={}", self.keep)?;
        }
        Ok(())
    }
}
