//! What each part of the search, and the game clock, is worth at equal time.
//!
//! A move's *regret* is the risk that it gives away, as a far longer search judges it. Every
//! setting meets the same boards, so minutes tell apart what would take days of games.
//!
//! Run it on an idle machine: `cargo bench --bench regret`.

use std::time::Duration;

use tilefish::{Board, Clock, Engine, Game, Limits, Line, Move};

const RUNS: usize = 6000;
/// The boards in a run follow each other, so that a search can use the work of the one before.
const RUN_LENGTH: usize = 8;
/// A run starts after every so many moves of a game.
const SPACING: usize = 211;
const JUDGE_NODES: u64 = 60_000;
/// The settings take turns after this many runs, so that they share the machine's moods.
const TURN: usize = 200;

struct Judged {
    board: Board,
    lines: Vec<Line>,
}

impl Judged {
    /// In millionths.
    fn regret(&self, played: Option<Move>) -> f64 {
        let line = self
            .lines
            .iter()
            .find(|line| Some(line.first_move) == played);
        (self.lines[0].value - line.unwrap().value) * 1e6
    }
}

/// One that only searches, since a table's risks are in another unit.
fn searcher() -> Engine {
    let mut engine = Engine::new();
    engine.set_option("Crises", "false").unwrap();
    engine
}

/// Runs from all stages of the games from seed 1 up.
fn judged_runs() -> Vec<Vec<Judged>> {
    let (mut player, mut judge) = (searcher(), searcher());
    judge.set_option("MultiPV", "4").unwrap();
    let mut runs = Vec::new();
    for seed in 1.. {
        let (mut game, mut boards) = (Game::new(seed), Vec::new());
        while let Some(Move::Slide(direction)) =
            player.search(game.board(), &Limits::nodes(150)).best_move()
        {
            boards.push(game.board());
            game.slide(direction).unwrap();
        }
        for run in boards.windows(RUN_LENGTH).step_by(SPACING) {
            runs.push(Vec::from_iter(run.iter().map(|&board| {
                Judged {
                    board,
                    lines: judge
                        .search(board, &Limits::nodes(JUDGE_NODES))
                        .lines()
                        .to_vec(),
                }
            })));
        }
        if runs.len() >= RUNS {
            println!("{} boards from {seed} games", runs.len() * RUN_LENGTH);
            break;
        }
    }
    runs
}

struct Setting {
    name: String,
    engine: Engine,
    limits: Limits,
    forgets: bool,
    time: Duration,
    /// The mean of each run.
    regrets: Vec<f64>,
}

impl Setting {
    fn new(name: String, limits: Limits) -> Self {
        Self {
            name,
            engine: searcher(),
            limits,
            forgets: false,
            time: Duration::ZERO,
            regrets: Vec::new(),
        }
    }

    fn movetime(micros: u64) -> Self {
        let limits = Limits::movetime(Duration::from_micros(micros));
        Self::new(format!("movetime {micros} µs"), limits)
    }

    /// A clock whose even share is `micros` on every board: the increment pays for the round
    /// trip, and savings are spread over 3,000 moves.
    fn clock(micros: u64) -> Self {
        let mut limits = Limits::default();
        limits.clock = Some(Clock {
            time: Duration::from_micros(3000 * micros),
            increment: Duration::from_micros(26),
        });
        Self::new(format!("clock, shares of {micros} µs"), limits)
    }

    fn with(mut self, option: &str, value: &str) -> Self {
        self.engine.set_option(option, value).unwrap();
        self.name = format!("{option}={value}");
        self
    }

    fn play(&mut self, run: &[Judged]) {
        let mut sum = 0.0;
        for judged in run {
            if self.forgets {
                self.engine.new_game();
            }
            let analysis = self.engine.search(judged.board, &self.limits);
            self.time += analysis.time;
            sum += judged.regret(analysis.best_move());
        }
        self.regrets.push(sum / run.len() as f64);
    }
}

fn mean(numbers: &[f64]) -> f64 {
    numbers.iter().sum::<f64>() / numbers.len() as f64
}

/// The ratio of the means of paired samples, and the half-width of its 95% interval.
fn ratio(sample: &[f64], baseline: &[f64]) -> (f64, f64) {
    let ratio = mean(sample) / mean(baseline);
    let pairs = sample.iter().zip(baseline);
    let squares = Vec::from_iter(pairs.map(|(own, base)| (own - ratio * base).powi(2)));
    let error = (mean(&squares) / squares.len() as f64).sqrt() / mean(baseline);
    (ratio, 1.96 * error)
}

fn compare(title: &str, runs: &[Vec<Judged>], mut settings: Vec<Setting>) {
    println!("\n{title}");
    for turn in runs.chunks(TURN) {
        for setting in &mut settings {
            turn.iter().for_each(|run| setting.play(run));
        }
    }
    for setting in &settings {
        let micros = setting.time.as_secs_f64() * 1e6 / (runs.len() * RUN_LENGTH) as f64;
        let (ratio, error) = ratio(&setting.regrets, &settings[0].regrets);
        println!(
            "{:>26} {micros:6.1} µs a move, regret {:5.1} millionths, {ratio:.2} ± {error:.2} of the first",
            setting.name,
            mean(&setting.regrets)
        );
    }
}

fn main() {
    let runs = judged_runs();
    let usual = || Setting::movetime(100);
    let parts = vec![
        usual(),
        Setting::movetime(50),
        Setting::movetime(25),
        usual().with("Cuts", "false"),
        usual().with("Ordering", "false"),
        usual().with("Table", "false"),
        usual().with("Pruning", "exact"),
        usual().with("BudgetStep", "64"),
        usual().with("SecondLook", "4096"),
        Setting {
            name: "table emptied each move".into(),
            forgets: true,
            ..usual()
        },
    ];
    compare("Parts, each at the first one's time limit", &runs, parts);
    let clocks = vec![
        Setting::movetime(400),
        Setting::clock(15),
        Setting::clock(30),
        Setting::clock(50),
    ];
    compare(
        "The clock; target: as good in a third of the time",
        &runs,
        clocks,
    );
}
