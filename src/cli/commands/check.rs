//! `tilefish check`: prints where an engine departs from the protocol.

use std::{io::Write, process::ExitCode};

use anstyle::{AnsiColor, Style};
use anyhow::Result;

use super::arena::{INTERRUPTED, Waits};
use crate::cli::shared::output::{stdout, usage};
use crate::game::Size;
use crate::host::arena::check::{Departure, Rule, Subject};
use crate::host::arena::{EngineSpec, Terms, Watch, check, is_interrupted};
use crate::notation::words::indented;

const EXAMPLES: &str = "\
Examples:
  tilefish check 'python3 bot.py'
  tilefish check ./engine dir=build --strict

The exit status is 1 if a required rule fails. The check is no sandbox: the engine runs as you.";

/// Enough for the end of a traceback, which may recur under many rules.
const STDERR_LINES: usize = 4;

/// The failures of each kind that a brief verdict names.
const BRIEF_FAILURES: usize = 2;

/// Tests an engine against the protocol, rule by rule
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The engine's command, in quotes, and then any of dir=D option.NAME=VALUE
    #[arg(value_name = "CMD", required = true)]
    engine: Vec<String>,
    /// Also require that it plays this size, such as 3x3
    #[arg(long, value_name = "ROWSxCOLUMNS", default_value_t)]
    size: Size,
    /// Fail on optional rules too
    #[arg(long, conflicts_with = "required")]
    strict: bool,
    /// Test only the rules that the arena needs
    #[arg(long)]
    required: bool,
    /// List every rule, with the lines exchanged wherever the engine departs from one
    #[arg(long, short)]
    verbose: bool,
    #[command(flatten)]
    waits: Waits,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let spec = EngineSpec::parse(&arguments.engine, &Terms::default());
    let spec = spec.map_err(|error| usage(format_args!("{error:#}")))?;
    let _watch = Watch::start()?;
    let mut checker = Checker {
        subject: Subject::new(spec, arguments.waits.patience(), arguments.size),
        out: stdout(),
        verbose: arguments.verbose,
        unexplained: false,
    };

    checker.heading("Required by the arena")?;
    let failed = ("FAIL", AnsiColor::Red.on_default().bold());
    let rules = check::required(arguments.size);
    let (first, rest) = rules.split_at(1);
    let is_alive = checker.failures(first.iter().copied(), failed, true)? == 0;
    let mut required = 1;
    let mut optional = None;
    if is_alive {
        required = checker.failures(rest.iter().copied(), failed, true)?;
    }
    if is_alive && !arguments.required && !is_interrupted() {
        checker.heading("\nOptional")?;
        let missing = ("no", AnsiColor::Yellow.on_default());
        optional = Some(checker.failures(check::optional(), missing, arguments.strict)?);
    }
    if is_interrupted() {
        return Ok(INTERRUPTED.into());
    }

    let out = &mut checker.out;
    let all = rules.len();
    if arguments.verbose {
        writeln!(out)?;
    }
    match required {
        _ if !is_alive => writeln!(out, "The other rules cannot be tested until that passes."),
        0 => writeln!(
            out,
            "All {all} required rules pass: it can enter the arena."
        ),
        _ => writeln!(out, "Required rules that fail: {required} of {all}."),
    }?;
    if let Some(failures) = optional {
        let all = check::optional().count();
        writeln!(
            out,
            "Optional rules that pass: {} of {all}.",
            all - failures
        )?;
    }
    if checker.unexplained {
        writeln!(
            checker.out,
            "--verbose lists every rule, with the lines exchanged."
        )?;
    }
    let has_failed = required > 0 || (arguments.strict && optional != Some(0));
    Ok(u8::from(has_failed).into())
}

struct Checker<W> {
    subject: Subject,
    out: W,
    verbose: bool,
    /// Whether a departure has been told without its details, or not at all.
    unexplained: bool,
}

impl<W: Write> Checker<W> {
    fn heading(&mut self, text: &str) -> Result<()> {
        if self.verbose {
            writeln!(self.out, "{text}")?;
        }
        Ok(())
    }

    /// Tests the rules, and counts those that fail. Those are printed under `mark`, if they matter.
    fn failures<'a>(
        &mut self,
        rules: impl IntoIterator<Item = &'a Rule>,
        (mark, style): (&str, Style),
        matter: bool,
    ) -> Result<usize> {
        let mut failures = 0;
        for rule in rules {
            let departure = self.subject.check(rule)?;
            if is_interrupted() {
                break;
            }
            let Some(departure) = departure else {
                let green = AnsiColor::Green.on_default();
                if self.verbose {
                    writeln!(self.out, "  {green}ok  {green:#} {}", rule.text)?;
                }
                continue;
            };
            failures += 1;
            self.unexplained = !self.verbose;
            if self.verbose || matter && failures <= BRIEF_FAILURES {
                writeln!(self.out, "  {style}{mark:4}{style:#} {}", rule.text)?;
                self.explain(&departure)?;
            }
        }
        Ok(failures)
    }

    fn explain(&mut self, departure: &Departure) -> Result<()> {
        writeln!(self.out, "       {}", indented(&departure.cause))?;
        let earlier = departure
            .stderr
            .lines()
            .count()
            .saturating_sub(if self.verbose { STDERR_LINES } else { 1 });
        let stderr = departure.stderr.lines().skip(earlier);
        let stderr = stderr.map(|line| format!("stderr: {line}"));
        for line in departure
            .transcript
            .iter()
            .filter(|_| self.verbose)
            .cloned()
            .chain(stderr)
        {
            writeln!(self.out, "         {}", indented(&line))?;
        }
        Ok(())
    }
}
