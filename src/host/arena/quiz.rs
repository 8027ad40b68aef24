//! Asks an engine for its slide on each of some boards.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::Result;

use super::{Entrant, Patience, seat::Bench};
use crate::analysis::record::Usage;
use crate::engine::platform::in_order;
use crate::game::{Direction, Grid, Move, Rules};

/// An engine with this many faults is asked no more: each can cost a whole timeout.
const MOST_FAULTS: usize = 10;

/// A slide, or a fault in words. It is `None` if the engine was not asked.
pub type Answer = Option<Result<Direction, String>>;

/// Each board's answer, and what they took. After a fault the engine is started again.
pub fn ask_each(
    entrant: &Entrant,
    boards: &[Grid],
    rules: Rules,
    patience: Patience,
    jobs: usize,
) -> Result<(Vec<Answer>, Usage)> {
    let (bench, faults) = (Bench::new(entrant), AtomicUsize::new(0));
    let ask = |boards: &[Grid]| -> Result<_> {
        let (mut answers, mut usage) = (Vec::new(), Usage::default());
        while answers.len() < boards.len() && faults.load(Relaxed) < MOST_FAULTS {
            let (mut seat, before) = (bench.seat(rules.into(), patience)?, answers.len());
            while let Some(&board) = boards.get(answers.len())
                && let Some(Move::Slide(slide)) = seat.choose(board.into())?
            {
                answers.push(Some(Ok(slide)));
            }
            if seat.is_interrupted() {
                break;
            }
            let (used, fault) = seat.leave();
            usage.merge(&used);
            if let Some(fault) = fault {
                // A fault after the last answer is charged to that answer.
                answers.truncate((boards.len() - 1).max(before));
                answers.push(Some(Err(format!("{}: {}", fault.kind, fault.cause))));
                faults.fetch_add(1, Relaxed);
            }
        }
        answers.resize(boards.len(), None);
        Ok((answers, usage))
    };
    let shares = boards.chunks(boards.len().div_ceil(jobs));
    let (mut answers, mut usage) = (Vec::new(), Usage::default());
    for share in in_order(shares, jobs, ask) {
        let (own, used) = share?;
        answers.extend(own);
        usage.merge(&used);
    }
    Bench::retire([bench]);
    Ok((answers, usage))
}
