//! The network's weights file. `docs/evaluators.md` gives the format.

use std::io;

use super::{Network, Shape, shape::ShapeError};

const MAGIC: &[u8; 8] = b"TFISHNET";
const VERSION: u32 = 1;
/// The magic, the version, the length of the file and the checksum of all that follows.
const HEADER: usize = 20;

#[derive(Debug, thiserror::Error)]
pub enum NetworkError {
    #[error("it is not a Tilefish network; `tilefish train` makes one")]
    Foreign,
    #[error("its format version is {0}, and this Tilefish reads version {VERSION}")]
    Version(u32),
    #[error("it is cut short after {0} bytes")]
    Cut(usize),
    #[error("it is damaged: {0}")]
    Damaged(&'static str),
    #[error("it is damaged: {0}")]
    Shape(#[from] ShapeError),
    #[error("its weights do not fit in memory: {0}")]
    Memory(#[from] io::Error),
}

const WRONG_SIZE: NetworkError = NetworkError::Damaged("its size does not fit its shape");

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    let (first, rest) = bytes.split_first_chunk()?;
    *bytes = rest;
    Some(*first)
}

impl Network {
    pub fn to_bytes(&self) -> Vec<u8> {
        let shape = self.shape.to_string();
        let mut body = Vec::new();
        body.extend((shape.len() as u32).to_le_bytes());
        body.extend(shape.bytes());
        body.extend(self.horizon.to_le_bytes());
        body.extend(self.output_bias.to_le_bytes());
        for (block, lane) in self.units() {
            body.extend(block.biases[lane].to_le_bytes());
            body.extend(block.outputs[lane][0].to_le_bytes());
            body.extend(
                block
                    .weights
                    .iter()
                    .flat_map(|pairs| pairs.0[lane])
                    .flat_map(i16::to_le_bytes),
            );
        }
        body.extend_from_slice(bytemuck::cast_slice(&self.rows));
        let numbers = [
            VERSION,
            (HEADER + body.len()) as u32,
            crc32fast::hash(&body),
        ];
        [MAGIC, numbers.map(u32::to_le_bytes).as_flattened(), &body].concat()
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        let mut body = bytes.strip_prefix(MAGIC).ok_or(NetworkError::Foreign)?;
        let mut number = || {
            take(&mut body)
                .map(u32::from_le_bytes)
                .ok_or(NetworkError::Cut(bytes.len()))
        };
        match number()? {
            VERSION => {}
            other => return Err(NetworkError::Version(other)),
        }
        let (length, checksum) = (number()? as usize, number()?);
        if bytes.len() < length {
            Err(NetworkError::Cut(bytes.len()))
        } else if bytes.len() > length || crc32fast::hash(body) != checksum {
            Err(NetworkError::Damaged("its checksum does not match"))
        } else {
            Self::from_body(body)
        }
    }

    /// The shipped network. A test checks its checksum, so that no start has to.
    pub fn embedded() -> std::sync::Arc<Self> {
        static FILE: &[u8] = include_bytes!("../../../assets/default.net");
        static NETWORK: std::sync::LazyLock<std::sync::Arc<Network>> =
            std::sync::LazyLock::new(|| {
                Network::from_body(&FILE[HEADER..])
                    .expect("memory for the embedded network")
                    .into()
            });
        NETWORK.clone()
    }

    fn from_body(mut body: &[u8]) -> Result<Self, NetworkError> {
        let body = &mut body;
        let length = u32::from_le_bytes(take(body).ok_or(WRONG_SIZE)?);
        let shape: Shape =
            String::from_utf8_lossy(body.split_off(..length as usize).ok_or(WRONG_SIZE)?)
                .parse()?;
        if body.len() != 8 + shape.hidden * (6 + 2 * shape.width) + shape.rows() * shape.width {
            return Err(WRONG_SIZE);
        }
        let horizon = f32::from_le_bytes(take(body).ok_or(WRONG_SIZE)?);
        if !(2.0..=1e6).contains(&horizon) {
            return Err(NetworkError::Damaged(
                "its horizon is not between 2 and 1,000,000 moves",
            ));
        }
        let mut network = Self::new(shape, horizon)?;
        network.read_weights(body).ok_or(WRONG_SIZE)?;
        Ok(network)
    }

    fn read_weights(&mut self, body: &mut &[u8]) -> Option<()> {
        self.output_bias = i32::from_le_bytes(take(body)?);
        for block in &mut self.blocks {
            for lane in 0..16 {
                block.biases[lane] = i32::from_le_bytes(take(body)?);
                block.outputs[lane][0] = i16::from_le_bytes(take(body)?);
                for weight in block
                    .weights
                    .iter_mut()
                    .flat_map(|pairs| &mut pairs.0[lane])
                {
                    *weight = i16::from_le_bytes(take(body)?);
                }
            }
        }
        self.rows.copy_from_slice(bytemuck::cast_slice(body));
        Some(())
    }
}
