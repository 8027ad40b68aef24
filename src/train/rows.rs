//! The rows in floats, and their steps. Tables share no row, so each is a task of its own.

use std::io;

use super::Recipe;
use super::gradient::{CHUNK, Gradient, add_scaled, squared_length};
use crate::engine::eval::network::{Kept, Network, ROW_UNIT, key_ranges};
use crate::engine::platform::Pages;
use crate::game::Kernel;

/// The largest weight in a row.
const LIMIT: f32 = 127.0 / ROW_UNIT;
/// About how many of the latest samples a row's visits are counted over.
const VISIT_WINDOW: f32 = 4e6;
/// What a visit counts for, and what each unit of its squared gradient adds. So the safe boards,
/// which are many and teach little, do not use up the steps that the dangerous ones need.
pub const VISIT: f32 = 0.1;
const PULL_VISITS: f32 = 30.0;
/// How many rows ahead the next ones are prefetched.
const AHEAD: usize = 6;

pub struct Rows {
    pub weights: Pages<f32>,
    /// How often and how hard each row was pulled lately. The more, the smaller its steps.
    pub visits: Pages<f32>,
    /// During a step, one more than the last sample that selected each row.
    last: Pages<u16>,
}

/// One table's part of the rows.
pub struct Span<'a> {
    index: usize,
    first: usize,
    weights: &'a mut [f32],
    rounded: &'a mut [i8],
    visits: &'a mut [f32],
    last: &'a mut [u16],
}

/// Working space for a table's step.
#[derive(Default)]
pub struct Chains {
    /// The rows that the batch selected, each once.
    rows: Vec<u32>,
    /// For each sample, one more than the one before it that selected the same row.
    earlier: Vec<u16>,
}

#[inline(always)]
fn round(weights: &[f32], rounded: &mut [i8]) {
    // Adding this leaves the nearest integer in the lowest bits, which is far faster than a cast.
    const ROUNDER: f32 = (3 << 22) as f32;
    for (rounded, weight) in rounded.iter_mut().zip(weights) {
        *rounded = (weight * ROW_UNIT + ROUNDER).to_bits() as i8;
    }
}

impl Rows {
    pub fn of(network: &Network) -> io::Result<Self> {
        let mut weights = Pages::zeroed(network.rows.len())?;
        for (weight, &rounded) in weights.iter_mut().zip(&*network.rows) {
            *weight = f32::from(rounded) / ROW_UNIT;
        }
        let rows = network.shape().rows();
        Ok(Self {
            weights,
            visits: Pages::zeroed(rows)?,
            last: Pages::zeroed(rows)?,
        })
    }

    pub fn export(&self, network: &mut Network) {
        round(&self.weights, &mut network.rows);
    }

    /// Rounds the rows with fewer visits than `below` to multiples of 2, 4 or 8, which pack smaller.
    ///
    /// A step twice as wide errs four times as much in the square, so it is for rows a quarter as used.
    pub fn coarsen(&self, network: &mut Network, below: f32) {
        let width = network.shape().width;
        let rows = (network.rows.chunks_mut(width)).zip(self.weights.chunks(width));
        for ((rounded, weights), visits) in rows.zip(&*self.visits) {
            let doublings = [1.0, 4.0, 16.0].iter().filter(|&by| visits * by < below);
            let step = f32::from(1_u8 << doublings.count());
            if step > 1.0 {
                for (rounded, weight) in rounded.iter_mut().zip(weights) {
                    *rounded = ((weight * ROW_UNIT / step).round() * step) as i8;
                }
            }
        }
    }

    pub fn age(&mut self, samples: usize) {
        let keep = 1.0 - (samples as f32 / VISIT_WINDOW).min(1.0);
        for visits in &mut *self.visits {
            // The constant keeps a count from becoming denormal, which is slow.
            *visits = *visits * keep + 1e-6;
        }
    }

    /// Gives the network other kept keys. A new row starts as the one that stood for its key.
    pub fn rearrange(&mut self, network: &mut Network, kept: Kept) -> io::Result<()> {
        let (shape, old) = (network.shape(), &network.kept);
        let mut weights = Pages::zeroed(self.weights.len())?;
        let mut visits = Pages::zeroed(self.visits.len())?;
        let mut copy = |from: u32, to: u32, is_new: bool| {
            let (from, to, width) = (from as usize, to as usize, shape.width);
            weights[to * width..][..width].copy_from_slice(&self.weights[from * width..][..width]);
            visits[to] = if is_new { 0.0 } else { self.visits[from] };
        };
        (0..shape.fixed_rows() as u32).for_each(|row| copy(row, row, false));
        for (pattern, keys) in key_ranges(shape).enumerate() {
            copy(old.common_row(pattern), kept.common_row(pattern), false);
            for key in keys.filter(|&key| kept.contains(key)) {
                copy(
                    old.row(pattern, key as u32),
                    kept.row(pattern, key as u32),
                    !old.contains(key),
                );
            }
        }
        (self.weights, self.visits, network.kept) = (weights, visits, kept);
        self.export(network);
        Ok(())
    }

    pub fn tables<'a>(&'a mut self, network: &'a mut Network) -> Vec<Span<'a>> {
        fn take<'a, T>(items: &mut &'a mut [T], count: usize) -> &'a mut [T] {
            items
                .split_off_mut(..count)
                .expect("the tables lie within the rows")
        }
        let (width, sizes) = (network.shape().width, Vec::from_iter(network.tables()));
        let (mut weights, mut rounded) = (&mut self.weights[..], &mut network.rows[..]);
        let (mut visits, mut last, mut end) = (&mut self.visits[..], &mut self.last[..], 0);
        Vec::from_iter(sizes.into_iter().enumerate().map(|(index, size)| {
            end += size;
            Span {
                index,
                first: end - size,
                weights: take(&mut weights, size * width),
                rounded: take(&mut rounded, size * width),
                visits: take(&mut visits, size),
                last: take(&mut last, size),
            }
        }))
    }
}

impl Span<'_> {
    /// Moves each row once, by the `sums` of all the samples that selected it.
    #[inline(always)]
    pub fn step<K: Kernel, const W: usize>(
        self,
        kernel: K,
        chains: &mut Chains,
        gradients: &[Gradient],
        sums: &[[f32; W]],
        recipe: &Recipe,
        pace: f32,
    ) {
        let Chains { rows, earlier } = chains;
        rows.resize(sums.len(), 0);
        earlier.resize(sums.len(), 0);
        let mut distinct = 0;
        for (sample, earlier) in earlier.iter_mut().enumerate() {
            let row =
                gradients[sample / CHUNK].selected[self.index][sample % CHUNK] - self.first as u32;
            *earlier = std::mem::replace(&mut self.last[row as usize], sample as u16 + 1);
            rows[distinct] = row;
            distinct += usize::from(*earlier == 0);
        }

        let weights = self.weights.as_chunks_mut::<W>().0;
        let rounded = self.rounded.as_chunks_mut::<W>().0;
        for (place, &row) in rows[..distinct].iter().enumerate() {
            let coming = rows[(place + AHEAD).min(distinct - 1)] as usize;
            for line in weights[coming].as_chunks::<16>().0 {
                kernel.prefetch(line);
            }
            kernel.prefetch(&rounded[coming]);
            kernel.prefetch(&self.visits[coming]);

            let row = row as usize;
            let (mut total, mut count) = ([0.0; W], 0.0);
            let mut link = std::mem::take(&mut self.last[row]);
            while let Some(sample) = usize::from(link).checked_sub(1) {
                add_scaled(&mut total, &sums[sample], 1.0);
                (link, count) = (earlier[sample], count + 1.0);
            }
            self.visits[row] += count * VISIT + PULL_VISITS * squared_length(&total);
            let rate = recipe.row_rate / (1.0 + self.visits[row] * recipe.damping).sqrt();
            // The samples of a batch do not see each other's steps, and together would overshoot.
            let rate = pace * rate / (1.0 + recipe.restraint * rate * (count - 1.0));
            let mut moved = weights[row];
            for lane in 0..W {
                let weight = moved[lane] + total[lane] * rate;
                let weight = if weight < LIMIT { weight } else { LIMIT };
                moved[lane] = if weight > -LIMIT { weight } else { -LIMIT };
            }
            weights[row] = moved;
            round(&moved, &mut rounded[row]);
        }
    }
}
