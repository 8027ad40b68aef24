//! Chooses the boards of a plan that a table holds, and values them as the engine will play.
//!
//! Best play goes where a search is lost without it. A table that led there and then gave out would
//! be worse than none. So the held boards are thinned in steps, and after each the plan is valued
//! again for a search that only they correct.

use rayon::prelude::*;

use super::layer::{Calibration, Flow, Layer, State, Turn};
use super::plan::Plan;
use crate::engine::solve::Crisis;
use crate::game::Nibbles;

/// How many boards each step holds, as multiples of the last.
const THINNING: [f64; 8] = [8.0, 4.0, 2.5, 1.7, 1.3, 1.1, 1.0, 1.0];
/// What is left after a step of a board's earlier use, so that the choice settles.
const MEMORY: f32 = 0.5;
/// The depth of the search that stands in for the engine's.
const DEPTH: usize = 4;
/// The engine is a quarter as likely to choose a slide that this search puts so many doubts behind.
const TEMPTING: f32 = 0.01;
/// Less flow than this goes no further.
const TRICKLE: f32 = 1e-10;

/// A board of a layer, as the engine sees it.
#[derive(Clone, Copy)]
pub struct View {
    /// The network's risk, after a search.
    searched: f32,
    /// The risk that holding it saves, times the chance of that.
    saving: f32,
    is_held: bool,
}

/// At most `most` keys, in rising order, with their risks.
pub fn choose(plan: &mut Plan, most: usize) -> Vec<(u64, f32)> {
    search(plan);
    let mut boards = Vec::new();
    for (number, layer) in plan.layers.iter_mut().enumerate() {
        for &[place, _] in &layer.solved {
            if Crisis::of(Nibbles::unpack(layer.boards[place as usize])).is_some() {
                boards.push((0.0_f32, number as u32, place));
                layer.views[place as usize].is_held = true;
            }
        }
    }
    for multiple in THINNING {
        flow(plan);
        value(plan);
        for (saving, number, place) in &mut boards {
            *saving = plan.layers[*number as usize].views[*place as usize].saving;
        }
        boards.par_sort_by(|a, b| b.0.total_cmp(&a.0));
        for (rank, &(_, number, place)) in boards.iter().enumerate() {
            let view = &mut plan.layers[number as usize].views[place as usize];
            view.is_held = (rank as f64) < multiple * most as f64;
            view.saving *= MEMORY;
        }
        value(plan);
    }
    let held = boards
        .into_iter()
        .take(most)
        .filter_map(|(_, number, place)| {
            let (layer, place) = (&plan.layers[number as usize], place as usize);
            let crisis = Crisis::of(Nibbles::unpack(layer.boards[place]))?;
            Some((crisis.key(), layer.risks[place]))
        });
    // Of boards with one key, the most useful speaks for all.
    let mut held = Vec::from_iter(held);
    held.par_sort_by_key(|board| board.0);
    held.dedup_by_key(|board| board.0);
    held
}

/// Gives each board its view. The search goes as deep as boards are solved.
fn search(plan: &mut Plan) {
    plan.layers.par_iter_mut().for_each(|layer| {
        let view = |&searched| View {
            searched,
            saving: 0.0,
            is_held: false,
        };
        layer.views = layer.priors.iter().map(view).collect();
    });
    let chances = plan.chances();
    let discount = plan.network.discount(crate::game::Board::EMPTY);
    // From the bottom up, so that each sweep looks one slide further.
    for number in (1..DEPTH).flat_map(|_| 0..plan.kind.layers() - 2) {
        let risks = Plan::means(&plan.layers[number..], chances, |next, turn| {
            let risks = turn.map(|place| next.views[place as usize].searched);
            [risks.into_iter().fold(1.0, f32::min)]
        });
        let layer = &mut plan.layers[number];
        for (&[place, _], [risk]) in layer.solved.iter().zip(risks) {
            layer.views[place as usize].searched = discount * risk;
        }
    }
}

/// For each slide, the chance that the search chooses it, and the place of the one that is then played.
#[inline]
fn played(layer: &Layer, turn: &Turn) -> [(f32, usize); 4] {
    let places = turn.map(|place| place as usize);
    let searched = places.map(|place| layer.views[place].searched);
    let least = searched.into_iter().fold(1.0, f32::min);
    let Calibration {
        usual_prior, swing, ..
    } = layer.calibration;
    let doubt = TEMPTING * ((least - usual_prior).abs() + swing) * (1.0 - least) + 1e-7;
    let weights = searched.map(|risk| (1.0 + ((risk - least) / doubt).powi(2)).powi(-2));
    let sum: f32 = weights.iter().sum();
    let (best, _) = layer.best(&only(turn, |place| layer.views[place].is_held));
    std::array::from_fn(|slide| {
        let place = places[slide];
        (
            weights[slide] / sum,
            if layer.views[place].is_held {
                best
            } else {
                place
            },
        )
    })
}

/// A turn with only some of its slides.
#[inline]
fn only(turn: &Turn, is_kept: impl Fn(usize) -> bool) -> Turn {
    turn.map(|place| if is_kept(place as usize) { place } else { 0 })
}

fn value(plan: &mut Plan) {
    plan.backward_by(true, |layer, turn| {
        let risks = played(layer, turn).map(|(chance, place)| chance * layer.risks[place]);
        [risks.iter().sum(), 0.0]
    });
}

/// Finds the chance of meeting each board, and adds up what holding it would save. A table corrects
/// a search only where it holds both the search's slide and a better one, so each gets the credit.
fn flow(plan: &mut Plan) {
    plan.sweep(0, TRICKLE, |layer, turn, flow, _| {
        let is_solved = |place: usize| layer.states[place] == State::Solved;
        let (best, least) = layer.best(&only(turn, is_solved));
        for (&chosen, (chance, place)) in turn.iter().zip(played(layer, turn)) {
            let (chosen, met) = (chosen as usize, chance * flow.best);
            let Flow { all, best: flow } = &mut layer.flows[place];
            (*all, *flow) = (*all + met, *flow + met);
            if layer.states[chosen] == State::Solved {
                let saved = met * (layer.risks[chosen] - least);
                layer.views[chosen].saving += saved;
                layer.views[best].saving += saved;
            }
        }
    });
}
