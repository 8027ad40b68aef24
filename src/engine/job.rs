//! One search with all that it needs, and the choice of the kernel and the evaluator to run it with.

use std::{io, sync::Arc};

use super::eval::{AnyEvaluator, Cache, other_sizes::GridCache};
use super::planned::Planned;
use super::search::{Age, Claims, HashTable, Hooks, Part, Progress, Request, Stack};
use crate::game::{AnySize, Board, CpuPath, Grid, with_kernel};

/// What one thread keeps from search to search, so that a search allocates nothing.
pub struct Workspace {
    pub cache: Cache,
    stack: Stack<Board>,
    grid_cache: GridCache,
    grid_stack: Stack<Grid>,
}

impl Workspace {
    pub fn new() -> io::Result<Self> {
        Ok(Self {
            cache: Cache::new()?,
            stack: Stack::default(),
            grid_cache: GridCache::default(),
            grid_stack: Stack::default(),
        })
    }
}

/// One search, as every thread sees it.
#[derive(Clone)]
pub struct Job {
    pub request: Request,
    pub evaluator: AnyEvaluator,
    pub planned: Planned,
    pub path: CpuPath,
    pub table: Arc<HashTable>,
    pub age: Age,
    /// How much of the table and of the cache to use: a power of two.
    pub entries: usize,
}

impl Job {
    /// Searches on this thread.
    pub fn run(
        &self,
        Workspace {
            cache,
            stack,
            grid_cache,
            grid_stack,
        }: &mut Workspace,
        claims: Option<&Claims>,
        should_stop: &mut dyn FnMut(u64) -> bool,
        go_on: &mut dyn FnMut(&Progress) -> bool,
    ) -> Progress {
        let (request, table) = (&self.request, self.part());
        let hooks = Hooks {
            table,
            claims,
            should_stop,
            go_on,
        };
        with_kernel!(self.path, |kernel| match &self.evaluator {
            AnyEvaluator::Network(network) =>
                request.search(kernel, cache.serving(network, self.entries), stack, hooks),
            AnyEvaluator::Snake(snake) => request.search(kernel, &**snake, stack, hooks),
            AnyEvaluator::Blend(blend) => request.search(kernel, blend, stack, hooks),
            AnyEvaluator::Grid(grid) =>
                request.search(AnySize(kernel), (grid, grid_cache), grid_stack, hooks),
        })
    }

    /// Most boards are evaluated and not searched, so the table needs fewer entries than the cache.
    pub fn part(&self) -> Part<'_> {
        self.table.part(self.entries / 4, self.age)
    }
}
