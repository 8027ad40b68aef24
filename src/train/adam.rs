//! The steps of the head: Adam's, on centred inputs, with care that no hidden unit dies.

use super::gradient::Gradient;
use crate::eval::network::{Head, Shape};

/// A hidden unit that is active on a smaller share of boards is nudged back to life.
const LEAST_ACTIVITY: f32 = 0.03;

/// A floor is met by few samples of a batch, and has far to go.
const FLOOR_HASTE: f32 = 10.0;

pub struct Adam {
    /// The running means of the gradient and of its square.
    pub means: Head,
    pub squares: Head,
    /// The running share of samples on which each hidden unit is active.
    pub activity: Vec<f32>,
    step: Head,
}

#[inline(always)]
fn add(sums: &mut [f32], terms: &[f32], scale: f32) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += term * scale;
    }
}

impl Adam {
    pub fn new(shape: &Shape) -> Self {
        Self {
            means: Head::filled(shape, 0.0),
            squares: Head::filled(shape, 1.0),
            activity: vec![0.5; shape.hidden],
            step: Head::filled(shape, 0.0),
        }
    }

    #[inline(always)]
    pub fn step(&mut self, head: &mut Head, gradients: &[Gradient], samples: usize, rate: f32) {
        let width = gradients[0].inputs.len();
        let (step, mut centre) = (&mut self.step, vec![0.0; width]);
        // The constant keeps the means of an idle weight from becoming denormal, which is slow.
        step.tensors_mut()
            .for_each(|(_, tensor)| tensor.fill(1e-12));
        self.activity.iter_mut().for_each(|share| *share *= 0.99);
        for gradient in gradients {
            for ((_, sums), (_, terms)) in step.tensors_mut().zip(gradient.head.tensors()) {
                add(sums, terms, 1.0);
            }
            add(&mut centre, &gradient.inputs, 1.0 / samples as f32);
            add(&mut self.activity, &gradient.active, 0.01 / samples as f32);
        }
        // Inputs are never negative, so a unit's weights would all move together, as one large bias.
        for (weights, bias) in step
            .hidden_weights
            .chunks_mut(width)
            .zip(&step.hidden_biases)
        {
            add(weights, &centre, -bias);
        }
        for (((name, steps), (_, means)), (_, squares)) in step
            .tensors_mut()
            .zip(self.means.tensors_mut())
            .zip(self.squares.tensors_mut())
        {
            let rate = if name == "floors" {
                rate * FLOOR_HASTE
            } else {
                rate
            };
            for ((step, mean), square) in steps.iter_mut().zip(means).zip(squares) {
                *mean += (*step - *mean) * 0.1;
                *square += (*step * *step + 1e-8 - *square) * 0.002;
                *step = rate * *mean / square.sqrt();
            }
        }
        for ((weights, bias), &activity) in step
            .hidden_weights
            .chunks(width)
            .zip(&mut step.hidden_biases)
            .zip(&self.activity)
        {
            *bias -= weights
                .iter()
                .zip(&centre)
                .map(|(step, input)| step * input)
                .sum::<f32>();
            *bias += if activity < LEAST_ACTIVITY { rate } else { 0.0 };
        }
        for ((_, weights), (_, steps)) in head.tensors_mut().zip(step.tensors()) {
            add(weights, steps, 1.0);
        }
    }
}
