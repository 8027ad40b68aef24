//! Plans a game whose tiles are known, with a beam that widens only where it dies out.
//!
//! Boards are ranked by a snake from one corner, since the last crises need every cell. Whether one
//! can be passed hangs on how the last few cells lie, so a plan that is stuck tries other snakes.

use crate::game::codingame::{Foreseen, Seed};
use crate::game::{AnyBoard, Board, CpuPath, Direction, Kernel, SYMMETRIES, with_kernel};

/// Every way for a snake that has filled two rows to go on through the other two.
const TAILS: [[u8; 8]; 4] = [
    [8, 9, 10, 11, 15, 14, 13, 12],
    [8, 12, 13, 9, 10, 14, 15, 11],
    [8, 12, 13, 9, 10, 11, 15, 14],
    [8, 12, 13, 14, 15, 11, 10, 9],
];
/// What a tile counts beside the same one a cell earlier on the snake.
const DECAY: f64 = 0.5;
/// The width of a beam while all goes well.
const USUAL_WIDTH: usize = 32;
/// The moves that such a beam adds to the plan, and how many of the last one's it plans again.
const STRETCH: usize = 1024;
const OVERLAP: usize = 96;
/// After a failure: the moves to take back and the width to try them at, for each tail in turn.
const RETRIES: [(usize, usize); 3] = [(150, 256), (450, 512), (250, 4096)];
/// Each round of all the corners doubles those widths, up to this.
const MOST_WIDTH: usize = 1 << 15;
/// A plan that is this near the last tile has nothing to gain.
const NEAR_ENOUGH: usize = 16;

/// The beam's boards are turned so that the site's order of cells is reading order.
const TURNED: [Direction; 4] = [
    Direction::Left,
    Direction::Right,
    Direction::Up,
    Direction::Down,
];

#[derive(Clone, Copy)]
struct Node {
    board: Board,
    rank: f64,
    /// Four times its parent's place in the layer before, plus its slide.
    origin: u32,
}

struct Beam {
    /// The place in the plan that it started from, and where it is to stop.
    start: usize,
    end: usize,
    width: usize,
    /// What each tile is worth on each cell.
    worth: Box<[[f64; 32]; 16]>,
    seed: Seed,
    nodes: Vec<Node>,
    /// The origins of each layer's nodes.
    origins: Vec<Vec<u32>>,
}

/// Slides, with the game before each and after the last.
#[derive(Clone)]
struct Route {
    slides: Vec<Direction>,
    games: Vec<Foreseen>,
}

impl Route {
    fn cut(&mut self, slides: usize) {
        self.slides.truncate(slides);
        self.games.truncate(slides + 1);
    }

    fn score(&self) -> u64 {
        self.games[self.slides.len()].score
    }
}

pub struct Planner {
    path: CpuPath,
    /// The plan that is being worked on, and the best of those that were given up.
    plan: Route,
    best: Route,
    /// The most slides that the game can have.
    longest: usize,
    /// The plans that were given up, which decides the snake's corner, and the tries that have failed at this one's end.
    restarts: usize,
    failures: usize,
    beam: Option<Beam>,
    children: Vec<Node>,
    /// The boards met in this layer, by their hashes.
    met: Vec<u64>,
}

impl Planner {
    pub fn new(game: Foreseen) -> Self {
        let plan = Route {
            slides: Vec::new(),
            games: vec![game],
        };
        let tiles = game.seed.tiles_left(game.board.tile_sum()).0 as usize;
        Self {
            path: CpuPath::chosen(),
            best: plan.clone(),
            plan,
            longest: if game.board.is_over() { 0 } else { tiles },
            restarts: 0,
            failures: 0,
            beam: None,
            children: Vec::new(),
            met: Vec::new(),
        }
    }

    /// Whether no more thought could gain.
    pub fn is_complete(&self) -> bool {
        let planned = self.plan.slides.len();
        planned >= self.longest || self.failures > 0 && planned + NEAR_ENOUGH >= self.longest
    }

    /// The best slides so far.
    pub fn slides(&self) -> &[Direction] {
        if self.plan.score() >= self.best.score() {
            &self.plan.slides
        } else {
            &self.best.slides
        }
    }

    /// Plans a little further. That takes microseconds, and two milliseconds at the widest.
    pub fn think(&mut self) {
        let mut beam = self.beam.take().unwrap_or_else(|| self.new_beam());
        let is_alive = with_kernel!(self.path, |kernel| kernel.run(
            #[inline(always)]
            || self.advance(kernel, &mut beam)
        ));
        let (reached, planned) = (beam.start + beam.origins.len(), self.plan.slides.len());
        if is_alive && reached < beam.end {
            return self.beam = Some(beam);
        }
        self.failures = match is_alive {
            true => 0,
            // It has met another crisis.
            false if reached > planned + OVERLAP => 1,
            false => self.failures + 1,
        };
        if reached > planned {
            self.adopt(&beam);
        }
        if self.failures > RETRIES.len() * TAILS.len() {
            self.restart();
        }
    }

    /// Gives the plan up, and goes back to where the snake can move to another corner: to the
    /// start, or to where the largest tile that can be had was alone.
    fn restart(&mut self) {
        if self.plan.score() > self.best.score() {
            self.best.clone_from(&self.plan);
        }
        self.plan.clone_from(&self.best);
        let made = self
            .plan
            .games
            .partition_point(|game| game.board.largest_tile() < 1 << Board::MAX_EXPONENT);
        self.plan.cut(if made + OVERLAP < self.plan.slides.len() {
            made + OVERLAP
        } else {
            0
        });
        (self.restarts, self.failures) = (self.restarts + 1, 0);
    }

    fn new_beam(&self) -> Beam {
        let (back, width, tail, more) = match self.failures.checked_sub(1) {
            None => (OVERLAP, USUAL_WIDTH, 0, STRETCH),
            Some(tries) => {
                let (back, width) = RETRIES[tries / TAILS.len()];
                let round = (self.restarts / SYMMETRIES.len()).min(8);
                (
                    back + 64 * round,
                    MOST_WIDTH.min(width << round),
                    tries % TAILS.len(),
                    2 * OVERLAP,
                )
            }
        };
        let (mut worth, mut share) = (Box::new([[0.0; 32]; 16]), 1.0);
        for cell in [0, 1, 2, 3, 7, 6, 5, 4].into_iter().chain(TAILS[tail]) {
            let turned = SYMMETRIES[self.restarts % SYMMETRIES.len()][usize::from(cell)];
            worth[usize::from(turned)] =
                std::array::from_fn(|exponent| f64::from(1_u32 << exponent & !1) * share);
            share *= DECAY;
        }
        let planned = self.plan.slides.len();
        let start = self.plan.slides.len().saturating_sub(back);
        let Foreseen { board, seed, .. } = self.plan.games[start];
        let board = Board(std::array::from_fn(|cell| board.0[cell % 4 * 4 + cell / 4]));
        let nodes = vec![Node {
            board,
            rank: 0.0,
            origin: 0,
        }];
        Beam {
            start,
            end: self.longest.min(planned + more),
            width,
            worth,
            seed,
            nodes,
            origins: Vec::new(),
        }
    }

    /// Takes a beam one move on, and returns whether any of its boards had a slide.
    #[inline(always)]
    fn advance<K: Kernel>(&mut self, kernel: K, beam: &mut Beam) -> bool {
        let (children, met, worth) = (&mut self.children, &mut self.met, &beam.worth);
        let exponent = 1 + u8::from(beam.seed.is_four());
        let slots = (8 * beam.nodes.len()).next_power_of_two();
        let skipped: [u32; 17] = std::array::from_fn(|empty| beam.seed.0 % (empty as u32).max(1));
        children.clear();
        met.clear();
        met.resize(slots, 0);
        for (place, node) in (0..).zip(&beam.nodes) {
            for (slide, after) in (0..).zip(kernel.slides(node.board)) {
                if after == node.board {
                    continue;
                }
                let mut empty = kernel.empty_mask(after);
                for _ in 0..skipped[empty.count_ones() as usize] {
                    empty &= empty - 1;
                }
                let board = after.with_tile(empty.trailing_zeros() as usize, exponent);
                let hash = board.hashed();
                if std::mem::replace(&mut met[(hash >> 40) as usize & (slots - 1)], hash) != hash {
                    let row = |row: usize| {
                        (4 * row..4 * row + 4)
                            .map(|cell| worth[cell][usize::from(board.0[cell] % 32)])
                            .sum::<f64>()
                    };
                    let rank = (row(3) + row(2)) + (row(1) + row(0));
                    children.push(Node {
                        board,
                        rank,
                        origin: 4 * place + slide,
                    });
                }
            }
        }
        if children.is_empty() {
            return false;
        } else if children.len() > beam.width {
            children.select_nth_unstable_by(beam.width, |a, b| b.rank.total_cmp(&a.rank));
            children.truncate(beam.width);
        }
        beam.origins
            .push(children.iter().map(|node| node.origin).collect());
        std::mem::swap(&mut beam.nodes, children);
        beam.seed = beam.seed.next();
        true
    }

    /// Ends the plan with the way to the best board of a beam.
    fn adopt(&mut self, beam: &Beam) {
        let ranks = beam.nodes.iter().map(|node| node.rank).enumerate();
        let mut place = ranks
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .map_or(0, |best| best.0);
        let mut way = Vec::new();
        for origins in beam.origins.iter().rev() {
            way.push(TURNED[origins[place] as usize % 4]);
            place = origins[place] as usize / 4;
        }
        self.plan.cut(beam.start);
        let mut game = self.plan.games[beam.start];
        for &slide in way.iter().rev() {
            game.slide(slide).expect("a beam plays by the rules");
            self.plan.slides.push(slide);
            self.plan.games.push(game);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plan_is_legal_and_comes_within_a_few_tiles_of_the_ceiling() {
        let seed = Seed(9_469_157);
        let (mut game, ceiling) = (Foreseen::new(seed), seed.ceiling());
        let mut planner = Planner::new(game);
        for _ in 0..1_000_000 {
            if !planner.is_complete() {
                planner.think();
            }
        }
        assert!(
            planner
                .slides()
                .iter()
                .all(|&slide| game.slide(slide).is_some())
        );
        assert!(
            (ceiling.score - 500..=ceiling.score).contains(&game.score),
            "{game:?}, {ceiling:?}"
        );
    }
}
