//! The networks that judge each engine's games.

use std::{collections::HashMap, path::Path};

use anyhow::{Context, Result};

use crate::{
    engine::read_network,
    eval::network::Network,
    judge::Judge,
    record::{GameRecord, Judgement},
    report,
};

/// The word for the built-in network.
const DEFAULT: &str = "default";

#[derive(Default)]
pub struct Judges {
    by_engine: HashMap<String, Judge>,
    for_the_rest: Option<Judge>,
}

pub fn built_in_judge() -> Result<Judge> {
    Ok(Judge::new(Network::embedded().context(super::NO_MEMORY)?))
}

pub fn read_judge(file: &str) -> Result<Judge> {
    if file == DEFAULT {
        return built_in_judge();
    }
    let (network, _) =
        read_network(Path::new(file)).with_context(|| format!("{file} cannot be a judge"))?;
    Ok(Judge::new(network.into()))
}

impl Judges {
    /// Names the judge of one engine, or of all that have none of their own.
    pub fn name(&mut self, engine: Option<&str>, file: &str) -> Result<()> {
        let judge = read_judge(file)?;
        match engine {
            Some(engine) => drop(self.by_engine.insert(engine.into(), judge)),
            None => self.for_the_rest = Some(judge),
        }
        Ok(())
    }

    /// From flags of the form `[NAME=]FILE`. An engine's name may hold `=` too.
    pub fn from_flags(flags: &[String]) -> Result<Self> {
        let mut judges = Self::default();
        for flag in flags {
            match flag.rsplit_once('=').filter(|_| !Path::new(flag).is_file()) {
                Some((engine, file)) => judges.name(Some(engine), file)?,
                None => judges.name(None, flag)?,
            }
        }
        Ok(judges)
    }

    pub fn engines(&self) -> impl Iterator<Item = &String> {
        self.by_engine.keys()
    }

    fn named_for(&self, engine: &str) -> Option<&Judge> {
        self.by_engine.get(engine).or(self.for_the_rest.as_ref())
    }
}

impl report::Panel for Judges {
    fn is_named_for(&self, engine: &str) -> bool {
        self.named_for(engine).is_some()
    }

    fn judge(&self, game: &GameRecord, four_chance: f64) -> Result<Judgement> {
        match self.named_for(&game.engine) {
            Some(judge) => judge.judge(game, four_chance),
            None => built_in_judge()?.judge(game, four_chance),
        }
    }
}
