//! The table of crises: its keys, its file, and how it overrules a search.

use super::*;
use crate::engine::solve::{Crisis, Heading};

/// Six large tiles. Left, right and down are legal.
const SIX: &str = "16384 8192 1024 8/4096 2048 512 4/2 16 4 2/0 2 0 0";

fn crisis(text: &str) -> Crisis {
    Crisis::of(board(text)).unwrap()
}

fn file_of(mut risks: Vec<(u64, f32)>) -> Vec<u8> {
    risks.sort_by_key(|risk| risk.0);
    let heading = Heading {
        goal: 15,
        solved: 9,
        held: risks.len() as u64,
        passes: [[85.0, 0.1]; 3],
    };
    CrisisTable::file(Rules::USUAL, &[CrisisTable::part(&heading, &risks)]).unwrap()
}

fn table_of(risks: Vec<(u64, f32)>) -> Arc<CrisisTable> {
    CrisisTable::from_bytes(file_of(risks), Rules::USUAL)
        .unwrap()
        .into()
}

#[test]
fn a_key_leaves_out_symmetry_and_the_order_of_the_walls() {
    let key = crisis(SIX).key();
    for image in Grid::from(board(SIX)).images() {
        let image = Crisis::of(image.as_board().unwrap()).unwrap();
        assert_eq!((image.key(), image.is_in_order()), (key, true));
    }
    let swapped = crisis(&SIX.replace("16384 8192", "8192 16384"));
    assert_eq!((swapped.key(), swapped.is_in_order()), (key, false));
    for other in [
        "16384 8192 512 8/4096 2048 1024 4/2 16 4 2/0 2 0 0",
        "16384 1024 8192 8/4096 2048 512 4/2 16 4 2/0 2 0 0",
        &SIX.replace(" 16 ", " 256 "),
        &SIX.replace("1024", "512"),
    ] {
        assert_ne!(crisis(other).key(), key);
    }
    for none in [
        SIX.replace("512", "65536"),
        SIX.replace("1024", "2048"),
        SIX.replace("2048", "4096"),
        SIX.replace("16384 8192", "2 4"),
    ] {
        assert!(Crisis::of(board(&none)).is_none(), "{none}");
    }
}

#[test]
fn a_table_gives_back_what_it_was_given_and_nothing_else() {
    let with_small = |number: usize| {
        let mut board = board(SIX);
        (0..4)
            .for_each(|place| board.0[12 + place] = (number / 6_usize.pow(place as u32) % 6) as u8);
        Crisis::of(board).unwrap()
    };
    let risk = |number: usize| 1.0 / (1.0 + 0.985_f32.powi(400 - number as i32));
    let table = table_of(Vec::from_iter(
        (0..1000)
            .step_by(3)
            .map(|number| (with_small(number).key(), risk(number))),
    ));
    for number in 0..1296 {
        let found = table.risk(with_small(number));
        assert_eq!(found.is_some(), number < 1000 && number % 3 == 0);
        let odds = |risk: f32| risk / (1.0 - risk);
        assert!(found.is_none_or(|found| (odds(found) / odds(risk(number)) - 1.0).abs() < 4e-4));
    }
    let chances = [16384, 32768].map(|tile| table.chance(with_small(3), tile).is_some());
    assert_eq!(chances, [false, true]);
    let ends = table_of(vec![(with_small(0).key(), 0.0), (with_small(1).key(), 1.0)]);
    let [safe, lost] = [0, 1].map(|number| ends.risk(with_small(number)).unwrap());
    assert!((0.0..1e-6).contains(&safe) && (0.999..1.0).contains(&lost));
}

#[test]
fn a_plan_that_failed_in_its_games_gives_no_figure() {
    let empty = table_of(Vec::new());
    for (believed, without, with, is_used) in [
        (85.4, 83.8, [85.0, 0.1], true),
        (85.4, 83.8, [83.0, 2.0], false),
        (99.4, 99.5, [99.5, 10.5], false),
        (72.0, 6.0, [10.0, 3.0], false),
        (99.3, 99.3, [98.7, 0.1], false),
    ] {
        let heading = Heading {
            passes: [[believed, 0.0], [without, 0.1], with],
            ..empty.headings().next().unwrap().clone()
        };
        let part = CrisisTable::part(&heading, &[(crisis(SIX).key(), 0.5)]);
        let file = CrisisTable::file(Rules::USUAL, &[part]).unwrap();
        let table = CrisisTable::from_bytes(file, Rules::USUAL).unwrap();
        assert_eq!(table.risk(crisis(SIX)).is_some(), is_used);
        assert_eq!(table.chance(crisis(SIX), 32768).is_some(), is_used);
    }
}

#[test]
fn every_cut_and_every_changed_byte_is_refused() {
    let file = file_of(vec![(crisis(SIX).key(), 0.5), (7, 0.25)]);
    for place in 0..file.len() {
        let mut changed = file.clone();
        changed[place] ^= 4;
        for bytes in [changed, file[..place].into()] {
            assert!(CrisisTable::from_bytes(bytes, Rules::USUAL).is_err());
        }
    }
    let foreign = CrisisTable::from_bytes(file, Rules::USUAL.with_fours(50.0));
    assert!(foreign.err().unwrap().to_string().contains("it is for"));
}

#[test]
fn a_changed_record_with_a_right_checksum_is_refused_or_gives_only_risks() {
    let wanted = crisis(SIX);
    let risks = Vec::from_iter((0..100).rev().map(|step| (wanted.key() - 300 * step, 0.5)));
    let heading = table_of(Vec::new()).headings().next().unwrap().clone();
    let (record, mut taken) = (CrisisTable::part(&heading, &risks), 0);
    for (place, byte) in
        (0..record.len()).flat_map(|place| [0, 17, 128, 255].map(|byte| (place, byte)))
    {
        let mut changed = record.clone();
        changed[place] = byte;
        let file = CrisisTable::file(Rules::USUAL, &[changed]).unwrap();
        if let Ok(table) = CrisisTable::from_bytes(file, Rules::USUAL) {
            assert!(table.headings().all(|heading| heading.goal == wanted.goal));
            assert!(
                table
                    .risk(wanted)
                    .is_none_or(|risk| (0.0..=1.0).contains(&risk))
            );
            taken += 1;
        }
    }
    assert!(taken > 0);
}

#[test]
fn the_shipped_table_is_whole_and_has_every_crisis() {
    let table = CrisisTable::from_bytes(tilefish_crises::TABLE.into(), Rules::USUAL).unwrap();
    assert!(
        table
            .headings()
            .map(|heading| heading.goal)
            .eq(solve::GOALS)
    );
    assert!(!table.headings().any(Heading::has_failed));
}

#[test]
fn a_table_overrules_a_search_only_if_it_has_the_searchs_slide() {
    let start = board(SIX);
    let mut engine = engine_with(&[("MultiPV", "4"), ("CornerCost", "0")]);
    let mut search = |options: &[(&str, &str)], risks: &[(Move, f32)]| {
        let key = |played| match played {
            Move::Slide(slide) => Crisis::of(start.slide(slide).unwrap().0).unwrap().key(),
            Move::Place(_) => unreachable!(),
        };
        options
            .iter()
            .for_each(|(name, value)| engine.set_option(name, value).unwrap());
        engine.tables.crises = Some(table_of(Vec::from_iter(
            risks.iter().map(|&(played, risk)| (key(played), risk)),
        )));
        let analysis = engine.search(start, &Limits::depth(2));
        assert!(!analysis.is_exact);
        (
            Vec::from_iter(
                analysis
                    .lines()
                    .iter()
                    .map(|line| (line.first_move, line.risk.unwrap())),
            ),
            analysis.table_hits,
        )
    };
    let (plain, _) = search(&[], &[]);
    let [first, third] = [0, 2].map(|place| plain[place].0);
    assert_eq!(search(&[], &[(third, 0.5)]), (plain.clone(), 0));

    let both = [(first, 0.75), (third, 0.5)];
    let (lines, hits) = search(&[], &both);
    let chosen = (third, plain[0].1);
    assert_eq!((&lines[..3], hits), (&[chosen, plain[0], plain[1]][..], 2));
    assert_eq!(search(&[("MultiPV", "1")], &both).0[0].0, third);
    for [name, other, usual] in [
        ["Crises", "false", "true"],
        ["Pruning", "exact", "full"],
        ["Spawner", "adversarial", "auto"],
    ] {
        assert_eq!(search(&[(name, other)], &both).1, 0);
        assert_eq!(search(&[(name, usual)], &both).1, 2);
    }
}

#[test]
fn the_shortest_searches_do_without_the_table() {
    let start = board("16384 8192 1024 8/4096 2048 512 8/2 0 2 0/0 2 0 0");
    let (mut engine, micros) = (Engine::new(), std::time::Duration::from_micros);
    for (limits, uses_it) in [
        (Limits::depth(1), false),
        (Limits::depth(2), true),
        (Limits::nodes(50), false),
        (Limits::nodes(300), true),
        (Limits::movetime(micros(10)), false),
        (Limits::movetime(micros(100)), true),
    ] {
        let planned = Move::Slide(Direction::Left);
        let limits = Limits {
            searchmoves: vec![planned],
            ..limits
        };
        assert_eq!(
            engine.search(start, &limits).table_hits > 0,
            uses_it,
            "{limits:?}"
        );
    }
}

#[test]
fn a_plan_is_not_followed_in_a_stage_that_it_was_not_solved_for() {
    let mut engine = Engine::new();
    let staying = board("16384 8192 4 2/4096 2048 512 8/128 128 256 2/2 2 4 0");
    let analysis = engine.search(staying, &Limits::depth(3));
    let left = Some(Move::Slide(Direction::Left));
    assert_eq!((analysis.best_move(), analysis.table_hits), (left, 0));
}
