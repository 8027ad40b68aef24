//! The one engine that all of the page's hints come from.

use std::{
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use crate::engine::platform::Instant;
use crate::engine::{Analysis, Engine, EngineOption, Limits, OptionError, Watcher};
use crate::game::{Grid, Rules, Size};

/// After this long, a search gives way to one that waits.
const LEAST_TURN: Duration = Duration::from_millis(10);

/// What a board is played for.
#[derive(Clone, Copy, PartialEq)]
pub struct Stakes {
    pub goal: Option<u64>,
    pub rules: Rules,
}

impl Stakes {
    pub fn tell(self, engine: &mut Engine) -> Result<(), OptionError> {
        engine.set_goal(self.goal)?;
        engine.set(EngineOption::FourChance(self.rules.four_chance))
    }
}

pub struct Hinter {
    /// With the stakes that it is set to.
    engine: Mutex<(Engine, Option<Stakes>)>,
    waiting: AtomicUsize,
    /// Those of a new game.
    pub rules: Rules,
    /// Those that its network learned.
    pub learned: Option<Rules>,
}

impl Hinter {
    pub fn new(mut engine: Engine, size: Size) -> Self {
        engine
            .set(EngineOption::MultiPv(4))
            .expect("a board has four slides");
        engine.prepare();
        Self {
            rules: engine.rules(size),
            learned: engine.learned(),
            engine: (engine, None).into(),
            waiting: 0.into(),
        }
    }

    /// A search with a line for every legal slide.
    pub fn search(
        &self,
        board: Grid,
        stakes: Stakes,
        limits: &Limits,
    ) -> Result<Analysis, OptionError> {
        self.waiting.fetch_add(1, Relaxed);
        let mut held = self.engine.lock().unwrap_or_else(PoisonError::into_inner);
        self.waiting.fetch_sub(1, Relaxed);
        let (engine, told) = &mut *held;
        if told.take() != Some(stakes) {
            stakes.tell(engine)?;
        }
        *told = Some(stakes);
        Ok(engine.search_watched(board.into(), limits, Instant::now(), &mut &*self))
    }
}

impl Watcher for &Hinter {
    fn should_stop(&mut self, elapsed: Duration, _: bool) -> bool {
        elapsed > LEAST_TURN && self.waiting.load(Relaxed) > 0
    }

    fn iteration(&mut self, _: &Analysis) {}
}
