//! The U2I protocol as types: commands, replies, limits and scores, read and written.

mod command;
mod go;
mod reply;
#[cfg(test)]
mod tests;

pub use command::{Command, CommandError, Dialect, Verb};
pub use go::parse_milliseconds;
pub use reply::{Info, Reply, Score};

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
