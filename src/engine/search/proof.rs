//! Proves that a game is lost, for `score loss`. A value cannot: it is rounded, and may be a guess.

use super::{Settings, Spawner};
use crate::game::{AnyBoard, Direction, Move};

/// Boards to look at before giving up, which takes some microseconds.
const EFFORT: u32 = 150;

struct Prover<'a> {
    settings: &'a Settings,
    effort: u32,
}

/// The most slides that the slider has left if `played` leads to `board`, when that is provably at most `depth`.
pub fn slides_left(
    played: Move,
    board: impl AnyBoard,
    depth: u32,
    settings: &Settings,
) -> Option<u32> {
    let mut prover = Prover {
        settings,
        effort: EFFORT,
    };
    (0..depth).find_map(|left| match played {
        Move::Slide(_) => prover.placer_wins(board, left).then_some(left + 1),
        Move::Place(_) => prover.slider_loses(board, left).then_some(left),
    })
}

/// Whether every placement that can come ends the game, whatever the search expects of the placer.
pub fn is_dead_end(board: impl AnyBoard, settings: &Settings) -> bool {
    let mut settings = *settings;
    if std::mem::replace(&mut settings.spawner, Spawner::Random) != Spawner::Random {
        settings.rules.four_chance = 50.0;
    }
    Prover {
        settings: &settings,
        effort: EFFORT,
    }
    .placer_wins(board, 0)
}

impl Prover<'_> {
    fn slider_loses(&mut self, board: impl AnyBoard, left: u32) -> bool {
        if self.effort == 0 {
            return false;
        }
        self.effort -= 1;
        let mut afters = Direction::ALL
            .into_iter()
            .filter_map(|direction| board.slide(direction));
        afters.all(|(after, _)| left > 0 && self.placer_wins(after, left - 1))
    }

    /// An adversary needs one placement that wins. Against any other placer, all must.
    fn placer_wins(&mut self, board: impl AnyBoard, left: u32) -> bool {
        if self.settings.is_won(board) {
            return false;
        }
        let Settings { spawner, rules, .. } = *self.settings;
        let possible = move |is_four: bool| match spawner {
            Spawner::Adversarial => true,
            Spawner::Adversarial2 => !is_four,
            _ => rules.tile_chances()[usize::from(is_four)] > 0.0,
        };
        let mut placed = board
            .legal_placements()
            .filter(|placement| possible(placement.is_four))
            .filter_map(|placement| board.place(placement));
        match spawner {
            Spawner::Adversarial | Spawner::Adversarial2 => {
                placed.any(|board| self.slider_loses(board, left))
            }
            _ => placed.all(|board| self.slider_loses(board, left)),
        }
    }
}
