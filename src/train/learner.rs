//! The network in floats, and the gradient steps that move it toward the targets of self-play.

use std::io;

use rand::Rng;

use super::Recipe;
use crate::{
    eval::network::{Head, Indexer, Infer, Network, ROW_LIMIT, Selection, Shape, sigmoid},
    game::Board,
    memory::Pages,
};

/// A board after a slide, and what its risk should be.
#[derive(Clone, Copy)]
pub struct Sample {
    pub board: Board,
    pub target: f32,
}

/// Samples for each step of the head.
const BATCH: usize = 128;
/// About how many of the latest samples a row's visits are counted over.
const VISIT_WINDOW: f32 = 4e6;

pub struct Learner {
    shape: Shape,
    indexer: Indexer,
    pub rows: Pages<f32>,
    /// How often each row was selected lately. Common rows take smaller steps.
    visits: Vec<f32>,
    /// Rows that changed since the last export.
    changed: Vec<bool>,
    /// Hidden weights, hidden biases, output weights, output bias.
    pub head: Vec<f32>,
    /// Adam's running means of the head's gradient and of its square.
    moments: Vec<[f32; 2]>,
    gradient: Vec<f32>,
}

impl Learner {
    pub fn new(shape: Shape, random: &mut impl Rng) -> io::Result<Self> {
        let (width, hidden) = (shape.width, shape.hidden);
        let mut rows = Pages::zeroed(shape.rows() * width)?;
        // All alike, so that a row that is never selected adds no noise. The head is what is random.
        rows.fill(0.005);
        let spread = (6.0 / width as f32).sqrt();
        let mut head: Vec<f32> = (0..hidden * width)
            .map(|_| random.random_range(-spread..spread))
            .collect();
        head.extend(vec![0.1; hidden]);
        head.extend((0..hidden).map(|unit| if unit % 2 == 0 { 0.3 } else { -0.3 }));
        head.push(-3.0);
        Ok(Self {
            indexer: Indexer::new(&shape),
            rows,
            visits: vec![0.0; shape.rows()],
            changed: vec![true; shape.rows()],
            moments: vec![[0.0, 1.0]; head.len()],
            gradient: vec![0.0; head.len()],
            head,
            shape,
        })
    }

    /// All that a checkpoint must hold.
    pub fn state(&mut self) -> [&mut [f32]; 4] {
        [
            &mut self.rows,
            &mut self.visits,
            &mut self.head,
            self.moments.as_flattened_mut(),
        ]
    }

    /// Brings `network`, which took every earlier export, up to date.
    pub fn export<K: Infer>(&mut self, kernel: K, network: &mut Network) {
        kernel.run(
            #[inline(always)]
            || {
                for (row, (weights, changed)) in self
                    .rows
                    .chunks(self.shape.width)
                    .zip(&mut self.changed)
                    .enumerate()
                {
                    if std::mem::take(changed) {
                        network.set_row(row, weights);
                    }
                }
            },
        );
        network.set_head(&head_of(&self.head, &self.shape));
    }

    /// Learns from each sample once, with steps scaled by `pace`.
    pub fn learn<K: Infer>(&mut self, kernel: K, samples: &[Sample], recipe: &Recipe, pace: f32) {
        let keep = 1.0 - (samples.len() as f32 / VISIT_WINDOW).min(1.0);
        for visits in &mut self.visits {
            *visits = *visits * keep + 1e-6;
        }
        for batch in samples.chunks(BATCH) {
            kernel.run(
                #[inline(always)]
                || {
                    match self.shape.width {
                        32 => self.learn_batch::<K, 32>(kernel, batch, recipe, pace),
                        64 => self.learn_batch::<K, 64>(kernel, batch, recipe, pace),
                        _ => self.learn_batch::<K, 128>(kernel, batch, recipe, pace),
                    };
                    self.step_head(recipe.head_rate * pace);
                },
            );
        }
    }

    /// Steps the rows after each sample, and gathers the gradient of the head.
    #[inline(always)]
    fn learn_batch<K: Infer, const W: usize>(
        &mut self,
        kernel: K,
        batch: &[Sample],
        recipe: &Recipe,
        pace: f32,
    ) {
        let hidden = self.shape.hidden;
        let head = head_of(&self.head, &self.shape);
        let weights = head.weights.as_chunks::<W>().0;
        let (weight_steps, rest) = self.gradient.split_at_mut(hidden * W);
        let weight_steps = weight_steps.as_chunks_mut::<W>().0;
        let rows = self.rows.as_chunks_mut::<W>().0;
        let mut next = Selection::NONE;
        let mut activations = [0.0_f32; 64];
        kernel.select_rows(&self.indexer, batch[0].board, &mut next);
        for (index, sample) in batch.iter().enumerate() {
            let selection = next;
            let selected = self.indexer.pattern_rows(&selection);
            if let Some(following) = batch.get(index + 1) {
                kernel.select_rows(&self.indexer, following.board, &mut next);
                for &row in self.indexer.pattern_rows(&next) {
                    for line in rows[row as usize].as_chunks::<16>().0 {
                        kernel.prefetch(line);
                    }
                }
            }

            let mut inputs = rows[selection.stage as usize];
            for &row in selected {
                let row = &rows[row as usize];
                for lane in 0..W {
                    inputs[lane] += row[lane];
                }
            }
            for input in &mut inputs {
                *input = if *input > 0.0 { *input } else { 0.0 };
            }
            let mut logit = head.output_bias;
            let mut active = 0_u64;
            for unit in 0..hidden {
                let sum = dot(&weights[unit], &inputs) + head.biases[unit];
                activations[unit] = if sum > 0.0 { sum } else { 0.0 };
                active |= u64::from(sum > 0.0) << unit;
                logit += activations[unit] * head.outputs[unit];
            }

            let risk = sigmoid(logit);
            let error = (sample.target - risk) / (risk + recipe.risk_floor);
            let error = error.clamp(-recipe.error_cap, recipe.error_cap);

            let mut back = [0.0; W];
            rest[2 * hidden] += error;
            while active != 0 {
                let unit = active.trailing_zeros() as usize;
                active &= active - 1;
                let step = error * head.outputs[unit];
                rest[unit] += step;
                rest[hidden + unit] += error * activations[unit];
                add_scaled(&mut back, &weights[unit], step);
                add_scaled(&mut weight_steps[unit], &inputs, step);
            }
            for lane in 0..W {
                back[lane] = if inputs[lane] > 0.0 { back[lane] } else { 0.0 };
            }
            for &row in selected.iter().chain([&selection.stage]) {
                let row = row as usize;
                self.visits[row] += 1.0;
                self.changed[row] = true;
                let rate =
                    recipe.row_rate * pace / (1.0 + self.visits[row] * recipe.damping).sqrt();
                let row = &mut rows[row];
                for lane in 0..W {
                    let moved = row[lane] + back[lane] * rate;
                    let moved = if moved < ROW_LIMIT { moved } else { ROW_LIMIT };
                    row[lane] = if moved > -ROW_LIMIT {
                        moved
                    } else {
                        -ROW_LIMIT
                    };
                }
            }
        }
    }

    /// One step of Adam.
    #[inline(always)]
    fn step_head(&mut self, rate: f32) {
        for ((weight, [mean, square]), gradient) in self
            .head
            .iter_mut()
            .zip(&mut self.moments)
            .zip(&mut self.gradient)
        {
            // The small constants keep the means of a dead unit from becoming denormal, which is slow.
            let gradient = std::mem::take(gradient) + 1e-12;
            *mean += (gradient - *mean) * 0.1;
            *square += (gradient * gradient + 1e-8 - *square) * 0.002;
            *weight += rate * *mean / square.sqrt();
        }
    }
}

fn head_of<'a>(parameters: &'a [f32], shape: &Shape) -> Head<'a> {
    let (weights, rest) = parameters.split_at(shape.hidden * shape.width);
    let (biases, rest) = rest.split_at(shape.hidden);
    let (outputs, rest) = rest.split_at(shape.hidden);
    Head {
        weights,
        biases,
        outputs,
        output_bias: rest[0],
    }
}

#[inline(always)]
fn dot<const W: usize>(a: &[f32; W], b: &[f32; W]) -> f32 {
    let mut sums = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        for lane in 0..8 {
            sums[lane] += a[lane] * b[lane];
        }
    }
    sums.iter().sum()
}

#[inline(always)]
fn add_scaled<const W: usize>(sum: &mut [f32; W], term: &[f32; W], scale: f32) {
    for lane in 0..W {
        sum[lane] += term[lane] * scale;
    }
}
