//! All four slides of a board on each path, against the usual fast method: a 64-bit board and
//! tables of all 65,536 rows.

// The rules are built into this program whole, so that the library need not export its kernels.
#[allow(unused)]
#[path = "../src/game/mod.rs"]
mod game;

use std::{hint::black_box, time::Instant};

use game::{Board, CpuPath, Direction, Kernel, nibbles::transposed, with_kernel};
use rand::{SeedableRng, seq::SliceRandom};
use tilefish::{Engine, Game, Limits, Move};

/// For each row, the row after a slide to its start and to its end, and both as columns.
struct RowTables {
    rows: Box<[[u16; 2]; 65_536]>,
    columns: Box<[[u64; 2]; 65_536]>,
}

fn pack(board: Board) -> u64 {
    board.exponents().iter().rev().fold(0, |packed, &exponent| {
        packed << 4 | u64::from(exponent & 15)
    })
}

impl RowTables {
    fn new() -> Self {
        let rows = Vec::from_iter((0..65_536_u64).map(|row| {
            let board = Board(std::array::from_fn(|cell| (row >> (4 * cell) & 15) as u8));
            [Direction::Left, Direction::Right]
                .map(|side| pack(board.slide(side).map_or(board, |(after, _)| after)) as u16)
        }));
        let columns = Vec::from_iter(
            rows.iter()
                .map(|pair| pair.map(|row| transposed(row.into()))),
        );
        Self {
            rows: rows.try_into().unwrap(),
            columns: columns.try_into().unwrap(),
        }
    }

    #[inline(always)]
    fn slides(&self, board: u64) -> [u64; 4] {
        let turned = transposed(board);
        let mut afters = [0; 4];
        for line in 0..4 {
            let [up, down] = self.columns[usize::from((turned >> (16 * line)) as u16)];
            let [left, right] = self.rows[usize::from((board >> (16 * line)) as u16)];
            afters[0] |= up << (4 * line);
            afters[1] |= down << (4 * line);
            afters[2] |= u64::from(left) << (16 * line);
            afters[3] |= u64::from(right) << (16 * line);
        }
        afters
    }
}

/// The boards of the engine's own games, below 32768 so that they fit four bits a cell.
fn game_boards() -> Vec<Board> {
    let mut engine = Engine::new();
    let mut boards = Vec::new();
    for mut game in (1..=3).map(Game::new) {
        while game.board().largest_tile() < 32_768
            && let Some(Move::Slide(slide)) =
                engine.search(game.board(), &Limits::depth(1)).best_move()
        {
            boards.push(Board(game.board().exponents()));
            game.slide(slide).unwrap();
        }
    }
    boards
}

/// Nanoseconds a board, over many repeats of `pass`.
#[inline(always)]
fn time<B>(boards: &[B], pass: impl Fn(&[B])) -> f64 {
    const REPEATS: usize = 10;
    let start = Instant::now();
    for _ in 0..REPEATS {
        pass(black_box(boards));
    }
    start.elapsed().as_secs_f64() * 1e9 / (REPEATS * boards.len()) as f64
}

fn time_kernel(kernel: impl Kernel, boards: &[Board]) -> f64 {
    time(boards, |boards| {
        kernel.run(
            #[inline(always)]
            || {
                kernel.slides_of_each(boards, |_, afters| {
                    afters.into_iter().for_each(|after| _ = black_box(after))
                })
            },
        )
    })
}

fn main() {
    let (mut boards, tables) = (game_boards(), RowTables::new());
    println!("Four slides, best of 50 passes; target: the vector path twice as fast as row tables");
    compare(
        "in the order played, which keeps the tables' rows in cache",
        &boards,
        &tables,
    );
    boards.shuffle(&mut rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1));
    compare("shuffled", &boards, &tables);
}

fn compare(title: &str, boards: &[Board], tables: &RowTables) {
    let packed = Vec::from_iter(boards.iter().copied().map(pack));
    for &board in boards {
        assert_eq!(
            tables.slides(pack(board)),
            game::Portable.slides(board).map(pack)
        );
    }
    let paths = [CpuPath::Portable, CpuPath::fastest()];
    let mut best = [f64::MAX; 3];
    for _ in 0..50 {
        let [portable, fastest] =
            paths.map(|path| with_kernel!(path, |kernel| time_kernel(kernel, boards)));
        for (best, taken) in best.iter_mut().zip([
            time(&packed, |boards| {
                boards
                    .iter()
                    .for_each(|&board| _ = black_box(tables.slides(board)))
            }),
            portable,
            fastest,
        ]) {
            *best = best.min(taken);
        }
    }
    println!("\n{} boards, {title}", boards.len());
    for (name, taken) in ["row tables", paths[0].name(), paths[1].name()]
        .into_iter()
        .zip(best)
    {
        println!(
            "{name:>12} {taken:6.2} ns  {:5.2} times as fast",
            best[0] / taken
        );
    }
}
