//! The referee's own CPU time a move, without its engine's. Run with `cargo bench --bench referee`.

#[cfg(target_os = "linux")]
fn main() -> anyhow::Result<()> {
    use std::{
        fs,
        process::{Command, Stdio},
    };

    use anyhow::{Context, ensure};
    use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};

    const TILEFISH: &str = env!("CARGO_BIN_EXE_tilefish");
    const TARGET_MICROSECONDS: f64 = 10.0;

    // With a core to spare, each move also pays for waking it.
    for limit in [
        &["--depth", "1"][..],
        &["--time", "50", "--inc", "0.01"],
        &["--depth", "1", "--jobs", "1"],
    ] {
        let folder = tempfile::tempdir()?;
        let results = folder.path().join("results.jsonl");
        let mut arena = Command::new(TILEFISH)
            .args(["arena", "--engine", &shlex::try_quote(TILEFISH)?])
            .args(["--games", "20", "--margin", "60000", "--out"])
            .arg(&results)
            .args(limit)
            .stdout(Stdio::null())
            .spawn()?;

        // Until it is reaped, a process's own times can be read apart from its children's.
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        waitid(WaitId::Pid(Pid::from_child(&arena)), options)?;
        let stat = fs::read_to_string(format!("/proc/{}/stat", arena.id()))?;
        ensure!(arena.wait()?.success(), "the arena failed");
        let fields = stat.rsplit_once(')').context("no name in stat")?.1;
        let user_and_system = fields.split_whitespace().skip(11).take(2);
        let ticks: u64 = user_and_system
            .map(str::parse::<u64>)
            .sum::<Result<_, _>>()?;
        let seconds = ticks as f64 / rustix::param::clock_ticks_per_second() as f64;

        let mut moves = 0;
        for line in fs::read_to_string(&results)?.lines() {
            let entry: serde_json::Value = serde_json::from_str(line)?;
            moves += entry["moves"].as_str().map_or(0, |text| text.len() / 2);
        }
        println!(
            "{:22} {:5.2} microseconds of the referee's CPU a move, over {moves} moves \
             (target: under {TARGET_MICROSECONDS})",
            limit.join(" "),
            seconds * 1e6 / moves as f64
        );
    }
    Ok(())
}

#[cfg(not(target_os = "linux"))]
fn main() {
    println!("this benchmark needs Linux");
}
