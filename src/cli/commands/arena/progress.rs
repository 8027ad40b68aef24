//! The live view of a run, on stderr and only on a terminal.

use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use super::{note, tally::Tally};
use crate::analysis::record::GameRecord;
use crate::notation::words::indented;

/// More rows than this might not fit the terminal.
const MOST_ROWS: usize = 12;
const LABEL_WIDTH: usize = 30;
/// The faults of one pairing that are told as they happen. All are in the results.
const MOST_FAULTS: u64 = 3;

pub struct ProgressLine {
    bar: ProgressBar,
    started: Instant,
    /// The engines' seconds in the games that were found in the results file.
    resumed_seconds: f64,
    /// Faults told so far, by pairing.
    told: Vec<u64>,
}

impl ProgressLine {
    pub fn start(tally: &Tally) -> Self {
        let template = "{wide_bar} {pos}/{len} games, {elapsed} gone{prefix}\n{msg}";
        let style = ProgressStyle::with_template(template).expect("the template is well formed");
        let progress = Self {
            bar: ProgressBar::new(tally.planned()).with_style(style),
            started: Instant::now(),
            resumed_seconds: tally.seconds().0,
            told: vec![0; tally.rows.len()],
        };
        progress.update(tally);
        if !progress.bar.is_hidden() {
            progress.bar.enable_steady_tick(Duration::from_millis(500));
        }
        progress
    }

    pub fn update(&self, tally: &Tally) {
        if self.bar.is_hidden() {
            return;
        }
        // Engines differ a thousandfold in speed, so a count of games says little of the time.
        let (spent, left) = tally.seconds();
        let pace = self.started.elapsed().as_secs_f64() / (spent - self.resumed_seconds);
        if let Ok(left) = Duration::try_from_secs_f64(left * pace) {
            let bound = tally.sprt().map_or("about", |_| "at most");
            let left = HumanDuration(left);
            self.bar.set_prefix(format!(", {bound} {left} left"));
        }
        let mut rows: Vec<_> = tally.rows.iter().collect();
        rows.sort_by(|a, b| b.scores.mean().value.total_cmp(&a.scores.mean().value));
        let mut lines = Vec::new();
        for row in rows.iter().take(MOST_ROWS) {
            let (label, games, mean) = (&row.label, row.scores.count(), row.scores.mean());
            let mut line = format!("{label:LABEL_WIDTH$.LABEL_WIDTH$} {games:>6} games");
            if games > 0 {
                line += &format!(", mean {:>7.0}", mean.value);
            }
            if let Some((low, high)) = mean.interval() {
                line += &format!(" ({:.0} to {high:.0})", low.max(0.0));
            }
            if row.faults > 0 {
                line += &format!(", faults: {}", row.faults);
            }
            lines.push(line);
        }
        if rows.len() > MOST_ROWS {
            lines.push(format!("and {} more", rows.len() - MOST_ROWS));
        }
        lines.extend(tally.detectable());
        lines.extend(tally.sprt().map(ToString::to_string));
        self.bar.set_message(lines.join("\n"));
        self.bar.set_position(tally.played());
    }

    /// Tells of a game's faults, on a terminal or not.
    pub fn tell_faults(&mut self, pairing: usize, game: &GameRecord) {
        let slider = (&game.engine, Some(game.end), &game.cause);
        let placer = game.placer.iter();
        let placer = placer.map(|placer| (&placer.engine, placer.fault, &placer.cause));
        for (name, kind, cause) in placer.chain([slider]) {
            let Some((kind, cause)) = kind.zip(cause.as_ref()) else {
                continue;
            };
            self.told[pairing] += 1;
            let message = if self.told[pairing] <= MOST_FAULTS {
                format!("{name}, seed {}: {kind}: {cause}", game.seed)
            } else if self.told[pairing] == MOST_FAULTS + 1 {
                format!("{name}: further faults are only recorded")
            } else {
                continue;
            };
            self.bar.suspend(|| note(indented(&message)));
        }
    }
}

impl Drop for ProgressLine {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
