//! The referee: runs protocol engines through games, and checks them against the protocol.

pub mod check;
mod entrant;
mod fault;
mod ledger;
mod player;
mod process;
mod referee;
mod schedule;
mod seat;
mod spec;
mod tournament;

pub use entrant::{Entrant, try_out};
pub use fault::Patience;
pub use ledger::Ledger;
pub use process::{Watch, is_interrupted};
pub use referee::Rules;
pub use schedule::{Schedule, Shard};
pub use spec::{EngineSpec, Settings, milliseconds, name_apart, option_from, roster_line};
pub use tournament::Tournament;
