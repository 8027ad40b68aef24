//! The flags of every subcommand that reads a file of boards.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use encoding_rs::Encoding;

use crate::game::Size;
use crate::notation::{Notation, Style, file::Format};

#[derive(clap::Args)]
#[command(next_help_heading = "Reading boards")]
pub struct Reading {
    /// How cells are written: as tile values, exponents, 16 digits from the top left, or a 64-bit number whose lowest four bits are the top left
    #[arg(long, default_value = "tiles", ignore_case = true, value_parser = notation())]
    notation: Notation,
    /// The size of every board, such as 3x3 [default: what its rows give, or else 4x4]
    #[arg(long, value_name = "ROWSxCOLUMNS")]
    pub size: Option<Size>,
    /// In a table, the board's first column, or all its columns with commas; by heading, or by number from 1
    #[arg(long, value_name = "COLUMNS")]
    columns: Option<String>,
    /// The encoding of a file without a byte-order mark, such as utf-16le or windows-1252 [default: utf-8]
    #[arg(long, value_name = "LABEL", value_parser = encoding)]
    encoding: Option<&'static Encoding>,
}

impl Reading {
    pub fn format(&self) -> Format {
        Format {
            style: Style {
                notation: self.notation,
                size: self.size,
            },
            columns: self.columns.clone(),
            encoding: self.encoding,
        }
    }
}

pub fn notation() -> impl TypedValueParser<Value = Notation> {
    PossibleValuesParser::new(Notation::NAMES)
        .map(|name| Notation::named(&name).unwrap_or_default())
}

fn encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or("write a label such as utf-16le, windows-1252 or shift_jis")
}
