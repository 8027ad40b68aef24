//! Trains the weights of the 3x4 evaluator by self-play, on one core. This makes the shipped ones:
//!
//! ```sh
//! cargo run --release --example patterns -- 1440 1 data/3x4.weights
//! ```
//!
//! The numbers are millions of moves and a seed. The seed decides which formation is found, and some
//! score a fifth less than others, so try a few on short runs first.
//!
//! A board's weights learn the moves that its game has left, by TD(0.5). Each weight has a step of
//! its own, which shrinks as its errors come to cancel out.

use std::{env, error::Error, fs};

use rand::{RngCore, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use tilefish::engine::eval::other_sizes::patterns::{Patterns, READS, UNIT, WEIGHTS, selected};
use tilefish::engine::platform::Pages;
use tilefish::game::Nibbles;

/// A lost game is taken back this often, by up to this many moves, to practise where it is hard.
const TAKE_BACKS: usize = 2;
const LONGEST_TAKE_BACK: usize = 300;
/// A shorter game is not.
const SHORTEST_TAKEN_BACK: usize = 40;

#[derive(Clone, Copy)]
struct Step {
    /// The board after the slide, and the weights that it selects.
    board: u64,
    places: [u32; READS],
}

struct Learner {
    nibbles: Nibbles,
    weights: Pages<f32>,
    /// For each weight, the sum of its errors and that of their sizes.
    errors: Pages<[f32; 2]>,
    random: Xoshiro256PlusPlus,
}

impl Learner {
    fn value(&self, places: &[u32; READS]) -> f32 {
        places
            .iter()
            .map(|&place| self.weights[place as usize])
            .sum()
    }

    fn place(&mut self, board: u64) -> u64 {
        let draw = self.random.next_u64();
        let cell = ((draw >> 32) * u64::from(self.nibbles.empty(board).count_ones())) >> 32;
        let exponent = 1 + u64::from(draw as u32 <= u32::MAX / 10);
        self.nibbles
            .placed(board, exponent)
            .nth(cell as usize)
            .unwrap_or(board)
    }

    /// The moves that a board has left, and the points and the step of its best slide.
    fn best(&self, board: u64) -> Option<(f32, u32, Step)> {
        let mut best: Option<(f32, u32, Step)> = None;
        for (board, points) in self
            .nibbles
            .slides(board)
            .into_iter()
            .filter(|slid| slid.0 != board)
        {
            let places = selected(self.nibbles, board);
            let value = self.value(&places);
            if best.is_none_or(|(most, ..)| value > most) {
                best = Some((value, points, Step { board, places }));
            }
        }
        best
    }

    /// Plays on from a board after a slide, and returns the points.
    fn play(&mut self, mut after: u64, steps: &mut Vec<Step>) -> u32 {
        let mut score = 0;
        loop {
            let board = self.place(after);
            let Some((_, points, step)) = self.best(board) else {
                return score;
            };
            (after, score) = (step.board, score + points);
            steps.push(step);
        }
    }

    /// Learns from the last steps of a lost game.
    fn learn(&mut self, steps: &[Step]) {
        let mut target = 0.0;
        for Step { places, .. } in steps.iter().rev() {
            let value = self.value(places);
            let error = target - value;
            for &place in places {
                let [sum, size] = &mut self.errors[place as usize];
                let step = if *size > 0.0 { sum.abs() / *size } else { 1.0 };
                self.weights[place as usize] += step * error / READS as f32;
                (*sum, *size) = (*sum + error, *size + error.abs());
            }
            target = 1.0 + 0.5 * target + 0.5 * value;
        }
    }

    /// Plays a game and its take-backs. Returns the game's score, and all the moves.
    fn practise(&mut self, steps: &mut Vec<Step>) -> (u32, usize) {
        steps.clear();
        let first_tile = self.place(0);
        let (score, mut moves) = (self.play(first_tile, steps), steps.len());
        self.learn(steps);
        for _ in 0..TAKE_BACKS {
            if steps.len() < SHORTEST_TAKEN_BACK {
                break;
            }
            let from = steps.len()
                - 2
                - self.random.next_u64() as usize % LONGEST_TAKE_BACK.min(steps.len() / 2);
            steps.truncate(from + 1);
            self.play(steps[from].board, steps);
            self.learn(&steps[from..]);
            moves += steps.len() - from;
        }
        (score, moves)
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, millions, seed, path] = &Vec::from_iter(env::args())[..] else {
        return Err("give the millions of moves, a seed and the file to write".into());
    };
    let twelfth = millions.parse::<usize>()? * 1_000_000 / 12;
    let mut learner = Learner {
        nibbles: Nibbles::new(Patterns::SIZE).ok_or("the board is too large")?,
        weights: Pages::zeroed(WEIGHTS)?,
        errors: Pages::zeroed(WEIGHTS)?,
        random: Xoshiro256PlusPlus::seed_from_u64(seed.parse()?),
    };
    let mut steps = Vec::new();
    for part in 1..=12 {
        let (mut games, mut points, mut moves) = (0, 0, 0);
        while moves <= twelfth {
            let (score, played) = learner.practise(&mut steps);
            (games, points, moves) = (games + 1, points + u64::from(score), moves + played);
        }
        println!(
            "{part:2} of 12: a mean score of {} at depth 1",
            points / games
        );
        let stored = learner
            .weights
            .iter()
            .flat_map(|weight| ((weight * UNIT).round() as i16).to_le_bytes());
        fs::write(path, Vec::from_iter(stored))?;
    }
    Ok(())
}
