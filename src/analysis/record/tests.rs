//! Properties of the stored forms.

use std::time::Duration;

use proptest::{
    collection::vec,
    prelude::*,
    test_runner::{Config, RngSeed},
};

use super::*;
use crate::game::{Game, Rules, Size};

const VERSION_1: &[u8] = include_bytes!("../../../tests/arena/version-1.jsonl");

/// The seed decides the size too.
fn played(seed: u64) -> GameRecord {
    let size = Size::all().nth(seed as usize % 49).unwrap();
    let mut game = Game::with_rules(seed, Rules::USUAL.on(size));
    let mut record = GameRecord::new("a", seed, game.board());
    for turn in 0..300 {
        let legal: Vec<_> = game.board().legal_slides().collect();
        if legal.is_empty() {
            break;
        }
        let slide = legal[turn % legal.len()];
        let placement = game.slide(slide).unwrap();
        record.push(slide, placement);
        record.usage.times.add(Duration::from_nanos(turn as u64));
    }
    record.finish(game.board(), game.score(), Ending::GameOver);
    record
}

#[test]
fn a_file_cut_at_any_byte_keeps_its_whole_lines() {
    for cut in 0..VERSION_1.len() {
        let entries = Reader::new(&VERSION_1[..cut], "").collect::<Result<Vec<_>, _>>();
        let whole = VERSION_1[..=cut].iter().filter(|&&byte| byte == b'\n');
        assert_eq!(entries.unwrap().len(), whole.count(), "cut at {cut}");
    }
}

#[test]
fn a_file_joined_on_after_a_cut_at_any_byte_is_read_with_a_warning() {
    let lines = |bytes: &[u8]| bytes.iter().filter(|&&byte| byte == b'\n').count();
    for (cut, mark) in (0..VERSION_1.len()).zip(["", "\u{feff}", ""].iter().cycle()) {
        let joined = [&VERSION_1[..cut], mark.as_bytes(), VERSION_1].concat();
        let mut reader = Reader::new(&joined[..], "");
        let entries = reader.by_ref().collect::<Result<Vec<_>, _>>().unwrap();
        assert_eq!(
            entries.len(),
            lines(&VERSION_1[..=cut]) + lines(VERSION_1),
            "cut at {cut}"
        );
        let is_clean = cut == 0 || VERSION_1[cut - 1..=cut].contains(&b'\n');
        assert_eq!(
            reader.warnings().count(),
            usize::from(!is_clean),
            "cut at {cut}"
        );
    }
}

#[test]
fn a_record_that_misstates_its_score_does_not_replay() {
    let mut record = played(1);
    record.score += 4;
    assert!(
        record
            .replay(|_, _| ())
            .unwrap_err()
            .to_string()
            .contains("score")
    );
}

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(2048),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn a_game_is_read_back_as_written_and_replays(seed: u64) {
        let record = played(seed);
        prop_assert!(record.replay(|_, _| ()).unwrap().is_over() || record.moves.count() == 300);
        let entry = Entry::Game(Box::new(record));
        let line = serde_json::to_string(&entry).unwrap();
        prop_assert_eq!(serde_json::from_str::<Entry>(&line).unwrap(), entry);
    }

    #[test]
    fn merged_quantiles_are_within_a_thirty_second(
        mut times in vec((0..40_u32, any::<u32>()).prop_map(|(bits, n)| (u64::from(n) << 8) >> bits), 1..200),
        share in 0.01..1.0_f64,
    ) {
        let mut halves = [MoveTimes::default(), MoveTimes::default()];
        for (index, &time) in times.iter().enumerate() {
            halves[index % 2].add(Duration::from_nanos(time));
        }
        let [mut all, other] = halves;
        all.merge(&other);
        times.sort_unstable();
        let exact = times[(share * times.len() as f64).ceil() as usize - 1];
        let found = all.quantile(share).unwrap().as_nanos() as u64;
        prop_assert!(found.abs_diff(exact) <= exact / 32, "{found} for {exact}");
        prop_assert_eq!(all.worst().as_nanos() as u64, times[times.len() - 1]);
    }

    #[test]
    fn a_changed_byte_gives_entries_or_an_error_with_its_line(at in 0..VERSION_1.len(), byte: u8) {
        let mut bytes = VERSION_1.to_vec();
        bytes[at] = byte;
        for entry in Reader::new(&bytes[..], "file") {
            match entry {
                Ok(Entry::Game(game)) => _ = game.replay(|_, _| ()),
                Ok(_) => {}
                Err(error) => prop_assert!(error.to_string().starts_with("file, line ")),
            }
        }
    }
}
