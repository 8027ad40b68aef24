//! One turn, as a judge sees it.

use std::io;

use serde::{Serialize, Serializer};
use serde_json::json;

use super::EFFORT;
use super::peril::{HORIZON, perils};
use crate::analysis::record::Fortune;
use crate::engine::{Analysis, Engine, EngineOption, OptionError, solve::Table};
use crate::game::{Direction, Grid, Rules, Size};

/// What a board is played for. Under one set of stakes, a risk has one meaning.
#[derive(Clone, Copy, PartialEq)]
pub struct Stakes {
    pub goal: Option<u64>,
    pub rules: Rules,
}

impl Stakes {
    pub fn of(engine: &Engine, size: Size) -> Self {
        let (goal, rules) = (engine.goal(), engine.rules(size));
        Self { goal, rules }
    }

    pub fn tell(self, engine: &mut Engine) -> Result<(), OptionError> {
        engine.set_goal(self.goal)?;
        engine.set(EngineOption::FourChance(self.rules.four_chance))
    }

    pub fn is_won(self, board: Grid) -> bool {
        self.goal.is_some_and(|goal| board.largest_tile() >= goal)
    }

    /// A board that holds the goal already is played for survival.
    pub fn on(self, board: Grid) -> Self {
        let goal = self.goal.filter(|_| !self.is_won(board));
        Self { goal, ..self }
    }
}

/// What a risk is the chance of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gauge {
    /// Of losing soon, by a network that has learned the rules.
    Learned,
    /// Of losing within a few moves, exactly.
    AtHand,
}

impl Gauge {
    /// The moves within which it counts a loss, if it has such a bound.
    pub fn horizon(self) -> Option<u32> {
        (self == Self::AtHand).then_some(HORIZON)
    }

    /// What follows the word "risk", as in " within 6 moves".
    pub fn within(self) -> String {
        self.horizon()
            .map_or(String::new(), |moves| format!(" within {moves} moves"))
    }
}

#[derive(Clone, Copy)]
pub struct Look {
    /// The board before the slide.
    pub board: Grid,
    pub slide: Direction,
    /// The risk after each of [`Direction::ALL`], and 1 for an illegal slide.
    pub risks: [f32; 4],
    pub gauge: Gauge,
    /// From a table: the points that each slide leaves to be expected, with its own, or under a
    /// goal the percent that make it. Below 0 for an illegal slide.
    pub points: Option<[f32; 4]>,
    /// The board between the slide and its placement.
    pub after: Grid,
    /// How much less risk the placement left than the mean of all that could have come.
    pub luck: f32,
    pub fortune: Fortune,
}

impl Look {
    /// A slide that adds this much risk is a blunder.
    pub const BLUNDER: f64 = 0.05;

    /// A turn whose risks are still to be filled in.
    pub fn new(board: Grid, slide: Direction, after: Grid) -> Self {
        Self {
            board,
            slide,
            risks: [1.0; 4],
            gauge: Gauge::Learned,
            points: None,
            after,
            luck: 0.0,
            fortune: Fortune::default(),
        }
    }

    /// A live board with its exact risks, and any slide as the one played.
    pub fn at_hand(board: Grid, stakes: Stakes) -> Self {
        let look = Self {
            risks: perils(board, stakes),
            gauge: Gauge::AtHand,
            ..Self::new(board, Direction::Up, board)
        };
        look.with_slide(look.worst())
    }

    /// A live board with the risks of a search of all its slides, or the exact ones if that has
    /// none. The search's slide is the one played.
    pub fn searched(board: Grid, stakes: Stakes, analysis: &Analysis) -> Self {
        let mut look = match analysis.lines().iter().all(|line| line.risk.is_some()) {
            true => Self::new(board, Direction::Up, board),
            false => Self::at_hand(board, stakes),
        };
        for (slide, line) in analysis.slides().zip(analysis.lines()) {
            let risk = &mut look.risks[slide as usize];
            *risk = line
                .risk
                .map_or(*risk, |risk| (risk as f32).min(1.0 - f32::EPSILON));
        }
        look.with_slide(analysis.slides().next().unwrap_or(look.slide))
    }

    /// A network knows no goal, and a slide that makes it has no risk.
    pub fn with_goal(mut self, stakes: Stakes) -> Self {
        let stakes = stakes.on(self.board);
        for slide in Direction::ALL.into_iter().filter(|_| stakes.goal.is_some()) {
            let wins = self
                .board
                .slide(slide)
                .is_some_and(|slid| stakes.is_won(slid.0));
            self.risks[slide as usize] *= f32::from(!wins);
        }
        self
    }

    pub fn risk(&self, slide: Direction) -> f64 {
        self.risks[slide as usize].into()
    }

    /// The same with each slide's points, if a table has them.
    pub fn with_points(mut self, table: Option<&Table>, goal: Option<u64>) -> io::Result<Self> {
        let slides = table.map(|table| table.slides(self.board, EFFORT));
        for (slide, prospects) in slides.transpose()?.flatten().unwrap_or_default() {
            let points = goal.map_or(prospects.points(), |goal| 100.0 * prospects.chance(goal));
            self.points.get_or_insert([-1.0; 4])[slide as usize] = points as f32;
        }
        Ok(self)
    }

    /// Lower is better.
    fn fault(&self, slide: Direction) -> f32 {
        self.points
            .map_or(self.risks[slide as usize], |points| -points[slide as usize])
    }

    /// The slide with the most points, or else the least risk. The one played wins a tie.
    pub fn best(&self) -> Direction {
        let risk = |slide: &Direction| self.fault(*slide);
        Direction::ALL.iter().fold(self.slide, |best, slide| {
            if risk(slide) < risk(&best) {
                *slide
            } else {
                best
            }
        })
    }

    /// The legal slide with the fewest points, or else the most risk.
    pub fn worst(&self) -> Direction {
        let risk = |slide| self.fault(slide);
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
            fortune: Fortune::default(),
            ..*self
        }
    }

    /// The points that the slide played gave away, if a table knows.
    pub fn cost(&self) -> Option<f64> {
        self.points
            .map(|_| f64::from(self.fault(self.slide) - self.fault(self.best())))
    }

    /// The risk that the slide played added to the best one's.
    pub fn added_risk(&self) -> f64 {
        f64::from(self.risks[self.slide as usize] - self.risks[self.best() as usize]).max(0.0)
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
        let board = self.board.to_string();
        let played = self.slide.name();
        let best = self.best().name();
        let mut fields = json!({"board": board, "played": played, "best": best, "played_risk": played_risk, "best_risk": best_risk, "added_risk": self.added_risk()});
        if let Some(moves) = self.gauge.horizon() {
            fields["horizon"] = moves.into();
        }
        fields.serialize(serializer)
    }
}
