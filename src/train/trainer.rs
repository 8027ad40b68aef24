//! Trains the network in rounds: all threads play, and then all learn from what was played.

use std::io;

use rand::{Rng, SeedableRng, seq::SliceRandom};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::selfplay::{Course, Team};
use super::{Recipe, learner::Learner, starts::Starts, trial, trial::Trial};
use crate::engine::eval::network::{Network, Runner};
use crate::game::{AnySize, Board, CpuPath, Grid, Rules, Size, with_kernel};

const TEAMS: usize = 32;
const MOVES_PER_TURN: usize = 48;
/// After this share of a run, the kept keys stay as they are, so that every row has time to settle.
const KEYS_SETTLE: f32 = 0.8;
/// The moves that a run counts before it changes the keys of the network that it started from.
const FIRST_CENSUS: u64 = 200_000_000;

/// What a run was asked to do. A checkpoint resumes only the same plan.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub shape: String,
    pub moves: u64,
    pub seed: u64,
    /// The checksum of the weights file that the run started from.
    pub start: Option<u32>,
    /// In percent. A plan without it is from when there were only the usual odds.
    #[serde(default = "usual_odds")]
    pub four_chance: f64,
    /// A plan without it is from when there was only 4x4.
    #[serde(default = "usual_size")]
    pub size: String,
    #[serde(default)]
    pub hostile: bool,
    /// The boards that some games start on.
    #[serde(default)]
    pub starts: Vec<String>,
    pub recipe: Recipe,
}

fn usual_size() -> String {
    Size::USUAL.to_string()
}

fn usual_odds() -> f64 {
    Rules::USUAL.four_chance
}

pub struct Trainer {
    pub plan: Plan,
    /// The moves played so far.
    pub moves: u64,
    pub curve: Vec<Trial>,
    pub(super) learner: Learner,
    starts: Starts,
    /// Those of one form of a board play.
    teams: (Vec<Team<Board>>, Vec<Team<Grid>>),
    random: Xoshiro256PlusPlus,
    path: CpuPath,
}

/// The last point up to `moves` at which keys are chosen. The gaps grow, since the counts settle.
fn last_choice(moves: u64) -> u64 {
    let mut point = 0;
    loop {
        let next = point + (200_000 + point / 5).min(50_000_000);
        if next > moves {
            return point;
        }
        point = next;
    }
}

impl Trainer {
    /// Starts from a network of the plan's shape.
    pub fn new(plan: Plan, mut network: Network) -> io::Result<Self> {
        (network.four_chance, network.is_hostile) = (plan.four_chance, plan.hostile);
        let size = network.shape().size;
        let read = |text: &String| {
            let board = text.parse().map(Grid::lying).ok();
            let fits = |board: &Grid| board.size() == size && board.empty_cells().count() > 0;
            board.filter(fits).ok_or_else(|| {
                io::Error::other(format!("{text} is no {size} board with an empty cell"))
            })
        };
        let starts = Starts::new(
            size,
            &plan.recipe,
            plan.starts.iter().map(read).collect::<Result<_, _>>()?,
        );
        let random = Xoshiro256PlusPlus::seed_from_u64(plan.seed);
        Ok(Self {
            learner: Learner::new(network, &plan.recipe)?,
            plan,
            moves: 0,
            curve: Vec::new(),
            starts,
            teams: Default::default(),
            random,
            path: CpuPath::chosen(),
        })
    }

    /// The network as far as it has learned.
    pub fn network(&self) -> &Network {
        &self.learner.network
    }

    fn done(&self) -> f32 {
        (self.moves as f32 / self.plan.moves as f32).min(1.0)
    }

    /// The share of the full step size: it rises while the rows' visits are first counted, holds
    /// for a third of the run, and then falls steadily to almost nothing.
    fn pace(&self) -> f32 {
        let warmth = if self.plan.start.is_some() {
            self.moves as f32 / 2e6
        } else {
            1.0
        };
        ((1.0 - self.done()) * 1.5).clamp(0.01, 1.0).min(warmth)
    }

    /// The tiles that a trial counts.
    pub fn tiles(&self) -> [u64; 3] {
        trial::tiles(&self.starts)
    }

    /// Plays and learns, and returns the number of moves.
    fn practise<M: Runner>(&mut self, mover: M, teams: &mut Vec<Team<M::Board>>) -> usize {
        let (pace, recipe, random) = (self.pace(), &self.plan.recipe, &mut self.random);
        let (network, starts) = (&self.learner.network, &self.starts);
        let course = Course {
            network,
            recipe,
            starts,
        };
        if teams.is_empty() {
            // Games are not part of a checkpoint, so a resumed run begins new ones.
            *random = Xoshiro256PlusPlus::seed_from_u64(random.random::<u64>() ^ self.moves);
            teams.resize_with(TEAMS, || Team::new(random.random(), course));
        }
        teams.par_iter_mut().with_max_len(1).for_each(|team| {
            mover.run(
                #[inline(always)]
                || team.play(mover, course, MOVES_PER_TURN),
            );
        });
        let mut samples = Vec::new();
        for team in teams {
            samples.append(&mut team.samples);
            (team.arrivals.drain(..)).for_each(|board| self.starts.keep(board, random));
        }
        samples.shuffle(random);
        self.learner.learn(mover, &samples, recipe, pace);
        samples.len()
    }

    pub fn round(&mut self) -> io::Result<()> {
        let done = self.done();
        let recipe = &self.plan.recipe;
        let mut teams = std::mem::take(&mut self.teams);
        let growth = (recipe.last_horizon / recipe.first_horizon).powf((done * 1.5).min(1.0));
        let patience = if self.plan.start.is_some() {
            recipe.patience
        } else {
            recipe.patience.powf(done)
        };
        self.learner.network.horizons =
            [1.0, patience].map(|times| (recipe.first_horizon * growth * times).min(1e6));
        let played = with_kernel!(self.path, |kernel| match self.network().shape().size {
            Size::USUAL => self.practise(kernel, &mut teams.0),
            _ => self.practise(AnySize(kernel), &mut teams.1),
        });
        let before = last_choice(self.moves);
        (self.moves, self.teams) = (self.moves + played as u64, teams);
        let since = last_choice(self.moves) - before;
        // The keys of a trained network were chosen from far more than a new run's first counts.
        let has_counted = self.plan.start.is_none() || self.moves > FIRST_CENSUS;
        if since > 0 && has_counted && done < KEYS_SETTLE && self.network().shape().keep > 0 {
            self.learner.choose_keys(since)?;
        }
        if self.moves >= self.plan.moves {
            let Learner { rows, network, .. } = &mut self.learner;
            rows.coarsen(network, self.plan.recipe.coarse_below);
        }
        Ok(())
    }

    /// Adds a point to the learning curve.
    pub fn measure(&mut self, games: u64) -> &Trial {
        self.curve.push(trial::run(
            self.path,
            &self.learner,
            &self.starts,
            self.moves,
            games,
        ));
        &self.curve[self.curve.len() - 1]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::eval::network::{ACTIVATION_UNIT, Shape};
    use crate::train::untrained;

    fn trainer(moves: u64, name: &str, value: &str) -> Trainer {
        let mut plan = Plan {
            shape: "32x64x2 heads=4 0123:0-8 4567:0-8".into(),
            moves,
            seed: 1,
            start: None,
            four_chance: 10.0,
            size: usual_size(),
            hostile: false,
            starts: Vec::new(),
            recipe: Recipe::default(),
        };
        plan.recipe.set(name, value).unwrap();
        let network = untrained(Shape::read(&plan.shape, Size::USUAL).unwrap(), plan.seed).unwrap();
        Trainer::new(plan, network).unwrap()
    }

    #[test]
    fn only_seldom_visited_rows_end_up_coarse() {
        let [fine, coarse] = ["0", "20"].map(|below| {
            let mut trainer = trainer(30_000, "coarse_below", below);
            (0..2).for_each(|_| trainer.round().unwrap());
            trainer
        });
        let [fine_rows, coarse_rows] = [&fine, &coarse].map(|run| run.network().rows.chunks(32));
        let mut steps_met = [false; 9];
        for ((fine, coarse), visits) in fine_rows.zip(coarse_rows).zip(&*fine.learner.rows.visits) {
            let step = match visits {
                ..1.25 => 8,
                ..5.0 => 4,
                ..20.0 => 2,
                _ => 1,
            };
            steps_met[usize::from(step)] = true;
            for (&fine, &coarse) in fine.iter().zip(coarse) {
                assert!(coarse.unsigned_abs() % step == 0 && fine.abs_diff(coarse) <= step / 2);
            }
        }
        assert!([1, 2, 4, 8].iter().all(|&step| steps_met[step]));
    }

    #[test]
    fn no_run_grows_weights_whose_sums_could_overflow() {
        let mut trainer = trainer(1 << 40, "head_rate", "0.1");
        (0..8).for_each(|_| trainer.round().unwrap());
        // An output is summed in 32 bits, of which 20 lie behind the point.
        let most = 2048.0 / (f32::from(i16::MAX) / ACTIVATION_UNIT);
        for head in &trainer.network().layers().heads {
            for weights in head.output_weights.chunks(64) {
                let sum: f32 = weights.iter().map(|weight| weight.abs()).sum();
                assert!(sum < most, "{sum}");
            }
        }
    }
}
