//! Which games a run consists of.

use std::{collections::HashMap, ops::RangeInclusive, str::FromStr, sync::Arc};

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

/// The seeds of all shards, in the order that they are played.
pub enum Seeds {
    Range(RangeInclusive<u64>),
    /// With each one's place in the list.
    Listed(Arc<[u64]>, HashMap<u64, u64>),
}

impl Seeds {
    /// No seed may come twice.
    pub fn listed(seeds: Vec<u64>) -> Self {
        let places = seeds.iter().copied().zip(0..).collect();
        Self::Listed(seeds.into(), places)
    }

    fn last_place(&self) -> u64 {
        match self {
            Self::Range(range) => range.end() - range.start(),
            Self::Listed(seeds, _) => seeds.len() as u64 - 1,
        }
    }

    fn place_of(&self, seed: u64) -> Option<u64> {
        match self {
            Self::Range(range) => range.contains(&seed).then(|| seed - range.start()),
            Self::Listed(_, places) => places.get(&seed).copied(),
        }
    }
}

/// Every pairing on every seed of a shard.
pub struct Schedule {
    pub names: Vec<String>,
    pub pairings: Vec<Pairing>,
    seeds: Seeds,
    shard: Shard,
}

impl Schedule {
    /// Each engine plays alone, or in a duel slides against each other engine.
    pub fn new(names: Vec<String>, duel: bool, seeds: Seeds, shard: Shard) -> Self {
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
        let (first, list) = match &self.seeds {
            Seeds::Range(range) => (*range.start(), None),
            Seeds::Listed(seeds, _) => (0, Some(Arc::clone(seeds))),
        };
        let places = (u64::from(self.shard.index - 1)..=self.seeds.last_place())
            .step_by(self.shard.count as usize);
        places.map(move |place| {
            list.as_ref()
                .map_or(first + place, |list| list[place as usize])
        })
    }

    pub fn seed_count(&self) -> u64 {
        let span = self.seeds.last_place();
        span.checked_sub((self.shard.index - 1).into())
            .map_or(0, |span| span / u64::from(self.shard.count) + 1)
    }

    /// The place in `pairings` of a game that belongs to this schedule.
    pub fn pairing_of(&self, game: &GameRecord) -> Option<usize> {
        let offset = self.seeds.place_of(game.seed)?;
        let shard = offset % u64::from(self.shard.count) + 1;
        if shard != u64::from(self.shard.index) {
            return None;
        }
        let placer = game.placer.as_ref().map(|placer| &placer.engine);
        self.pairings.iter().position(|pairing| {
            self.names[pairing.slider] == game.engine
                && pairing.placer.map(|index| &self.names[index]) == placer
        })
    }
}
