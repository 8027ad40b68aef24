//! The network's weights file. `docs/evaluators.md` gives the format.

use std::{
    io,
    sync::{Arc, OnceLock},
};

use super::{
    Kept, Network, Shape,
    head::{ACTIVATION_UNIT, HIDDEN_UNIT, OUTPUT_UNIT, ROW_UNIT},
    key_count,
    shape::ShapeError,
};

const VERSION: u32 = 2;
/// The magic, the version, the length of the file and the checksum of all that follows.
const HEADER: usize = 20;
/// What the tensors mean. A network that computes anything else from them gets another name.
const ARCHITECTURE: &str = "patterns-relu-odds";

#[derive(Debug, thiserror::Error)]
pub enum NetworkError {
    #[error("it is not a Tilefish network; `tilefish train` makes one")]
    Foreign,
    #[error("its format version is {0}, and this Tilefish reads versions 1 to {VERSION}")]
    Version(u32),
    #[error("its architecture is {0:?}, and this Tilefish runs {ARCHITECTURE:?}")]
    Architecture(String),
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

/// What is left to read of a file.
struct Rest<'a>(&'a [u8]);

impl<'a> Rest<'a> {
    fn bytes(&mut self, count: usize) -> Result<&'a [u8], NetworkError> {
        self.0.split_off(..count).ok_or(WRONG_SIZE)
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N], NetworkError> {
        Ok(self.bytes(N)?.as_chunks().0[0])
    }

    /// Bytes that follow their count.
    fn counted(&mut self) -> Result<&'a [u8], NetworkError> {
        let count = u32::from_le_bytes(self.array()?);
        self.bytes(count as usize)
    }

    fn tensor(&mut self, name: &str, size: usize) -> Result<&'a [u8], NetworkError> {
        if self.counted()? != name.as_bytes() {
            return Err(NetworkError::Damaged(
                "its tensors are not those of its architecture",
            ));
        }
        Some(self.counted()?)
            .filter(|bytes| bytes.len() == size)
            .ok_or(WRONG_SIZE)
    }
}

impl Network {
    pub const MAGIC: &[u8; 8] = b"TFISHNET";

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = vec![0; HEADER];
        let counted = |file: &mut Vec<u8>, parts: [&[u8]; 2]| {
            for bytes in parts {
                file.extend((bytes.len() as u32).to_le_bytes());
                file.extend(bytes);
            }
        };
        counted(
            &mut file,
            [ARCHITECTURE.as_bytes(), self.shape.to_string().as_bytes()],
        );
        file.extend(self.horizon.to_le_bytes());
        for (name, floats) in self.head.tensors() {
            let bytes = Vec::from_iter(floats.iter().flat_map(|float| float.to_le_bytes()));
            counted(&mut file, [name.as_bytes(), &bytes]);
        }
        let bits = Vec::from_iter(self.kept.bits().flat_map(u32::to_le_bytes));
        counted(&mut file, [b"kept", &bits]);
        let rows = &self.rows[..self.kept.rows() * self.shape.width];
        counted(&mut file, [b"rows", bytemuck::cast_slice(rows)]);
        let numbers = [VERSION, file.len() as u32, crc32fast::hash(&file[HEADER..])];
        file[..HEADER]
            .copy_from_slice(&[Self::MAGIC, numbers.map(u32::to_le_bytes).as_flattened()].concat());
        file
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        Self::read(bytes, |body, checksum| crc32fast::hash(body) == checksum)
    }

    /// The shipped network. A test checks its checksum, so that no start has to.
    pub fn embedded() -> Arc<Self> {
        static FILE: &[u8] = include_bytes!("../../../assets/default.net");
        static NETWORK: OnceLock<Arc<Network>> = OnceLock::new();
        let read = || Self::read(FILE, |_, _| true).expect("memory for the embedded network");
        Arc::clone(NETWORK.get_or_init(|| read().into()))
    }

    fn read(bytes: &[u8], is_intact: fn(&[u8], u32) -> bool) -> Result<Self, NetworkError> {
        let mut rest = Rest(
            bytes
                .strip_prefix(Self::MAGIC)
                .ok_or(NetworkError::Foreign)?,
        );
        let mut number = || {
            rest.array()
                .map(u32::from_le_bytes)
                .map_err(|_| NetworkError::Cut(bytes.len()))
        };
        let version = number()?;
        if !(1..=VERSION).contains(&version) {
            return Err(NetworkError::Version(version));
        }
        let (length, checksum) = (number()? as usize, number()?);
        if bytes.len() < length {
            return Err(NetworkError::Cut(bytes.len()));
        }
        if bytes.len() > length || !is_intact(rest.0, checksum) {
            return Err(NetworkError::Damaged("its checksum does not match"));
        }
        if version > 1 {
            let architecture = String::from_utf8_lossy(rest.counted()?);
            if architecture != ARCHITECTURE {
                return Err(NetworkError::Architecture(
                    architecture.chars().take(40).collect(),
                ));
            }
        }
        let shape: Shape = String::from_utf8_lossy(rest.counted()?).parse()?;
        let horizon = f32::from_le_bytes(rest.array()?);
        if !(2.0..=1e6).contains(&horizon) {
            return Err(NetworkError::Damaged(
                "its horizon is not between 2 and 1,000,000 moves",
            ));
        }
        if rest.0.len() < shape.fixed_rows() * shape.width + key_count(&shape) / 8 {
            return Err(WRONG_SIZE);
        }
        let mut network = Self::new(shape, horizon)?;
        let rows = if version == 1 {
            network.read_version_1(&mut rest)?
        } else {
            network.read_tensors(&mut rest)?
        };
        if !rest.0.is_empty() || rows.len() > network.rows.len() {
            return Err(WRONG_SIZE);
        }
        network.rows[..rows.len()].copy_from_slice(bytemuck::cast_slice(rows));
        Ok(network)
    }

    /// Reads all but the rows, and returns those.
    fn read_tensors<'a>(&mut self, rest: &mut Rest<'a>) -> Result<&'a [u8], NetworkError> {
        self.change_head(|head| {
            head.tensors_mut().try_for_each(|(name, floats)| {
                let bytes = rest.tensor(name, size_of_val(floats))?;
                for (float, &bytes) in floats.iter_mut().zip(bytes.as_chunks().0) {
                    *float = f32::from_le_bytes(bytes);
                }
                let finite = floats.iter().all(|float| float.is_finite());
                finite
                    .then_some(())
                    .ok_or(NetworkError::Damaged("a weight is not a number"))
            })
        })?;
        let bits = rest.tensor("kept", key_count(&self.shape) / 8)?;
        self.kept = Kept::new(
            &self.shape,
            bits.as_chunks().0.iter().copied().map(u32::from_le_bytes),
        )?;
        rest.tensor("rows", self.kept.rows() * self.shape.width)
    }

    /// Version 1 has one output and no large pattern, and holds its head in integers.
    fn read_version_1<'a>(&mut self, rest: &mut Rest<'a>) -> Result<&'a [u8], NetworkError> {
        let width = self.shape.width;
        let long = |rest: &mut Rest, unit: f32| {
            rest.array()
                .map(|bytes| i32::from_le_bytes(bytes) as f32 / unit)
        };
        let short = |rest: &mut Rest, unit: f32| {
            rest.array()
                .map(|bytes| f32::from(i16::from_le_bytes(bytes)) / unit)
        };
        self.change_head(|head| {
            head.output_biases[0] = long(rest, ACTIVATION_UNIT * OUTPUT_UNIT)?;
            for (unit, weights) in head.hidden_weights.chunks_mut(width).enumerate() {
                head.hidden_biases[unit] = long(rest, ROW_UNIT * HIDDEN_UNIT)?;
                head.output_weights[unit] = short(rest, OUTPUT_UNIT)?;
                for weight in weights {
                    *weight = short(rest, HIDDEN_UNIT)?;
                }
            }
            Ok::<_, NetworkError>(())
        })?;
        rest.bytes(self.shape.rows() * width)
    }
}
