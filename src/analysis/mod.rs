//! What can be said of games and boards: their records, statistics, luck, odds and mistakes.

#[cfg(test)]
pub mod bots;
pub mod judge;
pub mod odds;
pub mod record;
pub mod review;
pub mod stats;
