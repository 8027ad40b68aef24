//! Self-play at depth 1, which turns a network into better targets for itself.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Recipe, learner::Sample, starts};
use crate::{
    eval::network::{Infer, Network, Scratch},
    game::Board,
};

/// Boards are remembered for take-backs this many moves apart.
const REMEMBER_EVERY: u32 = 8;

/// One move of a game, as the targets need it.
struct Step {
    board: Board,
    risk: f32,
    /// The risk after the next placement and the best reply: the mean over placements, or a sample.
    next: f32,
    /// How much likelier the placement played is in a real game than it was here.
    weight: f32,
}

/// An endless run of games.
pub struct Player {
    random: Xoshiro256PlusPlus,
    /// The board after the last slide.
    board: Board,
    history: Vec<Board>,
    moves: u32,
    moves_left: u32,
    take_backs: u32,
}

/// Working space that the players of one thread share.
#[derive(Default)]
pub struct Desk {
    scratch: Scratch,
    steps: Vec<Step>,
}

impl Player {
    pub fn new(seed: u64, recipe: &Recipe) -> Self {
        let random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut player = Self {
            random,
            board: Board::EMPTY,
            history: Vec::new(),
            moves: 0,
            moves_left: 0,
            take_backs: 0,
        };
        player.start(recipe);
        player
    }

    fn start(&mut self, recipe: &Recipe) {
        (self.board, self.moves_left) = starts::draw(&mut self.random, recipe);
        self.history.clear();
        self.take_backs = 0;
    }

    /// After a loss, takes back some moves, to practise where it is hard.
    fn recover(&mut self, recipe: &Recipe) {
        let back = 2_f32.powf(
            self.random
                .random_range(4.0..recipe.longest_take_back.log2()),
        ) as usize
            / REMEMBER_EVERY as usize;
        self.history
            .truncate(self.history.len().saturating_sub(back));
        match self.history.pop() {
            Some(board) if self.take_backs < recipe.take_backs as u32 => {
                self.board = board;
                self.take_backs += 1;
            }
            _ => self.start(recipe),
        }
    }

    /// Plays `moves` moves and adds a sample for each.
    pub fn play<K: Infer>(
        &mut self,
        kernel: K,
        network: &Network,
        recipe: &Recipe,
        moves: usize,
        desk: &mut Desk,
        samples: &mut Vec<Sample>,
    ) {
        kernel.run(
            #[inline(always)]
            || {
                let mut risk = None;
                for _ in 0..moves {
                    let known = risk.unwrap_or_else(|| {
                        let mut risk = [0.0];
                        network.risks(kernel, &mut desk.scratch, &[self.board], &mut risk);
                        risk[0]
                    });
                    risk = self.step(kernel, network, recipe, known, desk);
                    self.moves_left -= 1;
                    if risk.is_none() || self.moves_left == 0 {
                        finish(&mut desk.steps, network, recipe, samples);
                        if risk.take().is_none() && self.moves_left > 0 {
                            self.recover(recipe)
                        } else {
                            self.start(recipe)
                        }
                    }
                }
                finish(&mut desk.steps, network, recipe, samples);
            },
        );
    }

    /// Plays a placement and the best reply. Returns the new board's risk, or `None` on a loss.
    #[inline(always)]
    fn step<K: Infer>(
        &mut self,
        kernel: K,
        network: &Network,
        recipe: &Recipe,
        risk: f32,
        desk: &mut Desk,
    ) -> Option<f32> {
        let board = self.board;
        let mut empty = kernel.empty_mask(board);
        let count = empty.count_ones();
        // Averaging over every placement removes the luck from a target. That is worth its cost
        // on crowded boards, where it is cheap and one bad placement decides much.
        let all = count <= recipe.average_up_to as u32;
        let mut placed = arrayvec::ArrayVec::<(Board, f32), 32>::new();
        if all {
            while empty != 0 {
                let cell = empty.trailing_zeros() as usize;
                empty &= empty - 1;
                placed.push((board.with_tile(cell, 1), 0.9 / count as f32));
                placed.push((board.with_tile(cell, 2), 0.1 / count as f32));
            }
        } else {
            for _ in 0..self.random.random_range(0..count) {
                empty &= empty - 1;
            }
            let exponent = 1 + u8::from(self.random.random_ratio(1, 10));
            placed.push((
                board.with_tile(empty.trailing_zeros() as usize, exponent),
                1.0,
            ));
        }

        let mut replies = arrayvec::ArrayVec::<Board, 128>::new();
        let mut slots = [[u8::MAX; 4]; 32];
        // Different placements often slide to the same board, which is evaluated once.
        let mut seen = [0_u8; 256];
        for (&(placed, _), slots) in placed.iter().zip(&mut slots) {
            for (reply, slot) in kernel.slides(placed).into_iter().zip(slots) {
                if reply != placed {
                    let seen = &mut seen[(reply.hashed() >> 56) as usize];
                    if replies.get(usize::from(*seen)) != Some(&reply) {
                        *seen = replies.len() as u8;
                        replies.push(reply);
                    }
                    *slot = *seen;
                }
            }
        }
        let mut risks = [1.0; 256];
        network.risks(
            kernel,
            &mut desk.scratch,
            &replies,
            &mut risks[..replies.len()],
        );

        let mut best = [u8::MAX; 32];
        let mut next = 0.0;
        for ((&(_, chance), slots), best) in placed.iter().zip(slots).zip(&mut best) {
            for slot in slots {
                *best = if risks[usize::from(slot)] < risks[usize::from(*best)] {
                    slot
                } else {
                    *best
                };
            }
            next += chance * risks[usize::from(*best)];
        }

        let mut draw: f32 = self.random.random();
        let (mut chosen, mut weight) = (0, 1.0);
        for (&(_, chance), &best) in placed.iter().zip(&best) {
            let odds = 1.0 - recipe.tilt + recipe.tilt * risks[usize::from(best)] / next;
            (chosen, weight) = (usize::from(best), 1.0 / odds);
            draw -= chance * odds;
            if draw < 0.0 {
                break;
            }
        }
        desk.steps.push(Step {
            board,
            risk,
            next,
            weight,
        });

        if self.moves.is_multiple_of(REMEMBER_EVERY) {
            self.history.push(board);
        }
        self.moves = self.moves.wrapping_add(1);
        self.board = *replies.get(chosen)?;
        Some(risks[chosen])
    }
}

/// Turns a run of steps into samples: TD(lambda), from the last step backward.
fn finish(steps: &mut Vec<Step>, network: &Network, recipe: &Recipe, samples: &mut Vec<Sample>) {
    let mut later_error = 0.0;
    for step in steps.drain(..).rev() {
        let cost = if recipe.disorder_cost > 0.0 && !starts::in_order(step.board) {
            recipe.disorder_cost
        } else {
            0.0
        };
        let next = step.next + recipe.lambda * step.weight * later_error;
        let target = cost + (1.0 - cost) * network.discount() * next;
        later_error = target - step.risk;
        samples.push(Sample {
            board: step.board,
            target,
        });
    }
}
