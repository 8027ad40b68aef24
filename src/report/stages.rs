//! Survival by stage. Games are lost where the large tiles leave the fewest cells free, which is
//! just before they merge.

use std::collections::BTreeMap;

use serde::Serialize;

use super::contender::Summary;
use crate::analysis::stats::{self, Estimate};

/// From this sum up, every multiple of it is a crisis. Below it, every tile from 128 is.
const EVERY: u32 = 8192;
/// A game whose tile sum has grown this far past a crisis has merged its way through it.
const CLEAR: u32 = 256;

#[derive(Serialize)]
pub struct Survival {
    /// The games that passed the crisis before, and did not start beyond this one.
    pub reached: u64,
    pub passed: Estimate,
}

/// By the sum that the large tiles make. Crises that no game reached, or beyond the target, are left out.
pub fn survival(games: &[&Summary], target: Option<u32>) -> BTreeMap<u32, Survival> {
    let crises = (7..EVERY.ilog2())
        .map(|exponent| 1 << exponent)
        .chain((1..32).map(|multiple| multiple * EVERY));
    let passes = |crisis: u32, largest_tile: u32, tile_sum: u32| {
        if crisis.is_power_of_two() {
            largest_tile >= crisis
        } else {
            tile_sum >= crisis + CLEAR
        }
    };
    let (mut alive, mut stages) = (games.to_vec(), BTreeMap::new());
    for crisis in crises.take_while(|&crisis| target.is_none_or(|target| crisis <= target)) {
        let is_tested =
            |game: &&&Summary| !passes(crisis, game.start.largest_tile(), game.start.tile_sum());
        let tested = alive.iter().filter(is_tested);
        let reached = tested.clone().count() as u64;
        let copies = stats::copies(tested.map(|game| game.outcome.identity));
        alive.retain(|game| passes(crisis, game.outcome.largest_tile, game.tile_sum));
        if reached > 0 {
            let passed = alive.iter().filter(is_tested).count() as u64;
            let passed = stats::rate(passed, reached, copies);
            stages.insert(crisis, Survival { reached, passed });
        }
    }
    stages
}
