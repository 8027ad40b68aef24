//! The evaluator that the options choose, with its weights for each stage of the game.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::Path,
    sync::Arc,
};

use super::eval::classic::{Classic, Weights};
use super::eval::network::Network;
use super::eval::other_sizes::{GridEvaluator, patterns::Patterns};
use super::eval::{AnyEvaluator, Blend, Snake};
use crate::game::{Grid, Rules, Size};

/// More than the checkpoint of the largest network that a shape can describe.
const LARGEST_FILE: u64 = 4 << 30;

/// Each stage's lowest largest tile, from zero upward, and its evaluator.
#[derive(Clone)]
pub struct StagedEvaluator(Vec<(u32, AnyEvaluator)>);

impl StagedEvaluator {
    /// The built-in weights of a classic evaluator, or else the network.
    pub fn built_in(classic: Option<Classic>, network: &Arc<Network>) -> Self {
        match classic {
            None => Self::network(Arc::clone(network)),
            Some(classic) => Self::classic(&Weights::classic(classic)),
        }
    }

    pub fn network(network: Arc<Network>) -> Self {
        Self(vec![(0, AnyEvaluator::Network(network))])
    }

    pub fn classic(weights: &Weights) -> Self {
        let evaluator = |stage: &[f64]| match weights.evaluator {
            Classic::Snake => AnyEvaluator::Snake(Arc::new(Snake::new(
                &std::array::from_fn(|place| stage[place]),
                weights.largest_corner_only,
            ))),
            Classic::Blend => {
                AnyEvaluator::Blend(Blend(std::array::from_fn(|feature| stage[feature])))
            }
        };
        Self(
            weights
                .stages
                .iter()
                .map(|stage| (stage.from_tile, evaluator(&stage.weights)))
                .collect(),
        )
    }

    /// Reads weights for a classic evaluator, or else for the network, or says why not.
    pub fn read(path: &Path, classic: Option<Classic>) -> Result<Self, String> {
        let misplaced = |name| {
            format!("it holds weights for the {name} evaluator; set Evaluator to {name} first")
        };
        let bytes = match classic {
            None => read_if_it_starts(path, Network::MAGIC),
            Some(_) => read_start(path),
        };
        let bytes = bytes.map_err(|error| error.to_string())?;
        if bytes.starts_with(Network::MAGIC) {
            return match classic {
                None => Network::from_bytes(&bytes)
                    .map(|network| Self::network(network.into()))
                    .map_err(|error| error.to_string()),
                Some(_) => Err(misplaced("default")),
            };
        }
        #[cfg(feature = "analysis")]
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        #[cfg(not(feature = "analysis"))]
        let text = String::from_utf8_lossy(&bytes);
        match (Weights::from_json(&text), classic) {
            (Ok(weights), _) if Some(weights.evaluator) == classic => Ok(Self::classic(&weights)),
            (Ok(weights), _) => Err(misplaced(weights.evaluator.name())),
            (Err(cause), Some(_)) => Err(cause),
            (Err(_), None) => Err(Network::FOREIGN.into()),
        }
    }

    /// The stage that `board` is in. A search keeps its root's, so that all its values compare.
    pub fn stage(&self, board: Grid) -> usize {
        if self.0.len() == 1 {
            0
        } else {
            self.0
                .partition_point(|&(from_tile, _)| u64::from(from_tile) <= board.largest_tile())
                - 1
        }
    }

    /// The evaluator of a stage, for a search from this board.
    pub fn at(&self, stage: usize, board: Grid, patterns: Option<Patterns>) -> AnyEvaluator {
        AnyEvaluator::Grid(match &self.0[stage].1 {
            evaluator if board.size() == Size::USUAL => return evaluator.clone(),
            AnyEvaluator::Snake(_) => GridEvaluator::Snake,
            AnyEvaluator::Blend(blend) => GridEvaluator::Blend(blend.clone()),
            _ => match patterns.filter(|_| Patterns::suit(board)) {
                Some(patterns) => GridEvaluator::Patterns(patterns),
                None => GridEvaluator::Order,
            },
        })
    }

    pub fn is(&self, network: &Arc<Network>) -> bool {
        matches!(&self.0[0].1, AnyEvaluator::Network(own) if Arc::ptr_eq(own, network))
    }

    /// The rules that it learned, if it is a network.
    pub fn learned(&self) -> Option<Rules> {
        match &self.0[0].1 {
            AnyEvaluator::Network(network) => Some(network.rules),
            _ => None,
        }
    }
}

/// A network, and the checksum of its file.
pub fn read_network(path: &Path) -> io::Result<(Network, u32)> {
    let bytes = read_if_it_starts(path, Network::MAGIC)?;
    Ok((Network::from_bytes(&bytes)?, crc32fast::hash(&bytes)))
}

/// The whole of a file that has this start. Of any other, only enough to say what is wrong.
pub fn read_if_it_starts(path: &Path, start: &[u8]) -> io::Result<Vec<u8>> {
    let bytes = read_start(path)?;
    match bytes.starts_with(start) {
        true if path.metadata()?.len() > LARGEST_FILE => Err(io::Error::other("it is over 4 GiB")),
        true => fs::read(path),
        false => Ok(bytes),
    }
}

/// The first mebibyte of a file, which is more than any classic weights take.
fn read_start(path: &Path) -> io::Result<Vec<u8>> {
    // Opening a pipe or reading a device could wait for ever.
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(1 << 20).read_to_end(&mut bytes)?;
    Ok(bytes)
}
