//! Holds the portable slide to a naive one, and the vector path to the portable.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{
    AnyBoard, AnySize, Board, CpuPath, Direction, Game, Grid, Kernel, Nibbles, Portable, Rules,
    Size, with_kernel,
};

/// Seeded boards of every density, with tiles from narrow ranges so that many merge.
pub fn boards(seed: u64) -> impl Iterator<Item = Board> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    std::iter::repeat_with(move || {
        let fill = random.random_range(0.1..1.3);
        let lowest = random.random_range(1..=17_u8);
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

/// Seeded boards of one size, like [`boards`], with exponents up to `most`.
pub fn grids(size: Size, most: u8) -> impl Iterator<Item = Grid> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(size.area() as u64);
    std::iter::repeat_with(move || {
        let (fill, lowest) = (random.random_range(0.1..1.3), random.random_range(1..=most));
        let highest = most.min(lowest + random.random_range(0..6));
        let cell =
            |_| u8::from(random.random::<f64>() < fill) * random.random_range(lowest..=highest);
        Grid::from_exponents(size, &Vec::from_iter(size.cells().map(cell))).unwrap()
    })
}

/// The rules as they are told, on tile values in reading order.
pub fn naive_slide(before: &[u128], columns: usize, direction: Direction) -> (Vec<u128>, u128) {
    let (rows, mut after, mut points) = (before.len() / columns, vec![0; before.len()], 0);
    let is_vertical = matches!(direction, Direction::Up | Direction::Down);
    let (lines, length) = if is_vertical {
        (columns, rows)
    } else {
        (rows, columns)
    };
    for line in 0..lines {
        let cell = |place: usize| match direction {
            Direction::Up => columns * place + line,
            Direction::Down => columns * (length - 1 - place) + line,
            Direction::Left => columns * line + place,
            Direction::Right => columns * line + length - 1 - place,
        };
        let mut tiles = (0..length)
            .map(|place| before[cell(place)])
            .filter(|&tile| tile != 0)
            .peekable();
        for place in 0..length {
            let Some(mut tile) = tiles.next() else { break };
            if tile < 2 << before.len().max(16) && tiles.next_if_eq(&tile).is_some() {
                tile *= 2;
                points += tile;
            }
            after[cell(place)] = tile;
        }
    }
    (after, points)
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
            let (tiles, points) = naive_slide(&board.tiles().map(u128::from), 4, direction);
            let after = Board::from_tiles(std::array::from_fn(|cell| tiles[cell] as u32)).unwrap();
            let naive = (after != board).then_some((after, points as u32));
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

#[test]
fn every_size_follows_the_naive_rules_on_every_path() {
    for grid in Size::all().flat_map(|size| grids(size, size.max_exponent()).take(400)) {
        let paths = CpuPath::all()
            .map(|path| with_kernel!(path, |kernel| super::Mover::slides(AnySize(kernel), grid)));
        let mut is_over = true;
        for direction in Direction::ALL {
            let (tiles, points) = naive_slide(&grid.tiles(), grid.size().columns(), direction);
            let (after, scored) = grid.slide(direction).unwrap_or((grid, 0));
            assert_eq!(
                (after.tiles(), scored),
                (tiles, points.try_into().unwrap_or(u64::MAX)),
                "{direction} on {grid}"
            );
            assert!(
                paths
                    .iter()
                    .all(|slides| slides[direction as usize] == after),
                "{direction} on {grid}"
            );
            is_over &= after == grid;
        }
        assert_eq!(grid.is_over(), is_over, "{grid}");
        assert!(
            grid.empty_cells()
                .eq(grid.size().cells().filter(|&cell| grid.exponent(cell) == 0)),
            "{grid}"
        );
    }
}

#[test]
fn packed_boards_slide_and_turn_as_grids_do() {
    for (size, nibbles) in Size::all().filter_map(|size| Some((size, Nibbles::new(size)?))) {
        for grid in grids(size, 14).take(1000) {
            let packed = Nibbles::pack(grid);
            let slides = Direction::ALL.map(|slide| grid.slide(slide).unwrap_or((grid, 0)));
            assert_eq!(
                nibbles.slides(packed),
                slides.map(|(after, points)| (Nibbles::pack(after), points as u32)),
                "{grid}"
            );
            assert_eq!(
                Some(nibbles.canonical(packed)),
                grid.images().map(Nibbles::pack).min(),
                "{grid}"
            );
            let twos = grid
                .legal_placements()
                .step_by(2)
                .filter_map(|tile| grid.place(tile));
            assert!(
                nibbles.placed(packed, 1).eq(twos.map(Nibbles::pack)),
                "{grid}"
            );
        }
    }
}

#[test]
fn a_seed_gives_the_same_game_on_both_forms_of_a_board() {
    for seed in 0..20 {
        let (mut fast, mut general) = (Game::new(seed), Game::with_rules(seed, Rules::USUAL));
        while let Some(slide) = fast.board().legal_slides().last() {
            assert_eq!(fast.slide(slide), general.slide(slide));
            assert_eq!(
                (fast.board().into(), fast.score()),
                (general.board(), general.score())
            );
        }
        assert!(general.board().is_over());
    }
}
