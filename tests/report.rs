//! `tilefish report`, on results files whose right answers are known.

use std::{
    fs,
    process::{Command, Output},
};

use serde_json::{Value, json};
use tempfile::TempDir;

/// The lines of a results file.
struct Results(Vec<Value>);

impl Results {
    fn new() -> Self {
        Self(vec![
            json!({"type": "tilefish-results", "version": 1, "four_chance": 10.0}),
        ])
    }

    /// Adds an engine's games with these scores, on seeds from `first`.
    fn engine(mut self, name: &str, first: u64, scores: &[u64]) -> Self {
        self.0.push(
            json!({"type": "engine", "name": name, "command": ["bot"], "options": {},
            "limits": {"depth": 1}, "files": {}}),
        );
        for (seed, &score) in (first..).zip(scores) {
            let time = 1024 * score.max(1);
            self.0.push(
                json!({"type": "game", "engine": name, "seed": seed, "score": score,
                "largest_tile": if score >= 1000 { 128 } else { 64 }, "tile_sum": 200,
                "end": "game_over", "start": "2 2 0 0/0 0 0 0/0 0 0 0/0 0 0 0", "moves": "",
                "times": {"total_ns": time, "worst_ns": time, "buckets": [[time, 1]]}}),
            );
        }
        self
    }

    fn with(mut self, line: usize, field: &str, value: Value) -> Self {
        self.0[line][field] = value;
        self
    }
}

/// A folder in which the files are `0.jsonl`, `1.jsonl` and so on.
struct Folder(TempDir, Vec<String>);

impl Folder {
    fn new<const N: usize>(files: [Results; N]) -> Self {
        let mut folder = Self(TempDir::new().unwrap(), Vec::new());
        for (index, Results(lines)) in files.into_iter().enumerate() {
            let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
            folder.1.push(format!("{index}.jsonl"));
            fs::write(folder.0.path().join(&folder.1[index]), text).unwrap();
        }
        folder
    }

    fn command(&self, flags: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tilefish"));
        command
            .current_dir(&self.0)
            .arg("report")
            .args(flags)
            .args(&self.1);
        command
    }

    fn run(&self, flags: &[&str], status: i32) -> [String; 2] {
        let Output {
            status: exit,
            stdout,
            stderr,
        } = self.command(flags).output().unwrap();
        let texts = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(exit.code(), Some(status), "{texts:?}");
        texts
    }

    fn json(&self, flags: &[&str]) -> Value {
        serde_json::from_str(&self.run(&[&["--json"], flags].concat(), 0)[0]).unwrap()
    }

    #[track_caller]
    fn refuses(&self, flags: &[&str], cause: &str) {
        let [stdout, stderr] = self.run(flags, 1);
        assert!(stdout.is_empty() && stderr.contains(cause), "{stderr}");
    }
}

#[track_caller]
fn assert_estimate(estimate: &Value, expected: [f64; 3]) {
    for (field, expected) in ["value", "low", "high"].into_iter().zip(expected) {
        let found = estimate[field].as_f64().unwrap();
        assert!(
            (found / expected - 1.0).abs() < 1e-3,
            "{field} of {estimate} is not {expected}"
        );
    }
}

const WEAK: [u64; 10] = [300, 500, 400, 1000, 700, 600, 900, 800, 1200, 1100];
const STRONG: [u64; 10] = [900, 400, 1100, 1000, 1400, 500, 1600, 700, 1800, 1300];

fn pair() -> Results {
    Results::new()
        .engine("weak", 0, &WEAK)
        .engine("strong", 0, &STRONG)
}

#[test]
fn figures_match_those_worked_out_with_scipy() {
    let report = Folder::new([pair()]).json(&[]);
    let (strong, weak) = (&report["engines"][0], &report["engines"][1]);
    assert_eq!(
        (&strong["name"], &strong["rank"]),
        (&json!("strong"), &json!(1))
    );
    assert_estimate(&weak["mean"], [750.0, 505.96, 994.04]);
    assert_estimate(&weak["median"], [750.0, 400.0, 1100.0]);
    assert_estimate(&weak["rates"]["128"], [0.3, 0.06674, 0.65245]);
    assert_estimate(&strong["comparison"]["gain"], [320.0, 54.899, 585.1]);
    assert_estimate(
        &strong["comparison"]["gain_percent"],
        [42.667, 7.1182, 87.523],
    );
    assert_eq!(strong["best"], json!({"seed": 8, "score": 1800}));
    assert_eq!(strong["worst"], json!({"seed": 1, "score": 400}));
    assert_eq!(weak["time"]["worst_ms"], 1.2288);
    assert_eq!(weak["time"]["mean_ms"], 0.768);
}

#[test]
fn a_narrow_verdict_does_not_survive_more_comparisons() {
    let verdict = |folder: Folder| folder.json(&[])["engines"][0]["comparison"]["verdict"].clone();
    assert_eq!(verdict(Folder::new([pair()])), "better");
    let crowd = pair().engine("c", 0, &WEAK).engine("d", 0, &WEAK);
    assert_eq!(verdict(Folder::new([crowd])), "undecided");
}

#[test]
fn the_baseline_can_be_chosen() {
    let folder = Folder::new([pair()]);
    let report = folder.json(&["--baseline", "strong"]);
    assert_eq!(report["engines"][0]["comparison"], Value::Null);
    assert_eq!(report["engines"][1]["comparison"]["verdict"], "worse");
    folder.refuses(&["--baseline", "x"], r#"there are "weak", "strong""#);
}

#[test]
fn shards_repeats_and_extra_seeds_change_no_figure() {
    let pieces = Folder::new([
        Results::new()
            .engine("weak", 4, &WEAK[4..])
            .engine("absent", 0, &[]),
        Results::new()
            .engine("strong", 0, &STRONG)
            .engine("strong", 10, &[90_000, 4]),
        Results::new().engine("weak", 0, &WEAK[..6]),
    ]);
    let whole = Folder::new([pair()]);
    assert_eq!(pieces.json(&[])["engines"], whole.json(&[])["engines"]);
    let [_, stderr] = pieces.run(&[], 0);
    for warning in [
        "10 of its 12 games",
        "2 repeated seeds",
        "\"absent\" has no games",
    ] {
        assert!(stderr.contains(warning), "{stderr}");
    }
    assert_eq!(pieces.json(&["--engine", "strong"])["seeds"], 12);
}

#[test]
fn an_engine_that_changed_between_files_is_listed_apart() {
    let old = Results::new().engine("bot", 0, &WEAK);
    let new = Results::new()
        .engine("bot", 0, &STRONG)
        .with(1, "limits", json!({"depth": 2}));
    let report = Folder::new([old, new]).json(&[]);
    assert_eq!(report["engines"][0]["name"], "bot (1.jsonl)");
    assert_eq!(report["engines"][1]["mean"]["value"], 750.0);
    assert!(
        report["warnings"]
            .to_string()
            .contains("limits.depth was 1 and is now 2")
    );
}

#[test]
fn results_that_cannot_be_compared_are_refused_with_the_cause() {
    let other_odds = pair().with(0, "four_chance", json!(50));
    Folder::new([pair(), other_odds]).refuses(&[], "four_chance was 10.0 and is now 50.0");
    Folder::new([pair().engine("late", 20, &WEAK)]).refuses(&[], "seeds from 20 to 29");
    Folder::new([Results::new()]).refuses(&[], "no finished game");
    Folder::new([pair().with(0, "version", json!(99))]).refuses(&[], "version 99");
    Folder::new([pair().with(3, "score", json!("x"))]).refuses(&[], "0.jsonl, line 4");
    Folder::new([pair()]).refuses(&["--html", "page.html"], "is damaged");
}

#[test]
fn one_forfeited_game_has_figures_but_no_intervals() {
    let results = Results::new().engine("a", 0, &[0]).engine("b", 0, &[8]);
    let folder = Folder::new([results.with(2, "end", json!("crash"))]);
    let report = folder.json(&[]);
    assert_eq!(
        report["engines"][0]["mean"],
        json!({"value": 8.0, "low": null, "high": null})
    );
    assert_eq!(report["engines"][0]["comparison"]["verdict"], "undecided");
    assert_eq!(report["engines"][1]["endings"], json!({"crash": 1}));
    let [text, _] = folder.run(&[], 0);
    assert!(
        text.contains("counts at its score so far") && !text.contains("NaN"),
        "{text}"
    );
}

#[test]
fn duels_are_ranked_by_pairing() {
    let placer = |name: &str, fault: Value| {
        json!({"engine": name, "fault": fault,
            "times": {"total_ns": 64, "worst_ns": 64, "buckets": [[64, 1]]}})
    };
    let mut duels = Results::new().engine("a", 0, &[100]).engine("b", 0, &[200]);
    duels.0.swap(2, 3);
    let duels = duels
        .with(0, "duel", json!(true))
        .with(3, "placer", placer("b", Value::Null))
        .with(4, "placer", placer("a", json!("timeout")));
    let report = Folder::new([duels]).json(&["--baseline", "b"]);
    assert_eq!(report["baseline"], "b against a");
    assert_eq!(report["engines"][0]["placer"]["faults"], 1);
    assert_eq!(report["engines"][1]["name"], "a against b");
}

#[test]
fn names_stay_text_in_the_csv_and_on_the_terminal() {
    let names = ["=1+1", " @x", "-2", "a;=1,\"b\"\n", "<script>", "\x1b[2J"];
    let results = (names.iter()).fold(Results::new(), |all, name| all.engine(name, 0, &WEAK));
    let folder = Folder::new([results]);
    let [csv, _] = folder.run(&["--csv"], 0);
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    let found: Vec<_> = reader
        .records()
        .map(|row| row.unwrap()[1].to_owned())
        .collect();
    assert_eq!(found[..3], ["'=1+1", "' @x", "'-2"]);
    assert_eq!(found[3..], ["a;=1,\"b\"\\n", "<script>", "\\u{1b}[2J"]);
    let [text, _] = folder.run(&[], 0);
    assert!(
        text.contains("\\u{1b}[2J") && !text.contains('\x1b'),
        "{text}"
    );
}

#[test]
fn a_page_never_replaces_results() {
    let mut folder = Folder::new([pair(), pair()]);
    let path = folder.0.path().join(folder.1.remove(0));
    let before = fs::read(&path).unwrap();
    folder.refuses(&["--html", "0.jsonl"], "would replace it");
    assert_eq!(fs::read(&path).unwrap(), before);
}

#[test]
fn a_closed_stdout_ends_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let folder = Folder::new([pair()]);
    let output = folder.command(&[]).stdout(writer).output().unwrap();
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{output:?}"
    );
}
