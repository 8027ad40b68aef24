//! Works out a game from the boards and moves in a text.
//!
//! The boards decide. Moves written between two boards only settle a tie, unless they are a list
//! with its placements, which is played out.

use super::game::{PlayedGame, Problem, Stretch, Turn};
use crate::{
    game::{Board, Cell, Direction, Move, Placement, Position, Side},
    notation::BoardError,
};

/// A board, with what stands between it and the next.
pub struct Passage {
    pub line: u64,
    pub board: Board,
    pub moves: Vec<(u64, Move)>,
    /// The first text that looked like a board and was none.
    pub unreadable: Option<(u64, BoardError)>,
}

impl Passage {
    fn names(&self, slide: Direction) -> bool {
        self.moves
            .iter()
            .any(|&(_, played)| played == Move::Slide(slide))
    }
}

pub fn connect(passages: &[Passage]) -> PlayedGame {
    let mut game = PlayedGame::default();
    let Some(first) = passages.first() else {
        return game;
    };
    let mut stretch = Stretch::new(first.board);
    let heed_names = names_are_reliable(passages);
    for (index, passage) in passages.iter().enumerate() {
        let moves = || passage.moves.iter().map(|&(_, played)| played);
        let placements = moves()
            .filter(|played| matches!(played, Move::Place(_)))
            .count();
        let is_list = placements > 1 || passages.len() == 1;
        let mut problem = is_list
            .then(|| stretch.play(&passage.moves).err())
            .flatten();
        let unreadable = passage.unreadable.as_ref();
        match passages.get(index + 1) {
            Some(next) if stretch.reach(next.board, passage, heed_names) => {}
            Some(next) => {
                problem = problem.or_else(|| Some(gap(passage, next, stretch.last)));
                let ended = std::mem::replace(&mut stretch, Stretch::new(next.board));
                game.stretches
                    .extend((!ended.turns.is_empty()).then_some(ended));
            }
            // Elsewhere such text is harmless, as long as the boards around it connect.
            None if !is_list => problem = unreadable.map(Problem::unreadable),
            None => {}
        }
        game.problems.extend(problem);
    }
    game.stretches.push(stretch);
    game
}

fn gap(from: &Passage, to: &Passage, last: Board) -> Problem {
    let reason = match &from.unreadable {
        Some((line, error)) => format!("; line {line} is unreadable: {error}"),
        None if to.board.empty_cells().count() >= 14 && last.tile_sum() > to.board.tile_sum() => {
            "; a new game seems to start".into()
        }
        None => String::new(),
    };
    Problem {
        line: to.line,
        cause: format!(
            "no move leads to this board from the one on line {}{reason}",
            from.line
        ),
    }
}

impl Problem {
    pub fn unreadable((line, error): &(u64, BoardError)) -> Self {
        Self {
            line: *line,
            cause: error.to_string(),
        }
    }
}

impl Stretch {
    /// The last turn, if its tile has not been placed yet.
    fn unfinished(&mut self) -> Option<&mut Turn> {
        self.turns
            .last_mut()
            .filter(|turn| turn.placement.is_none())
    }

    /// Whether the game's two first tiles are still to come.
    fn is_opening(&self) -> bool {
        self.turns.is_empty() && self.last.empty_cells().count() > 14
    }

    /// Plays a list of moves, up to the first that is illegal.
    fn play(&mut self, moves: &[(u64, Move)]) -> Result<(), Problem> {
        for &(line, played) in moves {
            let opens = self.is_opening() && matches!(played, Move::Place(_));
            let places = opens || self.unfinished().is_some();
            let side = if places { Side::Placer } else { Side::Slider };
            let board = self.last;
            let (after, _) = Position { board, side }.play(played).map_err(|error| Problem {
                line,
                cause: format!(
                    "the moves stop after {} of them, on {board}: {error}; write each slide with \
                     its placement, as in \"left 2@b3\"",
                    self.turns.len()
                ),
            })?;
            match (played, self.unfinished()) {
                (Move::Place(placement), Some(turn)) => turn.placement = Some(placement),
                (Move::Place(_), None) => self.start = after.board,
                (Move::Slide(slide), _) => {
                    let line = Some(line);
                    self.turns.push(Turn {
                        board,
                        slide,
                        certain: true,
                        placement: None,
                        line,
                    });
                }
            }
            self.last = after.board;
        }
        Ok(())
    }

    /// Goes on to `next` if it is the same board, or a slide, a placement or both away.
    fn reach(&mut self, next: Board, from: &Passage, heed_names: bool) -> bool {
        let board = self.last;
        if next == board {
            return true;
        }
        if let Some(turn) = self.unfinished() {
            turn.placement = placement_between(board, next);
            if turn.placement.is_none() {
                return false;
            }
        } else if let Some(turn) = turn_between(board, next, from, heed_names) {
            self.turns.push(turn);
        } else if self.is_opening()
            || (self.turns.is_empty() && placement_between(board, next).is_some())
        {
            // The stretch began with the placer to move.
            self.start = next;
        } else {
            return false;
        }
        self.last = next;
        true
    }
}

/// Each slide that leads to `next`, with its placement unless `next` comes before that.
fn fitting(board: Board, next: Board) -> Vec<(Direction, Option<Placement>)> {
    let explain = |slide: Direction| {
        let (slid, _) = board.slide(slide)?;
        let placement = placement_between(slid, next);
        (slid == next || placement.is_some()).then_some((slide, placement))
    };
    Direction::ALL.into_iter().filter_map(explain).collect()
}

/// Whether the slides that a log names are the ones between the boards around them. They are not
/// if it names each one a board early or late, or prints its boards column by column.
fn names_are_reliable(passages: &[Passage]) -> bool {
    let (mut checked, mut wrong) = (0, 0);
    for (from, to) in passages.iter().zip(passages.iter().skip(1)) {
        if let [(slide, _)] = fitting(from.board, to.board)[..]
            && !from.moves.is_empty()
        {
            checked += 1;
            wrong += usize::from(!from.names(slide));
        }
    }
    10 * wrong <= checked
}

fn turn_between(board: Board, next: Board, from: &Passage, heed_names: bool) -> Option<Turn> {
    let mut fitting = fitting(board, next);
    if heed_names && fitting.iter().any(|&(slide, _)| from.names(slide)) {
        fitting.retain(|&(slide, _)| from.names(slide));
    }
    let &(slide, placement) = fitting.first()?;
    Some(Turn {
        board,
        slide,
        certain: fitting.len() == 1,
        placement,
        line: Some(from.line),
    })
}

fn placement_between(before: Board, after: Board) -> Option<Placement> {
    let index = (0..16).find(|&index| before.0[index] != after.0[index])?;
    let placement = Placement {
        cell: Cell::new(index)?,
        is_four: after.0[index] == 2,
    };
    (before.place(placement)? == after).then_some(placement)
}
