//! Games that were played elsewhere: a folder of logs for each player.

use std::{
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use walkdir::WalkDir;

use super::contender::Contender;
use super::merge::{Merged, no_such_engine};
use crate::analysis::judge::{Judge, Judges};
use crate::analysis::record::{Conditions, Ending, Ends, GameRecord, Setup};
use crate::analysis::review::{self, Choice, Profile, Stretch};
use crate::game::{Grid, Rules, Size};
use crate::notation::{file::Format, words::counted};

/// Whether a path is a folder, or a file that is no results file. A pipe cannot be looked into.
pub fn is_log(path: &Path) -> bool {
    let mut head = Vec::new();
    let mut read = || File::open(path)?.take(1024).read_to_end(&mut head);
    // A results file that has lost its first line, or all of it, should be told so.
    path.is_dir()
        || path.is_file()
            && read().is_ok()
            && !review::is_results(&head)
            && !head.is_empty()
            && !head.starts_with(br#"{"type":""#)
}

fn is_hidden(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Each player's name and path. A folder that is given alone, and holds folders, has a player in each.
fn players(paths: &[PathBuf]) -> Result<Vec<(String, PathBuf)>> {
    let mut paths = paths.to_vec();
    if let [only] = &paths[..]
        && only.is_dir()
    {
        let entries =
            fs::read_dir(only).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut inside: Vec<PathBuf> =
            entries.with_context(|| format!("cannot read {}", only.display()))?;
        inside.retain(|path| !is_hidden(path));
        inside.sort();
        if inside.iter().any(|path| path.is_dir()) {
            // A file beside the folders is a player too, if it holds a game.
            paths = inside;
        }
    }
    let short = |path: &PathBuf| {
        Some(
            path.canonicalize()
                .ok()?
                .file_name()?
                .to_string_lossy()
                .into_owned(),
        )
    };
    let name = |path: &PathBuf| {
        let is_unique = |name: &String| {
            paths
                .iter()
                .filter(|other| short(other).as_ref() == Some(name))
                .count()
                == 1
        };
        short(path)
            .filter(is_unique)
            .unwrap_or_else(|| path.display().to_string())
    };
    Ok(paths
        .iter()
        .map(|path| (name(path), path.clone()))
        .collect())
}

/// The points that making a board's tiles from 2s scores.
fn worth(board: Grid) -> f64 {
    board
        .exponents()
        .into_iter()
        .filter(|&exponent| exponent > 0)
        .map(|exponent| f64::from(exponent - 1) * 2_f64.powi(exponent.into()))
        .sum()
}

/// A game as a record of its last unbroken run, and its whole score and moves.
fn record_of(name: &str, stretches: &[Stretch]) -> (GameRecord, u64, usize) {
    let last = &stretches[stretches.len() - 1];
    let (mut record, mut board, mut points) =
        (GameRecord::new(name, 0, last.start), last.start, 0_u64);
    for (turn, placement) in last
        .turns
        .iter()
        .filter_map(|turn| Some((turn, turn.placement?)))
    {
        let (after, scored) = turn
            .board
            .slide(turn.slide)
            .expect("a log's turns are legal");
        (board, points) = (
            after.place(placement).expect("a log's turns are legal"),
            points.saturating_add(scored),
        );
        record.push(turn.slide, placement);
    }
    record.finish(
        board,
        points,
        if last.last.is_over() {
            Ending::GameOver
        } else {
            Ending::Unfinished
        },
    );
    record.usage.illegal = stretches.iter().map(|stretch| stretch.illegal).sum();
    // The boards give the score, but for the 4s that came ready made. In a gap, those are estimated.
    let turns = || stretches.iter().flat_map(|stretch| &stretch.turns);
    let fours = turns()
        .filter(|turn| turn.placement.is_some_and(|tile| tile.is_four))
        .count() as f64;
    let missed: f64 = stretches
        .windows(2)
        .map(|pair| {
            pair[1]
                .start
                .tile_sum()
                .saturating_sub(pair[0].last.tile_sum()) as f64
        })
        .sum();
    let four_share = Rules::USUAL.tile_chances()[1];
    let fours = fours + (four_share * missed / (2.0 + 2.0 * four_share)).round();
    (
        record,
        (worth(last.last) - worth(stretches[0].start) - 4.0 * fours).max(0.0) as u64,
        turns().count(),
    )
}

/// The percent of 4s in a game: the usual one, unless its tiles clearly say otherwise.
fn four_chance(stretches: &[Stretch]) -> f64 {
    let tiles = stretches
        .iter()
        .flat_map(|stretch| &stretch.turns)
        .filter_map(|turn| turn.placement);
    let (count, fours) = (
        tiles.clone().count() as f64,
        tiles.filter(|tile| tile.is_four).count() as f64,
    );
    let [two, four] = Rules::USUAL.tile_chances();
    let is_usual = (fours - four * count).powi(2) <= 36.0 * count * two * four;
    if is_usual {
        Rules::USUAL.four_chance
    } else {
        100.0 * fours / count
    }
}

struct Player<'a> {
    name: &'a str,
    judge: &'a Judge,
    profile: Profile,
    contender: Option<Contender>,
    /// The names in its results files.
    engines: Vec<String>,
}

impl Player<'_> {
    /// Numbers the game in place of a seed.
    fn add(&mut self, mut game: GameRecord, score: u64, moves: usize) {
        let number = 1 + self
            .contender
            .as_ref()
            .map_or(0, |contender| contender.games.len() as u64);
        (game.seed, game.judged, game.placer) = (number, None, None);
        let conditions = Conditions {
            name: self.name.into(),
            ..Conditions::default()
        };
        let contender = match self.contender.take() {
            Some(mut contender) => {
                contender.add(game);
                contender
            }
            None => Contender::new(self.name.into(), conditions, game),
        };
        let summary = self
            .contender
            .insert(contender)
            .games
            .get_mut(&number)
            .expect("the game was just added");
        (summary.outcome.score, summary.moves) = (score, moves);
    }

    /// Adds the games of a file, and says what was wrong with it.
    fn read(&mut self, path: &Path, format: &Format) -> Result<Option<String>> {
        let name = path.display().to_string();
        let file = File::open(path).with_context(|| format!("cannot open {name}"))?;
        let mut has_records = false;
        let mut each = |game: &GameRecord, rules: Rules| {
            has_records = true;
            self.engines
                .extend((!self.engines.contains(&game.engine)).then(|| game.engine.clone()));
            self.add(game.clone(), game.counted_score(), game.moves.count());
            self.profile.add_record(self.judge, rules.four_chance, game)
        };
        let log = match review::read(file, &name, format, &Choice::default(), &mut each) {
            Err(error) if !has_records => {
                return Ok(Some(
                    format!("{error:#}")
                        .lines()
                        .next()
                        .unwrap_or_default()
                        .to_owned()
                        + ", so it is left out",
                ));
            }
            log => log?,
        };
        for stretches in log.games().filter(|_| !has_records) {
            let (record, score, moves) = record_of(self.name, stretches);
            self.add(record, score, moves);
            self.profile.add(
                self.judge,
                four_chance(stretches),
                stretches.iter().map(|run| (run.start, run.moves())),
            )?;
        }
        Ok(log.problems.first().map(|first| {
            let places = counted(log.problems.len(), "place");
            format!("{name} could not be followed in {places}, and its scores go by its boards; line {}: {}", first.line, first.cause)
        }))
    }
}

/// Reads the players with these names, or all if there are none.
pub fn read(
    paths: &[PathBuf],
    format: &Format,
    names: &[String],
    judges: &Judges,
) -> Result<Merged> {
    let (players, built_in) = (players(paths)?, Judge::built_in()?);
    if let Some(name) = names
        .iter()
        .find(|&name| players.iter().all(|player| player.0 != *name))
    {
        bail!(no_such_engine(name, players.iter().map(|player| &player.0)));
    }
    let (mut contenders, mut warnings, mut size) = (Vec::new(), Vec::new(), None::<Size>);
    for (name, path) in players
        .iter()
        .filter(|player| names.is_empty() || names.contains(&player.0))
    {
        let judge = judges.named_for(name).unwrap_or(&built_in);
        let mut player = Player {
            name,
            judge,
            profile: Profile::default(),
            contender: None,
            engines: Vec::new(),
        };
        let entries = WalkDir::new(path)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter();
        for entry in entries.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.path())) {
            let entry = entry.with_context(|| format!("cannot read {}", path.display()))?;
            if entry.file_type().is_file() {
                warnings.extend(player.read(entry.path(), format)?);
            }
        }
        ensure!(
            player.engines.len() < 2,
            "{name} holds results of several engines, {:?}; report on those files themselves",
            player.engines
        );
        let Some(mut contender) = player.contender else {
            warnings.push(format!("{name:?} has no games, and is left out"));
            continue;
        };
        for own in contender.games.values().map(|game| game.start.size()) {
            let first = *size.get_or_insert(own);
            ensure!(
                own == first,
                "{name} has a game on {own}, which cannot be compared with those on {first}"
            );
        }
        contender.habits = Some(player.profile.habits());
        contenders.push(contender);
    }
    let Some(size) = size else {
        bail!(
            "found no game: this is neither a Tilefish results file nor a log of boards\n  {}",
            warnings.join("\n  ")
        );
    };
    let setup = Setup::under(Rules::USUAL.on(size), Ends::default());
    Ok(Merged {
        setup,
        is_paired: false,
        contenders,
        failures: Vec::new(),
        warnings,
    })
}
