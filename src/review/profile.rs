//! "Why is my bot weak?": the judge's view of every slide in many games.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;

use super::{habits::Habit, judge::LEAST_MISTAKE};
use crate::{
    game::{Board, Direction, Placement},
    judge::{Judge, Look},
    record::{Choices, Ending},
    report::stats::{Estimate, Ratio, SlideFigures},
};

/// The most mistakes that are kept to be saved.
const MOST_MISTAKES: usize = 1000;
/// The least number of empty cells in each class of crowding.
pub const ROOM: [u32; 4] = [0, 2, 4, 7];

/// The sums of each game so far.
#[derive(Default)]
pub struct Profile {
    games: Vec<Choices>,
    by_tile: BTreeMap<u32, Vec<Choices>>,
    by_room: BTreeMap<u32, Vec<Choices>>,
    /// For each game, each habit's slides.
    habits: Vec<[Choices; Habit::ALL.len()]>,
    examples: [Option<Look>; Habit::ALL.len()],
    mistakes: Vec<Look>,
    forfeits: Vec<Forfeits>,
}

/// The field names are those of `--json`.
#[derive(Serialize)]
pub struct Findings {
    pub games: usize,
    pub overall: Option<SlideFigures>,
    /// By the largest tile on the board.
    pub by_stage: BTreeMap<u32, SlideFigures>,
    /// By the least number of empty cells in the class.
    pub by_empty_cells: BTreeMap<u32, SlideFigures>,
    /// The dearest first.
    pub habits: Vec<HabitFigures>,
    pub forfeits: Vec<Forfeits>,
}

#[derive(Serialize)]
pub struct HabitFigures {
    pub habit: Habit,
    pub slides: u64,
    pub risk_per_1000: Estimate,
    /// Of all the risk given away.
    pub share: f64,
    pub example: Look,
}

/// The games that ended in one kind of fault, and the cause of the first.
#[derive(Clone, Serialize)]
pub struct Forfeits {
    pub end: Ending,
    pub games: usize,
    pub cause: String,
}

impl Profile {
    pub fn add(
        &mut self,
        judge: &Judge,
        start: Board,
        turns: impl Iterator<Item = (Direction, Option<Placement>)>,
    ) -> Result<()> {
        let (mut all, mut habits) = (Choices::default(), [Choices::default(); Habit::ALL.len()]);
        let (mut by_tile, mut by_room) = (
            BTreeMap::<u32, Choices>::new(),
            BTreeMap::<u32, Choices>::new(),
        );
        judge.follow(start, turns, |look| {
            let (choice, empty) = (look.choice(), look.board.empty_cells().count() as u32);
            all += choice;
            // Nothing is decided before 128.
            *by_tile
                .entry(look.board.largest_tile().max(64))
                .or_default() += choice;
            *by_room
                .entry(ROOM[ROOM.partition_point(|&least| least <= empty) - 1])
                .or_default() += choice;
            if look.added_risk() > 0.0 {
                let habit = Habit::of(look.after, look.with_slide(look.best()).after) as usize;
                habits[habit] += choice;
                if self.examples[habit]
                    .is_none_or(|example| look.added_risk() > example.added_risk())
                {
                    self.examples[habit] = Some(*look);
                }
                self.mistakes
                    .extend((look.added_risk() >= LEAST_MISTAKE).then_some(look));
            }
        })?;
        if self.mistakes.len() > 4 * MOST_MISTAKES {
            self.worst_mistakes();
        }
        self.games.push(all);
        self.habits.push(habits);
        for (groups, game) in [(&mut self.by_tile, by_tile), (&mut self.by_room, by_room)] {
            game.into_iter()
                .for_each(|(group, choices)| groups.entry(group).or_default().push(choices));
        }
        Ok(())
    }

    pub fn add_forfeit(&mut self, end: Ending, cause: &str) {
        match self.forfeits.iter_mut().find(|kind| kind.end == end) {
            Some(kind) => kind.games += 1,
            None => self.forfeits.push(Forfeits {
                end,
                games: 1,
                cause: cause.into(),
            }),
        }
    }

    /// The worst first, and each board once.
    pub fn worst_mistakes(&mut self) -> &[Look] {
        self.mistakes
            .sort_by(|a, b| b.added_risk().total_cmp(&a.added_risk()));
        let mut seen = std::collections::HashSet::new();
        self.mistakes.retain(|look| seen.insert(look.board));
        self.mistakes.truncate(MOST_MISTAKES);
        &self.mistakes
    }

    /// `None` for a single game, which is too little to give intervals.
    pub fn findings(&self) -> Option<Findings> {
        let figures = |groups: &BTreeMap<u32, Vec<Choices>>| {
            groups
                .iter()
                .filter_map(|(&group, games)| Some((group, SlideFigures::new(games)?)))
                .collect()
        };
        let given_away: f64 = self.games.iter().map(|game| game.given_away).sum();
        let habits = Habit::ALL.into_iter().filter_map(|habit| {
            let own = self.habits.iter().map(|game| game[habit as usize]);
            let costs = own
                .clone()
                .zip(&self.games)
                .map(|(own, game)| (1000.0 * own.given_away, game.choices as f64));
            Some(HabitFigures {
                habit,
                slides: own.clone().map(|own| own.choices).sum(),
                risk_per_1000: Ratio::new(costs).estimate(1000.0),
                share: own.map(|own| own.given_away).sum::<f64>() / given_away,
                example: self.examples[habit as usize]?,
            })
        });
        let mut habits = Vec::from_iter(habits);
        habits.sort_by(|a, b| b.share.total_cmp(&a.share));
        (self.games.len() > 1).then(|| Findings {
            games: self.games.len(),
            overall: SlideFigures::new(&self.games),
            by_stage: figures(&self.by_tile),
            by_empty_cells: figures(&self.by_room),
            habits,
            forfeits: self.forfeits.clone(),
        })
    }
}
