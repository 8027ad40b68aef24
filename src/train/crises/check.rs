//! Checks a plan's table in games, since a plan can believe more than it plays.
//!
//! The plan judges the luck of each placement. That averages zero however wrong the plan is, and
//! leaves far less spread than the network's judgement does.

use std::{io, sync::Arc};

use rayon::prelude::*;

use super::plan::Plan;
use crate::analysis::stats::Sample;
use crate::engine::eval::network::Scratch;
use crate::engine::solve::CrisisTable;
use crate::engine::solve::Shelf;
use crate::engine::{Engine, Limits};
use crate::game::{Game, Move, Nibbles};
use crate::train::trial::FIRST_SEED;

/// For each move: about a twentieth of a millisecond.
const NODES: u64 = 2000;
/// The games of one task, which share an engine.
const TASK: usize = 50;

/// The percent that pass by the plan's own figure.
pub fn believed(plan: &Plan) -> f32 {
    100.0 * (1.0 - least_risk(plan, &mut Scratch::default(), plan.kind.start()) as f32)
}

/// The percent that pass in games, and half the width of its 95% interval.
pub fn played(plan: &Plan, table: Option<&Arc<CrisisTable>>, games: u64) -> io::Result<[f32; 2]> {
    let numbers = Vec::from_iter(0..games);
    let task = |numbers: &[u64]| {
        let mut engine =
            Engine::with_networks(crate::engine::Networks::only(Arc::clone(&plan.network)))?;
        (engine.tables.shelf, engine.tables.crises) = (
            Shelf::without_crises(engine.rules(crate::game::Size::USUAL)),
            table.cloned(),
        );
        let play = |&number: &u64| game(plan, &mut engine, number);
        Ok(Vec::from_iter(numbers.iter().map(play)))
    };
    let results = numbers
        .par_chunks(TASK)
        .map(task)
        .collect::<io::Result<Vec<_>>>()?
        .concat();
    let mut sample = Sample::default();
    results.into_iter().for_each(|result| sample.push(result));
    let mean = sample.mean();
    let margin = mean.high.map_or(1.0, |high| high - mean.value);
    Ok([mean.value.clamp(0.0, 1.0), margin].map(|share| 100.0 * share as f32))
}

fn least_risk(plan: &Plan, scratch: &mut Scratch, board: u64) -> f64 {
    plan.risks(scratch, board)
        .into_iter()
        .fold(1.0, f32::min)
        .into()
}

/// Whether a game passes, less its luck.
fn game(plan: &Plan, engine: &mut Engine, number: u64) -> f64 {
    let (nibbles, scratch) = (Nibbles::usual(), &mut Scratch::default());
    let start = Nibbles::unpack(plan.kind.start());
    let mut game = Game::under(
        FIRST_SEED + number,
        Some(start.into()),
        plan.network.rules(),
    );
    let mut luck = 0.0;
    engine.new_game();
    while let Some(Move::Slide(slide)) = engine
        .search(game.board(), &Limits::nodes(NODES))
        .best_move()
    {
        let board = Nibbles::pack(game.board());
        let after = nibbles.slides(board)[slide as usize].0;
        if plan.is_passed(plan.kind.number_of(after), after) {
            return 1.0 - f64::from(plan.risks(scratch, board)[slide as usize]) - luck;
        }
        game.slide(slide).expect("the engine's slides are legal");
        for (exponent, chance) in (1..).zip(plan.chances()) {
            let risks = nibbles
                .placed(after, exponent)
                .map(|placed| least_risk(plan, scratch, placed));
            luck += f64::from(chance) * risks.sum::<f64>() / Nibbles::empty_cells(after) as f64;
        }
        luck -= least_risk(plan, scratch, Nibbles::pack(game.board()));
    }
    -luck
}
