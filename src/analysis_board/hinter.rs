//! The one engine that all of the page's hints come from.

use std::{
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use crate::{
    engine::{Analysis, Engine, EngineOption, Watcher},
    game::Board,
    limits::Limits,
};

/// After this long, a search gives way to one that waits.
const LEAST_TURN: Duration = Duration::from_millis(10);

pub struct Hinter {
    engine: Mutex<Engine>,
    waiting: AtomicUsize,
    /// In percent.
    pub four_chance: f64,
}

impl From<Engine> for Hinter {
    fn from(mut engine: Engine) -> Self {
        engine
            .set(EngineOption::MultiPv(4))
            .expect("a board has four slides");
        engine.prepare();
        Self {
            four_chance: engine.four_chance(),
            engine: engine.into(),
            waiting: 0.into(),
        }
    }
}

impl Hinter {
    /// A search with a line for every legal slide.
    pub fn search(&self, board: Board, limits: &Limits) -> Analysis {
        self.waiting.fetch_add(1, Relaxed);
        let mut engine = self.engine.lock().unwrap_or_else(PoisonError::into_inner);
        self.waiting.fetch_sub(1, Relaxed);
        engine.search_watched(board.into(), limits, Instant::now(), &mut &*self)
    }
}

impl Watcher for &Hinter {
    fn should_stop(&mut self, elapsed: Duration, _: bool) -> bool {
        elapsed > LEAST_TURN && self.waiting.load(Relaxed) > 0
    }

    fn iteration(&mut self, _: &Analysis) {}
}
