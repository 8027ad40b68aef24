//! Keeps a damaged 4x4 board from passing for one of another size.
//!
//! Such a board is in doubt until the rest of its file shows what the file is made of.

use std::collections::VecDeque;

use super::{Found, Item, refuse};
use crate::game::{Grid, Size};
use crate::notation::words::counted;

/// The most items that wait behind a board in doubt.
const MOST_HELD: usize = 200;

#[derive(Default)]
pub struct Gate {
    /// Whether the user has given the size, which leaves no doubt.
    pub is_open: bool,
    held: Vec<Found>,
    has_usual: bool,
    has_error: bool,
    /// The sizes that were in doubt, and have been let through.
    trusted: Vec<Size>,
    pub ready: VecDeque<Found>,
}

/// Whether a row or a column could have been lost or gained.
fn is_near_usual(size: Size) -> bool {
    (size.rows() == 4) != (size.columns() == 4)
}

impl Gate {
    fn is_in_doubt(&self, item: &Item) -> Option<Grid> {
        let board = match *item {
            Item::Board(board) | Item::Later(board)
                if is_near_usual(board.size()) && board.size().area() < 16 =>
            {
                board
            }
            Item::Loose(board) if board.size() != Size::USUAL => board,
            _ => return None,
        };
        (!self.is_open && !self.trusted.contains(&board.size())).then_some(board)
    }

    pub fn add(&mut self, found: Found) {
        match &found.1 {
            Ok(Item::Board(board) | Item::Loose(board)) => {
                self.has_usual |= board.size() == Size::USUAL
            }
            other => self.has_error |= other.is_err(),
        }
        let waits = !self.held.is_empty()
            || found
                .1
                .as_ref()
                .is_ok_and(|item| self.is_in_doubt(item).is_some());
        self.held.push(found);
        if !waits || self.has_usual || self.held.len() == MOST_HELD {
            self.settle();
        }
    }

    /// Decides on all that waits.
    pub fn settle(&mut self) {
        let mut held = std::mem::take(&mut self.held);
        for (line, item) in held.drain(..) {
            let item =
                item.and_then(
                    |item| match (self.is_in_doubt(&item).map(Grid::size), item) {
                        (Some(size), Item::Loose(_)) if self.has_error && is_near_usual(size) => {
                            refusal(size)
                        }
                        (Some(size), _) if self.has_usual => refusal(size),
                        (size, item) => {
                            self.trusted.extend(size);
                            Ok(if let Item::Loose(board) = item {
                                Item::Board(board)
                            } else {
                                item
                            })
                        }
                    },
                );
            self.ready.push_back((line, item));
        }
        self.held = held;
    }
}

fn refusal(size: Size) -> Result<Item, super::BoardError> {
    let (rows, cells) = (counted(size.rows(), "row"), counted(size.columns(), "cell"));
    refuse!(
        "found {rows} of {cells}, but a 4x4 board has 4 of 4; if the boards are {size}, give --size {size}"
    )
}
