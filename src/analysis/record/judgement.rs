//! What a judge found in a game: the luck of its placements, and how often it agreed with the slides.

use serde::{Deserialize, Serialize};

use crate::game::Board;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Judgement {
    /// `None` if an engine placed the tiles.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub luck: Option<Luck>,
    /// The slides that had an alternative.
    pub choices: u64,
    /// Those of them that the judge would have played too.
    pub best: u64,
    /// The same two counts on the boards where the judge had a clear favourite. Older results lack them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clear: Option<[u64; 2]>,
}

impl Judgement {
    /// How many more of the judge's slides were played than make it a fit judge of this player.
    pub fn agreement(&self) -> f64 {
        match self.clear {
            Some([choices, best]) => best as f64 - 0.9 * choices as f64,
            None => self.best as f64 - 0.5 * self.choices as f64,
        }
    }
}

/// The risk that placements took away, summed over each step of the game that it reached.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Luck {
    pub first_step: u16,
    pub by_step: Vec<f32>,
    /// Older results lack it.
    #[serde(default)]
    pub fortune: Fortune,
    /// From a table, in place of the steps: the luck in points, and then in the chance of each tile from 2 up.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub exact: Vec<f32>,
}

/// How much more often than by chance some placements left the next slide the most room. A bot that
/// foresees the tiles steers toward such placements, whatever it is playing for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fortune {
    pub sum: f32,
    /// What the variance of that sum is by chance.
    pub variance: f32,
}

impl std::ops::AddAssign for Fortune {
    fn add_assign(&mut self, other: Self) {
        self.sum += other.sum;
        self.variance += other.variance;
    }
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
            ..Self::default()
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
