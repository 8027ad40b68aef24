//! Reads a results file a line at a time, in memory that does not grow with it.

use std::{
    collections::HashSet,
    fs::File,
    io::{BufRead, BufReader, Read},
    path::Path,
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use encoding_rs::UTF_8;
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::Deserialize;

use super::{Entry, MOST_MOVES, VERSION};
use crate::game::Size;

/// Far beyond the longest possible game on 16 cells, which is under 300 kB. Larger boards get room for their moves too.
const LONGEST_LINE: u64 = 16 << 20;

/// How every line that we write begins.
const LINE_START: &str = r#"{"type":""#;
/// How every file begins. Inside a line's strings, its quotes would be escaped.
const FILE_START: &str = r#"{"type":"tilefish-results""#;

/// The entries of a results file. An error names the file and the line, and ends the entries.
///
/// The first entry is a setup, and a game comes after the conditions of its engines. A last
/// line that was cut short, as by `kill -9` or a full disk, is passed over, even if another file
/// has been joined on after it.
pub struct Reader<'a> {
    source: Box<dyn BufRead + 'a>,
    name: String,
    line: Vec<u8>,
    line_number: u64,
    /// That of the last setup.
    size: Option<Size>,
    engines: HashSet<String>,
    cut_bytes: u64,
    cut_lines: Vec<u64>,
    /// The first line of a file that was joined on in the middle of a line.
    joined: Option<String>,
    failed: bool,
}

impl<'a> Reader<'a> {
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).with_context(|| format!("cannot open {}", path.display()))?;
        Ok(Self::new(file, &path.display().to_string()))
    }

    /// Reads from `source`, which errors call `name`.
    pub fn new(source: impl Read + 'a, name: &str) -> Self {
        let decoded = DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(source);
        Self {
            source: Box::new(BufReader::with_capacity(1 << 18, decoded)),
            name: name.into(),
            line: Vec::new(),
            line_number: 0,
            size: None,
            engines: HashSet::new(),
            cut_bytes: 0,
            cut_lines: Vec::new(),
            joined: None,
            failed: false,
        }
    }

    /// The length of the unfinished last line that was passed over, or 0. Known at the end.
    pub fn cut_bytes(&self) -> u64 {
        self.cut_bytes
    }

    /// A warning for each unfinished line that has been passed over.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let name = &self.name;
        let inner = self.cut_lines.iter();
        let inner =
            inner.map(move |line| format!("the unfinished line {line} of {name} is left out"));
        inner.chain(
            (self.cut_bytes > 0).then(|| format!("the unfinished last line of {name} is left out")),
        )
    }

    fn read_entry(&mut self) -> Result<Option<Entry>> {
        loop {
            let is_large = self.size.is_some_and(|size| size.area() > 16);
            let longest = LONGEST_LINE + if is_large { 2 * MOST_MOVES } else { 0 };
            self.line.clear();
            if let Some(joined) = self.joined.take() {
                self.line = joined.into_bytes();
            } else {
                self.line_number += 1;
                let mut source = (&mut self.source).take(longest);
                source.read_until(b'\n', &mut self.line)?;
            }
            let length = self.line.len() as u64;
            if length == 0 {
                return Ok(None);
            }
            ensure!(length < longest, "the line is too long for a game");
            // Files joined end to end may each bring a byte-order mark.
            let text = UTF_8.decode_with_bom_removal(&self.line).0;
            let mut line = &*text;
            if line.trim_ascii().is_empty() {
                continue;
            }
            let mut parsed = serde_json::from_str(line);
            if parsed.is_err()
                && let Some((at, _)) = line.match_indices(FILE_START).find(|&(at, _)| at > 0)
            {
                self.joined = Some(line[at..].into());
                line = line[..at].trim_end_matches(|c: char| !c.is_ascii());
                parsed = serde_json::from_str(line);
            }
            match parsed {
                Ok(entry) => return self.admit(entry).map(Some),
                Err(error) if !is_cut(line, &error) => return Err(self.explain(line, &error)),
                Err(_) if self.joined.is_some() => self.cut_lines.push(self.line_number),
                Err(_) => self.cut_bytes = length,
            }
        }
    }

    fn admit(&mut self, entry: Entry) -> Result<Entry> {
        match &entry {
            Entry::Setup(setup) => {
                check_version(setup.version.into())?;
                self.size = Some(setup.size);
            }
            _ if self.size.is_none() => bail!("the results file's first line is missing"),
            Entry::Engine(conditions) => {
                self.engines.extend(
                    conditions
                        .failure
                        .is_none()
                        .then(|| conditions.name.clone()),
                );
            }
            Entry::Game(game) => {
                let size = game.start.size();
                ensure!(
                    self.size == Some(size),
                    "the game is on {size}, which is not the size of its file"
                );
                for name in game.engines() {
                    ensure!(
                        self.engines.contains(name),
                        "no earlier line gives the conditions of engine {name:?}"
                    );
                }
            }
        }
        Ok(entry)
    }

    fn explain(&self, line: &str, error: &serde_json::Error) -> anyhow::Error {
        /// All that every version's first line is sure to hold.
        #[derive(Deserialize)]
        struct Header {
            r#type: String,
            version: u64,
        }

        let header = serde_json::from_str::<Header>(line).ok();
        let header = header.filter(|header| header.r#type == "tilefish-results");
        match header.map(|header| check_version(header.version)) {
            Some(Err(newer)) => newer,
            None if self.size.is_none() && !line.contains("\"tilefish-results\"") => {
                anyhow!("this is not a Tilefish results file")
            }
            _ => {
                // The parser sees one line, so its own line number would mislead.
                let cause = error.to_string();
                let cause = cause.split(" at line ").next().unwrap_or_default();
                anyhow!("the line is damaged: {cause}")
            }
        }
    }
}

fn check_version(version: u64) -> Result<()> {
    ensure!(
        (1..=VERSION.into()).contains(&version),
        "the results are in format version {version}, and this Tilefish reads up to version \
         {VERSION}; install a newer one"
    );
    Ok(())
}

/// Whether this is the beginning of one of our lines, at the end of a file.
fn is_cut(line: &str, error: &serde_json::Error) -> bool {
    error.is_eof()
        && !line.ends_with('\n')
        && (line.starts_with(LINE_START) || LINE_START.starts_with(line))
}

impl Iterator for Reader<'_> {
    type Item = Result<Entry>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.failed {
            return None;
        }
        let entry = self.read_entry();
        self.failed = entry.is_err();
        entry
            .with_context(|| format!("{}, line {}", self.name, self.line_number))
            .transpose()
    }
}
