//! Holds the solver to published results and to plain recursion, and its files to their promises.

use std::{
    collections::HashMap,
    io::{self, Cursor},
};

use super::*;
use crate::game::{Direction, Grid, Rules, tests::grids};

fn rules(size: &str, four_chance: f64) -> Rules {
    Rules {
        size: size.parse().unwrap(),
        four_chance,
    }
}

fn solved(rules: Rules, threads: usize) -> Vec<u8> {
    let mut table = Cursor::new(Vec::new());
    solve(
        rules,
        Cursor::new(Vec::new()),
        &mut table,
        threads,
        &mut |_| Ok(()),
    )
    .unwrap();
    table.into_inner()
}

fn open(bytes: &[u8], rules: Rules) -> io::Result<Table> {
    Table::open("t".into(), Box::new(Cursor::new(bytes.to_vec())), rules)
}

#[test]
fn the_published_results_come_out() {
    for (size, boards, score, tile, odds) in [
        ("2x2", 110, "66.964", 16, ["96.25", "8.29"]),
        ("2x3", 21_752, "480.258", 64, ["93.93", "5.70"]),
    ] {
        let table = Shelf::default().table(rules(size, 10.0)).unwrap().unwrap();
        let Summary {
            boards: found,
            start,
        } = table.summary().unwrap();
        assert_eq!((found, &*format!("{:.3}", start.points())), (boards, score));
        assert_eq!(
            [tile, 2 * tile].map(|tile| format!("{:.2}", 100.0 * start.chance(tile))),
            odds
        );
    }
}

/// The best points and the best chance of 64 after a slide.
fn naive(after: Grid, rules: Rules, known: &mut HashMap<Grid, [f64; 2]>) -> [f64; 2] {
    if let Some(&values) = known.get(&after) {
        return values;
    }
    let mut means = [0.0; 2];
    for (placement, chance) in after.placements(rules) {
        let board = after.place(placement).unwrap();
        let mut best = [0.0, f64::from(board.largest_tile() >= 64)];
        for (next, points) in Direction::ALL
            .into_iter()
            .filter_map(|slide| board.slide(slide))
        {
            let [more, odds] = naive(next, rules, known);
            best = [f64::max(best[0], more + points as f64), best[1].max(odds)];
        }
        means = [0, 1].map(|at| means[at] + chance * best[at]);
    }
    known.insert(after, means);
    means
}

#[test]
fn any_board_at_any_odds_gets_the_values_of_plain_recursion() {
    for rules in [
        rules("2x2", 50.0),
        rules("3x2", 10.0),
        rules("2x3", 0.0),
        rules("2x3", 100.0),
    ] {
        let table = Shelf::default().table(rules).unwrap().unwrap();
        let mut known = HashMap::new();
        for board in grids(rules.size, 8).take(40) {
            let slides = table.slides(board, usize::MAX).unwrap().unwrap();
            assert!(slides.iter().map(|slide| slide.0).eq(board.legal_slides()));
            for (slide, found) in slides {
                let (after, points) = board.slide(slide).unwrap();
                let [more, odds] = naive(after, rules, &mut known);
                assert!(
                    (found.points() - more - points as f64).abs() < 1e-3,
                    "{slide} on {board}, {rules}"
                );
                assert!(
                    (found.chance(64) - odds).abs() < 1e-6,
                    "{slide} on {board}, {rules}"
                );
            }
        }
    }
}

#[test]
fn a_run_that_is_cut_anywhere_resumes_to_the_same_table() {
    let rules = rules("2x3", 10.0);
    let whole = solved(rules, 1);
    for steps in (0..260).step_by(13) {
        let (mut work, mut table, mut taken) =
            (Cursor::new(Vec::new()), Cursor::new(Vec::new()), 0..steps);
        let mut cut = |_| {
            taken
                .next()
                .map(drop)
                .ok_or(io::ErrorKind::Interrupted.into())
        };
        assert!(solve(rules, &mut work, &mut table, 1, &mut cut).is_err());
        for file in [&mut work, &mut table] {
            let length = file.get_ref().len();
            file.get_mut()
                .truncate(length.saturating_sub(steps % 3 * 20));
        }
        let mut redone = 0;
        solve(rules, &mut work, &mut table, 2, &mut |_| {
            redone += 1;
            Ok(())
        })
        .unwrap();
        assert!(
            *table.get_ref() == whole && (steps % 3 > 0 || redone + steps < 300),
            "cut after {steps} steps"
        );
    }
}

#[test]
fn the_stored_version_opens() {
    let table = open(
        include_bytes!("../../../tests/stored/version-1.table"),
        rules("2x2", 10.0),
    )
    .unwrap();
    assert_eq!(
        format!("{:.3}", table.summary().unwrap().start.points()),
        "66.964"
    );
}

#[test]
fn a_foreign_cut_or_changed_table_is_refused_by_name() {
    let usual = rules("2x2", 10.0);
    let refusal = |bytes: &[u8]| {
        open(bytes, usual)
            .and_then(|table| table.verify())
            .unwrap_err()
            .to_string()
    };
    let whole = solved(usual, 1);
    assert!(
        refusal(b"a shopping list").contains("the table t is refused: it is not a Tilefish table")
    );
    assert!(refusal(&solved(rules("2x2", 50.0), 1)).contains("for 2x2 with 50% of 4s"));
    assert!(refusal(&[&whole[..8], &[2], &whole[9..]].concat()).contains("version is 2"));
    for at in 12..whole.len() {
        let mut changed = whole.clone();
        changed[at] ^= 16;
        assert!(
            refusal(&changed).contains("damaged") && refusal(&whole[..at]).contains("damaged"),
            "byte {at}"
        );
    }
}
