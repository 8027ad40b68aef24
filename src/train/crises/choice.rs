//! Chooses the boards of a plan that a table holds: those with which it corrects a search the most.

use rayon::prelude::*;

use super::layer::State;
use super::plan::Plan;
use crate::engine::solve::Crisis;
use crate::game::Nibbles;

/// What exploring flow counts for. A player with a smaller table strays as the exploring does.
const STRAYING: f32 = 0.2;
/// A search is half as likely to choose a slide that the network puts this many doubts behind.
const TEMPTING: f32 = 0.1;

/// At most `most` keys, in rising order, with their risks.
pub fn choose(plan: &Plan, most: usize) -> Vec<(u64, f32)> {
    let tasks = (0..plan.layers.len()).into_par_iter();
    let mut boards: Vec<_> = tasks
        .flat_map_iter(|number| candidates(plan, number))
        .collect();
    // Of boards with one key, the most useful speaks for all.
    boards.par_sort_unstable_by(|a, b| {
        a.0.cmp(&b.0)
            .then(b.1.total_cmp(&a.1))
            .then(a.2.total_cmp(&b.2))
    });
    boards.dedup_by_key(|board| board.0);
    boards.par_sort_by(|a, b| b.1.total_cmp(&a.1));
    boards.truncate(most);
    boards.par_sort_unstable_by_key(|board| board.0);
    boards
        .into_iter()
        .map(|(key, _, risk)| (key, risk))
        .collect()
}

/// The key, the use and the risk of each solved board of a layer. A table corrects a search only
/// where it holds both the search's slide and a better one, so each gets the credit.
fn candidates(plan: &Plan, number: usize) -> impl Iterator<Item = (u64, f32, f32)> {
    let layer = &plan.layers[number];
    let mut uses = vec![0.0; layer.boards.len()];
    for (tile, chance) in plan.chances().into_iter().enumerate().take(number) {
        let below = &plan.layers[number - 1 - tile];
        for &solved in &below.solved {
            let (flow, turns) = (
                below.flows[solved[0] as usize],
                below.turns_of(solved, tile),
            );
            let met = (flow.best + STRAYING * (flow.all - flow.best)) * chance / turns.len() as f32;
            for turn in turns {
                let (best, least) = layer.best(turn);
                let favourite = turn
                    .map(|place| layer.priors[place as usize])
                    .into_iter()
                    .fold(1.0, f32::min);
                let doubt = plan.kind.near + TEMPTING * layer.calibration.doubt(favourite);
                for other in turn.map(|place| place as usize) {
                    if layer.states[other] == State::Solved && layer.states[best] == State::Solved {
                        let behind = (layer.priors[other] - favourite) / doubt;
                        let saved =
                            met * (layer.risks[other] - least) / (1.0 + behind * behind).powi(2);
                        uses[other] += saved;
                        uses[best] += saved;
                    }
                }
            }
        }
    }
    layer.solved.iter().filter_map(move |&[place, _]| {
        let place = place as usize;
        let crisis = Crisis::of(Nibbles::unpack(layer.boards[place]))?;
        Some((crisis.key(), uses[place], layer.risks[place]))
    })
}
