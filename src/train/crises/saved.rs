//! A plan as bytes, from which it grows on. They hold only the solved boards, since the rest follows.

use std::io;

use super::layer::Calibration;
use super::plan::Plan;
use crate::engine::solve::codec::{Rest, damaged, put_rising};

/// A record for each layer.
pub fn records(plan: &Plan) -> impl Iterator<Item = Vec<u8>> {
    plan.layers.iter().map(|layer| {
        let Calibration {
            scale,
            usual_risk,
            usual_prior,
            swing,
        } = layer.calibration;
        let mut record = Vec::from(
            [plan.bar, scale, usual_risk, usual_prior, swing]
                .map(f32::to_le_bytes)
                .as_flattened(),
        );
        let mut boards = Vec::from_iter(
            layer
                .solved
                .iter()
                .map(|&[place, _]| layer.boards[place as usize]),
        );
        boards.sort_unstable();
        put_rising(&mut record, &boards);
        record
    })
}

/// Fills a new plan from its records.
pub fn restore(plan: &mut Plan, records: &[Vec<u8>]) -> io::Result<()> {
    let mut layers = std::mem::take(&mut plan.layers);
    if records.len() != layers.len() {
        return Err(damaged());
    }
    for (number, record) in records.iter().enumerate() {
        let (mut rest, layer, mut floats) = (Rest(record), &mut layers[number], [0.0; 5]);
        for float in &mut floats {
            *float = f32::from_le_bytes(rest.array()?);
        }
        let [bar, scale, usual_risk, usual_prior, swing] = floats;
        (plan.bar, layer.calibration) = (
            bar,
            Calibration {
                scale,
                usual_risk,
                usual_prior,
                swing,
            },
        );
        let places = Vec::from_iter(rest.rising()?.into_iter().map(|board| layer.add(board)));
        plan.judge_new(layer, number);
        if !places.is_empty() {
            plan.solve(&mut layers, number, &places);
        }
    }
    plan.layers = layers;
    plan.backward(false);
    Ok(())
}
