//! A network or a table as the judge of games that have been played: the luck of each placement, and the
//! risk that each slide gave away. It does not search. `docs/luck.md` explains the method.

mod look;
mod panel;
mod peril;
mod tabled;
#[cfg(test)]
mod tests;

use std::ops::Range;

use anyhow::{Context, Result};

pub use look::{Gauge, Look, Stakes};
pub use panel::Judges;
pub use peril::foreseen_perils;
pub use tabled::EFFORT;

use super::record::{Ending, Fortune, GameRecord, Judgement, Luck};
use crate::engine::eval::network::{Network, Runner};
use crate::engine::eval::{MOST_ASKED, Replies};
use crate::engine::{Networks, solve::MOST_CELLS, solve::Shelf};
use crate::game::{
    AnyBoard, CpuPath, Direction, Game, Grid, Mover, Placement, Rules, Size, with_mover,
};

/// With more empty cells than this, a placement has next to no luck, and the most cost.
const MOST_EMPTY: u32 = 6;
/// The turns at the end of a game that are followed without a network.
const LAST_TURNS: usize = 200;

type Turn = (Direction, Option<Placement>);

#[derive(Clone)]
pub struct Judge {
    networks: Networks,
    path: CpuPath,
    shelf: Shelf,
}

impl Judge {
    pub fn built_in() -> Self {
        Self {
            networks: Networks::built_in(),
            path: CpuPath::chosen(),
            shelf: Shelf::default(),
        }
    }

    /// Whether games on this size may have their luck measured.
    pub fn has_luck(&self, size: Size) -> bool {
        size.area() <= MOST_CELLS || matches!(self.networks.playing(size, false), Ok(Some(_)))
    }

    pub fn has_table(&self, rules: Rules) -> Result<bool> {
        Ok(self.shelf.table(rules)?.is_some())
    }

    /// Judges a stored game that was played under these rules: by their table, or else by the network of their size.
    pub fn judge(&self, game: &GameRecord, rules: Rules) -> Result<Judgement> {
        // Placements that an engine chose have no luck.
        let odds = game.placer.is_none().then_some(rules);
        let table = self.shelf.table(rules)?;
        let judged = match self.networks.playing(rules.size, odds.is_none())? {
            Some(network) if table.is_none() => judge(self.path, &network, game, odds),
            _ => tabled::judge(game, odds, table.as_deref()),
        };
        judged.with_context(|| game.damage())
    }

    /// The points that these turns from `start` gave away, if a table knows.
    pub fn cost(
        &self,
        start: Grid,
        rules: Rules,
        turns: impl Iterator<Item = Turn>,
    ) -> Result<Option<f64>> {
        let table = self.shelf.table(rules.on(start.size()))?;
        table.map_or(Ok(None), |table| tabled::cost(&table, start, turns))
    }

    /// Shows `visit` each of the turns from `start`, without their luck. Under rules that no network
    /// has learned, the risks cost far more, and only the last turns are shown.
    pub fn follow(
        &self,
        start: Grid,
        stakes: Stakes,
        turns: impl ExactSizeIterator<Item = Turn>,
        mut visit: impl FnMut(&Look),
    ) -> Result<()> {
        let rules = stakes.rules.on(start.size());
        let (stakes, table) = (Stakes { rules, ..stakes }, self.shelf.table(rules)?);
        let mut visit = |look: Look| -> Result<()> {
            visit(&look.with_points(table.as_deref(), stakes.goal)?);
            Ok(())
        };
        let network = self.networks.playing(rules.size, false)?;
        if let Some(network) = network.filter(|network| network.has_learned(rules)) {
            let visit = &mut |look: Look| visit(look.with_goal(stakes));
            return walk_any(self.path, &network, start, &mut { turns }, None, visit);
        }
        let (mut board, unseen) = (start, turns.len().saturating_sub(LAST_TURNS));
        for (number, (slide, placement)) in (1..).zip(turns) {
            let illegal = || format!("move {number} is illegal");
            let (after, _) = board.slide(slide).with_context(illegal)?;
            if number > unseen {
                visit(Look::at_hand(board, stakes).with_slide(slide))?;
            }
            board = placement
                .map_or(Some(after), |tile| after.place(tile))
                .with_context(illegal)?;
        }
        Ok(())
    }
}

/// Plays the network's own slides against the placer that it learned, until the game ends or has the tile `goal`, and judges it.
pub fn played(path: CpuPath, network: &Network, game: Game<Grid>, goal: u64) -> GameRecord {
    let mut record = with_mover!(path, game.board().size(), |mover| Mover::run(
        mover,
        #[inline(always)]
        || play(mover, network, game, goal)
    ));
    let odds = (!network.is_hostile).then(|| network.rules());
    record.judged = judge(path, network, &record, odds).ok();
    record
}

#[inline(always)]
fn play<M: Runner>(mover: M, network: &Network, mut game: Game<Grid>, goal: u64) -> GameRecord {
    let (mut record, mut replies) = (GameRecord::new("", 0, game.board()), Replies::new());
    let (mut board, mut score) = (M::Board::from_grid(game.board()), 0);
    while 1 << board.largest_exponent() < goal {
        replies.clear();
        replies.ask(mover, board);
        replies.evaluate(mover, network);
        let Some(slide) = replies.best(0).map(|best| Direction::ALL[best]) else {
            break;
        };
        let (after, points) = board.slide(slide).expect("the best slide is legal");
        let placed = |tile| after.place(tile).expect("the placement is legal");
        let tile = if network.is_hostile {
            let asked = Vec::from_iter(
                after
                    .legal_placements()
                    .map(|tile| (tile, replies.ask(mover, placed(tile)))),
            );
            replies.evaluate(mover, network);
            let risk = |&(_, asked): &(_, usize)| replies.least_risk(asked).to_bits();
            asked
                .into_iter()
                .max_by_key(risk)
                .expect("a slide leaves room")
                .0
        } else {
            game.draw(after)
        };
        record.push(slide, tile);
        (board, score) = (placed(tile), score + points.into());
    }
    record.finish(board.into(), score, Ending::GameOver);
    record
}

/// Without rules, no luck is measured.
fn judge(
    path: CpuPath,
    network: &Network,
    game: &GameRecord,
    rules: Option<Rules>,
) -> Result<Judgement> {
    let (mut luck, mut all, mut clear) = (Luck::starting_at(game.start), [0; 2], [0; 2]);
    let visit = &mut |look: Look| {
        luck.add(look.after, look.luck);
        luck.fortune += look.fortune;
        for (counts, holds) in [(&mut all, true), (&mut clear, look.has_favourite())] {
            let holds = holds && look.is_choice();
            counts[0] += u64::from(holds);
            counts[1] += u64::from(holds && look.best() == look.slide);
        }
        Ok(())
    };
    walk_any(path, network, game.start, &mut game.played(), rules, visit)?;
    Ok(Judgement {
        luck: rules.map(|_| luck.rounded()),
        choices: all[0],
        best: all[1],
        clear: Some(clear),
        cost: None,
    })
}

fn walk_any(
    path: CpuPath,
    network: &Network,
    start: Grid,
    turns: &mut dyn Iterator<Item = Turn>,
    rules: Option<Rules>,
    visit: &mut dyn FnMut(Look) -> Result<()>,
) -> Result<()> {
    with_mover!(path, start.size(), |mover| Mover::run(
        mover,
        #[inline(always)]
        || walk(
            mover,
            network,
            AnyBoard::from_grid(start),
            turns,
            rules,
            visit
        )
    ))
}

/// A turn whose boards wait for the network, by their numbers in the replies.
struct Waiting {
    look: Look,
    board: usize,
    /// Every placement that could have come, and the one that did.
    placements: Range<usize>,
    placed: usize,
}

#[inline(always)]
fn walk<K: Runner>(
    kernel: K,
    network: &Network,
    mut board: K::Board,
    turns: impl Iterator<Item = Turn>,
    rules: Option<Rules>,
    mut visit: impl FnMut(Look) -> Result<()>,
) -> Result<()> {
    let (mut replies, mut waiting, mut chances) = (Replies::new(), Vec::new(), [0.0; MOST_ASKED]);
    let mut turns = (1..).zip(turns).peekable();
    while let Some((number, (slide, placement))) = turns.next() {
        let after = kernel.slides(board)[slide as usize];
        let next = placement.map_or(Some(after), |placement| after.place(placement));
        let next = next
            .filter(|_| after != board)
            .with_context(|| format!("move {number} is illegal"))?;
        let asked = replies.ask(kernel, board);
        let (mut placed, mut end) = (asked, asked + 1);
        if let Some(rules) = rules
            && kernel.empty_bits(after).count_ones() <= MOST_EMPTY
        {
            kernel.outcomes(
                after,
                rules.tile_chances().map(|chance| chance as f32),
                #[inline(always)]
                |outcome, chance| {
                    let number = replies.ask(kernel, outcome);
                    (chances[number], end) = (chance, number + 1);
                    placed = if outcome == next { number } else { placed };
                },
            );
        }
        waiting.push(Waiting {
            look: Look::new(board.into(), slide, after.into()),
            board: asked,
            placements: asked + 1..end,
            placed,
        });
        board = next;

        if end + 31 > MOST_ASKED || turns.peek().is_none() {
            replies.evaluate(kernel, network);
            for Waiting {
                mut look,
                board,
                placements,
                placed,
            } in waiting.drain(..)
            {
                look.risks = replies.risks(board);
                let over = |at| chances[at] * (replies.least_risk(at) - replies.least_risk(placed));
                look.luck = placements.clone().fold(0.0, |luck, at| luck + over(at));
                let rooms = placements
                    .filter(|&at| chances[at] > 0.0)
                    .map(|at| (chances[at], replies.most_room(kernel, at)));
                look.fortune = fortune(rooms, replies.most_room(kernel, placed));
                visit(look)?;
            }
            replies.clear();
        }
    }
    Ok(())
}

/// The fortune of a placement that left this much `room`, from the chance and the room of each that
/// could have come. It is whether this one left the most, less the chance of that.
#[inline(always)]
fn fortune(outcomes: impl Iterator<Item = (f32, u32)>, room: u32) -> Fortune {
    let (mut most, mut chance) = (0, 0.0);
    for (own_chance, own) in outcomes {
        chance = if own > most { 0.0 } else { chance };
        most = most.max(own);
        chance += if own == most { own_chance } else { 0.0 };
    }
    Fortune {
        sum: f32::from(chance > 0.0 && room == most) - chance,
        variance: chance * (1.0 - chance).max(0.0),
    }
}
