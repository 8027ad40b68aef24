//! Runs every transcript that `protocol.md` shows.

use crate::common::Talk;

/// Whether a line fits a pattern, in which `*` is any word and a last `...` any rest.
fn fits(line: &str, pattern: &str) -> bool {
    let mut words = line.split_whitespace();
    for wanted in pattern.split_whitespace() {
        if wanted == "..." {
            return true;
        }
        if words
            .next()
            .is_none_or(|word| wanted != "*" && wanted != word)
        {
            return false;
        }
    }
    words.next().is_none()
}

fn run(transcript: &str) {
    let mut engine = Talk::start(&[]);
    let mut skipping = false;
    for step in transcript.lines() {
        match step.split_at(2) {
            ("> ", command) => engine.send(command),
            ("< ", "...") => skipping = true,
            ("< ", pattern) => {
                let mut line = engine.line();
                // A slow machine prints progress that a fast one leaves out.
                while !fits(&line, pattern) && (skipping || line.starts_with("info depth")) {
                    line = engine.line();
                }
                assert!(
                    fits(&line, pattern),
                    "{line:?} is not {pattern:?} in\n{transcript}"
                );
                skipping = false;
            }
            _ => panic!("{step:?} is neither sent nor received"),
        }
    }
    assert_eq!(engine.end(), [""; 0], "after\n{transcript}");
}

#[test]
fn the_specification_tells_the_truth() {
    let specification = include_str!("../../protocol.md").replace('\r', "");
    let blocks: Vec<&str> = specification.split("```transcript\n").skip(1).collect();
    assert!(blocks.len() >= 8);
    for block in blocks {
        run(block.split("```").next().unwrap());
    }
}
