//! The search: alpha-beta, iterative deepening, the table, the clock and the threads.

mod clock;
mod clutter;
mod mean;
mod node;
mod proof;
mod ranking;
mod root;
mod settings;
mod table;
#[cfg(test)]
mod tests;
mod threads;
mod worst;

use std::{io, sync::Arc};

use arrayvec::ArrayVec;

pub use clock::Timer;
use node::Searcher;
#[cfg(test)]
pub use proof::slides_left;
pub use root::{MAX_DEPTH, Progress};
pub use settings::{Pruning, Settings, Spawner};
pub use table::{Age, Table};
use threads::Claims;
pub use threads::Helpers;

use crate::{
    eval::{AnyEvaluator, Cache, Evaluate, Snake},
    game::{CpuPath, Kernel, Move, Position, with_kernel},
};

/// What one thread keeps from search to search, so that a search allocates nothing.
pub struct Workspace {
    cache: Cache,
    stack: mean::Stack,
}

impl Workspace {
    pub fn new() -> io::Result<Self> {
        Ok(Self {
            cache: Cache::new()?,
            stack: mean::Stack::default(),
        })
    }

    /// Makes the system supply the memory now, rather than during a search.
    pub fn prepare(&mut self) {
        self.cache.clear();
    }
}

/// One search, as every thread sees it.
#[derive(Clone)]
pub struct Job {
    pub position: Position,
    pub searchmoves: ArrayVec<Move, 36>,
    pub depth: Option<u32>,
    /// Whether a game clock limits the search.
    pub on_clock: bool,
    pub settings: Settings,
    pub evaluator: AnyEvaluator,
    pub path: CpuPath,
    pub table: Arc<Table>,
    pub age: Age,
    /// How much of the table and of the cache to use: a power of two.
    pub entries: usize,
}

/// What a search asks of its caller.
struct Hooks<'a> {
    claims: Option<&'a Claims>,
    should_stop: &'a mut dyn FnMut(u64) -> bool,
    go_on: &'a mut dyn FnMut(&Progress) -> bool,
}

impl Job {
    /// Searches on this thread. `should_stop` is given the node count every few microseconds,
    /// and `go_on` each finished iteration.
    pub fn run(
        &self,
        workspace: &mut Workspace,
        claims: Option<&Claims>,
        should_stop: &mut dyn FnMut(u64) -> bool,
        go_on: &mut dyn FnMut(&Progress) -> bool,
    ) -> Progress {
        let Workspace { cache, stack } = workspace;
        let hooks = Hooks {
            claims,
            should_stop,
            go_on,
        };
        with_kernel!(self.path, |kernel| match &self.evaluator {
            AnyEvaluator::Network(network) =>
                self.run_with(kernel, cache.serving(network, self.entries), stack, hooks),
            AnyEvaluator::Snake(snake) => self.run_with(kernel, &**snake, stack, hooks),
            AnyEvaluator::Blend(blend) => self.run_with(kernel, blend, stack, hooks),
        })
    }

    /// Most boards are evaluated and not searched, so the table needs fewer entries than the cache.
    fn part(&self) -> table::Part<'_> {
        self.table.part(self.entries / 4, self.age)
    }

    /// How full the table is, in thousandths, judged from `sample` entries.
    pub fn hashfull(&self, sample: usize) -> u32 {
        self.table.fullness(self.part(), sample)
    }

    fn run_with<K: Kernel, E: Evaluate<K>>(
        &self,
        kernel: K,
        evaluator: E,
        stack: &mut mean::Stack,
        hooks: Hooks,
    ) -> Progress {
        static CLASSIC_SNAKE: Snake = Snake::new(&Snake::CLASSIC, false);
        let snake = match &self.evaluator {
            AnyEvaluator::Snake(snake) => snake,
            _ => &CLASSIC_SNAKE,
        };
        let mut searcher = Searcher::new(
            kernel,
            evaluator,
            &self.settings,
            snake,
            self.part(),
            stack,
            hooks.should_stop,
        );
        searcher.claims = hooks.claims;
        kernel.run(
            #[inline(always)]
            || searcher.deepen_root(self, hooks.go_on),
        )
    }
}
