//! Holds the evaluators to their definitions, and the weights files to their formats.

use super::network::{Kept, Network, Runner, Scratch, Shape, key_count};
use super::*;
use crate::game::{
    AnySize, Board, CpuPath, Grid, Portable, SYMMETRIES, Size, tests::boards, with_kernel,
};

/// The eight snake paths, written out in the order that breaks ties.
const PATHS: [&str; 8] = [
    "0123765489abfedc",
    "048cd95126aefb73",
    "32104567ba98cdef",
    "37bfea62159dc840",
    "cdefba9845673210",
    "c840159dea6237bf",
    "fedc89ab76540123",
    "fb7326aed951048c",
];

/// The cells and the score of the best snake path.
pub fn naive_snake(board: Board) -> (Vec<usize>, f64) {
    let scored = PATHS.iter().map(|path| {
        let cells = Vec::from_iter(path.chars().map(|cell| cell.to_digit(16).unwrap() as usize));
        let score: f64 = (0..)
            .zip(&cells)
            .map(|(place, &cell)| f64::from(board.tiles()[cell]) * 0.25_f64.powi(place))
            .sum();
        (cells, score)
    });
    scored
        .reduce(|best, next| if next.1 > best.1 { next } else { best })
        .unwrap()
}

pub fn naive_blend(board: Board) -> f64 {
    let cells = board.exponents().map(i32::from);
    let across = (0..16)
        .filter(|cell| cell % 4 < 3)
        .map(|cell| (cells[cell], cells[cell + 1]));
    let pairs = Vec::from_iter(across.chain((0..12).map(|cell| (cells[cell], cells[cell + 4]))));
    let monotonicity = pairs
        .iter()
        .filter(|(first, second)| first >= second)
        .count() as f64
        / 24.0;
    let smoothness: i32 = pairs
        .iter()
        .filter(|(a, b)| a * b != 0)
        .map(|(a, b)| -(a - b).abs())
        .sum();
    0.5 * board.empty_cells().count() as f64
        + 0.3 * monotonicity
        + 0.15 * f64::from(smoothness)
        + 0.05 * f64::from(board.largest_tile())
}

fn risks<B: AnyBoard>(mover: impl Runner<Board = B>, network: &Network, boards: &[B]) -> Vec<f32> {
    let mut risks = vec![0.0; boards.len()];
    network.risks(mover, &mut Scratch::default(), boards, &mut risks);
    risks
}

pub fn risk(network: &Network, board: Board) -> f32 {
    risks(Portable, network, &[board])[0]
}

fn selected(network: &Network, board: Board) -> Vec<u32> {
    let mut scratch = Scratch::default();
    network.risks(Portable, &mut scratch, &[board], &mut [0.0]);
    network.selected(&scratch.selections[0]).to_vec()
}

fn value(mut evaluator: impl Evaluate<Portable>, board: Board) -> f64 {
    let mut value = [0.0];
    evaluator.values(Portable, &[board], &mut value);
    value[0]
}

/// A network with arbitrary weights over the whole range that a file can hold.
fn arbitrary_network(shape: &str, scale: f32) -> Network {
    arbitrary_on(Size::USUAL, shape, scale)
}

pub fn empty_network(shape: &str, horizon: f32) -> Network {
    Network::new(Shape::read(shape, Size::USUAL).unwrap(), horizon).unwrap()
}

fn arbitrary_on(size: Size, shape: &str, scale: f32) -> Network {
    let shape = Shape::read(shape, size).unwrap();
    let mut numbers = boards(9)
        .filter(|board| board.tile_sum() > 100)
        .map(|board| (board.hashed() >> 56) as f32 / 128.0 - 1.0);
    let mut network = Network::new(shape.clone(), 100.0).unwrap();
    let bits =
        (0..key_count(&shape) as u32 / 32).map(|word| word.wrapping_mul(0x9e37_79b9) & 0x1111_1113);
    network.kept = Kept::new(&shape, bits).unwrap();
    let weights = Vec::from_iter(numbers.by_ref().take(1009));
    for (weight, number) in network.rows.iter_mut().zip(weights.iter().cycle()) {
        *weight = (number * 127.0) as i8;
    }
    network.change_layers(|layers| {
        layers
            .weights_mut()
            .zip(numbers)
            .for_each(|(weight, number)| *weight = number * scale)
    });
    network
}

#[test]
fn the_classic_evaluators_follow_their_definitions() {
    let snake = Snake::new(Size::USUAL, &Snake::CLASSIC, false);
    for board in boards(2).take(2000) {
        let (path, score) = naive_snake(board);
        assert_eq!(value((Formula::Snake, &snake), board), score, "{board}");
        assert_eq!(
            snake.first_empty_cell(board),
            path.into_iter().find(|&cell| board.0[cell] == 0),
            "{board}"
        );
        assert!(
            (value((Formula::Blend(CLASSIC_BLEND), &snake), board) - naive_blend(board)).abs()
                < 1e-9,
            "{board}"
        );
    }
}

#[test]
fn the_largest_corner_short_cut_can_miss_the_best_path() {
    let board = Board::from_tiles([4, 0, 0, 2, 0, 0, 0, 1024, 0, 0, 0, 0, 0, 0, 0, 0]).unwrap();
    let snakes = [false, true].map(|short| Snake::new(Size::USUAL, &Snake::CLASSIC, short));
    let [whole, short] = snakes.map(|snake| value((Formula::Snake, &snake), board));
    assert_eq!(short, 4.0 + 2.0 / 64.0 + 1024.0 / 256.0);
    assert_eq!(whole, 2.0 + 1024.0 / 4.0 + 4.0 * 0.25_f64.powi(15));
}

#[test]
fn every_path_gives_the_same_risks_for_any_shape_and_weights() {
    let boards = Vec::from_iter(boards(3).take(1001));
    let odd = [
        ("32x48 f:0-17 0a:3-4 987:0-17", 0.3),
        ("128x16 level=3 0123:2-9 5:0-1", 0.1),
        ("64x64 c84:0-9 37bf:10-17", 31.0),
        (
            "64x32x8 heads=12 phase 01:0-9 89abc:0-5 01234567:3-6 keep=30000",
            0.1,
        ),
        ("32x16x3 fedcba:0-4 keep=5000", 0.3),
    ];
    let networks = odd.map(|(shape, scale)| arbitrary_network(shape, scale).into());
    for network in networks.into_iter().chain([Network::usual().unwrap()]) {
        for path in CpuPath::all() {
            let risks = with_kernel!(path, |kernel| risks(kernel, &network, &boards));
            for (&board, fast) in boards.iter().zip(risks) {
                assert_eq!(fast, risk(&network, board), "{board}");
                assert!(fast > 0.0 && fast < 1.0);
            }
        }
    }
}

#[test]
fn a_wing_is_turned_by_its_order_only_below_the_level() {
    let wing = "32768 2 4096 2048/16384 4 1024 512/0 0 0 0/0 0 0 0"
        .parse()
        .unwrap();
    let rows = |word| {
        selected(
            &empty_network(&format!("32x16 {word} 0123:0-17"), 2.0),
            wing,
        )
    };
    assert!(
        rows("level=7") == rows("")
            && rows("level=6") == rows("level")
            && rows("") != rows("level")
    );
}

#[test]
fn turned_boards_and_wider_gaps_select_the_same_rows() {
    let network = empty_network("32x16 0123:0-17 4567:0-17 89ab:0-17 cdef:0-17", 2.0);
    // The first is the stage's.
    let rows = |cells| selected(&network, Board(cells))[1..].to_vec();
    let cells = [13, 12, 10, 7, 1, 2, 4, 5, 0, 1, 0, 2, 0, 0, 0, 1];
    for symmetry in SYMMETRIES {
        let turned = symmetry.map(|cell| cells[usize::from(cell)]);
        assert_eq!(rows(turned), rows(cells));
    }
    let shifted = |by: i8| rows(cells.map(|own| own.wrapping_add_signed(by * i8::from(own > 11))));
    assert!(shifted(3) == rows(cells) && shifted(-1) != rows(cells));
}

#[test]
fn a_kept_key_has_a_row_of_its_own_and_the_rest_share_one() {
    let network = arbitrary_network("32x16 89abc:0-4 45678:0-3 keep=2000", 0.1);
    let mut owners = std::collections::HashMap::new();
    for board in boards(8).take(3000) {
        let mut scratch = Scratch::default();
        network.find_keys(Portable, &mut scratch, &[board]);
        let keys = network.keys(&scratch.selections[0]);
        for (pattern, (&key, &row)) in keys.iter().zip(&selected(&network, board)[1..]).enumerate()
        {
            let owner = (pattern, network.kept.contains(key as usize).then_some(key));
            assert_eq!(*owners.entry(row).or_insert(owner), owner);
            assert_eq!(owner.1.is_none(), row == network.kept.common_row(pattern));
        }
    }
    assert!(owners.len() > 50, "{}", owners.len());
}

#[test]
fn the_risk_is_the_logistic_function_of_one_output() {
    let mut network = empty_network("32x16 0:0-1", 1e6);
    for logit in (-1500..800).map(|hundredths| hundredths as f32 / 100.0) {
        network.change_layers(|layers| layers.heads[0].output_biases[0] = logit);
        assert!(
            (risk(&network, Board::EMPTY) * (1.0 + (-logit).exp()) - 1.0).abs() < 1e-3,
            "{logit}"
        );
    }
}

#[test]
fn the_tile_sum_selects_the_head() {
    let mut network = empty_network("32x16 heads=8 0:0-1", 1e6);
    network.change_layers(|layers| {
        for (logit, head) in (-8_i8..).zip(&mut layers.heads) {
            head.output_biases[0] = logit.into();
        }
    });
    for board in boards(6)
        .filter(|board| board.empty_cells().count() > 1)
        .take(2000)
    {
        let sum = board.tile_sum();
        let head = 2 * ((sum / 512).count_ones().clamp(3, 6) - 3) + sum % 512 / 256;
        let odds = (head as f32 - 8.0).exp();
        let ratio = risk(&network, board) * (1.0 + odds) / odds;
        assert!(
            (ratio - 1.0).abs() < 1e-3 || board.largest_tile() > 65536,
            "{board}"
        );
    }
}

#[test]
fn a_crowded_cache_changes_no_value() {
    let (network, mut cache) = (Network::usual().unwrap(), Cache::new().unwrap());
    let mut cached = cache.serving(&network, 0.5, 16);
    let few = Vec::from_iter(boards(4).filter(|&board| board != Board::EMPTY).take(40));
    let picks = Vec::from_iter(
        boards(5)
            .take(3000)
            .map(|board| few[(board.hashed() >> 40) as usize % few.len()]),
    );
    for batch in picks.chunks(120) {
        let mut values = [0.0; 120];
        cached.values(Portable, batch, &mut values);
        for (&board, value) in batch.iter().zip(values) {
            assert_eq!(value, -f64::from(risk(&network, board)));
        }
    }
}

#[test]
fn the_shipped_networks_are_whole_and_each_has_its_own_game() {
    let files = crate::engine::platform::data().into_iter();
    let mut games = Vec::new();
    for file in files.filter(|file| file.starts_with(Network::MAGIC)) {
        let network = Network::from_bytes(file).unwrap();
        let (size, written) = (network.shape().size, network.to_bytes());
        let found = Network::built_in(size, network.is_hostile).unwrap();
        assert!(found.unwrap().to_bytes() == written);
        assert!(Network::from_bytes(&written).unwrap().to_bytes() == written);
        games.push((size.to_string(), network.is_hostile));
    }
    let usual = ["4x4", "3x3", "3x4", "5x5"].map(|size| (size.into(), false));
    assert_eq!(games, [&usual[..], &[("4x4".into(), true)]].concat());
}

#[test]
fn on_any_size_every_path_and_every_turn_of_a_board_gives_the_same_risk() {
    for (size, shape) in [
        ("2x3", "32x16 level 0134:0-7 25:1-6"),
        (
            "4x4",
            "32x16 heads=4 phase floors level 0f5a:0-9 01234:0-5 keep=3000",
        ),
        (
            "3x7",
            "32x16 heads=8 phase level 0k7e:0-9 dfhj1:0-5 keep=3000",
        ),
        ("8x8", "64x32x2 floors level 0/A+:0-9 gwMZ:3-24"),
    ] {
        let size: Size = size.parse().unwrap();
        let network = arbitrary_on(size, shape, 0.1);
        let mut risks_met = std::collections::HashSet::new();
        for seed in boards(7).take(200) {
            let small = |cell: usize| seed.0[cell % 16] % 5;
            let mut cells = Vec::from_iter((0..size.area()).map(small));
            // Tiles that settle how the board is turned.
            cells[..2]
                .copy_from_slice(&[size.top_exponent().min(20), size.top_exponent().min(20) - 1]);
            let board = Grid::from_exponents(size, &cells).unwrap();
            let mut all = Vec::new();
            for (image, path) in board.images().zip(CpuPath::all().into_iter().cycle()) {
                all.extend(with_kernel!(path, |own| risks(
                    AnySize(own),
                    &network,
                    &[image]
                )));
            }
            all.extend(board.as_board().map(|board| risk(&network, board)));
            assert!(all.iter().all(|&risk| risk == all[0]), "{board}: {all:?}");
            risks_met.insert(all[0].to_bits());
        }
        assert!(risks_met.len() > 3, "{size}");
    }
}

#[test]
fn every_cut_and_every_changed_byte_of_a_network_is_refused() {
    let file = arbitrary_network("32x16x2 01:0-3 01234:0-1 keep=32", 0.3).to_bytes();
    let refusal = |bytes: &[u8]| Network::from_bytes(bytes).err().unwrap().to_string();
    for at in (0..64).chain((64..file.len()).step_by(97)) {
        assert!(refusal(&file[..at]).contains(if at < 8 {
            "not a Tilefish network"
        } else {
            "cut short"
        }));
        let mut changed = file.clone();
        changed[at] ^= 0x40;
        let cause = refusal(&changed);
        assert!(
            cause.contains(match at {
                0..8 => "not a Tilefish network",
                8..12 => "version",
                12..16 => "it is",
                _ => "checksum",
            }),
            "{cause}"
        );
    }
}

#[test]
#[cfg(feature = "analysis")]
fn a_wrong_classic_weights_file_is_refused_with_its_cause() {
    use super::classic::{Classic, Weights};

    let good = serde_json::to_string(&Weights::classic(Classic::Blend)).unwrap();
    assert_eq!(
        Weights::from_json(&good),
        Ok(Weights::classic(Classic::Blend))
    );
    for (from, to, cause) in [
        ("\"version\":1", "\"version\":2", "version is 2"),
        ("tilefish-weights", "other", "not a weights file"),
        ("0.3,", "", "has 3 weights"),
        ("0.3,", "300,", "weight 300"),
        ("\"from_tile\":0", "\"from_tile\":2", "from_tile 0"),
        ("\"stages\"", "\"stage\"", "unknown field `stage`"),
        (
            "\"stages\"",
            "\"largest_corner_only\":true,\"stages\"",
            "setting of snake",
        ),
        ("}]}", "", "not a JSON"),
    ] {
        let refusal = Weights::from_json(&good.replace(from, to)).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
}
