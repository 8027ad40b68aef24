//! A review as text and as JSON.

use serde_json::{Value, json};

use super::{Review, appraisal::Appraisal, appraisal::LEAST_MISTAKE};
use crate::analysis::record::Ending;
use crate::game::Board;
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
            text += &format!("\n{rank}. Move {place}: {}\n", mistake(appraisal));
            text += &drawn(appraisal.turn.board);
        }
        if self.mistakes.is_empty() {
            text += &format!("\n{}\n", no_mistakes());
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
            json!({
                "move": index + 1,
                "line": appraisal.turn.line,
                "board": appraisal.turn.board.to_string(),
                "played": appraisal.turn.slide.name(),
                "best": appraisal.best.name(),
                "played_risk": appraisal.played_risk,
                "best_risk": appraisal.best_risk,
                "added_risk": appraisal.added_risk(),
            })
        };
        let games = self.game.tallies();
        json!({
            "version": VERSION,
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
        })
    }

    fn last_board(&self) -> Board {
        self.game
            .stretches
            .last()
            .map_or(Board::EMPTY, |stretch| stretch.last)
    }

    pub fn caveat(&self) -> Option<String> {
        let (first, places) = (
            self.game.problems.first()?.line,
            counted(self.game.problems.len(), "place"),
        );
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
            _ if self.lost => "lost",
            _ => "not finished",
        };
        let games = self.game.tallies();
        let scores = Vec::from_iter(games.iter().map(|game| grouped(game.score as f64)));
        let end = format!(
            "largest tile {}, {state}.",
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
        let what = if appraisal.added_risk() >= LEAST_MISTAKE {
            mistake(appraisal)
        } else {
            let (slide, risk) = (appraisal.turn.slide, percent(appraisal.played_risk));
            format!("{slide} was right, at a risk of {risk}, and the next tile was unlucky.")
        };
        Some(format!("Last chance, move {}: {what}", self.place(index)))
    }
}

fn mistake(appraisal: &Appraisal) -> String {
    format!(
        "{} added {} to the risk of losing ({}, against {} for {}).",
        appraisal.turn.slide,
        percent(appraisal.added_risk()),
        percent(appraisal.played_risk),
        percent(appraisal.best_risk),
        appraisal.best,
    )
}

pub fn no_mistakes() -> String {
    format!(
        "No move was found to add {} to the risk of losing.",
        percent(LEAST_MISTAKE)
    )
}

pub(super) fn percent(risk: f64) -> String {
    words::percent(risk) + "%"
}
