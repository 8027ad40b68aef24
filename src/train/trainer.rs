//! Trains the network in rounds of self-play and learning.
//!
//! In each round one thread learns from the last round's samples while the others play, and then
//! joins them. Samples keep their players' order, so the result is the same on any number of threads.

use std::io;

use rand::{Rng, SeedableRng, seq::SliceRandom};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};

use super::{
    Recipe,
    learner::{Learner, Sample},
    pool::spread,
    selfplay::{Desk, Player},
    trial::{self, Trial},
};
use crate::{
    eval::network::{Network, Shape},
    game::{Path, with_kernel},
};

const PLAYERS: usize = 256;
const MOVES_PER_TURN: usize = 96;

/// What a run was asked to do. A checkpoint resumes only the same plan.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub shape: String,
    pub moves: u64,
    pub seed: u64,
    /// The checksum of the weights file that the run started from.
    pub start: Option<u32>,
    pub recipe: Recipe,
}

pub struct Trainer {
    pub plan: Plan,
    /// The moves played so far.
    pub moves: u64,
    pub curve: Vec<Trial>,
    pub(super) learner: Learner,
    network: Network,
    players: Vec<(Player, Vec<Sample>)>,
    unlearned: Vec<Sample>,
    random: Xoshiro256PlusPlus,
    path: Path,
}

impl Trainer {
    /// Starts from the weights of `start`, which has this shape, or else from random ones.
    pub fn new(plan: Plan, shape: Shape, start: Option<&Network>) -> io::Result<Self> {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(plan.seed);
        let mut learner = Learner::new(shape.clone(), &mut random)?;
        if let Some(start) = start {
            start.to_floats(&mut learner.rows, &mut learner.head);
        }
        Ok(Self {
            network: Network::new(shape, plan.recipe.first_horizon)?,
            plan,
            moves: 0,
            curve: Vec::new(),
            learner,
            players: Vec::new(),
            unlearned: Vec::new(),
            random,
            path: Path::chosen(),
        })
    }

    /// The network as far as it has learned.
    pub fn network(&mut self) -> &Network {
        let Recipe {
            first_horizon,
            last_horizon,
            ..
        } = self.plan.recipe;
        self.network.set_horizon(
            first_horizon * (last_horizon / first_horizon).powf((self.done() * 1.5).min(1.0)),
        );
        with_kernel!(self.path, |kernel| self
            .learner
            .export(kernel, &mut self.network));
        &self.network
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

    pub fn round(&mut self, threads: usize) {
        if self.players.is_empty() {
            // Games are not part of a checkpoint, so a resumed run begins new ones.
            self.random =
                Xoshiro256PlusPlus::seed_from_u64(self.random.random::<u64>() ^ self.moves);
            self.players = (0..PLAYERS)
                .map(|_| {
                    (
                        Player::new(self.random.random(), &self.plan.recipe),
                        Vec::new(),
                    )
                })
                .collect();
        }
        self.network();
        let pace = self.pace();
        let Self {
            plan: Plan { recipe, .. },
            learner,
            network,
            unlearned,
            random,
            path,
            ..
        } = self;

        enum Task<'a> {
            Learn(
                &'a mut Learner,
                &'a mut [Sample],
                &'a mut Xoshiro256PlusPlus,
            ),
            Play(&'a mut Player, &'a mut Vec<Sample>),
        }
        let plays = self
            .players
            .iter_mut()
            .map(|(player, samples)| Task::Play(player, samples));
        let tasks = std::iter::once(Task::Learn(learner, unlearned, random)).chain(plays);
        spread(
            &mut Vec::from_iter((0..threads).map(|_| Desk::default())),
            tasks,
            |desk, task| {
                with_kernel!(*path, |kernel| match task {
                    Task::Learn(learner, samples, random) => {
                        samples.shuffle(random);
                        learner.learn(kernel, samples, recipe, pace);
                    }
                    Task::Play(player, samples) =>
                        player.play(kernel, network, recipe, MOVES_PER_TURN, desk, samples),
                });
            },
        );

        unlearned.clear();
        for (_, samples) in &mut self.players {
            unlearned.append(samples);
        }
        self.moves += unlearned.len() as u64;
    }

    /// Adds a point to the learning curve.
    pub fn measure(&mut self, games: u64, threads: usize) -> &Trial {
        let (path, moves) = (self.path, self.moves);
        let trial = trial::run(path, self.network(), moves, games, threads);
        self.curve.push(trial);
        &self.curve[self.curve.len() - 1]
    }
}
