//! Which games a run consists of.

use std::{ops::RangeInclusive, str::FromStr};

use crate::analysis::record::GameRecord;

/// One of N parts of a run, written `I/N` and counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u32,
    count: u32,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 1, count: 1 };
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.split_once('/')
            .and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()))
            .filter(|&(index, count)| (1..=count).contains(&index))
            .map(|(index, count)| Self { index, count })
            .ok_or("write I/N, with I from 1 to N, such as 2/8")
    }
}

/// Who plays, as places in the list of engines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pairing {
    pub slider: usize,
    pub placer: Option<usize>,
}

/// Every pairing on every seed of a shard.
pub struct Schedule {
    pub names: Vec<String>,
    pub pairings: Vec<Pairing>,
    /// The seeds of all shards.
    seeds: RangeInclusive<u64>,
    shard: Shard,
}

impl Schedule {
    /// Each engine plays alone, or in a duel slides against each other engine.
    pub fn new(names: Vec<String>, duel: bool, seeds: RangeInclusive<u64>, shard: Shard) -> Self {
        let mut pairings = Vec::new();
        for slider in 0..names.len() {
            let placers: Vec<_> = if duel {
                let others = (0..names.len()).filter(|&placer| placer != slider);
                others.map(Some).collect()
            } else {
                vec![None]
            };
            pairings.extend(placers.into_iter().map(|placer| Pairing { slider, placer }));
        }
        Self {
            names,
            pairings,
            seeds,
            shard,
        }
    }

    pub fn seeds(&self) -> impl Iterator<Item = u64> + Send + use<> {
        let seeds = self.seeds.clone().skip(self.shard.index as usize - 1);
        seeds.step_by(self.shard.count as usize)
    }

    pub fn seed_count(&self) -> u64 {
        let span = self.seeds.end() - self.seeds.start();
        span.checked_sub((self.shard.index - 1).into())
            .map_or(0, |span| span / u64::from(self.shard.count) + 1)
    }

    /// The place in `pairings` of a game that belongs to this schedule.
    pub fn pairing_of(&self, game: &GameRecord) -> Option<usize> {
        let offset = game.seed.checked_sub(*self.seeds.start())?;
        let shard = offset % u64::from(self.shard.count) + 1;
        if !self.seeds.contains(&game.seed) || shard != u64::from(self.shard.index) {
            return None;
        }
        let placer = game.placer.as_ref().map(|placer| &placer.engine);
        self.pairings.iter().position(|pairing| {
            self.names[pairing.slider] == game.engine
                && pairing.placer.map(|index| &self.names[index]) == placer
        })
    }
}
