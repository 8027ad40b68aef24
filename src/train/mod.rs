//! Makes weights: trains the network, and tunes the classic evaluators.

mod checkpoint;
mod learner;
mod pool;
mod recipe;
mod selfplay;
mod starts;
mod trainer;
mod trial;
mod tune;

pub use checkpoint::write_whole;
pub use recipe::{Recipe, SHAPE};
pub use trainer::{Plan, Trainer};
pub use trial::Trial;
pub use tune::{STAGES, Tuner};
