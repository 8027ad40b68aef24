//! Takes from a line of a log what the board reader does not know: timestamps, log levels,
//! counters and moves.

use crate::{
    game::Move,
    notation::{Notation, resembles_board},
};

/// Words that stand beside a board, alone or with a number.
const COUNTERS: [&str; 10] = [
    "move",
    "action",
    "direction",
    "step",
    "turn",
    "score",
    "reward",
    "time",
    "depth",
    "nodes",
];
const FILLERS: [&str; 4] = ["setboard", "moves", "->", "=>"];
const LEVELS: [&str; 7] = [
    "trace", "debug", "info", "notice", "warn", "warning", "error",
];

pub struct LogLine {
    /// What is left for the board reader.
    pub text: String,
    pub moves: Vec<Move>,
    /// Whether the moves stand before the line's board, if it has one.
    pub moves_first: bool,
}

impl LogLine {
    pub fn new(line: &str) -> Self {
        let plain = anstream::adapter::strip_str(line).to_string();
        let plain = if plain.trim_start().starts_with('#') {
            ""
        } else {
            &plain
        };
        let (mut text, mut moves, mut first_move_at) = (String::new(), Vec::new(), 0);
        let parts = |c: char| !c.is_alphanumeric() && c != '@';
        for piece in without_stamp(plain).split_inclusive(parts) {
            let word = piece.trim_end_matches(parts);
            match word.parse() {
                Ok(played) => {
                    if moves.is_empty() {
                        first_move_at = text.len();
                    }
                    moves.push(played);
                    text += &piece[word.len()..];
                }
                Err(_) => text += piece,
            }
        }
        let digits = |text: &str| text.bytes().filter(u8::is_ascii_digit).count();
        let moves_first = digits(&text[first_move_at..]) > digits(&text[..first_move_at]);
        // The commas between moves are no row of empty cells.
        if !moves.is_empty() && !text.contains(char::is_alphanumeric) {
            text.clear();
        }
        Self {
            text: without_counters(&text),
            moves,
            moves_first,
        }
    }
}

/// The line after its timestamp, log level and logger's name.
fn without_stamp(line: &str) -> &str {
    let mut rest = line;
    let mut stamped = false;
    loop {
        let text = rest.trim_start_matches(' ');
        let length = stamp_length(text).or_else(|| stamped.then(|| name_length(text))?);
        let Some(length) = length else { return rest };
        stamped = true;
        rest = &text[length..];
        rest = rest
            .strip_prefix([' ', '\t', ',', ';', ':'])
            .unwrap_or(rest);
    }
}

/// The length of the date, time, log level or bracketed tag that starts `text`.
fn stamp_length(text: &str) -> Option<usize> {
    if let Some(inside) = text.strip_prefix('[') {
        let tag = &inside[..inside.find(']')?];
        let is_number = tag.trim().parse::<f64>().is_ok();
        let is_tag = is_number || time_length(tag).is_some() || !resembles_board(tag);
        return (is_tag && !tag.contains(['[', '{', '(']) && !names_move(tag))
            .then_some(tag.len() + 2);
    }
    let word = text.split(|c: char| !c.is_ascii_alphabetic()).next()?;
    if LEVELS.iter().any(|level| word.eq_ignore_ascii_case(level)) {
        return Some(word.len());
    }
    // As syslog writes it: Jan  5 12:30:01.
    let day = text[word.len()..].trim_start_matches(' ');
    let time = day
        .trim_start_matches(|c: char| c.is_ascii_digit())
        .trim_start_matches(' ');
    let time = if word.len() == 3 { time } else { text };
    Some(text.len() - time.len() + time_length(time)?)
}

/// The length of a date, a time of day or a Unix time. No cell looks like any of them.
fn time_length(text: &str) -> Option<usize> {
    let end = text.find(|c: char| !c.is_ascii_digit() && !"-/.:+TZ".contains(c));
    let (word, after) = text.split_at(end.unwrap_or(text.len()));
    let runs: Vec<usize> = word
        .split(|c: char| !c.is_ascii_digit())
        .map(str::len)
        .collect();
    let is_date = matches!(runs[..], [4, 2, 2, ..] | [1 | 2, 1 | 2, 4]);
    let is_clock = word.contains(':') && (is_date || matches!(runs[..], [1 | 2, 2, ..]));
    let is_unix =
        matches!(runs[..], [10 | 13] | [10, _]) && !after.starts_with(char::is_alphabetic);
    // Python's logging writes milliseconds after a comma.
    let has_milliseconds = is_clock
        && matches!(after.as_bytes(), [b',', a, b, c, b' ' | b']' | b':', ..] | [b',', a, b, c]
            if [a, b, c].iter().all(|digit| digit.is_ascii_digit()));
    (is_date || is_clock || is_unix).then_some(word.len() + 4 * usize::from(has_milliseconds))
}

/// The length of a name or a divider that loggers put between the time and the message.
fn name_length(text: &str) -> Option<usize> {
    let word = text.split([' ', '\t']).next()?;
    match word {
        // Unless it is an empty cell, or the edge of a table's row.
        "-" => {
            let cells = text.split([' ', '/']).filter(|word| !word.is_empty());
            (!matches!(cells.count(), 4 | 16)
                || text.contains(|c: char| c.is_alphabetic() || c == '['))
            .then_some(1)
        }
        "|" => (text.matches('|').count() != 5 || !text.trim_end().ends_with('|')).then_some(1),
        _ => {
            // A name ends at a colon, unless a line number follows: main:play:12.
            let is_place = word.matches(':').count() == 2 && word.ends_with(char::is_numeric);
            let name = if is_place {
                word
            } else {
                word.split(':').next()?
            };
            let is_name = name
                .chars()
                .all(|c| c.is_alphanumeric() || "_.:".contains(c))
                && name.contains(|c: char| matches!(c, 'i'..='w' | 'y' | 'z' | 'I'..='Z'));
            let has_meaning = names_move(name)
                || is_counter(name)
                || <Notation as clap::ValueEnum>::from_str(name, true).is_ok()
                || resembles_board(&[name; 4].join(" "));
            (is_name && !has_meaning).then_some(name.len())
        }
    }
}

fn names_move(text: &str) -> bool {
    text.split([' ', ','])
        .any(|word| word.parse::<Move>().is_ok())
}

fn is_counter(word: &str) -> bool {
    COUNTERS.iter().any(|name| word.eq_ignore_ascii_case(name))
}

/// The text without `Move 12:`, `score=340` and the like.
fn without_counters(text: &str) -> String {
    let is_number = |word: &str| {
        let word = word.trim().trim_start_matches('#');
        word.starts_with(|c: char| c.is_ascii_digit()) && !word.contains(['/', '|', '['])
    };
    let words: Vec<&str> = text.split_inclusive([' ', '\t']).collect();
    let (mut kept, mut at) = (String::new(), 0);
    while let Some(&word) = words.get(at) {
        at += 1;
        let (name, value) = word
            .trim()
            .split_once([':', '='])
            .unwrap_or((word.trim(), ""));
        if is_counter(name) && (value.is_empty() || is_number(value)) {
            let next_is_number = |step: usize| words.get(at + step).is_some_and(|w| is_number(w));
            // In "after move: 2 0 0 0", the number is a cell.
            let is_label =
                word.contains(':') && next_is_number(1) && !name.eq_ignore_ascii_case("score");
            at += usize::from(value.is_empty() && next_is_number(0) && !is_label);
            // The words before it are a label only as long as a colon follows them.
            if words[at - 1].trim().ends_with(':') && !kept.contains(char::is_numeric) {
                kept += ": ";
            }
        } else if !FILLERS
            .iter()
            .any(|filler| word.trim().eq_ignore_ascii_case(filler))
        {
            kept += word;
        }
    }
    kept
}
