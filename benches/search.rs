//! What each part of the search is worth, as ratios of `tilefish bench` runs.
//!
//! Run it on an idle machine: `cargo bench --bench search`.

use std::process::Command;

const ROUNDS: usize = 5;

/// The nodes and seconds of one run. `settings` are flags and options; `scalar` and `avx2` force those paths.
fn bench(settings: &str) -> (f64, f64) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tilefish"));
    command.arg("bench").env_remove("TILEFISH_SIMD");
    for word in settings.split_whitespace() {
        match word {
            "scalar" | "avx2" => command.env("TILEFISH_SIMD", word),
            flag if flag.starts_with("--") => command.arg(flag),
            option => command.args(["--set", option]),
        };
    }
    let output = String::from_utf8(command.output().unwrap().stdout).unwrap();
    let mut numbers = output
        .lines()
        .last()
        .expect(settings)
        .split(' ')
        .filter_map(|word| word.parse::<f64>().ok());
    let (nodes, rate) = (numbers.next().unwrap(), numbers.next().unwrap());
    (nodes, nodes / rate)
}

/// Runs the variants in turn, and prints each one's median time against the first one's.
fn compare(title: &str, shared: &str, variants: &[(&str, &str)]) {
    println!("\n{title} ({shared})");
    let mut runs = vec![Vec::new(); variants.len()];
    for _ in 0..ROUNDS {
        for (runs, (_, settings)) in runs.iter_mut().zip(variants) {
            runs.push(bench(&format!("{shared} {settings}")));
        }
    }
    let medians = Vec::from_iter(runs.iter_mut().map(|runs| {
        runs.sort_by(|a, b| a.1.total_cmp(&b.1));
        runs[ROUNDS / 2]
    }));
    for ((name, _), (nodes, seconds)) in variants.iter().zip(&medians) {
        let (rate, speed) = (nodes / seconds / 1e6, medians[0].1 / seconds);
        println!(
            "{name:>24} {nodes:10} nodes {:9.2} ms {rate:6.1} million a second {speed:7.2} times as fast",
            seconds * 1e3
        );
    }
}

fn main() {
    let paths = [
        ("portable", "scalar"),
        ("avx2, if there", "avx2"),
        ("fastest", ""),
    ];
    for shared in [
        "--depth=5",
        "--depth=4 Evaluator=snake",
        "--depth=4 Evaluator=blend",
    ] {
        compare(
            "Paths; target: the default evaluator's vector path twice as fast",
            shared,
            &paths,
        );
    }
    let parts = [
        ("minimax", "Pruning=off Ordering=false"),
        ("alpha-beta", "Pruning=exact Ordering=false Table=false"),
        ("and ordering", "Pruning=exact Table=false"),
        ("and the table", "Pruning=exact"),
    ];
    for form in [
        "Evaluator=snake Spawner=adversarial2",
        "Evaluator=blend Spawner=adversarial",
    ] {
        for depth in [3, 4] {
            compare(
                "Cuts; target: alpha-beta alone twice as fast at depth 3",
                &format!("--depth={depth} {form}"),
                &parts,
            );
        }
    }
    compare(
        "Threads; target: two 1.7 times as fast",
        "--depth=7 Hash=64",
        &[("one", "Threads=1"), ("two", "Threads=2")],
    );
}
