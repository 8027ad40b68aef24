//! A review as text, as JSON and as a page.

use serde_json::{Value, json};

use super::{
    Review,
    judge::{Appraisal, LEAST_MISTAKE},
};
use crate::{
    game::Board,
    record::Ending,
    report::{
        page::{self, Playback},
        text::{counted, grouped, printable},
    },
};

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
            text += &format!("{}\n{}", indented(&forfeit), grid(self.last_board()));
        }
        for (rank, &index) in (1..).zip(&self.mistakes) {
            let (place, judgement) = (self.place(index), &self.judgements[index]);
            text += &format!("\n{rank}. Move {place}: {}\n", mistake(judgement));
            text += &grid(judgement.turn.board);
        }
        if self.mistakes.is_empty() {
            text += &format!("\n{}\n", no_mistakes());
        }
        if let Some(verdict) = self.ending() {
            text += &format!("\n{verdict}\n");
        }
        text.extend(
            self.last_chance
                .map(|index| grid(self.judgements[index].turn.board)),
        );
        text
    }

    pub fn json(&self) -> Value {
        let turn = |&index: &usize| {
            let judgement = &self.judgements[index];
            json!({
                "move": index + 1,
                "line": judgement.turn.line,
                "board": judgement.turn.board.to_string(),
                "played": judgement.turn.slide.name(),
                "best": judgement.best.name(),
                "played_risk": judgement.played_risk,
                "best_risk": judgement.best_risk,
                "added_risk": judgement.added_risk(),
            })
        };
        let games = self.game.tallies();
        json!({
            "version": VERSION,
            "game": self.game.origin,
            "moves": self.judgements.len(),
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

    pub fn html(&self) -> String {
        page::render(
            "Tilefish review",
            include_str!("review.js"),
            &self.page_data(),
        )
    }

    pub fn page_data(&self) -> Value {
        let playbacks = self
            .game
            .stretches
            .iter()
            .map(|stretch| Playback::new(stretch.start, stretch.moves()));
        let turns = self.judgements.iter().map(|judgement| {
            let risks = [judgement.best_risk, judgement.played_risk];
            let [best, played] = risks.map(|risk| (risk * 1e4).round() / 1e4);
            let flags = [judgement.is_deep, judgement.turn.certain].map(u8::from);
            json!([judgement.best as u8, best, played, flags[0], flags[1]])
        });
        json!({
            "review": self.json(),
            "summary": self.summary(),
            "ending": self.ending(),
            "caveat": self.caveat(),
            "forfeit": self.forfeit(),
            "profile": self.profile.as_ref().map(|profile| profile.page_data(self.player())),
            "no_mistakes": no_mistakes(),
            "playbacks": playbacks.collect::<Vec<_>>(),
            "turns": turns.collect::<Value>(),
        })
    }

    fn last_board(&self) -> Board {
        self.game
            .stretches
            .last()
            .map_or(Board::EMPTY, |stretch| stretch.last)
    }

    fn caveat(&self) -> Option<String> {
        let (first, places) = (
            self.game.problems.first()?.line,
            counted(self.game.problems.len(), "place"),
        );
        Some(format!(
            "This review is incomplete: the log could not be read or followed in {places}, from line {first} on."
        ))
    }

    fn player(&self) -> &str {
        self.game
            .origin
            .as_ref()
            .map_or("The log's player", |origin| &origin.engine)
    }

    fn forfeit(&self) -> Option<String> {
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

    fn summary(&self) -> String {
        let moves = counted(self.judgements.len(), "move");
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
        let line = self.judgements[index].turn.line;
        let line = line.map_or(String::new(), |line| format!(" (line {line})"));
        grouped(index as f64 + 1.0) + &line
    }

    /// Where a lost game was lost.
    fn ending(&self) -> Option<String> {
        let Some(index) = self.last_chance else {
            let never = "No last chance: the odds were against every board of this game.";
            return self.lost.then(|| never.into());
        };
        let judgement = &self.judgements[index];
        let what = if judgement.added_risk() >= LEAST_MISTAKE {
            mistake(judgement)
        } else {
            let (slide, risk) = (judgement.turn.slide, percent(judgement.played_risk));
            format!("{slide} was right, at a risk of {risk}, and the next tile was unlucky.")
        };
        Some(format!("Last chance, move {}: {what}", self.place(index)))
    }
}

fn mistake(judgement: &Appraisal) -> String {
    format!(
        "{} added {} to the risk of losing ({}, against {} for {}).",
        judgement.turn.slide,
        percent(judgement.added_risk()),
        percent(judgement.played_risk),
        percent(judgement.best_risk),
        judgement.best,
    )
}

fn no_mistakes() -> String {
    format!(
        "No move was found to add {} to the risk of losing.",
        percent(LEAST_MISTAKE)
    )
}

/// An engine's own words, set off under their first line.
pub(super) fn indented(text: &str) -> String {
    Vec::from_iter(text.lines().map(printable)).join("\n    ")
}

pub(super) fn percent(risk: f64) -> String {
    format!("{:.1}%", 100.0 * risk)
}

/// Four lines that the board reader takes back.
pub(super) fn grid(board: Board) -> String {
    let cell = |&tile: &u32| match tile {
        0 => format!("{:>7}", "."),
        _ => format!("{tile:>7}"),
    };
    let row = |tiles: &[u32]| tiles.iter().map(cell).collect::<String>() + "\n";
    board.tiles().chunks(4).map(row).collect()
}
