//! The learned evaluator: a small network that gives the risk of losing after a slide.
//!
//! Each pattern of a few cells selects a row of weights. The rows are summed, and a head
//! of one hidden layer turns the sum into a risk.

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
pub use head::{ACTIVATION_UNIT, Head, Layers, ROW_UNIT};
use index::Indexer;
pub use index::Selection;
pub use infer::{BATCH, Infer, Scratch};
pub use kept::{Kept, key_count, key_ranges};
pub use shape::{MAX_HIDDEN, MAX_OUTPUTS, Shape};
use standard::PHASES;
pub use standard::head_of;

use crate::engine::platform::Pages;
use crate::game::{Board, Rules};

pub struct Network {
    shape: Shape,
    indexer: Indexer,
    pub kept: Kept,
    /// In units of one over [`ROW_UNIT`].
    pub rows: Pages<i8>,
    layers: Layers,
    /// The heads and the floors as they are run.
    rounded: Vec<Rounded>,
    floors: Vec<f32>,
    /// A loss one move later counts `1 - 1 / horizon` times as much.
    pub horizon: f32,
    /// The rules that it learned. Its risks hold under no others.
    pub rules: Rules,
}

impl Network {
    /// A network whose weights are all zero, and which keeps no key.
    pub fn new(shape: Shape, horizon: f32) -> io::Result<Self> {
        let mut network = Self {
            indexer: Indexer::new(&shape),
            kept: Kept::new(&shape, [])?,
            rows: Pages::zeroed(shape.rows() * shape.width)?,
            layers: Layers::zeroed(&shape),
            rounded: Vec::new(),
            floors: vec![0.0; PHASES],
            horizon,
            rules: Rules::USUAL,
            shape,
        };
        network.change_layers(|_| ());
        Ok(network)
    }

    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    pub fn discount(&self) -> f32 {
        1.0 - 1.0 / self.horizon
    }

    pub fn layers(&self) -> &Layers {
        &self.layers
    }

    pub fn floor(&self, phase: usize) -> f32 {
        self.floors[phase]
    }

    #[inline(always)]
    pub fn change_layers<R>(&mut self, change: impl FnOnce(&mut Layers) -> R) -> R {
        let result = change(&mut self.layers);
        self.rounded.clear();
        for head in &self.layers.heads {
            self.rounded.push(Rounded::new(head, &self.shape));
        }
        self.layers.floor_odds(&mut self.floors);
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
