//! An engine of `--engine`. It has a thread of its own, since requests come on many.

use std::{
    io,
    sync::mpsc::{self, Sender},
    thread::{self, Scope},
};

use anyhow::{Context, Result};

use crate::{
    arena::{Entrant, Exhibition, Patience},
    game::{Board, Direction},
};

type Question = (Board, Sender<Result<Direction>>);

pub struct Bot {
    pub name: String,
    /// `None` ends the thread.
    questions: Sender<Option<Question>>,
}

impl Bot {
    pub fn start<'a>(
        scope: &'a Scope<'a, '_>,
        entrant: &'a Entrant,
        patience: Patience,
        four_chance: f64,
    ) -> io::Result<Self> {
        let (questions, asked) = mpsc::channel::<Option<Question>>();
        let answer_all = move |engine: &mut Exhibition| {
            while let Ok(Some((board, answers))) = asked.recv() {
                let _ = answers.send(engine.slide(board));
            }
        };
        thread::Builder::new().spawn_scoped(scope, move || {
            Exhibition::hold(entrant, patience, four_chance, answer_all)
        })?;
        Ok(Self {
            name: entrant.spec.name.clone(),
            questions,
        })
    }

    pub fn slide(&self, board: Board) -> Result<Direction> {
        let (answers, answered) = mpsc::channel();
        let _ = self.questions.send(Some((board, answers)));
        answered.recv().context("the board is closing")?
    }

    /// Ends the engine, once it has given any answer that it is at.
    pub fn dismiss(&self) {
        let _ = self.questions.send(None);
    }
}
