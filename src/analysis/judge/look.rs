//! One turn, as a judge sees it.

use serde::{Serialize, Serializer};
use serde_json::json;

use crate::analysis::record::Fortune;
use crate::game::{Board, Direction};

#[derive(Clone, Copy)]
pub struct Look {
    /// The board before the slide.
    pub board: Board,
    pub slide: Direction,
    /// The risk after each of [`Direction::ALL`], and 1 for an illegal slide.
    pub risks: [f32; 4],
    /// The board between the slide and its placement.
    pub after: Board,
    /// How much less risk the placement left than the mean of all that could have come.
    pub luck: f32,
    pub fortune: Fortune,
}

impl Look {
    /// A slide that adds this much risk is a blunder.
    pub const BLUNDER: f64 = 0.05;

    /// A turn whose risks are still to be filled in.
    pub fn new(board: Board, slide: Direction, after: Board) -> Self {
        Self {
            board,
            slide,
            risks: [1.0; 4],
            after,
            luck: 0.0,
            fortune: Fortune::default(),
        }
    }

    /// The slide with the least risk. The one played wins a tie.
    pub fn best(&self) -> Direction {
        let risk = |slide: &Direction| self.risks[*slide as usize];
        Direction::ALL.iter().fold(self.slide, |best, slide| {
            if risk(slide) < risk(&best) {
                *slide
            } else {
                best
            }
        })
    }

    /// The legal slide with the most risk.
    pub fn worst(&self) -> Direction {
        let risk = |slide: Direction| self.risks[slide as usize];
        self.board
            .legal_slides()
            .max_by(|&a, &b| risk(a).total_cmp(&risk(b)))
            .unwrap_or(self.slide)
    }

    /// The same turn with another legal slide.
    pub fn with_slide(&self, slide: Direction) -> Self {
        let after = self
            .board
            .slide(slide)
            .map_or(self.board, |(after, _)| after);
        Self {
            risks: self.risks,
            ..Self::new(self.board, slide, after)
        }
    }

    /// The risk that the slide played added to the best one's.
    pub fn added_risk(&self) -> f64 {
        f64::from(self.risks[self.slide as usize] - self.risks[self.best() as usize])
    }

    /// Whether every other slide has clearly more risk than the best: a quarter more, and 0.1 points.
    pub fn has_favourite(&self) -> bool {
        let least = self.risks[self.best() as usize];
        self.risks
            .iter()
            .filter(|&&risk| risk < 1.25 * least + 0.001)
            .count()
            == 1
    }

    /// Whether more than one slide was legal.
    pub fn is_choice(&self) -> bool {
        self.risks.iter().filter(|&&risk| risk < 1.0).count() > 1
    }
}

/// With the fields of a review's mistake.
impl Serialize for Look {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let [played_risk, best_risk] =
            [self.slide, self.best()].map(|slide| self.risks[slide as usize]);
        let (board, played, best) = (
            self.board.to_string(),
            self.slide.name(),
            self.best().name(),
        );
        json!({"board": board, "played": played, "best": best, "played_risk": played_risk, "best_risk": best_risk, "added_risk": self.added_risk()}).serialize(serializer)
    }
}
