//! What an engine can do wrong, and how long the referee waits before it says so.

use std::time::Duration;

use crate::analysis::record::Ending;

/// How long the referee waits.
#[derive(Clone, Copy, Debug)]
pub struct Patience {
    /// For an engine to be ready, after a start or a `newgame`.
    pub startup: Duration,
    /// Beyond a time limit, before a late move forfeits.
    pub margin: Duration,
    /// For a move that has no time limit.
    pub timeout: Duration,
}

#[derive(Clone, Debug)]
pub struct Fault {
    pub kind: Ending,
    pub cause: String,
}

/// Why an exchange gave no result.
#[derive(Clone, Debug)]
pub enum Stop {
    Fault(Fault),
    Interrupted,
}

impl Stop {
    pub fn fault(kind: Ending, cause: impl Into<String>) -> Self {
        let cause = cause.into();
        Self::Fault(Fault { kind, cause })
    }

    pub fn extra_answer() -> Self {
        Self::fault(Ending::ExtraAnswer, "sent a bestmove that no go asked for")
    }
}
