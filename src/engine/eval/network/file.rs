//! The network's weights file. `docs/evaluators.md` gives the format.

use std::{
    fmt::Display,
    io,
    sync::{Arc, OnceLock},
};

use super::head::{ACTIVATION_UNIT, HIDDEN_UNIT, OUTPUT_UNIT, ROW_UNIT};
use super::{Kept, Network, Shape, key_count};
use crate::engine::platform::Data;
use crate::game::Rules;

const VERSION: u32 = 3;
/// The magic, the version, the length of the file and the checksum of all that follows.
const HEADER: usize = 20;
/// What the tensors mean. A network that computes anything else from them gets another name.
const ARCHITECTURE: &str = "patterns-relu-odds";

fn damaged(cause: impl Display) -> io::Error {
    io::Error::other(format!("it is damaged: {cause}"))
}

fn wrong_size() -> io::Error {
    damaged("its size does not fit its shape")
}

/// What is left to read of a file.
struct Rest<'a>(&'a [u8]);

impl<'a> Rest<'a> {
    fn bytes(&mut self, count: usize) -> io::Result<&'a [u8]> {
        self.0.split_off(..count).ok_or_else(wrong_size)
    }

    fn array<const N: usize>(&mut self) -> io::Result<[u8; N]> {
        Ok(self.bytes(N)?.as_chunks().0[0])
    }

    /// Bytes that follow their count.
    fn counted(&mut self) -> io::Result<&'a [u8]> {
        let count = u32::from_le_bytes(self.array()?);
        self.bytes(count as usize)
    }

    fn tensor(&mut self, name: &str, size: usize) -> io::Result<&'a [u8]> {
        if self.counted()? != name.as_bytes() {
            return Err(damaged("its tensors are not those of its architecture"));
        }
        Some(self.counted()?)
            .filter(|bytes| bytes.len() == size)
            .ok_or_else(wrong_size)
    }
}

fn read_rules(rest: &mut Rest) -> io::Result<Rules> {
    let ([rows, columns], four_chance) = (rest.array()?, f64::from_le_bytes(rest.array()?));
    if [rows, columns] != [4, 4] {
        return Err(io::Error::other(format!(
            "it is for {rows}x{columns}, and this Tilefish runs networks for 4x4"
        )));
    }
    let rules = (0.0..=100.0)
        .contains(&four_chance)
        .then(|| Rules::USUAL.with_fours(four_chance));
    rules.ok_or_else(|| damaged("its odds of a 4 are no percent"))
}

impl Network {
    pub const MAGIC: &[u8; 8] = b"TFISHNET";
    pub const FOREIGN: &str = "it is not a Tilefish network; `tilefish train` makes one";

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
        file.extend([
            self.rules.size.rows() as u8,
            self.rules.size.columns() as u8,
        ]);
        file.extend(self.rules.four_chance.to_le_bytes());
        for (name, floats) in self.layers.tensors() {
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

    pub fn from_bytes(bytes: &[u8]) -> io::Result<Self> {
        Self::read(bytes, |body, checksum| crc32fast::hash(body) == checksum)
    }

    /// The shipped network. A test checks its checksum, so that no start has to.
    pub fn embedded() -> io::Result<Arc<Self>> {
        static NETWORK: OnceLock<Arc<Network>> = OnceLock::new();
        if let Some(network) = NETWORK.get() {
            return Ok(Arc::clone(network));
        }
        let network = Self::read(Data::Network.bytes(), |_, _| true)?;
        Ok(Arc::clone(NETWORK.get_or_init(|| network.into())))
    }

    fn read(bytes: &[u8], is_intact: fn(&[u8], u32) -> bool) -> io::Result<Self> {
        let mut rest = Rest(
            bytes
                .strip_prefix(Self::MAGIC)
                .ok_or_else(|| io::Error::other(Self::FOREIGN))?,
        );
        let cut = || io::Error::other(format!("it is cut short after {} bytes", bytes.len()));
        let mut number = || rest.array().map(u32::from_le_bytes).map_err(|_| cut());
        let version = number()?;
        if !(1..=VERSION).contains(&version) {
            return Err(io::Error::other(format!(
                "its format version is {version}, and this Tilefish reads versions 1 to {VERSION}"
            )));
        }
        let (length, checksum) = (number()? as usize, number()?);
        if bytes.len() < length {
            return Err(cut());
        }
        if bytes.len() > length || !is_intact(rest.0, checksum) {
            return Err(damaged("its checksum does not match"));
        }
        if version > 1 {
            let architecture = String::from_utf8_lossy(rest.counted()?);
            if architecture != ARCHITECTURE {
                let architecture: String = architecture.chars().take(40).collect();
                return Err(io::Error::other(format!(
                    "its architecture is {architecture:?}, and this Tilefish runs {ARCHITECTURE:?}"
                )));
            }
        }
        let shape: Shape = String::from_utf8_lossy(rest.counted()?)
            .parse()
            .map_err(damaged)?;
        let horizon = f32::from_le_bytes(rest.array()?);
        if !(2.0..=1e6).contains(&horizon) {
            return Err(damaged("its horizon is not between 2 and 1,000,000 moves"));
        }
        // Every network of an earlier version learned the usual rules.
        let rules = if version > 2 {
            read_rules(&mut rest)?
        } else {
            Rules::USUAL
        };
        if rest.0.len() < shape.fixed_rows() * shape.width + key_count(&shape) / 8 {
            return Err(wrong_size());
        }
        let mut network = Self {
            rules,
            ..Self::new(shape, horizon)?
        };
        let rows = if version == 1 {
            network.read_version_1(&mut rest)?
        } else {
            network.read_tensors(&mut rest)?
        };
        if !rest.0.is_empty() || rows.len() > network.rows.len() {
            return Err(wrong_size());
        }
        network.rows[..rows.len()].copy_from_slice(bytemuck::cast_slice(rows));
        Ok(network)
    }

    /// Reads all but the rows, and returns those.
    fn read_tensors<'a>(&mut self, rest: &mut Rest<'a>) -> io::Result<&'a [u8]> {
        self.change_layers(|layers| {
            layers.tensors_mut().try_for_each(|(name, floats)| {
                let bytes = rest.tensor(name, size_of_val(floats))?;
                for (float, &bytes) in floats.iter_mut().zip(bytes.as_chunks().0) {
                    *float = f32::from_le_bytes(bytes);
                }
                let finite = floats.iter().all(|float| float.is_finite());
                finite
                    .then_some(())
                    .ok_or_else(|| damaged("a weight is not a number"))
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
    fn read_version_1<'a>(&mut self, rest: &mut Rest<'a>) -> io::Result<&'a [u8]> {
        let width = self.shape.width;
        let long = |rest: &mut Rest, unit: f32| {
            rest.array()
                .map(|bytes| i32::from_le_bytes(bytes) as f32 / unit)
        };
        let short = |rest: &mut Rest, unit: f32| {
            rest.array()
                .map(|bytes| f32::from(i16::from_le_bytes(bytes)) / unit)
        };
        self.change_layers(|layers| {
            let head = &mut layers.heads[0];
            head.output_biases[0] = long(rest, ACTIVATION_UNIT * OUTPUT_UNIT)?;
            for (unit, weights) in head.hidden_weights.chunks_mut(width).enumerate() {
                head.hidden_biases[unit] = long(rest, ROW_UNIT * HIDDEN_UNIT)?;
                head.output_weights[unit] = short(rest, OUTPUT_UNIT)?;
                for weight in weights {
                    *weight = short(rest, HIDDEN_UNIT)?;
                }
            }
            io::Result::Ok(())
        })?;
        rest.bytes(self.shape.rows() * width)
    }
}
