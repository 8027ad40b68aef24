//! The evaluator that the options choose, with its weights for each stage of the game.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
    sync::Arc,
};

use crate::{
    eval::{
        Blend, Snake,
        classic::{Classic, Weights},
        network::Network,
    },
    game::Board,
    search::AnyEvaluator,
};

/// More than the checkpoint of the largest network that a shape can describe.
const LARGEST_FILE: u64 = 4 << 30;

/// Each stage's lowest largest tile, from zero upward, and its evaluator.
#[derive(Clone)]
pub struct StagedEvaluator(Vec<(u32, AnyEvaluator)>);

impl StagedEvaluator {
    /// The built-in weights of a classic evaluator, or else of the network.
    pub fn embedded(classic: Option<Classic>) -> Self {
        classic.map_or_else(
            || Self::network(Network::embedded()),
            |classic| Self::classic(&Weights::classic(classic)),
        )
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
        let bytes = read_weights_file(path).map_err(|error| error.to_string())?;
        let mut text = String::new();
        let start = &bytes[..bytes.len().min(1 << 20)];
        encoding_rs_io::DecodeReaderBytesBuilder::new()
            .strip_bom(true)
            .build(start)
            .read_to_string(&mut text)
            .ok();
        let misplaced = |name| {
            format!("it holds weights for the {name} evaluator; set Evaluator to {name} first")
        };
        match (classic, Weights::from_json(&text)) {
            (Some(classic), Ok(weights)) if weights.evaluator == classic => {
                Ok(Self::classic(&weights))
            }
            (_, Ok(weights)) => Err(misplaced(weights.evaluator.name())),
            (Some(_), Err(_)) if Network::from_bytes(&bytes).is_ok() => Err(misplaced("default")),
            (Some(_), Err(cause)) => Err(cause),
            (None, Err(_)) => Network::from_bytes(&bytes)
                .map(|network| Self::network(network.into()))
                .map_err(|error| error.to_string()),
        }
    }

    /// The stage that `board` is in. A search keeps its root's, so that all its values compare.
    pub fn stage(&self, board: Board) -> usize {
        if self.0.len() == 1 {
            0
        } else {
            self.0
                .partition_point(|&(from_tile, _)| from_tile <= board.largest_tile())
                - 1
        }
    }

    pub fn at(&self, stage: usize) -> AnyEvaluator {
        self.0[stage].1.clone()
    }
}

/// A network, and the checksum of its file.
pub fn read_network(path: &Path) -> anyhow::Result<(Network, u32)> {
    let bytes = read_weights_file(path)?;
    Ok((Network::from_bytes(&bytes)?, crc32fast::hash(&bytes)))
}

pub fn read_weights_file(path: &Path) -> io::Result<Vec<u8>> {
    // Opening a pipe or reading a device could wait for ever.
    let metadata = path.metadata()?;
    if !metadata.is_file() || metadata.len() > LARGEST_FILE {
        return Err(io::Error::other("it is not a plain file of at most 4 GiB"));
    }
    let mut bytes = Vec::new();
    File::open(path)?
        .take(LARGEST_FILE)
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}
