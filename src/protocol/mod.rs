//! The U2I protocol as types: commands, replies, limits and scores, read and written. [`Session`] speaks it.

mod command;
mod error;
mod go;
mod reply;
mod session;
#[cfg(test)]
mod tests;

use std::fmt;

use crate::game::{Move, Size};
pub use command::{Command, Opener, Verb};
pub use error::CommandError;
pub use reply::{Info, Reply, Score};
pub use session::{Session, Wire};

/// What Tilefish gives as its `id name`.
pub const NAME: &str = concat!("Tilefish ", env!("CARGO_PKG_VERSION"));

/// The number that `id protocol` gives.
pub const VERSION: u32 = 1;

/// The first word of `text`, and what follows it without the space around it.
fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace)
        .map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// The text before and after the first whole word that is `keyword` in any letter case.
fn split_at_keyword<'a>(text: &'a str, keyword: &str) -> Option<(&'a str, &'a str)> {
    let initial = keyword.as_bytes()[0];
    memchr::memchr2_iter(initial, initial.to_ascii_uppercase(), text.as_bytes()).find_map(|at| {
        let (before, rest) = text.split_at(at);
        let (word, after) = rest.split_at_checked(keyword.len())?;
        let is_whole = before.chars().next_back().is_none_or(char::is_whitespace)
            && after.chars().next().is_none_or(char::is_whitespace);
        (is_whole && word.eq_ignore_ascii_case(keyword)).then(|| (before.trim(), after.trim()))
    })
}

/// `word` in small letters, or nothing if it is too long to be a keyword.
fn lowercase<'a>(word: &str, buffer: &'a mut [u8]) -> &'a [u8] {
    let Some(buffer) = buffer.get_mut(..word.len()) else {
        return &[];
    };
    buffer.copy_from_slice(word.as_bytes());
    buffer.make_ascii_lowercase();
    buffer
}

/// Writes a keyword and its moves, or nothing if there are none.
fn write_moves(f: &mut fmt::Formatter, keyword: &str, moves: &[Move]) -> fmt::Result {
    if !moves.is_empty() {
        f.write_str(keyword)?;
    }
    moves.iter().try_for_each(|played| write!(f, " {played}"))
}

/// What Tilefish gives as its `id sizes`.
pub const ALL_SIZES: &str = "2x2-8x8";

/// Whether the value of an `id sizes` line holds a size. Each of its words is a size, or the two
/// between which the rows and the columns lie.
pub fn lists_size(sizes: &str, size: Size) -> bool {
    sizes.split([' ', '\t', ',']).any(|word| {
        let (least, most) = word.split_once('-').unwrap_or((word, word));
        least
            .parse::<Size>()
            .ok()
            .zip(most.parse::<Size>().ok())
            .is_some_and(|(least, most)| {
                (least.rows()..=most.rows()).contains(&size.rows())
                    && (least.columns()..=most.columns()).contains(&size.columns())
            })
    })
}
