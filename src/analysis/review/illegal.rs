//! Counts the illegal slides in a log. They leave no trace on the boards but a repeat.

use super::connect::Passage;
use crate::game::{Direction, Move};

/// What shows an illegal slide in one log.
#[derive(Clone, Copy)]
pub enum Evidence {
    /// The slides that it names, which agree with its boards.
    Names,
    /// It names none that can be trusted, and a board comes twice only for a reason.
    Repeats,
    /// It prints most boards twice, so that a repeat says nothing.
    Nothing,
}

impl Evidence {
    pub fn of(passages: &[Passage], heed_names: bool) -> Self {
        let runs = Vec::from_iter(passages.chunk_by(|a, b| a.board == b.board).map(<[_]>::len));
        if heed_names
            && 2 * passages
                .iter()
                .filter(|passage| answers(passage).next().is_some())
                .count()
                >= runs.len()
        {
            Self::Names
        } else if 10 * runs.iter().filter(|&&run| run > 1).count() < 8 * runs.len() {
            Self::Repeats
        } else {
            Self::Nothing
        }
    }

    /// The illegal slides that were tried on a passage's board, which may come again straight after it.
    pub fn count(self, passage: &Passage, is_repeated: bool) -> u64 {
        let is_illegal = |slide| passage.board.slide(slide).is_none();
        if passage.board.is_over() {
            return 0;
        }
        match self {
            Self::Names => {
                let answers = Vec::from_iter(answers(passage));
                let next_lines = answers
                    .iter()
                    .skip(1)
                    .map(|answer| Some(answer.0))
                    .chain([None]);
                let was_refused = |line: u64, next: Option<u64>| {
                    let refusal = passage
                        .refusals
                        .get(passage.refusals.partition_point(|&at| at < line));
                    refusal.is_some_and(|&at| next.is_none_or(|next| at < next))
                        || next.is_none() && is_repeated
                };
                let tried = answers.iter().zip(next_lines);
                tried
                    .filter(|&(&(line, slide), next)| is_illegal(slide) && was_refused(line, next))
                    .count() as u64
            }
            Self::Repeats => u64::from(is_repeated && Direction::ALL.into_iter().any(is_illegal)),
            Self::Nothing => 0,
        }
    }
}

/// Each line that names one slide and no other. A prompt names them all.
fn answers(passage: &Passage) -> impl Iterator<Item = (u64, Direction)> {
    passage
        .moves
        .chunk_by(|a, b| a.0 == b.0)
        .filter_map(|named| match named[0] {
            (line, Move::Slide(slide)) if named.iter().all(|other| other.1 == named[0].1) => {
                Some((line, slide))
            }
            _ => None,
        })
}
