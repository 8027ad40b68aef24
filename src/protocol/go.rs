//! The limits of a `go`, read and written.

use std::{fmt, time::Duration};

use super::{CommandError, lowercase, write_moves};
use crate::engine::{Clock, Limits};
use crate::game::Move;
use crate::notation::excerpt;

/// Longer times count as this one, a century, so that adding them to a clock cannot overflow.
const LONGEST_MILLISECONDS: f64 = 100.0 * 365.0 * 24.0 * 3600.0 * 1000.0;

/// Reads a time in milliseconds. Fractions are allowed, and less than zero is zero.
fn parse_milliseconds(word: &str) -> Option<Duration> {
    let milliseconds = word.parse::<f64>().ok().filter(|ms| ms.is_finite())?;
    let nanoseconds = milliseconds.clamp(0.0, LONGEST_MILLISECONDS) * 1e6;
    Some(Duration::from_nanos(nanoseconds.round() as u64))
}

/// Reads a whole number, also as `1e6` or `3.0`. Less than zero is zero.
fn parse_count(word: &str) -> Option<u64> {
    word.parse().ok().or_else(|| {
        let number = word.parse::<f64>().ok()?;
        (number.fract() == 0.0).then_some(number as u64)
    })
}

fn bad_limit(limit: &'static str, wanted: &'static str, found: Option<&str>) -> CommandError {
    CommandError::BadLimit {
        limit,
        wanted,
        found: found.map_or("nothing".into(), |word| format!("{:?}", excerpt(word))),
    }
}

fn time(limit: &'static str, word: Option<&str>) -> Result<Duration, CommandError> {
    word.and_then(parse_milliseconds)
        .ok_or_else(|| bad_limit(limit, "a number of milliseconds", word))
}

fn count(limit: &'static str, word: Option<&str>) -> Result<u64, CommandError> {
    word.and_then(parse_count)
        .ok_or_else(|| bad_limit(limit, "a whole number", word))
}

/// Of a limit given twice, the smaller is reached first.
fn tighten<T: Ord + Copy>(limit: &mut Option<T>, value: T) {
    *limit = Some(limit.map_or(value, |earlier| earlier.min(value)));
}

/// Reads what follows `go`.
pub(super) fn parse(text: &str) -> Result<Limits, CommandError> {
    let mut limits = Limits::default();
    let (mut time_left, mut increment) = (None, None);
    let mut words = text.split_whitespace().peekable();
    while let Some(word) = words.next() {
        match lowercase(word, &mut [0; 11]) {
            b"movetime" => tighten(&mut limits.movetime, time("movetime", words.next())?),
            b"time" => tighten(&mut time_left, time("time", words.next())?),
            b"inc" => tighten(&mut increment, time("inc", words.next())?),
            b"nodes" => tighten(&mut limits.nodes, count("nodes", words.next())?),
            b"depth" => {
                let depth = count("depth", words.next())?;
                tighten(&mut limits.depth, depth.try_into().unwrap_or(u32::MAX));
            }
            b"infinite" => limits.infinite = true,
            b"searchmoves" => {
                while let Some(Ok(root)) = words.peek().map(|word| word.parse::<Move>()) {
                    words.next();
                    if !limits.searchmoves.contains(&root) {
                        limits.searchmoves.push(root);
                    }
                }
                if limits.searchmoves.is_empty() {
                    return Err(bad_limit("searchmoves", "a move", words.next()));
                }
            }
            _ => return Err(CommandError::UnknownLimit(excerpt(word))),
        }
    }
    if time_left.is_none() && increment.is_some() {
        return Err(CommandError::Form("go time MS inc MS"));
    }
    limits.clock = time_left.map(|time| Clock {
        time,
        increment: increment.unwrap_or_default(),
    });
    Ok(limits)
}

/// Writes a whole `go` command. A whole number of milliseconds has no decimal point.
pub(super) fn write(f: &mut fmt::Formatter, limits: &Limits) -> fmt::Result {
    let milliseconds = |time: Duration| time.as_nanos() as f64 / 1e6;
    f.write_str("go")?;
    if let Some(movetime) = limits.movetime {
        write!(f, " movetime {}", milliseconds(movetime))?;
    }
    if let Some(Clock { time, increment }) = limits.clock {
        write!(f, " time {}", milliseconds(time))?;
        if !increment.is_zero() {
            write!(f, " inc {}", milliseconds(increment))?;
        }
    }
    if let Some(depth) = limits.depth {
        write!(f, " depth {depth}")?;
    }
    if let Some(nodes) = limits.nodes {
        write!(f, " nodes {nodes}")?;
    }
    if limits.infinite {
        f.write_str(" infinite")?;
    }
    write_moves(f, " searchmoves", &limits.searchmoves)
}
