//! Self-play at depth 1, which turns a network into better targets for itself.

use std::ops::Range;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Recipe, formation, starts, starts::Kind};
use crate::engine::{eval::Replies, eval::network::Infer, eval::network::Network};
use crate::game::Board;

/// Games that move in step, so that the network gets their boards as one batch.
const GAMES_PER_TEAM: usize = 16;
/// Boards are remembered for take-backs this many moves apart.
const REMEMBER_EVERY: u32 = 8;
/// With more empty cells than this, one 4 stands for them all if 4s are rare, which saves a third of the work.
const EVERY_FOUR_UP_TO: u32 = 2;
const RARE_FOURS: f32 = 0.2;
/// How often the second-best slide is played when it is as good as the best.
const TIE_EXPLORATION: f32 = 0.5;

/// A board after a slide, and what its risk should be.
#[derive(Clone, Copy)]
pub struct Lesson {
    pub board: Board,
    pub target: f32,
}

/// One move of a game, as the targets need it.
struct Step {
    board: Board,
    risk: f32,
    /// The risk after the next placement and the best reply: the mean over placements, or a sample.
    next: f32,
    /// How much likelier the placement and slide played are in a real game than they were here.
    weight: f32,
}

/// An endless run of games.
#[derive(Default)]
struct Practice {
    /// The board after the last slide, and its risk if a step led to it.
    board: Board,
    risk: f32,
    /// The placements on it that wait for the network, by their numbers in the replies.
    asked: Range<usize>,
    steps: Vec<Step>,
    history: Vec<Board>,
    moves_left: u32,
    take_backs: u32,
    kind: Kind,
}

/// The games of one task.
pub struct Team {
    random: Xoshiro256PlusPlus,
    games: [Practice; GAMES_PER_TEAM],
    pub samples: Vec<Lesson>,
}

impl Team {
    pub fn new(seed: u64, recipe: &Recipe) -> Self {
        let mut team = Self {
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
            games: Default::default(),
            samples: Vec::new(),
        };
        for game in &mut team.games {
            game.start(&mut team.random, recipe);
        }
        team
    }

    /// Plays `moves` moves of each game, and adds a sample for each.
    #[inline(always)]
    pub fn play<K: Infer>(
        &mut self,
        kernel: K,
        network: &Network,
        recipe: &Recipe,
        moves: usize,
        replies: &mut Replies,
    ) {
        let Self {
            random,
            games,
            samples,
        } = self;
        let four_chance = network.rules.tile_chances()[1] as f32;
        let mut chances = [0.0; 30 * GAMES_PER_TEAM];
        for _ in 0..moves {
            replies.clear();
            for game in &mut *games {
                game.place(kernel, random, recipe, four_chance, replies, &mut chances);
            }
            replies.evaluate(kernel, network);
            for game in &mut *games {
                let alive = game.slide(random, recipe, replies, &chances);
                if !alive || game.moves_left == 0 {
                    game.finish(network, recipe, samples);
                    if !game.take_back(random, recipe) {
                        game.start(random, recipe);
                    }
                }
            }
        }
        for game in games {
            game.finish(network, recipe, samples);
        }
    }
}

/// The second-best slide, if its risk is above the best one's by less than the share `margin`.
#[inline(always)]
fn runner_up(risks: [f32; 4], best: usize, margin: f32) -> Option<usize> {
    let mut second = (best + 1) % 4;
    for slide in 0..4 {
        if slide != best && risks[slide] < risks[second] {
            second = slide;
        }
    }
    (risks[second] < risks[best] * (1.0 + margin)).then_some(second)
}

impl Practice {
    fn start(&mut self, random: &mut impl Rng, recipe: &Recipe) {
        let start = starts::draw(random, recipe);
        (self.board, self.moves_left, self.kind) = (start.board, start.most_moves, start.kind);
        self.history.clear();
        self.take_backs = 0;
    }

    /// After a loss, takes back some moves if it may, to practise where it is hard.
    fn take_back(&mut self, random: &mut impl Rng, recipe: &Recipe) -> bool {
        let moves = 2_f32.powf(random.random_range(4.0..recipe.longest_take_back.log2()));
        let back = moves as usize / REMEMBER_EVERY as usize;
        self.history
            .truncate(self.history.len().saturating_sub(back));
        self.take_backs += 1;
        let allowed = self.moves_left > 0 && self.take_backs <= recipe.take_backs as u32;
        self.history
            .pop()
            .filter(|_| allowed)
            .map(|board| self.board = board)
            .is_some()
    }

    /// Asks about the placements that the next target needs.
    #[inline(always)]
    fn place<K: Infer>(
        &mut self,
        kernel: K,
        random: &mut impl Rng,
        recipe: &Recipe,
        four_chance: f32,
        replies: &mut Replies,
        chances: &mut [f32],
    ) {
        let mut empty = kernel.empty_mask(self.board);
        let count = empty.count_ones();
        let drawn = random.random_range(0..count);
        // Averaging over every placement removes the luck from a target. That is worth its cost
        // on crowded boards, where it is cheap and one bad placement decides much.
        if count <= recipe.average_up_to as u32 {
            let (first, share) = (replies.count(), 1.0 / count as f32);
            for place in 0..count {
                let cell = empty.trailing_zeros() as usize;
                empty &= empty - 1;
                chances[replies.ask(kernel, self.board.with_tile(cell, 1))] =
                    (1.0 - four_chance) * share;
                let every_four = count <= EVERY_FOUR_UP_TO || four_chance > RARE_FOURS;
                if every_four || place == drawn {
                    chances[replies.ask(kernel, self.board.with_tile(cell, 2))] =
                        four_chance * if every_four { share } else { 1.0 };
                }
            }
            self.asked = first..replies.count();
        } else {
            for _ in 0..drawn {
                empty &= empty - 1;
            }
            let exponent = 1 + u8::from(random.random::<f32>() < four_chance);
            let only = replies.ask(
                kernel,
                self.board
                    .with_tile(empty.trailing_zeros() as usize, exponent),
            );
            chances[only] = 1.0;
            self.asked = only..only + 1;
        }
    }

    /// Plays one of those placements and a reply to it. Returns whether there was one.
    #[inline(always)]
    fn slide(
        &mut self,
        random: &mut impl Rng,
        recipe: &Recipe,
        replies: &Replies,
        chances: &[f32],
    ) -> bool {
        let mut next = 0.0;
        for asked in self.asked.clone() {
            next += chances[asked] * replies.least_risk(asked);
        }
        let mut draw: f32 = random.random();
        let (mut placed, mut weight) = (0, 1.0);
        for asked in self.asked.clone() {
            let odds = 1.0 - recipe.tilt + recipe.tilt * replies.least_risk(asked) / next;
            (placed, weight) = (asked, 1.0 / odds);
            draw -= chances[asked] * odds;
            if draw < 0.0 {
                break;
            }
        }

        let (best, risks) = (replies.best(placed), replies.risks(placed));
        let other = if let Kind::Careless(share) = self.kind
            && random.random::<f32>() < share
        {
            Some(random.random_range(0..4))
        } else if self.kind == Kind::Wild {
            None
        } else {
            let margin = recipe.exploration * (1.0 - random.random::<f32>() / TIE_EXPLORATION);
            best.and_then(|best| runner_up(risks, best, margin * recipe.room(risks[best])))
        };
        let chosen = other.filter(|&slide| risks[slide] < 1.0).or(best);
        self.steps.push(Step {
            board: self.board,
            risk: self.risk,
            next,
            weight: if chosen == best { weight } else { 0.0 },
        });
        self.moves_left -= 1;
        if self.moves_left.is_multiple_of(REMEMBER_EVERY) {
            self.history.push(self.board);
            let boredom = REMEMBER_EVERY as f32 * starts::boredom(self.board);
            if !matches!(self.kind, Kind::Careless(_)) && random.random::<f32>() < boredom {
                self.moves_left = 0;
            }
        }
        if let Some(slide) = chosen {
            (self.board, self.risk) = (replies.after(placed, slide), risks[slide]);
        }
        chosen.is_some()
    }

    /// Turns the steps so far into samples: TD(lambda), from the last step backward.
    fn finish(&mut self, network: &Network, recipe: &Recipe, samples: &mut Vec<Lesson>) {
        let lambda = match self.kind {
            Kind::Wild => recipe.wild_lambda,
            _ => recipe.lambda,
        };
        let mut later_error = 0.0;
        for step in self.steps.drain(..).rev() {
            let cost = formation::cost(step.board, recipe);
            let next = step.next + lambda * step.weight * later_error;
            let target = cost + (1.0 - cost) * network.discount() * next;
            later_error = target - step.risk;
            samples.push(Lesson {
                board: step.board,
                target,
            });
        }
    }
}
