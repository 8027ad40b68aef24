//! The network's choice of slide on many boards at once, which is far faster than one by one.

use std::hint::select_unpredictable;

use super::network::{Network, Runner, Scratch};
use crate::game::{AnyBoard, Grid, Mover, Size};

/// The most boards between two calls of [`Replies::clear`].
pub const MOST_ASKED: usize = 511;
const SLOTS: usize = 4 * (MOST_ASKED + 1);

/// The boards after every slide on the boards asked about.
pub struct Replies<B> {
    scratch: Scratch,
    /// Slot 0 stands for an illegal slide, and its risk stays 1.
    afters: Vec<B>,
    risks: [f32; SLOTS],
    used: usize,
    /// For each board asked about, the slot of each of its slides.
    slides: Vec<[u16; 4]>,
    /// Recent slots by their boards' hashes. Different placements often slide to the same board.
    recent: [u16; 256],
}

impl<B: AnyBoard> Replies<B> {
    pub fn new() -> Box<Self> {
        Box::new(Self {
            scratch: Scratch::default(),
            afters: vec![B::from_grid(Grid::empty(Size::USUAL)); SLOTS],
            risks: [1.0; SLOTS],
            used: 1,
            slides: Vec::new(),
            recent: [0; 256],
        })
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.used = 1;
        self.slides.clear();
    }

    /// How many boards have been asked about.
    #[inline(always)]
    pub fn count(&self) -> usize {
        self.slides.len()
    }

    /// Adds a board with the slider to move, and returns its number.
    #[inline(always)]
    pub fn ask(&mut self, kernel: impl Mover<Board = B>, board: B) -> usize {
        let mut slots = [0; 4];
        // Legal and known slides come at random, so nothing here branches on them.
        for (after, slot) in kernel.slides(board).into_iter().zip(&mut slots) {
            let recent = &mut self.recent[(after.hashed() >> 56) as usize];
            let known = (usize::from(*recent) < self.used)
                & (self.afters[usize::from(*recent) % SLOTS] == after);
            let legal = after != board;
            self.afters[self.used] = after;
            *recent = select_unpredictable(legal & !known, self.used as u16, *recent);
            self.used += usize::from(legal & !known);
            *slot = select_unpredictable(legal, *recent, 0);
        }
        self.slides.push(slots);
        self.slides.len() - 1
    }

    #[inline(always)]
    pub fn evaluate(&mut self, kernel: impl Runner<Board = B>, network: &Network) {
        network.risks(
            kernel,
            &mut self.scratch,
            &self.afters[1..self.used],
            &mut self.risks[1..self.used],
        );
    }

    /// The risk after each slide of `Direction::ALL` on a board: 1 for an illegal one, and only for those.
    #[inline(always)]
    pub fn risks(&self, asked: usize) -> [f32; 4] {
        let [a, b, c, d] = self.slides[asked];
        let risk = |slot| self.risks[usize::from(slot) % SLOTS];
        [risk(a), risk(b), risk(c), risk(d)]
    }

    /// The risk after the best slide, or 1 on a lost board.
    #[inline(always)]
    pub fn least_risk(&self, asked: usize) -> f32 {
        let less = |a: f32, b: f32| if a < b { a } else { b };
        let [a, b, c, d] = self.risks(asked);
        less(less(a, b), less(c, d))
    }

    /// The most empty cells that a slide leaves, or 0 on a lost board.
    #[inline(always)]
    pub fn most_room(&self, kernel: impl Mover<Board = B>, asked: usize) -> u32 {
        let mut most = 0;
        for slot in self.slides[asked] {
            let empty = kernel.empty_bits(self.afters[usize::from(slot) % SLOTS]);
            most = most.max(empty.count_ones() * u32::from(slot > 0));
        }
        most
    }

    /// The place of the best slide in `Direction::ALL`, the first of equals.
    #[inline(always)]
    pub fn best(&self, asked: usize) -> Option<usize> {
        let least = self.least_risk(asked);
        let [a, b, c, _] = self.risks(asked);
        let a = usize::from(a > least);
        let b = usize::from(b > least);
        let c = usize::from(c > least);
        (least < 1.0).then_some(a + (a & b) + (a & b & c))
    }

    #[inline(always)]
    pub fn after(&self, asked: usize, slide: usize) -> B {
        self.afters[usize::from(self.slides[asked][slide])]
    }
}
