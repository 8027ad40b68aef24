//! `train`, `tune` and `bench`, as a user runs them.

pub mod common;

use std::{
    fs,
    path::Path,
    process::Command,
    thread,
    time::{Duration, Instant},
};

use common::{BINARY, BOARD, Output, PATIENCE, Process};

const SHAPE: &str = "32x16x2 heads=4 0123:0-8 4567:0-8 89ab:0-6 cdef:0-6 048c:0-8 159d:0-8 26ae:0-6 37bf:0-6 89acde:0-5 keep=3000";

fn start(folder: &Path, line: &str) -> Process {
    let words = line
        .split(' ')
        .map(|word| if word == "SHAPE" { SHAPE } else { word });
    Process::spawn(Command::new(BINARY).args(words).current_dir(folder))
}

fn run(folder: &Path, line: &str) -> Output {
    start(folder, line).finish(BOARD.as_bytes())
}

fn succeed(folder: &Path, line: &str) -> String {
    let output = run(folder, line);
    assert_eq!(output.status, Some(0), "{line}: {output:?}");
    output.stdout
}

fn refuse(folder: &Path, line: &str, cause: &str) {
    let output = run(folder, line);
    assert!(
        matches!(output.status, Some(1 | 2)) && output.stderr.contains(cause),
        "{line}: {output:?}"
    );
}

fn column(table: &str, column: usize) -> Vec<f64> {
    table
        .lines()
        .skip(1)
        .map(|line| {
            line.split_whitespace()
                .nth(column)
                .unwrap()
                .parse()
                .unwrap()
        })
        .collect()
}

#[test]
fn training_learns_and_resumes_after_being_killed() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let train = "train --out a.net --shape SHAPE --moves 1 --games 20 --checkpoint-every 0 --set late_starts=0 --set wild_starts=0 --set last_horizon=60";
    let checkpoint = folder.join("a.net.checkpoint");
    let mut first = start(folder, train);
    let deadline = Instant::now() + PATIENCE;
    while !fs::read(&checkpoint)
        .is_ok_and(|bytes| String::from_utf8_lossy(&bytes[..2000]).contains("mean_score"))
    {
        assert!(Instant::now() < deadline);
        thread::sleep(Duration::from_millis(10));
    }
    refuse(folder, train, "another run");
    first.0.kill().unwrap();
    let before = first.finish(b"").stdout;

    let saved = fs::read(&checkpoint).unwrap();
    refuse(
        folder,
        &format!("{train} --set lambda=0.25"),
        "lambda was 0.4 and is now 0.25",
    );
    assert!(fs::read(&checkpoint).unwrap() == saved);
    fs::write(&checkpoint, &saved[..saved.len() - 1]).unwrap();
    refuse(folder, train, "cut short");
    fs::write(&checkpoint, &saved).unwrap();

    let curve = succeed(folder, &train.replace("--games 20", "--games 30"));
    assert_eq!(curve.lines().nth(1), before.lines().nth(1));
    let scores = column(&curve, 1);
    // Random moves score about 1,000.
    assert!(
        scores.len() == 10 && scores[9] > 4000.0 && scores[9] > scores[0],
        "{curve}"
    );
    assert!(!checkpoint.exists());
    assert_eq!(
        succeed(folder, "best --depth 2 --set EvalFile=a.net")
            .lines()
            .count(),
        1
    );

    refuse(folder, train, "a.net exists");
    let further = succeed(
        folder,
        "train --out b.net --from a.net --moves 0.01 --games 30",
    );
    assert!(column(&further, 1)[0] > 3500.0, "{further}");
}

#[test]
fn a_network_is_trained_for_any_rules_and_brings_its_risk_to_just_those() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("starts"), "64 32/0 0/0 0/0 0/0 2\n").unwrap();
    let train = "train --out a.net --size 5x2 --four-chance 30 --moves 0.6 --games 40";
    let curve = succeed(
        folder,
        &format!("{train} --starts starts --set loyalty=0.5"),
    );
    // Random moves score about 230.
    assert!(column(&curve, 1)[9] > 1500.0, "{curve}");
    for (board, odds, has_risk) in [
        ("2 4 8 16 32/0 0 0 2 0", 30, true),
        ("2 0/4 0/8 0/16 2/32 0", 30, true),
        ("2 4 8 16 32/0 0 0 2 0", 10, false),
        ("2 4 8 16 32 2/0 0 0 2 0 0", 30, false),
    ] {
        let best = format!("best --json --depth 1 --set EvalFile=a.net --set FourChance={odds}");
        let json = start(folder, &best).finish(board.as_bytes()).stdout;
        assert!(json.contains("\"moves\""), "{json}");
        assert_eq!(json.contains("\"risks\""), has_risk, "{json}");
    }
    refuse(
        folder,
        "train --out b --from a.net --size 4x4",
        "is for 2x5",
    );
    refuse(folder, "train --out b --starts starts", "is no 4x4 board");
}

#[test]
fn a_network_learns_to_last_against_the_worst_placements() {
    let folder = tempfile::tempdir().unwrap();
    let train = "train --out a.net --size 3x3 --hostile --moves 0.5 --games 10";
    let scores = column(&succeed(folder.path(), train), 1);
    // A placer that did not choose would allow thousands.
    assert!((150.0..1000.0).contains(&scores[9]), "{scores:?}");
}

#[test]
fn training_gives_the_same_weights_on_any_number_of_threads() {
    let folder = tempfile::tempdir().unwrap();
    let [one, three] = [1, 3].map(|jobs| {
        succeed(
            folder.path(),
            &format!("train --out {jobs} --jobs {jobs} --shape SHAPE --moves 0.1 --games 1"),
        );
        fs::read(folder.path().join(jobs.to_string())).unwrap()
    });
    assert!(one == three);
}

#[test]
fn networks_and_checkpoints_of_every_version_open() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored")).unwrap() {
        let entry = entry.unwrap();
        fs::copy(entry.path(), folder.join(entry.file_name())).unwrap();
    }
    // Each value is the one that the release which wrote the file gave.
    for (version, risk_of_up) in [
        (1, 0.050_551_99),
        (2, 0.36246076),
        (3, 0.50790975),
        (4, 0.482_344_25),
    ] {
        let json = succeed(
            folder,
            &format!("best --depth 2 --json --set EvalFile=version-{version}.net"),
        );
        let json: serde_json::Value = serde_json::from_str(&json).unwrap();
        assert!(
            (json["risks"]["up"].as_f64().unwrap() - risk_of_up).abs() < 1e-6,
            "{json}"
        );

        let out = format!("resumed-{version}.net");
        let curve = succeed(
            folder,
            &format!("train --out {out} --moves 1.5 --games 20 --set late_starts=0"),
        );
        let scores = column(&curve, 1);
        // Random moves score about 1,000.
        assert!(scores.len() == 10 && scores[9] > 1800.0, "{curve}");
        succeed(folder, &format!("best --depth 1 --set EvalFile={out}"));
    }
}

#[test]
fn wrong_arguments_are_refused_before_any_work() {
    let folder = tempfile::tempdir().unwrap();
    for (line, cause) in [
        ("train --out a --shape 64x16", "1 to 96 patterns"),
        ("train --out a --shape 65x16", "WIDTHxHIDDEN"),
        ("train --out a --shape 32x16x9", "1 to 8 outputs"),
        (
            "train --out a --shape 32x16\theads=6\t0:0-1",
            "multiple of 4",
        ),
        ("train --out a --moves nan", "--moves"),
        ("train --out a --set lambda=2", "from 0 to 1"),
        ("train --out a --set speed=2", "is none of"),
        ("train --out a --from missing.net", "missing.net"),
        ("train --out missing/a --shape SHAPE", "cannot write"),
        ("tune default --out a", "snake, blend"),
        ("tune snake --out missing/a", "cannot write"),
        (
            "tune snake --out a --set evaluator=blend",
            "leave out Evaluator",
        ),
    ] {
        refuse(folder.path(), line, cause);
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn tuning_improves_the_weights_and_writes_a_file_that_plays() {
    let folder = tempfile::tempdir().unwrap();
    let table = succeed(
        folder.path(),
        "tune blend --out b.json --depth 1 --generations 8 --games 12",
    );
    assert!(column(&table, 2)[0] > column(&table, 1)[0], "{table}");
    assert_eq!(column(&table, 0)[..2], [0.0, 512.0]);
    let values = |settings: &str| {
        succeed(
            folder.path(),
            &format!("best --json --depth 1 --set Evaluator=blend{settings}"),
        )
    };
    assert_ne!(values(" --set EvalFile=b.json"), values(""));
}

#[test]
fn an_interrupted_tuning_leaves_no_weights_and_resumes_to_the_same_ones() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let line = "tune blend --depth 1 --generations 8 --games 12 --out";
    let table = succeed(folder, &format!("{line} whole"));
    // What a run that is ended after its first stage leaves behind.
    let checkpoint = include_str!("stored/tuning-1.checkpoint");
    fs::write(folder.join("cut.checkpoint"), checkpoint).unwrap();
    refuse(
        folder,
        &format!("{line} cut --seed 2"),
        "seed was 1 and is now 2",
    );
    assert_eq!(succeed(folder, &format!("{line} cut")), table);
    let [whole, cut] = ["whole", "cut"].map(|name| fs::read(folder.join(name)).unwrap());
    assert!(whole == cut && fs::read_dir(folder).unwrap().count() == 2);

    let endless = start(folder, "tune blend --generations 100000 --out long");
    let deadline = Instant::now() + PATIENCE;
    while !folder.join(".long.tilefish-lock").exists() && Instant::now() < deadline {
        thread::sleep(Duration::from_millis(10));
    }
    thread::sleep(Duration::from_millis(200));
    drop(endless);
    assert!(!folder.join("long").exists());
}

#[test]
fn bench_counts_the_pinned_nodes_on_every_path() {
    let nodes = ["scalar", "avx2", ""].map(|path| {
        let output = Process::spawn(
            Command::new(BINARY)
                .args(["bench", "--depth", "4"])
                .env("TILEFISH_SIMD", path),
        )
        .finish(b"");
        assert!(output.stdout.starts_with("path scalar") || path != "scalar");
        let last = Vec::from_iter(
            output
                .stdout
                .lines()
                .last()
                .unwrap()
                .split(' ')
                .map(str::to_owned),
        );
        assert_eq!([&last[1], &last[3]], ["nodes", "nps"]);
        last[0].parse::<u64>().unwrap()
    });
    // A change of the search or of the weights changes this, and its commit gives the match that justifies it.
    assert_eq!(nodes, [162_227; 3]);
}
