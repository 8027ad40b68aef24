//! `tilefish check`: prints where an engine departs from the protocol.

use std::{io::Write, process::ExitCode};

use anstyle::{AnsiColor, Style};
use anyhow::Result;

use super::{
    arena::{INTERRUPTED, Waits, indented},
    output::{stdout, usage},
};
use crate::arena::{
    EngineSpec, Settings, Watch,
    check::{self, Departure, Rule, Subject},
    is_interrupted,
};

const EXAMPLES: &str = "\
Examples:
  tilefish check 'python3 bot.py'
  tilefish check ./engine dir=build --strict

The exit status is 1 if a required rule fails. The check is no sandbox: the engine runs as you.";

/// Enough for the end of a traceback, which may recur under many rules.
const STDERR_LINES: usize = 4;

/// Tests an engine against the protocol, rule by rule
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The engine's command, in quotes, and then any of dir=D option.NAME=VALUE
    #[arg(value_name = "CMD", required = true)]
    engine: Vec<String>,
    /// Fail on optional rules too
    #[arg(long, conflicts_with = "required")]
    strict: bool,
    /// Test only the rules that the arena needs
    #[arg(long)]
    required: bool,
    #[command(flatten)]
    waits: Waits,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let spec = EngineSpec::parse(&arguments.engine, &Settings::default());
    let spec = spec.map_err(|error| usage(format_args!("{error:#}")))?;
    let _watch = Watch::start()?;
    let mut checker = Checker {
        subject: Subject::new(spec, arguments.waits.patience()),
        out: stdout(),
    };

    writeln!(checker.out, "Required by the arena")?;
    let failed = ("FAIL", AnsiColor::Red.on_default().bold());
    let (first, rest) = check::REQUIRED.split_at(1);
    let is_alive = checker.failures(first, failed)? == 0;
    let mut required = 1;
    let mut optional = None;
    if is_alive {
        required = checker.failures(rest, failed)?;
    }
    if is_alive && !arguments.required && !is_interrupted() {
        writeln!(checker.out, "\nOptional")?;
        let missing = ("no", AnsiColor::Yellow.on_default());
        optional = Some(checker.failures(check::optional(), missing)?);
    }
    if is_interrupted() {
        return Ok(INTERRUPTED.into());
    }

    let out = &mut checker.out;
    let all = check::REQUIRED.len();
    match required {
        _ if !is_alive => writeln!(out, "\nThe other rules cannot be tested until that passes."),
        0 => writeln!(
            out,
            "\nAll {all} required rules pass: it can enter the arena."
        ),
        _ => writeln!(out, "\nRequired rules that fail: {required} of {all}."),
    }?;
    if let Some(failures) = optional {
        let all = check::optional().count();
        writeln!(
            out,
            "Optional rules that pass: {} of {all}.",
            all - failures
        )?;
    }
    let has_failed = required > 0 || (arguments.strict && optional != Some(0));
    Ok(u8::from(has_failed).into())
}

struct Checker<W> {
    subject: Subject,
    out: W,
}

impl<W: Write> Checker<W> {
    /// Prints each rule as it is tested, under `mark` if it fails, and counts those that do.
    fn failures<'a>(
        &mut self,
        rules: impl IntoIterator<Item = &'a Rule>,
        (mark, style): (&str, Style),
    ) -> Result<usize> {
        let mut failures = 0;
        for rule in rules {
            let departure = self.subject.check(rule)?;
            if is_interrupted() {
                break;
            }
            let Some(departure) = departure else {
                let green = AnsiColor::Green.on_default();
                writeln!(self.out, "  {green}ok  {green:#} {}", rule.text)?;
                continue;
            };
            failures += 1;
            writeln!(self.out, "  {style}{mark:4}{style:#} {}", rule.text)?;
            self.explain(&departure)?;
        }
        Ok(failures)
    }

    fn explain(&mut self, departure: &Departure) -> Result<()> {
        writeln!(self.out, "       {}", indented(&departure.cause))?;
        let earlier = departure
            .stderr
            .lines()
            .count()
            .saturating_sub(STDERR_LINES);
        let stderr = departure.stderr.lines().skip(earlier);
        let stderr = stderr.map(|line| format!("stderr: {line}"));
        for line in departure.transcript.iter().cloned().chain(stderr) {
            writeln!(self.out, "         {}", indented(&line))?;
        }
        Ok(())
    }
}
