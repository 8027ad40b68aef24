//! Survival by stage. Games are lost where the large tiles leave the fewest cells free, which is
//! just before they merge.

use std::collections::BTreeMap;

use serde::Serialize;

use super::contender::Summary;
use crate::analysis::stats::{self, Estimate};
use crate::game::Size;

/// From this sum up, every multiple of it is a crisis. Below it, every tile from 128 is.
/// On a board that is not 4x4, the crises are the tiles from 16 up.
const EVERY: u64 = 8192;
/// A game whose tile sum has grown this far past a crisis has merged its way through it.
const CLEAR: u64 = 256;

#[derive(Serialize)]
pub struct Survival {
    /// The games that passed the crisis before, and did not start beyond this one.
    pub reached: u64,
    pub passed: Estimate,
}

/// By the sum that the large tiles make. Crises that no game reached, or beyond the target, are left out.
pub fn survival(games: &[&Summary], target: Option<u64>) -> BTreeMap<u64, Survival> {
    let is_usual = games.iter().all(|game| game.start.size() == Size::USUAL);
    let (exponents, multiples) = if is_usual {
        (7..EVERY.ilog2(), 1..32)
    } else {
        (4..u64::BITS, 0..0)
    };
    let crises = exponents
        .map(|exponent| 1 << exponent)
        .chain(multiples.map(|multiple| multiple * EVERY));
    let passes = |crisis: u64, largest_tile: u64, tile_sum: u64| {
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
