//! What `best` and `odds` share: boards in, and an answer or an error for each.

use std::{
    fs::File,
    io::{self, IsTerminal, Read, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::Result;

use super::{output, output::note, paced::Paced};
use crate::game::{Grid, Size};
use crate::host::serve::exit_when_stdout_closes;
use crate::notation::{file::Format, file::Reader, parse_board};

/// Prints what `answer` makes of each board in the files, or in stdin if there are none.
pub fn answer_files(
    command: &'static str,
    files: &[PathBuf],
    format: Format,
    json: bool,
    answer: &mut dyn FnMut(Grid) -> Result<String>,
) -> Result<ExitCode> {
    exit_when_stdout_closes();
    let mut adviser = Adviser {
        command,
        known_sizes: vec![format.style.size.unwrap_or_default()],
        format,
        json,
        answer,
        all_read: true,
    };
    if files.is_empty() {
        adviser.answer_file(Path::new("-"))?;
    }
    for path in files {
        adviser.answer_file(path)?;
    }
    Ok(ExitCode::from(u8::from(!adviser.all_read)))
}

struct Adviser<'a> {
    command: &'static str,
    format: Format,
    json: bool,
    answer: &'a mut dyn FnMut(Grid) -> Result<String>,
    all_read: bool,
    /// The sizes that need not be named, or that have been.
    known_sizes: Vec<Size>,
}

impl Adviser<'_> {
    fn answer_file(&mut self, path: &Path) -> Result<()> {
        if path == Path::new("-") {
            if io::stdin().is_terminal() && io::stderr().is_terminal() {
                note("Type or paste a board, such as 2 0 0 0/0 4 0 0/0 0 0 0/0 0 0 2");
            }
            return self.answer_all("stdin", Paced::stdin()?);
        }
        let name = path.display().to_string();
        match File::open(path) {
            Ok(file) => return self.answer_all(&name, file),
            Err(_) if parse_board(&name, self.format.style).is_ok() => self.complain(&format!(
                "the arguments are files; to give a board, pipe it in: echo 'BOARD' | tilefish {}",
                self.command
            )),
            Err(error) => self.complain(&format!("cannot read {name}: {error}")),
        }
        Ok(())
    }

    fn answer_all(&mut self, name: &str, reader: impl Read) -> Result<()> {
        let mut stdout = output::stdout();
        for found in Reader::new(reader, &self.format).boards() {
            let mut answer = match found {
                Ok((line, Ok(board))) => {
                    if !self.known_sizes.contains(&board.size()) {
                        self.known_sizes.push(board.size());
                        note(format_args!(
                            "note: {name}, line {line}: the board is read as {}",
                            board.size()
                        ));
                    }
                    (self.answer)(board)?
                }
                Ok((line, Err(cause))) => {
                    self.complain(&format!("{name}, line {line}: {cause}"));
                    if self.json {
                        serde_json::json!({ "error": cause.to_string(), "file": name, "line": line }).to_string()
                    } else {
                        "error".to_owned()
                    }
                }
                Err(error) => {
                    self.complain(&format!("cannot read {name}: {error}"));
                    break;
                }
            };
            answer.push('\n');
            stdout.write_all(answer.as_bytes())?;
        }
        Ok(())
    }

    fn complain(&mut self, cause: &str) {
        self.all_read = false;
        note(format_args!("error: {cause}"));
    }
}
