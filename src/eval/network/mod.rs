//! The learned evaluator: a small network that gives the risk of losing after a slide.
//!
//! Each pattern of a few cells selects a row of weights. The rows are summed, and one hidden
//! layer turns the sum into a risk.

mod file;
mod index;
mod infer;
mod shape;

use std::io;

pub use index::{Indexer, SYMMETRIES, Selection};
use infer::{ACTIVATION_UNIT, Block, HIDDEN_UNIT, OUTPUT_UNIT, Pairs, ROW_UNIT};
pub use infer::{Infer, Scratch, sigmoid};
pub use shape::Shape;

use crate::memory::Pages;

pub struct Network {
    shape: Shape,
    indexer: Indexer,
    rows: Pages<i8>,
    blocks: Vec<Block>,
    output_bias: i32,
    /// A loss one move later counts `1 - 1 / horizon` times as much.
    horizon: f32,
}

/// The largest weight in a row.
pub const ROW_LIMIT: f32 = 127.0 / ROW_UNIT;

/// The layers above the rows, in floats.
pub struct Head<'a> {
    /// Each hidden unit's weights, one unit after another.
    pub weights: &'a [f32],
    pub biases: &'a [f32],
    pub outputs: &'a [f32],
    pub output_bias: f32,
}

impl Network {
    /// A network whose weights are all zero.
    pub fn new(shape: Shape, horizon: f32) -> io::Result<Self> {
        let block = Block {
            weights: vec![Pairs::default(); shape.width / 2],
            ..Block::default()
        };
        Ok(Self {
            indexer: Indexer::new(&shape),
            rows: Pages::zeroed(shape.rows() * shape.width)?,
            blocks: vec![block; shape.hidden / 16],
            output_bias: 0,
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

    pub fn set_horizon(&mut self, horizon: f32) {
        self.horizon = horizon;
    }

    /// Rounds `weights`, each within [`ROW_LIMIT`], into a row.
    #[inline(always)]
    pub fn set_row(&mut self, row: usize, weights: &[f32]) {
        // Adding this leaves the nearest integer in the lowest bits, which is far faster than a cast.
        const ROUNDER: f32 = (3 << 22) as f32;
        for (stored, weight) in self.rows[row * weights.len()..].iter_mut().zip(weights) {
            *stored = (weight * ROW_UNIT + ROUNDER).to_bits() as i8;
        }
    }

    /// Writes the weights as floats: the rows, and the parts of a [`Head`] one after another.
    pub fn to_floats(&self, rows: &mut [f32], head: &mut Vec<f32>) {
        for (float, &weight) in rows.iter_mut().zip(&*self.rows) {
            *float = f32::from(weight) / ROW_UNIT;
        }
        head.clear();
        for (block, lane) in self.units() {
            head.extend(
                block
                    .weights
                    .iter()
                    .flat_map(|pairs| pairs.0[lane])
                    .map(|weight| f32::from(weight) / HIDDEN_UNIT),
            );
        }
        head.extend(
            self.units()
                .map(|(block, lane)| block.biases[lane] as f32 / (ROW_UNIT * HIDDEN_UNIT)),
        );
        head.extend(
            self.units()
                .map(|(block, lane)| f32::from(block.outputs[lane][0]) / OUTPUT_UNIT),
        );
        head.push(self.output_bias as f32 / (ACTIVATION_UNIT * OUTPUT_UNIT));
    }

    /// Each hidden unit's block, and its lane there.
    fn units(&self) -> impl Iterator<Item = (&Block, usize)> {
        self.blocks
            .iter()
            .flat_map(|block| (0..16).map(move |lane| (block, lane)))
    }

    pub fn set_head(&mut self, head: &Head) {
        for (unit, weights) in head.weights.chunks(self.shape.width).enumerate() {
            let (block, lane) = (&mut self.blocks[unit / 16], unit % 16);
            for (input, weight) in weights.iter().enumerate() {
                block.weights[input / 2].0[lane][input % 2] = (weight * HIDDEN_UNIT).round() as i16;
            }
            block.biases[lane] = (head.biases[unit] * ROW_UNIT * HIDDEN_UNIT).round() as i32;
            block.outputs[lane][0] = (head.outputs[unit] * OUTPUT_UNIT).round() as i16;
        }
        self.output_bias = (head.output_bias * ACTIVATION_UNIT * OUTPUT_UNIT).round() as i32;
    }
}
