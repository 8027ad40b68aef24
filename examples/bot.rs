//! A whole bot on the library's rules. It looks one placement ahead, and speaks enough of the
//! protocol for the arena:
//!
//! ```sh
//! cargo build --release --example bot
//! tilefish arena --engine target/release/examples/bot --games 20
//! ```

use std::io;

use tilefish::{Direction, Grid, Rules};

/// How good a board looks after a slide. Put your own idea here.
fn value(board: Grid) -> f64 {
    // Each tile counts half as much as the one before it, along a snake from the top left.
    let mut tiles = board.tiles();
    let rows = tiles.chunks_mut(board.size().columns());
    rows.skip(1).step_by(2).for_each(|row| row.reverse());
    tiles
        .iter()
        .rev()
        .fold(0.0, |rest, &tile| tile as f64 + rest / 2.0)
}

/// The mean, over the tiles that may come, of the value after the best reply.
fn expected(board: Grid) -> f64 {
    let after_reply = |placed: Grid| {
        let replies = Direction::ALL
            .into_iter()
            .filter_map(|reply| placed.slide(reply));
        replies
            .map(|(after, _points)| value(after))
            .fold(0.0, f64::max)
    };
    board
        .placements(Rules::USUAL)
        .filter_map(|(placement, chance)| Some(chance * after_reply(board.place(placement)?)))
        .sum()
}

fn choose(board: Grid) -> Option<Direction> {
    let slides = Direction::ALL
        .into_iter()
        .filter_map(|slide| Some((slide, expected(board.slide(slide)?.0))));
    slides
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(slide, _)| slide)
}

fn main() -> io::Result<()> {
    let mut board = None;
    for line in io::stdin().lines() {
        let line = line?;
        match line.trim().split_once(' ').unwrap_or((line.trim(), "")) {
            ("setboard", text) => board = text.parse().ok(),
            ("go", _) => match board.and_then(choose) {
                Some(slide) => println!("bestmove {slide}"),
                None => println!("bestmove none"),
            },
            ("u2i", _) => println!("id name Example\nid sizes 2x2-8x8\nu2iok"),
            ("isready", _) => println!("readyok"),
            ("quit", _) => break,
            _ => {}
        }
    }
    Ok(())
}
