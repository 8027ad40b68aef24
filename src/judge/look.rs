//! One turn, as a judge sees it.

use serde::{Serialize, Serializer};
use serde_json::json;

use crate::{
    game::{Board, Direction},
    record::Choices,
};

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
}

impl Look {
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
            slide,
            after,
            luck: 0.0,
            ..*self
        }
    }

    /// The risk that the slide played added to the best one's.
    pub fn added_risk(&self) -> f64 {
        f64::from(self.risks[self.slide as usize] - self.risks[self.best() as usize])
    }

    /// This turn as a count of one choice, or of none if only one slide was legal.
    pub fn choice(&self) -> Choices {
        let least = self.risks[self.best() as usize];
        let legal = self.risks.iter().filter(|&&risk| risk < 1.0);
        let (count, sum) = legal.fold((0, 0.0), |(count, sum), risk| {
            (count + 1, sum + f64::from(risk - least))
        });
        if count > 1 {
            Choices::one(self.added_risk(), sum / f64::from(count))
        } else {
            Choices::default()
        }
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
