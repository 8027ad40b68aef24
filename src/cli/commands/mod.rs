//! One file a subcommand: arguments in, and printing out.

mod arena;
mod bench;
mod best;
mod board;
mod check;
mod completions;
mod odds;
mod play;
mod quiz;
mod report;
mod review;
mod solve;
mod train;
mod tune;

#[derive(clap::Subcommand)]
pub enum Command {
    Best(best::Arguments),
    Odds(odds::Arguments),
    Board(board::Arguments),
    Play(play::Arguments),
    Bench(bench::Arguments),
    Arena(Box<arena::Arguments>),
    Report(report::Arguments),
    Check(check::Arguments),
    Review(review::Arguments),
    Quiz(quiz::Arguments),
    Solve(solve::Arguments),
    Train(train::Arguments),
    Tune(tune::Arguments),
    Completions(completions::Arguments),
}

impl Command {
    pub fn run(self) -> anyhow::Result<std::process::ExitCode> {
        match self {
            Self::Best(arguments) => best::run(arguments),
            Self::Odds(arguments) => odds::run(arguments),
            Self::Board(arguments) => board::run(arguments),
            Self::Play(arguments) => play::run(arguments),
            Self::Bench(arguments) => bench::run(arguments),
            Self::Arena(arguments) => arena::run(*arguments),
            Self::Report(arguments) => report::run(arguments),
            Self::Check(arguments) => check::run(arguments),
            Self::Review(arguments) => review::run(arguments),
            Self::Quiz(arguments) => quiz::run(arguments),
            Self::Solve(arguments) => solve::run(arguments),
            Self::Train(arguments) => train::run(arguments),
            Self::Tune(arguments) => tune::run(arguments),
            Self::Completions(arguments) => completions::run(arguments),
        }
    }
}
