//! What the protocol costs and how well time is kept, measured on the real binary.
//!
//! Run it on an idle machine: `cargo bench --bench protocol`.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    process::{Child, ChildStdout, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use tilefish::{Board, Engine, Game, Limits, Move};

const BINARY: &str = env!("CARGO_BIN_EXE_tilefish");

struct Peer {
    child: Child,
    stdout: BufReader<ChildStdout>,
    line: String,
    previous: String,
}

impl Peer {
    fn start(program: &str) -> Self {
        let mut command = Command::new(program);
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect(program);
        Self {
            stdout: BufReader::new(child.stdout.take().unwrap()),
            child,
            line: String::new(),
            previous: String::new(),
        }
    }

    fn ready_engine() -> Self {
        let mut engine = Self::start(BINARY);
        engine.ask("isready\n", "readyok");
        engine
    }

    fn send(&mut self, text: &str) {
        self.child
            .stdin
            .as_mut()
            .unwrap()
            .write_all(text.as_bytes())
            .unwrap();
    }

    /// The milliseconds from sending a text to reading a line that starts with `answer`.
    fn ask(&mut self, text: &str, answer: &str) -> f64 {
        let started = Instant::now();
        self.send(text);
        loop {
            std::mem::swap(&mut self.line, &mut self.previous);
            self.line.clear();
            assert!(
                self.stdout.read_line(&mut self.line).unwrap() > 0,
                "no {answer}"
            );
            if self.line.starts_with(answer) {
                return started.elapsed().as_secs_f64() * 1e3;
            }
        }
    }

    /// The engine's own milliseconds for its last search. `time` is too coarse to tell.
    fn own_time(&self) -> f64 {
        let field = |name| {
            let mut words = self.previous.split(' ').skip_while(|&word| word != name);
            words.nth(1).unwrap().parse::<f64>().unwrap()
        };
        field("nodes") / field("nps") * 1e3
    }

    fn peak_megabytes(&self) -> Option<f64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.id())).ok()?;
        let kibibytes = status.split("VmHWM:").nth(1)?.split_whitespace().next()?;
        Some(kibibytes.parse::<f64>().ok()? * 1024.0 / 1e6)
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        // Waiting closes stdin first.
        let _ = self.child.wait();
    }
}

fn quantile(samples: &[f64], share: f64) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[(share * sorted.len() as f64).ceil() as usize - 1]
}

/// The boards of one game that have a choice of moves, in order.
fn boards() -> Vec<Board> {
    let (mut engine, mut game, mut boards) = (Engine::new(), Game::new(1), Vec::new());
    while let Some(Move::Slide(slide)) = engine.search(game.board(), &Limits::depth(1)).best_move()
    {
        boards.push(game.board());
        game.slide(slide).unwrap();
    }
    boards.retain(|board| board.legal_slides().count() > 1);
    boards
}

/// `count` requests to search, from all over the game.
fn requests(boards: &[Board], count: usize, limits: &str) -> Vec<String> {
    let request = |n| {
        format!(
            "setboard {}\ngo {limits}\n",
            boards[n * boards.len() / count]
        )
    };
    (0..count).map(request).collect()
}

fn start_up(boards: &[Board]) {
    let times: Vec<f64> = requests(boards, 50, "depth 1")
        .iter()
        .map(|request| {
            let started = Instant::now();
            let mut engine = Peer::start(BINARY);
            engine.ask(request, "bestmove");
            started.elapsed().as_secs_f64() * 1e3
        })
        .collect();
    let (median, worst) = (quantile(&times, 0.5), quantile(&times, 1.0));
    println!(
        "start to first bestmove: median {median:.2} ms, worst {worst:.2} ms (target: under 20 ms)"
    );
    let mut engine = Peer::ready_engine();
    for request in requests(boards, 5, "") {
        engine.ask(&request, "bestmove");
    }
    if let Some(peak) = engine.peak_megabytes() {
        println!("peak memory after five bare searches: {peak:.1} MB (target: under 64 MB)");
    }
}

fn round_trip(boards: &[Board]) {
    let (mut engine, mut cat) = (Peer::ready_engine(), Peer::start("cat"));
    let (mut searches, mut echoes) = (Vec::new(), Vec::new());
    // Turns are short, so that both meet the same machine.
    for turn in requests(boards, 20_000, "depth 1").chunks(500) {
        for request in turn {
            searches.push(engine.ask(request, "bestmove") * 1e3);
        }
        for request in turn {
            echoes.push(cat.ask(request.split_inclusive('\n').next().unwrap(), "setboard") * 1e3);
        }
    }
    let (search, echo) = (quantile(&searches, 0.5), quantile(&echoes, 0.5));
    println!(
        "setboard and go depth 1: median {search:.1} us, {:.2} times cat's {echo:.1} us (target: at most 3)",
        search / echo
    );
}

fn time_kept(boards: &[Board]) {
    println!("answers within the limit (target: 99%; at 0.1 ms, by the engine's own time only):");
    for (limit, count) in [(0.1, 5000), (1.0, 2000), (10.0, 300), (200.0, 100)] {
        let mut engine = Peer::ready_engine();
        let (caller, own): (Vec<f64>, Vec<f64>) =
            requests(boards, count, &format!("movetime {limit}"))
                .iter()
                .map(|request| (engine.ask(request, "bestmove"), engine.own_time()))
                .unzip();
        let within = |times: &[f64]| {
            100.0 * times.iter().filter(|&&time| time <= limit).count() as f64 / count as f64
        };
        println!(
            "  movetime {limit:>3}: caller {:5.1}%, engine {:5.1}% of {count:>4}; median use {:.0}% of the limit (target: most)",
            within(&caller),
            within(&own),
            100.0 * quantile(&own, 0.5) / limit
        );
    }
}

fn stop_latency(boards: &[Board]) {
    let mut engine = Peer::ready_engine();
    let mut times = Vec::new();
    for (turn, request) in (0..).zip(requests(boards, 200, "infinite")) {
        engine.send(&request);
        thread::sleep(Duration::from_micros(37 * turn));
        times.push(engine.ask("stop\n", "bestmove"));
    }
    let [median, high, worst] = [0.5, 0.99, 1.0].map(|share| quantile(&times, share));
    println!(
        "stop to bestmove: median {median:.2} ms, 99% {high:.2} ms, worst {worst:.2} ms (target: within 2 ms)"
    );
}

fn main() {
    let boards = boards();
    start_up(&boards);
    round_trip(&boards);
    time_kept(&boards);
    stop_latency(&boards);
}
