//! The two sweeps over one layer of boards.
//!
//! A placement adds 2 or 4 to the tile sum, and a slide nothing. So the boards of one sum come only
//! from the two sums below it, and their values only from the two above.

use crate::engine::platform::in_order;
use crate::game::Nibbles;

/// Fewer boards than this are not worth a thread.
const LEAST_SHARE: usize = 2000;

/// The boards of one tile sum, up to symmetry and in rising order.
#[derive(Default)]
pub struct Layer {
    /// With the slider to move.
    pub boards: Vec<u64>,
    /// After a slide.
    pub afters: Vec<u64>,
}

/// Boards, each with `width` values: the points still to be expected, and then the chance of each
/// tile from the top one down. Every board here has made the tiles that are left out.
#[derive(Default)]
pub struct Valued {
    pub boards: Vec<u64>,
    pub width: usize,
    pub values: Vec<f64>,
}

/// Finds a board of a [`Valued`] by its hash.
#[derive(Default)]
pub struct Indexed {
    pub valued: Valued,
    /// Places among the boards, counted from 1.
    slots: Vec<u32>,
}

impl Indexed {
    pub fn new(valued: Valued) -> Self {
        let mut slots = vec![0; (2 * valued.boards.len() + 2).next_power_of_two()];
        for (place, &board) in (1..).zip(&valued.boards) {
            let mut slot = first_slot(board, &slots);
            while slots[slot] != 0 {
                slot = (slot + 1) & (slots.len() - 1);
            }
            slots[slot] = place;
        }
        Self { valued, slots }
    }

    #[inline(always)]
    fn values(&self, board: u64) -> &[f64] {
        let (
            Valued {
                boards,
                width,
                values,
            },
            mut slot,
        ) = (&self.valued, first_slot(board, &self.slots));
        loop {
            let place = (self.slots[slot] as usize)
                .checked_sub(1)
                .expect("the forward sweep has met every board");
            if boards[place] == board {
                return &values[place * width..][..*width];
            }
            slot = (slot + 1) & (self.slots.len() - 1);
        }
    }
}

#[inline(always)]
fn first_slot(board: u64, slots: &[u32]) -> usize {
    (board.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - slots.len().trailing_zeros())) as usize
}

/// The rules of the game that is being solved.
#[derive(Clone, Copy)]
pub struct Sweeper {
    pub nibbles: Nibbles,
    /// Of a 2 and of a 4.
    pub chances: [f64; 2],
    /// The exponent of the largest tile that a game can make.
    pub top: usize,
    pub threads: usize,
}

impl Sweeper {
    /// Each exponent that can be placed, with its chance.
    pub fn tiles(self) -> impl Iterator<Item = (u64, f64)> {
        (1..).zip(self.chances).filter(|tile| tile.1 > 0.0)
    }

    /// Has the threads each do a part of `0..count`, and joins what they make in order.
    fn shared<T: Send>(
        self,
        count: usize,
        work: impl Fn(std::ops::Range<usize>) -> Vec<T> + Sync,
    ) -> Vec<T> {
        let parts = self.threads.min(count / LEAST_SHARE + 1);
        let part = |part: usize| work(count * part / parts..count * (part + 1) / parts);
        Vec::from_iter(in_order(0..parts, parts, part).into_iter().flatten())
    }

    /// All that `follow` makes of `0..count`, in rising order and each once.
    fn gathered(self, count: usize, follow: impl Fn(usize, &mut Vec<u64>) + Sync) -> Vec<u64> {
        let mut all = self.shared(count, |range| {
            let mut found = Vec::new();
            range.for_each(|at| follow(at, &mut found));
            found.sort_unstable();
            found.dedup();
            found
        });
        // This sort merges runs that are in order already.
        all.sort();
        all.dedup();
        all
    }

    /// The layer that a 2 leads to from the boards of `below[0]`, and a 4 from those of `below[1]`.
    pub fn forward(self, below: [&[u64]; 2]) -> Layer {
        let nibbles = self.nibbles;
        let [twos, fours] = [0, 1].map(|tile| {
            if self.chances[tile] > 0.0 {
                below[tile]
            } else {
                &[]
            }
        });
        let boards = self.gathered(twos.len() + fours.len(), |at, found| {
            let (after, exponent) = twos
                .get(at)
                .map_or_else(|| (fours[at - twos.len()], 2), |&after| (after, 1));
            found.extend(
                nibbles
                    .placed(after, exponent)
                    .map(|board| nibbles.canonical(board)),
            );
        });
        let afters = self.gathered(boards.len(), |at, found| {
            let legal = nibbles
                .slides(boards[at])
                .into_iter()
                .filter(|slid| slid.0 != boards[at]);
            found.extend(legal.map(|slid| nibbles.canonical(slid.0)));
        });
        Layer { boards, afters }
    }

    /// The values of a layer's boards and of its afters, from the boards that a 2 and a 4 lead to.
    pub fn backward(self, layer: Layer, above: [&Indexed; 2]) -> (Indexed, Indexed) {
        let nibbles = self.nibbles;
        let least = layer
            .boards
            .iter()
            .map(|&board| Nibbles::largest_exponent(board))
            .min();
        let width = 1 + self.top - least.unwrap_or(self.top);
        let afters = self.valued(layer.afters, width, |after, values| {
            let mut sums = [0.0; 16];
            let share = 1.0 / f64::from(nibbles.empty(after).count_ones());
            for (exponent, chance) in self.tiles() {
                let above = above[exponent as usize - 1];
                for board in nibbles.placed(after, exponent) {
                    for (sum, &value) in sums.iter_mut().zip(above.values(nibbles.canonical(board)))
                    {
                        *sum += chance * share * value;
                    }
                }
                sums.iter_mut()
                    .skip(above.valued.width)
                    .for_each(|sum| *sum += chance);
            }
            values.copy_from_slice(&sums[..width]);
        });
        let boards = self.valued(layer.boards, width, |board, values| {
            for (after, points) in nibbles
                .slides(board)
                .into_iter()
                .filter(|slid| slid.0 != board)
            {
                let found = afters.values(nibbles.canonical(after));
                values[0] = values[0].max(found[0] + f64::from(points));
                for (best, &chance) in values.iter_mut().zip(found).skip(1) {
                    *best = best.max(chance);
                }
            }
            values
                .iter_mut()
                .skip(1 + self.top - Nibbles::largest_exponent(board))
                .for_each(|made| *made = 1.0);
        });
        (boards, afters)
    }

    fn valued(
        self,
        boards: Vec<u64>,
        width: usize,
        value: impl Fn(u64, &mut [f64]) + Sync,
    ) -> Indexed {
        let values = self.shared(boards.len(), |range| {
            let mut values = vec![0.0; range.len() * width];
            for (&board, values) in boards[range].iter().zip(values.chunks_mut(width)) {
                value(board, values);
            }
            values
        });
        Indexed::new(Valued {
            boards,
            width,
            values,
        })
    }
}
