//! The boards after a slide that a plan knows, of one tile sum.

use super::choice::View;
use crate::game::Nibbles;

/// The fringe is taken to be this much worse than the network's figures suggest: by shares of a
/// board's excess over the layer's usual risk, and of the layer's own risk. A hopeful fringe
/// lures the plan out of what it knows.
const PESSIMISM: f32 = 0.1;
const LAYER_PESSIMISM: f32 = 0.002;
/// The most chance that an exploring slide gets, beside the best one's 1.
const EXPLORATION: f32 = 0.15;
/// What is left of the exploring flow after each move.
const DECAY: f32 = 0.98;
/// The gap that halves exploration grows by these shares of the layer's swing, and of the excess risk.
const GAP_PER_SWING: f32 = 0.1;
const GAP_PER_RISK: f32 = 0.2;

/// The place of the board after each slide. Place 0 stands for an illegal one.
pub type Turn = [u32; 4];

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    /// Valued by the network.
    Fringe,
    /// Valued by the boards that follow it.
    Solved,
    /// The crisis is over.
    Passed,
}

/// The chance of meeting a board.
#[derive(Clone, Copy, Default)]
pub struct Flow {
    /// If slides near the best are tried too.
    pub all: f32,
    /// By the best slides alone.
    pub best: f32,
}

/// How a layer's solved boards compare with the network's view of them, as means over the flow.
#[derive(Clone, Copy)]
pub struct Calibration {
    /// The true chance of passing, over the network's chance of surviving.
    pub scale: f32,
    pub usual_risk: f32,
    pub usual_prior: f32,
    /// The mean distance from the usual prior.
    pub swing: f32,
}

impl Calibration {
    /// The risk of a board that only the network has judged.
    pub fn risk(&self, prior: f32) -> f32 {
        let pessimism =
            PESSIMISM * (prior - self.usual_prior).max(0.0) + LAYER_PESSIMISM * self.usual_risk;
        (1.0 - self.scale * (1.0 - prior) * (1.0 - pessimism)).min(1.0)
    }

    pub fn doubt(&self, prior: f32) -> f32 {
        ((prior - self.usual_prior).abs() + self.swing) * (1.0 - prior) * self.scale
    }
}

/// The first six lists have an item for each board, once the network has judged it.
pub struct Layer {
    pub boards: Vec<u64>,
    /// The network's risk.
    pub priors: Vec<f32>,
    /// Of missing the goal.
    pub risks: Vec<f32>,
    /// How far off that may be.
    pub doubts: Vec<f32>,
    pub flows: Vec<Flow>,
    pub states: Vec<State>,
    /// Empty until the boards of a table are chosen.
    pub views: Vec<View>,
    /// A hash table of places.
    slots: Vec<u32>,
    /// The place of each solved board, and that of its first turn.
    pub solved: Vec<[u32; 2]>,
    /// For a 2 and for a 4, the turn after each placement, in the next layer and the one after.
    pub turns: [Vec<Turn>; 2],
    pub calibration: Calibration,
}

impl Layer {
    pub fn new() -> Self {
        Self {
            boards: vec![0],
            priors: vec![1.0],
            risks: vec![1.0],
            doubts: vec![0.0],
            flows: vec![Flow::default()],
            states: vec![State::Passed],
            views: Vec::new(),
            slots: vec![0; 16],
            solved: Vec::new(),
            turns: Default::default(),
            calibration: Calibration {
                scale: 1.0,
                usual_risk: 0.0,
                usual_prior: 0.0,
                swing: 0.0,
            },
        }
    }

    #[inline]
    fn slot(&self, board: u64) -> usize {
        let mut slot =
            (board.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - self.slots.len().ilog2())) as usize;
        while self.slots[slot] != 0 && self.boards[self.slots[slot] as usize] != board {
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        slot
    }

    pub fn find(&self, board: u64) -> Option<usize> {
        Some(self.slots[self.slot(board)] as usize).filter(|&place| place > 0)
    }

    /// The board's place, which is new if it had none.
    #[inline]
    pub fn add(&mut self, board: u64) -> u32 {
        let slot = self.slot(board);
        if self.slots[slot] != 0 {
            return self.slots[slot];
        }
        let place = self.boards.len() as u32;
        self.boards.push(board);
        self.slots[slot] = place;
        if 2 * self.boards.len() > self.slots.len() {
            self.slots = vec![0; 2 * self.slots.len()];
            for place in 1..self.boards.len() {
                let slot = self.slot(self.boards[place]);
                self.slots[slot] = place as u32;
            }
        }
        place
    }

    /// Adds the boards after each slide.
    #[inline]
    pub fn add_turn(&mut self, nibbles: Nibbles, board: u64) -> Turn {
        nibbles
            .slides(board)
            .map(|(after, _)| if after == board { 0 } else { self.add(after) })
    }

    /// The turns that follow a solved board, after a 2 or after a 4.
    #[inline]
    pub fn turns_of(&self, [place, first]: [u32; 2], tile: usize) -> &[Turn] {
        let count = Nibbles::empty_cells(self.boards[place as usize]);
        &self.turns[tile][first as usize..][..count]
    }

    /// The place of the board after the best slide, and its risk.
    #[inline]
    pub fn best(&self, turn: &Turn) -> (usize, f32) {
        let [first, rest @ ..] = turn.map(|place| (place as usize, self.risks[place as usize]));
        rest.into_iter().fold(first, |best, other| {
            std::hint::select_unpredictable(other.1 < best.1, other, best)
        })
    }

    /// Shares out the flow that comes to a turn among its slides.
    #[inline]
    pub fn pour(&mut self, turn: &Turn, flow: Flow, near: f32) {
        let (best, least) = self.best(turn);
        if least >= 1.0 {
            return;
        }
        let Calibration {
            scale,
            swing,
            usual_risk,
            ..
        } = self.calibration;
        let gap =
            near + GAP_PER_SWING * swing * scale + GAP_PER_RISK * (least - usual_risk).max(0.0);
        let weights = turn.map(|place| {
            let behind = (self.risks[place as usize] - least) / (gap + self.doubts[place as usize]);
            let weight = if behind == 0.0 {
                1.0
            } else {
                EXPLORATION / (1.0 + behind * behind)
            };
            if place == 0 { 0.0 } else { weight }
        });
        let poured = flow.best + DECAY * (flow.all - flow.best) / weights.iter().sum::<f32>();
        for (&place, weight) in turn.iter().zip(weights) {
            self.flows[place as usize].all += poured * weight;
        }
        self.flows[best].best += flow.best;
    }
}
