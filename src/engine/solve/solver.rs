//! Solves a small game, a layer at a time, through a work file from which it can resume.
//!
//! The forward sweep lists each layer's boards in the work file. The backward sweep appends their
//! values to the table. Only three layers are in memory at a time.

use std::io::{self, Read, Seek, SeekFrom, Write};

use super::codec::{FRAME, Rest, STAMP, check_stamp, put_rising, read_record, stamp, write_record};
use super::layers::{Indexed, Layer, Sweeper, Valued};
use super::table::{write_end, write_layer};
use crate::game::{Nibbles, Rules};

/// The largest board that can be solved.
pub const MOST_CELLS: usize = 9;
/// The backward sweep can resume after each run of this many layers.
const SAVE_EVERY: usize = 32;

/// How far the solver is.
#[derive(Clone, Copy)]
pub enum Step {
    /// This many boards have been listed.
    Listed(u64),
    /// So many of so many boards have their values.
    Valued(u64, u64),
}

/// The records of the work file. Each starts with one of these.
const LAYER: u8 = 0;
const SAVE: u8 = 1;

/// Where the backward sweep stands.
#[derive(Default)]
struct Backward {
    /// Where the index of each finished layer lies in the table, from the top one down.
    indexes: Vec<u64>,
    /// Where the table ends.
    end: u64,
    /// The boards of the two last layers.
    above: [Indexed; 2],
}

struct Work<F> {
    file: F,
    /// Where each layer starts, and its number of boards. Layer `n` has a tile sum of `2n`.
    layers: Vec<(u64, u64)>,
    end: u64,
}

impl<F: Read + Write + Seek> Work<F> {
    /// Takes up the whole records of the file, and returns its last save too.
    fn resume(mut file: F, rules: Rules) -> io::Result<(Self, Option<Vec<u8>>)> {
        if file.seek(SeekFrom::End(0))? < STAMP {
            file.rewind()?;
            file.write_all(&stamp(rules))?;
        }
        check_stamp(&mut file, rules)?;
        let mut work = Self {
            file,
            layers: Vec::new(),
            end: STAMP,
        };
        let mut save = None;
        while let Ok(record) = read_record(&mut work.file, work.end) {
            let start = work.end;
            work.end += FRAME + record.len() as u64;
            match record[0] {
                LAYER => work.layers.push((start, Rest(&record[1..]).number()?)),
                _ => save = Some(record),
            }
        }
        Ok((work, save))
    }

    fn append(&mut self, record: &[u8]) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(self.end))?;
        self.end += FRAME + record.len() as u64;
        write_record(&mut self.file, record)
    }

    fn add_layer(&mut self, layer: &Layer) -> io::Result<()> {
        let mut record = vec![LAYER];
        put_rising(&mut record, &layer.boards);
        put_rising(&mut record, &layer.afters);
        self.layers.push((self.end, layer.boards.len() as u64));
        self.append(&record)
    }

    /// An empty layer, if there is none of this number.
    fn layer(&mut self, number: usize) -> io::Result<Layer> {
        let Some(&(start, _)) = self.layers.get(number) else {
            return Ok(Layer::default());
        };
        let record = read_record(&mut self.file, start)?;
        let mut rest = Rest(&record[1..]);
        Ok(Layer {
            boards: rest.rising()?,
            afters: rest.rising()?,
        })
    }

    fn boards_from(&self, number: usize) -> u64 {
        self.layers[number..].iter().map(|layer| layer.1).sum()
    }

    fn save(
        &mut self,
        Backward {
            indexes,
            end,
            above,
        }: &Backward,
    ) -> io::Result<()> {
        let mut record = vec![SAVE];
        put_rising(&mut record, &[&indexes[..], &[*end]].concat());
        for Indexed { valued, .. } in above {
            record.push(valued.width as u8);
        }
        record.extend(
            above
                .iter()
                .flat_map(|layer| &layer.valued.values)
                .flat_map(|value| value.to_le_bytes()),
        );
        self.append(&record)
    }

    fn restore(&mut self, save: &[u8]) -> io::Result<Backward> {
        let mut rest = Rest(&save[1..]);
        let (mut indexes, widths) = (rest.rising()?, rest.array::<2>()?);
        let (end, mut values) = (indexes.pop().unwrap_or(STAMP), rest.floats().into_iter());
        let mut above = <[Indexed; 2]>::default();
        for ((layer, width), number) in above
            .iter_mut()
            .zip(widths.map(usize::from))
            .zip(self.layers.len() - indexes.len()..)
        {
            let boards = self.layer(number)?.boards;
            let values = values.by_ref().take(boards.len() * width).collect();
            *layer = Indexed::new(Valued {
                boards,
                width,
                values,
            });
        }
        Ok(Backward {
            indexes,
            end,
            above,
        })
    }
}

/// Writes the table of a game on at most [`MOST_CELLS`] cells, with no more rows than columns. It goes
/// on from what an earlier call left in the two files. The table is complete once this returns.
pub fn solve(
    rules: Rules,
    work: impl Read + Write + Seek,
    mut table: impl Write + Seek,
    threads: usize,
    progress: &mut dyn FnMut(Step) -> io::Result<()>,
) -> io::Result<()> {
    let nibbles = Nibbles::new(rules.size).expect("nine cells fit four rows of four");
    let sweeper = Sweeper {
        nibbles,
        chances: rules.tile_chances(),
        top: rules.size.top_exponent().into(),
        threads,
    };
    let (mut work, save) = Work::resume(work, rules)?;
    list_boards(sweeper, &mut work, progress)?;

    let mut state = save
        .map(|save| work.restore(&save))
        .transpose()?
        .unwrap_or_default();
    if !(STAMP..=table.seek(SeekFrom::End(0))?).contains(&state.end) {
        state = Backward {
            end: STAMP,
            ..Backward::default()
        };
        table.rewind()?;
        table.write_all(&stamp(rules))?;
    }
    table.seek(SeekFrom::Start(state.end))?;
    for number in (0..work.layers.len() - state.indexes.len()).rev() {
        let (boards, afters) = sweeper.backward(work.layer(number)?, state.above.each_ref());
        state.indexes.push(write_layer(
            &mut table,
            &mut state.end,
            &afters.valued,
            sweeper.top,
        )?);
        state.above = [boards, std::mem::take(&mut state.above[0])];
        if number % SAVE_EVERY == SAVE_EVERY - 1 {
            table.flush()?;
            work.save(&state)?;
        }
        progress(Step::Valued(work.boards_from(number), work.boards_from(0)))?;
    }
    state.indexes.reverse();
    write_end(&mut table, state.end, &state.indexes, work.boards_from(0))?;
    table.flush()
}

/// The forward sweep, which ends at two empty layers.
fn list_boards<F: Read + Write + Seek>(
    sweeper: Sweeper,
    work: &mut Work<F>,
    progress: &mut dyn FnMut(Step) -> io::Result<()>,
) -> io::Result<()> {
    let count = work.layers.len();
    let mut below = [
        work.layer(count.wrapping_sub(1))?.afters,
        work.layer(count.wrapping_sub(2))?.afters,
    ];
    while work.layers.len() < 5 || below.iter().any(|afters| !afters.is_empty()) {
        // A game's first tile is placed on the empty board, and no slide follows it.
        let first_tiles = |exponent: usize| {
            let tile = sweeper.tiles().find(|tile| tile.0 == exponent as u64);
            tile.into_iter()
                .flat_map(|tile| sweeper.nibbles.placed(0, tile.0))
        };
        let number = work.layers.len();
        let from = [0, 1].map(|tile| {
            Vec::from_iter(
                first_tiles(number.wrapping_sub(1 + tile)).chain(below[tile].iter().copied()),
            )
        });
        let layer = sweeper.forward([&from[0], &from[1]]);
        work.add_layer(&layer)?;
        below = [layer.afters, std::mem::take(&mut below[0])];
        progress(Step::Listed(work.boards_from(0)))?;
    }
    Ok(())
}
