//! The random placer's nodes: the mean over placements, weighted by their chances.

use arrayvec::ArrayVec;

use super::node::{Reach, Searcher, Window, Worth, keep_legal, larger, log_units};
use super::table::Bound;
use crate::engine::eval::Evaluate;
use crate::game::{AnyBoard, Mover};

/// A placement that is to be searched further.
#[derive(Clone, Copy)]
struct Branch {
    /// Where its slides lie among those of all the placements.
    start: u16,
    end: u16,
    /// Whether it has been put off once, because another thread was at it.
    deferred: bool,
    budget: i16,
    chance: f64,
    /// Its chance times the static value of its best slide.
    estimate: f64,
}

/// A 2 and a 4 on each cell of the largest board.
pub const MOST_PLACEMENTS: usize = 128;

/// The boards after every slide after every placement.
struct Fan<B> {
    placed: [B; MOST_PLACEMENTS],
    afters: [B; 4 * MOST_PLACEMENTS + 4],
    values: [f64; 4 * MOST_PLACEMENTS + 4],
}

type Branches = ArrayVec<Branch, MOST_PLACEMENTS>;

/// Working space for each depth, so that a node need not clear its own.
pub struct Stack<B>(Vec<Box<Fan<B>>>);

impl<B> Default for Stack<B> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

#[cold]
#[inline(never)]
fn new_space<B: Copy>(filler: B) -> Box<Fan<B>> {
    Box::new(Fan {
        placed: [filler; _],
        afters: [filler; _],
        values: [0.0; _],
    })
}

impl<K: Mover, E: Evaluate<K>> Searcher<'_, K, E> {
    #[inline(always)]
    pub(super) fn mean(&mut self, board: K::Board, reach: Reach, alpha: f64) -> (Worth, Bound) {
        let mut space = self.stack.0.pop().unwrap_or_else(|| new_space(board));
        let (replies, branches) = (&mut *space, &mut Branches::new());
        let settled = self.expand(board, reach, replies, branches);
        let mean = if branches.is_empty() {
            (settled, Bound::Exact)
        } else {
            self.deepen(settled, reach, alpha, replies, branches)
        };
        self.stack.0.push(space);
        mean
    }

    /// Evaluates all the replies to all the placements in one batch. Lists the placements that
    /// are to be searched further, and returns what the others add to the mean.
    #[inline(always)]
    fn expand(
        &mut self,
        board: K::Board,
        reach: Reach,
        replies: &mut Fan<K::Board>,
        branches: &mut Branches,
    ) -> Worth {
        let empty = self.kernel.empty_bits(board);
        let share = 1.0 / f64::from(empty.count_ones());
        let chances = self.tile_chances.map(|chance| chance * share);
        let Fan { placed, afters, .. } = replies;
        let mut placements = 0;
        for (exponent, chance) in (1..).zip(chances) {
            let mut cells = if chance > 0.0 { empty } else { 0 };
            while cells != 0 {
                placed[placements] = board.with_tile(cells.trailing_zeros() as usize, exponent);
                placements += 1;
                cells &= cells - 1;
            }
        }
        let mut ends = ArrayVec::<u16, MOST_PLACEMENTS>::new();
        let mut count = 0;
        self.kernel.slides_of_each(
            &placed[..placements],
            #[inline(always)]
            |&before, slides| {
                count += keep_legal(before, slides, &mut afters[count..count + 4]);
                ends.push(count as u16);
            },
        );
        self.evaluate(&replies.afters[..count], &mut replies.values);

        let (mut settled, mut start) = (Worth::closed(0.0), 0);
        for (chance, ends) in chances
            .into_iter()
            .filter(|&chance| chance > 0.0)
            .zip(ends.chunks(empty.count_ones() as usize))
        {
            let budget = reach.budget + log_units(chance) - self.settings.placement_cost;
            for &end in ends {
                let mut best = self.evaluator.lost(reach.slides);
                // Always four steps, because a loop of varying length is mispredicted.
                if start < end {
                    for index in start..start + 4 {
                        best = larger(best, replies.values[usize::from(index.min(end - 1))]);
                    }
                }
                let estimate = chance * best;
                if start == end {
                    settled.value += estimate;
                } else if let Some(last) = self.end(Reach { budget, ..reach }, best) {
                    settled.absorb(last);
                    settled.value += estimate;
                } else {
                    branches.push(Branch {
                        start,
                        end,
                        deferred: false,
                        budget: budget as i16,
                        chance,
                        estimate,
                    });
                }
                start = end;
            }
        }
        settled
    }

    /// Adds the branches' values to `mean`, and gives up once the rest cannot lift it above alpha.
    #[inline(always)]
    fn deepen(
        &mut self,
        mut mean: Worth,
        reach: Reach,
        alpha: f64,
        replies: &Fan<K::Board>,
        branches: &mut Branches,
    ) -> (Worth, Bound) {
        // Risks are bounded, so a branch can add at most zero; a selective search expects it to
        // keep some of its static risk. Dangerous placements go first, to reach a cut soonest.
        let bounded = E::IS_RISK && alpha > f64::NEG_INFINITY;
        if bounded && self.settings.ordering {
            branches.sort_unstable_by(|a, b| {
                a.estimate
                    .total_cmp(&b.estimate)
                    .then(a.start.cmp(&b.start))
            });
        }
        let trust = if bounded && self.selective && self.surplus(reach.budget, alpha) == 0 {
            self.settings.static_trust
        } else {
            0.0
        };
        let mut rest: f64 = branches.iter().map(|branch| branch.estimate).sum();
        let mut next = 0;
        while let Some(&branch) = branches.get(next) {
            next += 1;
            if bounded && mean.value + trust * rest <= alpha {
                mean.value += trust * rest;
                return (mean, Bound::Upper);
            }
            let slides = usize::from(branch.start)..usize::from(branch.end);
            let reach = Reach {
                budget: branch.budget.into(),
                ..reach
            };
            let mut claim = None;
            if let Some(claims) = self.claims
                && !branch.deferred
                && self.is_worth_sharing(reach, branch.estimate / branch.chance)
            {
                claim = claims.claim(replies.afters[slides.start]);
                if claim.is_none() {
                    next -= 1;
                    branches[next].deferred = true;
                    branches[next..].rotate_left(1);
                    continue;
                }
            }
            rest -= branch.estimate;
            let needed = if bounded {
                (alpha - mean.value - trust * rest) / branch.chance
            } else {
                f64::NEG_INFINITY
            };
            let window = Window {
                alpha: needed,
                ..Window::OPEN
            };
            let value = mean.absorb(self.best_slide(
                &replies.afters[slides.clone()],
                &replies.values[slides],
                reach,
                window,
            ));
            drop(claim);
            mean.value += branch.chance * value;
            if self.stopped || value <= needed {
                mean.value = alpha.min(mean.value + trust * rest);
                return (mean, Bound::Upper);
            }
        }
        (mean, Bound::Exact)
    }
}
