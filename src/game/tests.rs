//! Holds the portable slide to a naive one, and the vector path to the portable.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;

/// Seeded boards of every density, with tiles from narrow ranges so that many merge.
pub fn boards(seed: u64) -> impl Iterator<Item = Board> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    std::iter::repeat_with(move || {
        let (fill, lowest) = (
            random.random_range(0.1..1.3),
            random.random_range(1..=17_u8),
        );
        let lowest = if random.random() { 1 } else { lowest };
        let highest = random.random_range(lowest..=17);
        Board([0; 16].map(|_| {
            if random.random::<f64>() < fill {
                random.random_range(lowest..=highest)
            } else {
                0
            }
        }))
    })
}

/// The rules as they are told, on tile values.
fn naive_slide(board: Board, direction: Direction) -> (Board, u32) {
    let (before, mut after, mut points) = (board.tiles(), [0; 16], 0);
    for line in 0..4 {
        let cell = |place: usize| match direction {
            Direction::Up => 4 * place + line,
            Direction::Down => 4 * (3 - place) + line,
            Direction::Left => 4 * line + place,
            Direction::Right => 4 * line + 3 - place,
        };
        let mut tiles = (0..4)
            .map(|place| before[cell(place)])
            .filter(|&tile| tile != 0)
            .peekable();
        for place in 0..4 {
            let Some(mut tile) = tiles.next() else { break };
            if tile < 131_072 && tiles.next_if_eq(&tile).is_some() {
                tile *= 2;
                points += tile;
            }
            after[cell(place)] = tile;
        }
    }
    (Board::from_tiles(after).unwrap(), points)
}

/// Every possible line as a row and as a column, then random boards.
fn thorough_boards() -> impl Iterator<Item = Board> {
    let lines =
        (0..18_u32.pow(4)).map(|code| [1, 18, 324, 5832].map(|unit| (code / unit % 18) as u8));
    let both_ways = lines.flat_map(|line| {
        [
            Board(std::array::from_fn(|cell| line[cell % 4])),
            Board(std::array::from_fn(|cell| line[cell / 4])),
        ]
    });
    both_ways.chain(boards(1).take(20_000))
}

#[test]
fn portable_slides_match_the_naive_rules() {
    for board in thorough_boards() {
        for direction in Direction::ALL {
            let naive = Some(naive_slide(board, direction)).filter(|&(after, _)| after != board);
            assert_eq!(board.slide(direction), naive, "{direction} on {board}");
        }
    }
}

#[test]
fn the_vector_path_matches_the_portable_one() {
    for board in thorough_boards() {
        let fastest = with_kernel!(CpuPath::fastest(), |kernel| (
            kernel.slides(board),
            kernel.empty_mask(board)
        ));
        assert_eq!(
            fastest,
            (Portable.slides(board), Portable.empty_mask(board)),
            "{board}"
        );
        assert_eq!(
            fastest.1,
            board
                .empty_cells()
                .map(|cell| 1 << cell.index())
                .sum::<u16>()
        );
    }
}

#[test]
fn a_batch_of_any_length_gets_each_boards_slides() {
    for count in 0..8 {
        let (boards, mut found) = (Vec::from_iter(boards(2).take(count)), Vec::new());
        with_kernel!(CpuPath::fastest(), |kernel| kernel
            .slides_of_each(&boards, |&board, slides| found
                .push((board, slides))));
        assert_eq!(
            found,
            Vec::from_iter(
                boards
                    .into_iter()
                    .map(|board| (board, Portable.slides(board)))
            )
        );
    }
}

#[test]
fn a_packed_board_keeps_every_bit_of_every_cell_apart() {
    let mut seen = 0_u128;
    for (cell, bit) in (0..16).flat_map(|cell| (0..5).map(move |bit| (cell, bit))) {
        let (most, rest) = Board::EMPTY.with_tile(cell, 1 << bit).packed();
        let bits = u128::from(most) | u128::from(rest) << 64;
        assert!(bits != 0 && bits & seen == 0, "bit {bit} of cell {cell}");
        seen |= bits;
    }
}

#[test]
fn only_tiles_make_a_board() {
    for wrong in [1, 3, 262_144, u32::MAX] {
        assert_eq!(Board::from_tiles([wrong; 16]), None);
    }
    assert_eq!(
        Board::from_tiles([131_072; 16]).map(Board::is_over),
        Some(true)
    );
}

#[test]
fn placements_follow_the_odds() {
    let (mut fours, mut cells) = (0, [0; 16]);
    for seed in 0..30_000 {
        let placement = Game::from_board(seed, Board::EMPTY.with_tile(1, 1))
            .slide(Direction::Left)
            .unwrap();
        fours += u32::from(placement.is_four);
        cells[placement.cell.index()] += 1;
    }
    assert!((2800..3200).contains(&fours), "{fours}");
    assert!(
        cells[0] == 0 && cells[1..].iter().all(|count| (1820..2180).contains(count)),
        "{cells:?}"
    );
}
