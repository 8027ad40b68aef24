//! A review as text and as JSON.

use serde_json::{Value, json};

use super::game::Tally;
use super::{Review, appraisal::Appraisal, appraisal::LEAST_COST, appraisal::LEAST_MISTAKE};
use crate::analysis::{judge::Gauge, record::Ending};
use crate::game::{Grid, Size};
use crate::notation::words::{self, counted, drawn, grouped, indented, printable};

/// The version of the JSON form.
const VERSION: u32 = 1;

impl Review {
    pub fn text(&self) -> String {
        let mut text = self.caveat().map_or(String::new(), |caveat| caveat + "\n");
        text.extend(
            self.profile
                .as_ref()
                .map(|profile| profile.text(self.player()) + "\n"),
        );
        text += &(printable(&self.summary()) + "\n");
        if let Some(forfeit) = self.forfeit() {
            text += &format!("{}\n{}", indented(&forfeit), drawn(self.last_board()));
        }
        for (rank, &index) in (1..).zip(&self.mistakes) {
            let (place, appraisal) = (self.place(index), &self.appraisals[index]);
            text += &format!("\n{rank}. Move {place}: {}\n", self.mistake(appraisal));
            text += &drawn(appraisal.turn.board);
        }
        if self.mistakes.is_empty() {
            text += &format!("\n{}\n", self.no_mistakes());
        }
        if let Some(verdict) = self.ending() {
            text += &format!("\n{verdict}\n");
        }
        text.extend(
            self.last_chance
                .map(|index| drawn(self.appraisals[index].turn.board)),
        );
        text
    }

    pub fn json(&self) -> Value {
        let turn = |&index: &usize| {
            let appraisal = &self.appraisals[index];
            let mut fields = json!({
                "move": index + 1,
                "line": appraisal.turn.line,
                "board": appraisal.turn.board.to_string(),
                "played": appraisal.turn.slide.name(),
                "best": appraisal.best.name(),
                "played_risk": appraisal.played_risk,
                "best_risk": appraisal.best_risk,
                "added_risk": appraisal.added_risk(),
            });
            if let Some(moves) = appraisal.gauge.horizon() {
                fields["horizon"] = moves.into();
            }
            if let Some([best, played]) = appraisal.points {
                (fields["best_points"], fields["played_points"]) = (best.into(), played.into());
                fields["cost"] = appraisal.cost().into();
            }
            fields
        };
        let games = self.game.tallies();
        let mut fields = json!({
            "version": VERSION,
            "goal": self.goal,
            "size": self.last_board().size().to_string(),
            "game": self.game.origin,
            "moves": self.appraisals.len(),
            "score": games.last().map(|game| game.score),
            "games": games,
            "last_board": self.last_board().to_string(),
            "lost": self.lost,
            "mistakes": self.mistakes.iter().map(turn).collect::<Value>(),
            "last_chance": self.last_chance.as_ref().map(turn),
            "problems": self.game.problems,
            "profile": self.profile,
        });
        if let Some(cost) = self.cost() {
            (fields["cost"], fields["costs"]) = (
                cost.into(),
                self.appraisals.iter().map(Appraisal::cost).collect(),
            );
        }
        fields
    }

    /// The points that all the slides gave away, if a table knows.
    fn cost(&self) -> Option<f64> {
        self.appraisals
            .iter()
            .filter_map(Appraisal::cost)
            .reduce(|sum, cost| sum + cost)
    }

    /// What its risks are the chance of.
    pub fn gauge(&self) -> Gauge {
        self.appraisals
            .last()
            .map_or(Gauge::Learned, |appraisal| appraisal.gauge)
    }

    pub fn no_mistakes(&self) -> String {
        match self.cost() {
            Some(_) => format!("No move cost {LEAST_COST} points{}.", self.cost_unit()),
            None => format!(
                "No move was found to add {} to the risk of losing{}.",
                percent(LEAST_MISTAKE),
                self.gauge().within()
            ),
        }
    }

    fn last_board(&self) -> Grid {
        self.game
            .stretches
            .last()
            .map_or(Grid::empty(Size::USUAL), |stretch| stretch.last)
    }

    pub fn caveat(&self) -> Option<String> {
        let first = self.game.problems.first()?.line;
        let places = counted(self.game.problems.len(), "place");
        Some(format!(
            "This review is incomplete: the log could not be read or followed in {places}, from line {first} on."
        ))
    }

    pub fn player(&self) -> &str {
        self.game
            .origin
            .as_ref()
            .map_or("The log's player", |origin| &origin.engine)
    }

    pub fn forfeit(&self) -> Option<String> {
        let origin = self
            .game
            .origin
            .as_ref()
            .filter(|origin| origin.end.is_forfeit())?;
        Some(format!(
            "It was forfeited on its last board, by {}: {}",
            origin.end,
            origin.cause.as_deref().unwrap_or("no cause was recorded")
        ))
    }

    pub fn summary(&self) -> String {
        let moves = counted(self.appraisals.len(), "move");
        let state = match self.game.origin.as_ref().map(|origin| origin.end) {
            Some(end) if end.is_forfeit() => "forfeited",
            Some(Ending::Target) => "target reached",
            Some(Ending::MoveLimit) => "move limit reached",
            Some(Ending::AnswerLimit) => "all answers given",
            Some(Ending::Repeats) => "ended by a repeated illegal slide",
            _ if self.lost => "lost",
            _ => "not finished",
        };
        let games = self.game.tallies();
        let seen = |game: &Tally| {
            if game.whole || self.game.origin.is_some() {
                ""
            } else {
                " in the moves seen"
            }
        };
        let scores = Vec::from_iter(
            games
                .iter()
                .map(|game| grouped(game.score as f64) + seen(game)),
        );
        let size = Some(self.last_board().size()).filter(|&size| size != Size::USUAL);
        let on_size = size.map_or(String::new(), |size| format!(" on {size}"));
        let cost = self.cost().map_or(String::new(), |cost| {
            format!(
                " Beside perfect play, the slides cost {cost:.1} points{}.",
                self.cost_unit()
            )
        });
        let end = format!(
            "largest tile {}{on_size}, {state}.{cost}",
            self.last_board().largest_tile()
        );
        let Some(origin) = &self.game.origin else {
            return match &scores[..] {
                [score] => format!("{moves}, score {score}, {end}"),
                _ => format!(
                    "{moves} in {} games, with scores of {}. The last: {end}",
                    scores.len(),
                    scores.join("; ")
                ),
            };
        };
        let choice = match origin.among {
            1 => String::new(),
            among => format!(" (the lowest of {})", counted(among, "game")),
        };
        let score = &scores[0];
        format!(
            "{} on seed {}, score {score}{choice}: {moves}, {end}",
            origin.engine, origin.seed
        )
    }

    /// A move's number, and its line if it has one.
    fn place(&self, index: usize) -> String {
        let line = self.appraisals[index].turn.line;
        let line = line.map_or(String::new(), |line| format!(" (line {line})"));
        grouped(index as f64 + 1.0) + &line
    }

    /// Where a lost game was lost.
    pub fn ending(&self) -> Option<String> {
        let Some(index) = self.last_chance else {
            let never = "No last chance: the odds were against every board of this game.";
            return self.lost.then(|| never.into());
        };
        let appraisal = &self.appraisals[index];
        let what = if appraisal.is_mistake() {
            self.mistake(appraisal)
        } else {
            let (slide, risk) = (appraisal.turn.slide, percent(appraisal.played_risk));
            let unlucky = if appraisal.gauge == Gauge::Learned {
                "the next tile was"
            } else {
                "the next tiles were"
            };
            format!(
                "{slide} was right, at a risk of {risk}{}, and {unlucky} unlucky.",
                appraisal.gauge.within()
            )
        };
        let what = match appraisal.turn.foreseen {
            Some(_) if !appraisal.is_mistake() => format!(
                "{} was right, and with the tiles that came, no later slide could save the game.",
                appraisal.turn.slide
            ),
            _ => what,
        };
        Some(format!("Last chance, move {}: {what}", self.place(index)))
    }

    /// What follows "points" in a cost: under a goal, they are percentage points of its chance.
    pub fn cost_unit(&self) -> String {
        self.goal
            .map_or(String::new(), |goal| format!(" of the chance of {goal}"))
    }

    fn mistake(&self, appraisal: &Appraisal) -> String {
        if let Some([best, played]) = appraisal.points {
            let (slide, cost) = (appraisal.turn.slide, best - played);
            let unit = self.cost_unit();
            let kind = self.goal.map_or(" to be expected", |_| "%");
            return format!(
                "{slide} cost {cost:.1} points{unit} ({played:.1}{kind}, against {best:.1} for {}).",
                appraisal.best
            );
        }
        format!(
            "{} added {} to the risk of losing{} ({}, against {} for {}).",
            appraisal.turn.slide,
            percent(appraisal.added_risk()),
            appraisal.gauge.within(),
            percent(appraisal.played_risk),
            percent(appraisal.best_risk),
            appraisal.best,
        )
    }
}

pub(super) fn percent(risk: f64) -> String {
    words::percent(risk) + "%"
}
