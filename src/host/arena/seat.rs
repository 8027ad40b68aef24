//! One engine's side of one game: its process, its clock and the time that it has used.

use std::{
    sync::Mutex,
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};

use super::{
    Entrant, Patience, fault::Fault, fault::Stop, is_interrupted, player::Brief, player::Player,
};
use crate::analysis::record::{Ending, Illegal, Usage, milliseconds};
use crate::engine::Limits;
use crate::game::{Direction, Grid, Move, Position, Side};
use crate::host::warn_once;

/// How long an engine gets to show, after a game, that it has no answer left over.
const PARTING: Duration = Duration::from_secs(1);

/// The answers that an engine may give on one board, where an illegal one is no forfeit.
const MOST_TRIES: u32 = 20;

/// The wait before the first retry of a move. It doubles each time, up to about a minute.
const FIRST_WAIT: Duration = Duration::from_millis(250);
const MOST_DOUBLINGS: u32 = 8;

/// An engine's processes that are between games. All jobs share them, so that a roster of 40
/// needs about 40 processes, however many jobs there are.
pub struct Bench<'a> {
    pub entrant: &'a Entrant,
    /// Each with what it has been told of its games.
    idle: Mutex<Vec<(Player, Brief)>>,
}

impl<'a> Bench<'a> {
    pub fn new(entrant: &'a Entrant) -> Self {
        let idle = Mutex::default();
        Self { entrant, idle }
    }

    /// Lets all their processes quit.
    pub fn retire(benches: impl IntoIterator<Item = Self>) {
        let idle = |bench: Self| bench.idle.into_inner().expect("no holder panics");
        let players = benches.into_iter().flat_map(idle);
        Player::retire(players.map(|(player, _)| player).collect());
    }

    /// Readies a process for a new game. An error means that none could even be started.
    pub fn seat(&self, brief: Brief, patience: Patience) -> Result<Seat<'_>> {
        let idle = (self.idle.lock().expect("no holder panics"))
            .extract_if(.., |(_, told)| *told == brief)
            .next();
        // A process that went wrong while idle has done no game any harm.
        let idle = idle.and_then(|(mut player, _)| {
            let is_ready = player.new_game(patience.startup).is_ok();
            is_ready.then_some(player)
        });
        let (player, stop) = match idle {
            Some(player) => (Some(player), None),
            None => self.start(brief, patience)?,
        };
        Ok(Seat {
            bench: self,
            cpu_before: player.as_ref().and_then(Player::cpu_time),
            player,
            brief,
            patience,
            limits: self.entrant.spec.settings.limits(),
            debt: Duration::ZERO,
            usage: Usage::default(),
            last_time: Duration::ZERO,
            stop,
        })
    }

    /// A new process that is ready for a game, or why it is not.
    fn start(&self, brief: Brief, patience: Patience) -> Result<(Option<Player>, Option<Stop>)> {
        let spec = &self.entrant.spec;
        if let Some(fault) = self.entrant.changed_code()? {
            return Ok((None, Some(fault)));
        }
        let started = self.entrant.start();
        let mut player = started.with_context(|| format!("engine {:?}", spec.name))?;
        let ready = player
            .greet(&spec.settings.options, brief, patience.startup)
            .and_then(|_| player.new_game(patience.startup));
        Ok((Some(player), ready.err()))
    }
}

pub struct Seat<'a> {
    bench: &'a Bench<'a>,
    /// `None` if it was not even started, and then `stop` says why.
    player: Option<Player>,
    brief: Brief,
    patience: Patience,
    /// The limits of the next move, with the clock as it stands.
    limits: Limits,
    /// How far the clock has run below zero. The margin is for the game, not for each move.
    debt: Duration,
    pub usage: Usage,
    /// That of its last move, with any retries.
    pub last_time: Duration,
    /// `None` once it cannot tell the CPU time of the whole game.
    cpu_before: Option<Duration>,
    stop: Option<Stop>,
}

impl Seat<'_> {
    /// Gives the engine so many times its time, for each move and on its clock.
    pub fn multiply_time(&mut self, factor: u32) {
        let clock = self.limits.clock.iter_mut();
        let times = clock.flat_map(|clock| [&mut clock.time, &mut clock.increment]);
        for time in times.chain(&mut self.limits.movetime) {
            *time = time.saturating_mul(factor);
        }
    }

    /// Takes up a game in which it has used this much, and perhaps has failed.
    pub fn go_on_from(&mut self, used: &Usage, fault: Option<Fault>) {
        let answers = used.times.count().saturating_add(used.illegal);
        self.charge(used.times.total(), answers.try_into().unwrap_or(u32::MAX));
        self.cpu_before.take_if(|_| answers > 0);
        if let Some(fault) = fault {
            (self.player, self.stop) = (None, Some(Stop::Fault(fault)));
        }
    }

    /// The engine's move, which is legal. After the first `None` it is asked no more.
    pub fn choose(&mut self, position: Position<Grid>) -> Result<Option<Move>> {
        self.last_time = Duration::ZERO;
        let mut retries = 0;
        loop {
            let stop = match self.stop.take().map_or_else(|| self.ask(position), Err) {
                Ok(played) => return Ok(Some(played)),
                Err(stop) => stop,
            };
            let mut fault = match (stop, self.patience.retries) {
                (Stop::Fault(fault), Some(_)) if self.may_retry(&fault) => fault,
                (stop, _) => {
                    self.stop = Some(stop);
                    return Ok(None);
                }
            };
            if self
                .patience
                .retries
                .take_if(|most| *most == retries)
                .is_some()
            {
                if retries > 0 {
                    fault.cause += &format!(", after all of --retries {retries}");
                } else if fault.kind == Ending::Crash {
                    fault.cause += "; --retries N would start it again";
                }
                self.stop = Some(Stop::Fault(fault));
            } else {
                self.restart(fault, FIRST_WAIT * (1 << retries.min(MOST_DOUBLINGS)))?;
                retries += 1;
            }
        }
    }

    /// Whether a new process could make up for this fault. Nothing winds back a game clock.
    fn may_retry(&self, fault: &Fault) -> bool {
        let Limits {
            clock, movetime, ..
        } = self.limits;
        let has_time = clock.is_none_or(|clock| movetime.is_some_and(|time| time < clock.time));
        self.player.is_some()
            && (fault.kind == Ending::Crash || fault.kind == Ending::Timeout && has_time)
    }

    fn restart(&mut self, fault: Fault, wait: Duration) -> Result<()> {
        let (name, kind) = (&self.bench.entrant.spec.name, fault.kind);
        let cause = self.player.take().map(|player| player.dismiss(fault).cause);
        let why = cause.iter().flat_map(|cause| cause.lines().skip(1)).last();
        let why = why.map_or(String::new(), |why| format!(" ({})", why.trim()));
        warn_once(&format!("{name} is started again after a {kind}{why}"));
        let until = Instant::now() + wait;
        while Instant::now() < until && !is_interrupted() {
            thread::sleep(Duration::from_millis(10));
        }
        (self.cpu_before, self.last_time) = (None, self.last_time + wait);
        self.usage.retries += 1;
        (self.player, self.stop) = match is_interrupted() {
            true => (None, Some(Stop::Interrupted)),
            false => self.bench.start(self.brief, self.patience)?,
        };
        Ok(())
    }

    fn ask(&mut self, position: Position<Grid>) -> Result<Move, Stop> {
        let policy = self
            .patience
            .illegal
            .filter(|_| position.side == Side::Slider);
        let (mut spent, mut tries) = (Duration::ZERO, 0);
        self.limits.searchmoves.clear();
        loop {
            let (answer, time) = self.ask_once(position)?;
            (spent, tries) = (spent + time, tries + 1);
            let cause = match answer.clone().and_then(|played| {
                position
                    .play(played)
                    .map(|_| played)
                    .map_err(|illegal| illegal.to_string())
            }) {
                Ok(played) => {
                    self.usage.times.add(spent);
                    self.last_time += spent;
                    return Ok(played);
                }
                Err(cause) => format!("on {}, {cause}", position.board),
            };
            self.usage.illegal += 1;
            let remark = match policy {
                None => String::new(),
                Some(Illegal::Forfeit) => {
                    "; --illegal retry or --illegal ignore would play on".into()
                }
                Some(_) if tries == MOST_TRIES => {
                    format!(", and that was the last of {tries} illegal answers in a row")
                }
                Some(_) if let Some(late) = self.stop.take() => return Err(late),
                Some(Illegal::Ignore) => continue,
                Some(Illegal::Retry) => {
                    let allowed = &mut self.limits.searchmoves;
                    if allowed.is_empty() {
                        allowed.extend(Direction::ALL.map(Move::Slide));
                    }
                    allowed.retain(|&slide| Ok(slide) != answer);
                    continue;
                }
            };
            return Err(Stop::fault(Ending::IllegalMove, cause + &remark));
        }
    }

    /// One answer, which is charged to the clock whatever it is.
    fn ask_once(
        &mut self,
        position: Position<Grid>,
    ) -> Result<(Result<Move, String>, Duration), Stop> {
        let clock = self.limits.clock.map(|clock| clock.time);
        let limit = clock.into_iter().chain(self.limits.movetime).min();
        let allowed = limit.map_or(self.patience.timeout, |limit| {
            (limit + self.patience.margin).saturating_sub(self.debt)
        });
        let player = self
            .player
            .as_mut()
            .expect("a seat without a stop is taken");
        let (played, time) = player.ask(position, &self.limits, allowed)?;
        self.usage.overruns += u32::from(limit.is_some_and(|limit| time > limit));
        self.charge(time, 1);
        Ok((played, time))
    }

    /// Takes the time of some answers from the game clock.
    fn charge(&mut self, time: Duration, answers: u32) {
        if let Some(clock) = &mut self.limits.clock {
            let credit = clock
                .time
                .saturating_add(clock.increment.saturating_mul(answers));
            let spent = self.debt + time;
            clock.time = credit.saturating_sub(spent);
            self.debt = spent.saturating_sub(credit);
            if self.debt > self.patience.margin {
                let cause = format!("ran {} ms past its game clock", milliseconds(self.debt));
                self.stop = Some(Stop::fault(Ending::Timeout, cause));
            }
        }
    }

    pub fn is_interrupted(&self) -> bool {
        matches!(self.stop, Some(Stop::Interrupted))
    }

    pub fn fault(&self) -> Option<&Fault> {
        match &self.stop {
            Some(Stop::Fault(fault)) => Some(fault),
            _ => None,
        }
    }

    /// Ends the game for this engine. A sound process goes back to the bench; any other is ended.
    pub fn leave(mut self) -> (Usage, Option<Fault>) {
        let cpu = self
            .player
            .as_ref()
            .and_then(Player::cpu_time)
            .zip(self.cpu_before);
        self.usage.cpu_ms = cpu.map(|(now, before)| milliseconds(now.saturating_sub(before)));
        let fault = match self.stop {
            Some(Stop::Interrupted) => return (self.usage, None),
            Some(Stop::Fault(fault)) => Some(fault),
            None => None,
        };
        let Some(mut player) = self.player else {
            return (self.usage, fault);
        };
        // A second answer that came late was taken for the next move, and so looks illegal.
        let may_be_behind = fault
            .as_ref()
            .is_none_or(|fault| fault.kind == Ending::IllegalMove);
        let parting = may_be_behind.then(|| player.finish(PARTING));
        let fault = match (parting, fault) {
            (Some(Err(Stop::Fault(extra))), _) if extra.kind == Ending::ExtraAnswer => Some(extra),
            (Some(Ok(())), None) => {
                let mut idle = self.bench.idle.lock().expect("no holder panics");
                idle.push((player, self.brief));
                return (self.usage, None);
            }
            (_, fault) => fault,
        };
        (self.usage, fault.map(|fault| player.dismiss(fault)))
    }
}
