//! The learned evaluator: a small network that gives the risk of losing after a slide.
//!
//! Each pattern of a few cells selects a row of weights. The rows are summed, and one hidden
//! layer turns the sum into a risk.

mod file;
mod head;
mod index;
mod infer;
mod kept;
mod shape;
mod standard;
#[cfg(target_arch = "x86_64")]
mod wide;

use std::io;

use head::Rounded;
pub use head::{ACTIVATION_UNIT, Head, ROW_UNIT};
use index::Indexer;
pub use index::Selection;
pub use infer::{BATCH, Infer, Scratch};
pub use kept::{Kept, key_count, key_ranges};
pub use shape::{MAX_HIDDEN, MAX_OUTPUTS, Shape};
pub use standard::SYMMETRIES;

use crate::{game::Board, memory::Pages};

pub struct Network {
    shape: Shape,
    indexer: Indexer,
    pub kept: Kept,
    /// In units of one over [`ROW_UNIT`].
    pub rows: Pages<i8>,
    head: Head,
    rounded: Rounded,
    /// A loss one move later counts `1 - 1 / horizon` times as much.
    pub horizon: f32,
}

impl Network {
    /// A network whose weights are all zero, and which keeps no key.
    pub fn new(shape: Shape, horizon: f32) -> io::Result<Self> {
        let head = Head::filled(&shape, 0.0);
        Ok(Self {
            indexer: Indexer::new(&shape),
            kept: Kept::new(&shape, [])?,
            rows: Pages::zeroed(shape.rows() * shape.width)?,
            rounded: Rounded::new(&head, &shape),
            head,
            horizon,
            shape,
        })
    }

    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    pub fn discount(&self) -> f32 {
        1.0 - 1.0 / self.horizon
    }

    pub fn head(&self) -> &Head {
        &self.head
    }

    pub fn floor(&self, phase: usize) -> f32 {
        self.rounded.floors[phase]
    }

    #[inline(always)]
    pub fn change_head<R>(&mut self, change: impl FnOnce(&mut Head) -> R) -> R {
        let result = change(&mut self.head);
        self.rounded = Rounded::new(&self.head, &self.shape);
        result
    }

    /// The rows in each table, in their order.
    pub fn tables(&self) -> impl Iterator<Item = usize> {
        self.shape.fixed_tables().chain(self.kept.tables())
    }

    /// The row that a board in [`Scratch`] selected from each table.
    #[inline(always)]
    pub fn selected<'a>(&self, selection: &'a Selection) -> &'a [u32] {
        self.indexer.rows(selection)
    }

    /// The key of each large pattern on `board`.
    #[inline(always)]
    pub fn keys<'a, K: Infer>(
        &self,
        kernel: K,
        board: Board,
        selection: &'a mut Selection,
    ) -> &'a [u32] {
        let standard = kernel.standard_form(board);
        kernel.quads(&self.indexer, &standard, selection);
        self.indexer.keys(&standard, selection)
    }
}
