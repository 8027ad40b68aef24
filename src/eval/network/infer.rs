//! The network's arithmetic. It is all in integers up to the logit, so every path agrees exactly.

use bytemuck::cast;

use super::{
    Network,
    index::{Indexer, Selection, Standard},
};
use crate::game::{Board, Kernel, Portable, Simd};

/// What 1.0 is in a row, in a hidden weight and in an output weight.
pub const ROW_UNIT: f32 = 256.0;
pub const HIDDEN_UNIT: f32 = 1024.0;
pub const OUTPUT_UNIT: f32 = 1024.0;
/// What 1.0 is in a hidden unit's activation, which is its sum without the lowest byte.
pub const ACTIVATION_UNIT: f32 = ROW_UNIT * HIDDEN_UNIT / 256.0;
/// The largest hidden sum: the activation must fit 16 bits.
const HIDDEN_CAP: i32 = (1 << 23) - 1;

/// Sixteen hidden units.
#[derive(Clone, Default)]
#[repr(C, align(32))]
pub struct Block {
    pub biases: [i32; 16],
    /// Each unit's weight in the output, beside a zero.
    pub outputs: [[i16; 2]; 16],
    /// For each pair of inputs, each unit's two weights.
    pub weights: Vec<Pairs>,
}

#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub struct Pairs(pub [[i16; 2]; 16]);

/// A kernel that can run the network.
pub trait Infer: Kernel {
    fn standard_form(self, board: Board) -> Standard;

    fn rows_of(self, indexer: &Indexer, standard: &Standard, selection: &mut Selection);

    #[inline(always)]
    fn select_rows(self, indexer: &Indexer, board: Board, selection: &mut Selection) {
        self.rows_of(indexer, &self.standard_form(board), selection);
    }

    /// The sum of the selected rows, which are `16 * N` wide, with negative sums made zero.
    fn inputs<const N: usize>(
        self,
        rows: &[[[i8; 16]; N]],
        stage: u32,
        selected: &[u32],
    ) -> [[i16; 16]; N];

    /// What a block of hidden units adds to the logit.
    fn block<const N: usize>(self, block: &Block, inputs: &[[i16; 16]; N]) -> i32;
}

impl Infer for Portable {
    #[inline(always)]
    fn standard_form(self, board: Board) -> Standard {
        Standard::portable(board)
    }

    #[inline(always)]
    fn rows_of(self, indexer: &Indexer, standard: &Standard, selection: &mut Selection) {
        indexer.select_portable(standard, selection);
    }

    #[inline(always)]
    fn inputs<const N: usize>(
        self,
        rows: &[[[i8; 16]; N]],
        stage: u32,
        selected: &[u32],
    ) -> [[i16; 16]; N] {
        let mut sums = rows[stage as usize].map(|weights| weights.map(i16::from));
        for &row in selected {
            for (sum, &weight) in sums
                .as_flattened_mut()
                .iter_mut()
                .zip(rows[row as usize].as_flattened())
            {
                *sum += i16::from(weight);
            }
        }
        sums.map(|sums| sums.map(|sum| sum.max(0)))
    }

    #[inline(always)]
    fn block<const N: usize>(self, block: &Block, inputs: &[[i16; 16]; N]) -> i32 {
        let mut sums = block.biases;
        for (pair, weights) in inputs
            .as_flattened()
            .as_chunks::<2>()
            .0
            .iter()
            .zip(&block.weights)
        {
            for (sum, weights) in sums.iter_mut().zip(weights.0) {
                *sum = sum.wrapping_add(
                    i32::from(pair[0]) * i32::from(weights[0])
                        + i32::from(pair[1]) * i32::from(weights[1]),
                );
            }
        }
        let terms = sums
            .iter()
            .zip(block.outputs)
            .map(|(&sum, [weight, _])| (sum.clamp(0, HIDDEN_CAP) >> 8) * i32::from(weight));
        terms.fold(0, i32::wrapping_add)
    }
}

impl<S: Simd> Infer for S {
    #[inline(always)]
    fn standard_form(self, board: Board) -> Standard {
        Standard::vector(self, board)
    }

    #[inline(always)]
    fn rows_of(self, indexer: &Indexer, standard: &Standard, selection: &mut Selection) {
        indexer.select_vector(self, standard, selection);
    }

    #[inline(always)]
    fn inputs<const N: usize>(
        self,
        rows: &[[[i8; 16]; N]],
        stage: u32,
        selected: &[u32],
    ) -> [[i16; 16]; N] {
        let mut sums = [self.splat32(0); N];
        for (sum, weights) in sums.iter_mut().zip(&rows[stage as usize]) {
            *sum = self.widen(weights);
        }
        for &row in selected {
            for (sum, weights) in sums.iter_mut().zip(&rows[row as usize]) {
                *sum = self.add16(*sum, self.widen(weights));
            }
        }
        let mut inputs = [[0; 16]; N];
        for (input, sum) in inputs.iter_mut().zip(sums) {
            *input = cast(self.max16(sum, self.splat32(0)));
        }
        inputs
    }

    #[inline(always)]
    fn block<const N: usize>(self, block: &Block, inputs: &[[i16; 16]; N]) -> i32 {
        let mut sums: [S::Vector; 2] = cast(block.biases);
        for (&pair, weights) in inputs
            .as_flattened()
            .as_chunks::<2>()
            .0
            .iter()
            .zip(&block.weights[..8 * N])
        {
            let (pair, weights): (_, [S::Vector; 2]) = (self.splat32(cast(pair)), cast(weights.0));
            sums[0] = self.add32(sums[0], self.dot16(pair, weights[0]));
            sums[1] = self.add32(sums[1], self.dot16(pair, weights[1]));
        }
        let mut total = self.splat32(0);
        for (sum, outputs) in sums
            .into_iter()
            .zip(cast::<_, [S::Vector; 2]>(block.outputs))
        {
            let clamped = self.min32(self.max32(sum, self.splat32(0)), self.splat32(HIDDEN_CAP));
            total = self.add32(total, self.dot16(self.byte_down32(clamped), outputs));
        }
        cast::<_, [i32; 8]>(total)
            .into_iter()
            .fold(0, i32::wrapping_add)
    }
}

/// The logistic function, from the four basic operations so that it is the same on every CPU.
///
/// The result stays strictly between 0 and 1: a live board is always better than a lost one.
#[inline(always)]
pub fn sigmoid(logit: f32) -> f32 {
    // Adding this leaves the nearest integer in the lowest bits, in a way that vectorises.
    const ROUNDER: f32 = (3 << 22) as f32;
    let power = (logit * -std::f32::consts::LOG2_E).clamp(-12.0, 30.0) + 127.0;
    let whole = power - 0.5 + ROUNDER;
    let fraction = power - (whole - ROUNDER);
    let mantissa = 1.0 + fraction * (0.695_56 + fraction * (0.226_17 + fraction * 0.078_27));
    1.0 / (1.0 + f32::from_bits(whole.to_bits() << 23) * mantissa)
}

/// Boards go through each step together, so that one's loads overlap another's arithmetic.
const BATCH: usize = 16;
/// The widest row, in vectors of sixteen.
const WIDEST: usize = 8;

/// Working space for [`Network::risks`], kept by the caller so that it is cleared only once.
#[repr(C, align(32))]
pub struct Scratch {
    inputs: [[i16; 16]; WIDEST * BATCH],
    selections: [Selection; BATCH],
    standards: [Standard; BATCH],
}

impl Default for Scratch {
    fn default() -> Self {
        Self {
            inputs: [[0; 16]; WIDEST * BATCH],
            selections: [Selection::NONE; BATCH],
            standards: [Standard::default(); BATCH],
        }
    }
}

impl Network {
    /// The risk of losing from each of `boards`, on which the placer is to move.
    ///
    /// Entries of `risks` past the last board may be overwritten.
    #[inline(always)]
    pub fn risks<K: Infer>(
        &self,
        kernel: K,
        scratch: &mut Scratch,
        boards: &[Board],
        risks: &mut [f32],
    ) {
        match self.shape.width {
            32 => self.risks_at_width::<K, 2>(kernel, scratch, boards, risks),
            64 => self.risks_at_width::<K, 4>(kernel, scratch, boards, risks),
            _ => self.risks_at_width::<K, 8>(kernel, scratch, boards, risks),
        }
    }

    #[inline(never)]
    fn risks_at_width<K: Infer, const N: usize>(
        &self,
        kernel: K,
        scratch: &mut Scratch,
        boards: &[Board],
        risks: &mut [f32],
    ) {
        kernel.run(
            #[inline(always)]
            || {
                let rows = self.rows.as_chunks::<16>().0.as_chunks::<N>().0;
                let Scratch {
                    inputs,
                    selections,
                    standards,
                } = scratch;
                let inputs = &mut inputs.as_chunks_mut::<N>().0[..BATCH];
                let mut logits = [0; BATCH];
                for (boards, risks) in boards.chunks(BATCH).zip(risks.chunks_mut(BATCH)) {
                    for (&board, standard) in boards.iter().zip(&mut *standards) {
                        *standard = kernel.standard_form(board);
                    }
                    for (standard, selection) in
                        standards[..boards.len()].iter().zip(&mut *selections)
                    {
                        kernel.rows_of(&self.indexer, standard, selection);
                        for &row in self.indexer.pattern_rows(selection) {
                            kernel.prefetch(rows.as_ptr().wrapping_add(row as usize));
                        }
                    }
                    for (selection, inputs) in selections[..boards.len()].iter().zip(&mut *inputs) {
                        *inputs = kernel.inputs(
                            rows,
                            selection.stage,
                            self.indexer.pattern_rows(selection),
                        );
                    }
                    for (inputs, sum) in inputs[..boards.len()].iter().zip(&mut logits) {
                        let mut logit = self.output_bias;
                        for block in &self.blocks {
                            logit = logit.wrapping_add(kernel.block(block, inputs));
                        }
                        *sum = logit;
                    }
                    let mut all = [0.0; BATCH];
                    for (risk, logit) in all.iter_mut().zip(logits) {
                        *risk = sigmoid(logit as f32 / (ACTIVATION_UNIT * OUTPUT_UNIT));
                    }
                    match risks.first_chunk_mut() {
                        Some(whole) => *whole = all,
                        None => risks[..boards.len()].copy_from_slice(&all[..boards.len()]),
                    }
                }
            },
        );
    }
}
