//! What a judge found in a game: the luck of its placements, and the worth of its slides.

use serde::{Deserialize, Serialize};

use crate::game::Board;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Judgement {
    /// `None` if an engine placed the tiles.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub luck: Option<Luck>,
    #[serde(flatten)]
    pub choices: Choices,
}

/// The risk that placements took away, summed over each step of the game that it reached.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Luck {
    pub first_step: u16,
    pub by_step: Vec<f32>,
}

impl Luck {
    /// The tile that makes one step.
    pub const STEP_TILE: u32 = 512;

    /// More than any game has.
    pub const STEPS: usize = 512;

    /// The 512s that a game has made. A step that ends in a new largest tile lasts until that is merged.
    pub fn step(board: Board) -> usize {
        let steps = board.tiles().map(|tile| tile / Self::STEP_TILE);
        let (sum, largest) = (
            steps.into_iter().sum::<u32>(),
            steps.into_iter().fold(0, u32::max),
        );
        sum.min((2 * largest).saturating_sub(1)) as usize
    }

    pub fn starting_at(start: Board) -> Self {
        Self {
            first_step: Self::step(start) as u16,
            by_step: vec![0.0],
        }
    }

    /// Adds the luck of the placement on `board`, the latest of the game.
    pub fn add(&mut self, board: Board, luck: f32) {
        let place = Self::step(board) - usize::from(self.first_step);
        self.by_step.resize(place + 1, 0.0);
        self.by_step[place] += luck;
    }

    /// To five decimals, which is short to store.
    pub fn rounded(mut self) -> Self {
        self.by_step
            .iter_mut()
            .for_each(|luck| *luck = (*luck * 1e5).round() / 1e5);
        self
    }

    pub fn steps(&self) -> impl Iterator<Item = (usize, f64)> {
        (usize::from(self.first_step)..Self::STEPS)
            .zip(self.by_step.iter().map(|&luck| luck.into()))
    }
}

/// Sums over the slides that had an alternative.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Choices {
    pub choices: u64,
    pub best: u64,
    pub blunders: u64,
    /// The risk after the slide played, less that after the best.
    pub given_away: f64,
    /// The same, weighted so that the few boards with much at stake do not drown the rest.
    pub lapse: f64,
    /// What a random slide would have added to `lapse`.
    pub random_lapse: f64,
}

impl Choices {
    /// A slide that adds this much risk is a blunder.
    pub const BLUNDER: f64 = 0.05;

    /// A slide that `added` risk, where a random one would add `stake`.
    pub fn one(added: f64, stake: f64) -> Self {
        let weight = stake.sqrt();
        Self {
            choices: 1,
            best: (added <= 0.0).into(),
            blunders: (added >= Self::BLUNDER).into(),
            given_away: added,
            lapse: if stake > 0.0 {
                weight * added / stake
            } else {
                0.0
            },
            random_lapse: weight,
        }
    }
}

impl std::ops::AddAssign for Choices {
    fn add_assign(&mut self, other: Self) {
        self.choices = self.choices.saturating_add(other.choices);
        self.best = self.best.saturating_add(other.best);
        self.blunders = self.blunders.saturating_add(other.blunders);
        self.given_away += other.given_away;
        self.lapse += other.lapse;
        self.random_lapse += other.random_lapse;
    }
}
