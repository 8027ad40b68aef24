//! The steps of the layers above the rows: Adam's, on centred inputs, with care that no hidden
//! unit dies.
//!
//! Each head moves by a step that all share, found from all the samples, and by one of its own.
//! So what holds in every phase is learned as fast as by a single head.

use super::gradient::{Gradient, Pull, add, squared_length};
use crate::engine::eval::network::{Head, Layers, Shape};

/// A hidden unit that is active on a smaller share of boards is nudged back to life.
const LEAST_ACTIVITY: f32 = 0.03;

/// The largest root mean square of the weights into one unit. Left alone they grow without end, and
/// once an integer sum overflows, every step makes it worse and all that was learned is lost.
const LARGEST_SPREAD: f32 = 0.5;

/// A floor is met by few samples of a batch, and has far to go.
const FLOOR_HASTE: f32 = 10.0;

/// Added to every gradient. It keeps the means of an idle weight from becoming denormal, which is slow.
const TINY: f32 = 1e-12;

/// The running means of a gradient and of its square.
pub struct Moments<T> {
    pub means: T,
    pub squares: T,
}

pub struct Adam {
    pub shared: Moments<Head>,
    /// For each head, if there are several.
    own: Vec<Moments<Head>>,
    floors: Moments<Vec<f32>>,
    /// The running share of samples on which each hidden unit is active.
    pub activity: Vec<f32>,
    /// Working space: one head's gradient, all heads', and the floors'.
    part: Pull,
    whole: Pull,
    floor_steps: Vec<f32>,
}

/// Turns gradients into steps.
#[inline(always)]
fn adapt(steps: &mut [f32], means: &mut [f32], squares: &mut [f32], rate: f32) {
    for ((step, mean), square) in steps.iter_mut().zip(means).zip(squares) {
        *mean += (*step + TINY - *mean) * 0.1;
        *square += (*step * *step + 1e-8 - *square) * 0.002;
        *step = rate * *mean / square.sqrt();
    }
}

/// Scales down a unit's weights if they have grown beyond [`LARGEST_SPREAD`], and returns the factor.
#[inline(always)]
fn rein_in(weights: &mut [f32]) -> f32 {
    let most = LARGEST_SPREAD * LARGEST_SPREAD * weights.len() as f32;
    let square = squared_length(weights);
    if square <= most {
        return 1.0;
    }
    let factor = (most / square).sqrt();
    weights.iter_mut().for_each(|weight| *weight *= factor);
    factor
}

#[inline(always)]
fn take_step(head: &mut Head, step: &Head) {
    for ((_, weights), (_, steps)) in head.tensors_mut().zip(step.tensors()) {
        add(weights, steps, 1.0);
    }
}

impl Moments<Head> {
    fn new(shape: &Shape) -> Self {
        Self {
            means: Head::filled(shape, 0.0),
            squares: Head::filled(shape, 1.0),
        }
    }

    /// Turns the gradient in `pull` into a step.
    #[inline(always)]
    fn adapt(&mut self, pull: &mut Pull, rate: f32) {
        let (step, inputs, share) = (&mut pull.head, &pull.inputs, 1.0 / pull.samples);
        // Inputs are never negative, so a unit's weights would all move together, as one large bias.
        let units = step.hidden_weights.chunks_mut(inputs.len());
        for (weights, bias) in units.zip(&step.hidden_biases) {
            add(weights, inputs, -bias * share);
        }
        let moments = self.means.tensors_mut().zip(self.squares.tensors_mut());
        for ((_, steps), ((_, means), (_, squares))) in step.tensors_mut().zip(moments) {
            adapt(steps, means, squares, rate);
        }
        let units = step.hidden_weights.chunks(inputs.len());
        for (steps, bias) in units.zip(&mut step.hidden_biases) {
            let moved = steps.iter().zip(inputs).map(|(step, input)| step * input);
            *bias -= share * moved.sum::<f32>();
        }
    }
}

impl Adam {
    pub fn new(shape: &Shape, layers: &Layers) -> Self {
        let own = if shape.heads > 1 { shape.heads } else { 0 };
        let floors = |value| vec![value; layers.floors.len()];
        Self {
            shared: Moments::new(shape),
            own: Vec::from_iter((0..own).map(|_| Moments::new(shape))),
            floors: Moments {
                means: floors(0.0),
                squares: floors(1.0),
            },
            activity: vec![0.5; shape.hidden],
            part: Pull::new(shape),
            whole: Pull::new(shape),
            floor_steps: floors(0.0),
        }
    }

    /// All that a checkpoint must hold.
    pub fn state(&mut self) -> impl Iterator<Item = &mut [f32]> {
        fn floats(head: &mut Head) -> impl Iterator<Item = &mut [f32]> {
            head.tensors_mut().map(|(_, tensor)| tensor)
        }
        let own = self.own.iter_mut();
        [&mut self.activity[..]]
            .into_iter()
            .chain(floats(&mut self.shared.means))
            .chain([&mut self.floors.means[..]])
            .chain(floats(&mut self.shared.squares))
            .chain([&mut self.floors.squares[..]])
            .chain(own.flat_map(|own| floats(&mut own.means).chain(floats(&mut own.squares))))
    }

    #[inline(always)]
    pub fn step(&mut self, layers: &mut Layers, gradients: &[Gradient], samples: usize, rate: f32) {
        let Self { part, whole, .. } = self;
        whole.clear();
        for (index, head) in layers.heads.iter_mut().enumerate() {
            part.clear();
            for gradient in gradients {
                part.add(&gradient.pulls[index]);
            }
            whole.add(part);
            if let Some(own) = self.own.get_mut(index).filter(|_| part.samples > 0.0) {
                // Fewer samples are less sure of their direction.
                own.adapt(part, rate * (part.samples / samples as f32).sqrt().sqrt());
                take_step(head, &part.head);
            }
        }
        self.shared.adapt(whole, rate);
        let units = self.activity.iter_mut().zip(whole.active);
        for ((activity, active), bias) in units.zip(&mut whole.head.hidden_biases) {
            *activity += 0.01 * (active / samples as f32 - *activity);
            *bias += if *activity < LEAST_ACTIVITY {
                rate
            } else {
                0.0
            };
        }
        for head in &mut layers.heads {
            take_step(head, &whole.head);
            let units = head.hidden_weights.chunks_mut(whole.inputs.len());
            for (weights, bias) in units.zip(&mut head.hidden_biases) {
                *bias *= rein_in(weights);
            }
            for weights in head.output_weights.chunks_mut(self.activity.len()) {
                rein_in(weights);
            }
        }

        let (steps, Moments { means, squares }) = (&mut self.floor_steps, &mut self.floors);
        steps.fill(0.0);
        for &(phase, error) in gradients.iter().flat_map(|gradient| &gradient.floors) {
            steps[phase] += error;
        }
        adapt(steps, means, squares, rate * FLOOR_HASTE);
        add(&mut layers.floors, steps, 1.0);
    }
}
