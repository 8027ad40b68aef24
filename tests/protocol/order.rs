//! What happens when commands arrive during a search.

use crate::common::*;

/// A search that only a `stop` ends within a test's patience.
const ENDLESS: &str = "go movetime 1e9";

/// An engine in the middle of a search, as its first `info` line shows.
fn searching(go: &str) -> Talk {
    let mut engine = Talk::start(&[]);
    engine.send(&format!(
        "setoption name Pruning value off\nsetboard {BOARD}\n{go}"
    ));
    assert!(engine.line().starts_with("info depth"));
    engine
}

fn assert_moves(engine: &Talk) {
    let reply = engine.reply();
    assert!(
        reply.starts_with("bestmove ") && reply != "bestmove none",
        "{reply}"
    );
}

#[test]
fn piped_searches_are_answered_in_order() {
    let pair = format!("setboard {ONLY_UP}\ngo depth 1\nsetboard {ONLY_DOWN}\ngo movetime 0.01\n");
    assert_eq!(
        pipe(pair.repeat(2000)).best_moves(),
        ["up", "down"].repeat(2000)
    );
}

#[test]
fn stop_before_search_starts_still_answers() {
    let mut engine = Talk::start(&[]);
    engine.send(&format!("setboard {BOARD}\ngo infinite\nstop"));
    assert_moves(&engine);
}

#[test]
fn stop_answers_every_go_so_far_and_no_later_one() {
    let mut engine = searching(ENDLESS);
    engine.send(&format!("{ENDLESS}\ngo infinite\nstop\nstop\ngo depth 3"));
    (0..3).for_each(|_| assert_moves(&engine));
    let rest = engine.end();
    assert_eq!(field(&rest[rest.len() - 2], "depth"), "3");
}

#[test]
fn isready_is_answered_during_a_search_and_setoption_waits_for_its_end() {
    let mut engine = searching("go infinite");
    engine.send("setoption name Hash value 1\nsetoption name Hush value 1\nisready");
    assert_eq!(engine.reply(), "readyok");
    engine.send("stop");
    assert_moves(&engine);
    assert!(engine.reply().contains("Hush"));
    engine.send("isready");
    assert_eq!(engine.end(), ["readyok"]);
}

#[test]
fn an_infinite_search_with_nothing_left_to_search_waits_for_stop() {
    let mut engine = Talk::start(&[]);
    engine.send("setboard 0 8 16 32/64 128 256 512/8 16 32 64/128 256 512 1024\ngo infinite");
    assert!(engine.line().starts_with("info depth"));
    engine.send("isready");
    assert_eq!(engine.reply(), "readyok");
    engine.send("stop");
    assert_moves(&engine);
}

#[test]
fn the_end_of_input_stops_infinite_searches_and_lets_bounded_ones_finish() {
    let mut engine = searching("go infinite");
    engine.send("go infinite\ngo depth 3");
    let rest = engine.end();
    assert_eq!(
        rest.iter()
            .filter(|line| line.starts_with("bestmove"))
            .count(),
        3
    );
    assert_eq!(field(&rest[rest.len() - 2], "depth"), "3");
}

#[test]
fn quit_lets_a_search_go_on_for_a_second_and_reads_no_further() {
    let mut engine = searching(ENDLESS);
    let sent = std::time::Instant::now();
    engine.send("quit\nisready");
    assert_moves(&engine);
    assert!(sent.elapsed().as_millis() >= 990);
    assert_eq!(engine.process.wait(), Some(0));
    assert_eq!(engine.end(), [""; 0]);
}

#[test]
fn commands_are_read_ahead_until_a_full_queue_stops_an_infinite_search() {
    let mut engine = searching("go infinite");
    engine.send(&("newgame\n".repeat(1023) + "show\nisready"));
    assert_eq!(engine.reply(), "readyok");
    engine.send("show");
    assert_moves(&engine);
    assert_eq!(engine.end().len(), 2);
}

#[test]
fn half_a_line_holds_up_no_search() {
    let mut engine = Talk::start(&[]);
    engine.write(format!("setboard {BOARD}\ngo movetime 20\nisre").as_bytes());
    assert_moves(&engine);
    engine.send("ady");
    assert_eq!(engine.line(), "readyok");
}
