//! The random placer's nodes: the mean over placements, weighted by their chances.

use arrayvec::ArrayVec;

use super::node::{Reach, Searcher, Window, Worth, keep_legal, larger, log_units};
use super::table::Bound;
use crate::engine::eval::Evaluate;
use crate::game::{Board, Kernel};

/// A placement that is to be searched further.
#[derive(Clone, Copy)]
struct Branch {
    /// Where its slides lie among those of all the placements.
    start: u8,
    end: u8,
    /// Whether it has been put off once, because another thread was at it.
    deferred: bool,
    budget: i32,
    chance: f64,
    /// Its chance times the static value of its best slide.
    estimate: f64,
}

/// The boards after every slide after every placement.
struct Fan {
    placed: [Board; 30],
    afters: [Board; 124],
    values: [f64; 124],
}

/// Working space for each depth, so that a node need not clear its own.
#[derive(Default)]
#[expect(
    clippy::vec_box,
    reason = "a node takes its space out and puts it back, which must not copy it"
)]
pub struct Stack(Vec<Box<Fan>>);

impl<K: Kernel, E: Evaluate<K>> Searcher<'_, K, E> {
    #[inline(always)]
    pub(super) fn mean(&mut self, board: Board, reach: Reach, alpha: f64) -> (Worth, Bound) {
        let mut replies = self.stack.0.pop().unwrap_or_else(|| {
            Box::new(Fan {
                placed: [Board::EMPTY; 30],
                afters: [Board::EMPTY; 124],
                values: [0.0; 124],
            })
        });
        let mut branches = ArrayVec::new();
        let settled = self.expand(board, reach, &mut replies, &mut branches);
        let mean = if branches.is_empty() {
            (settled, Bound::Exact)
        } else {
            self.deepen(settled, reach, alpha, &replies, &mut branches)
        };
        self.stack.0.push(replies);
        mean
    }

    /// Evaluates all the replies to all the placements in one batch. Lists the placements that
    /// are to be searched further, and returns what the others add to the mean.
    #[inline(always)]
    fn expand(
        &mut self,
        board: Board,
        reach: Reach,
        replies: &mut Fan,
        branches: &mut ArrayVec<Branch, 64>,
    ) -> Worth {
        let empty = self.kernel.empty_mask(board);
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
        let mut ends = ArrayVec::<u8, 32>::new();
        let mut count = 0;
        self.kernel.slides_of_each(
            &placed[..placements],
            #[inline(always)]
            |&before, slides| {
                count += keep_legal(before, slides, &mut afters[count..count + 4]);
                ends.push(count as u8);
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
                for (index, &value) in (start..).zip(&replies.values[usize::from(start)..][..4]) {
                    best = larger(
                        best,
                        std::hint::select_unpredictable(index < end, value, best),
                    );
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
                        budget,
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
        replies: &Fan,
        branches: &mut ArrayVec<Branch, 64>,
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
        let trust = if self.selective {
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
                budget: branch.budget,
                ..reach
            };
            let mut claim = None;
            if let Some(claims) = self.claims
                && !branch.deferred
                && self.is_worth_sharing(reach, branch.estimate / branch.chance)
            {
                claim = claims.claim(replies.afters[slides.start]);
                if claim.is_none() {
                    branches.push(Branch {
                        deferred: true,
                        ..branch
                    });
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
