//! A solved game on disk, and what it says of a board. `docs/tables.md` gives the format.

use std::{
    collections::HashMap,
    io::{self, Read, Seek, SeekFrom, Write},
    sync::{Mutex, PoisonError},
};

use super::codec::{
    FRAME, Rest, STAMP, check_stamp, damaged, put_number, put_rising, read_record, write_record,
};
use super::layers::Valued;
use crate::game::{AnyBoard, Direction, Grid, Nibbles, Rules};

/// The boards in a block, which is what one look reads.
const BLOCK: usize = 128;
/// No tile above this is looked up, so that all that nine of them can make fits four bits.
const LARGEST_EXPONENT: u8 = 11;

/// What the best play makes of a board. Each figure has a best play of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Prospects(pub [f32; 16]);

impl Prospects {
    /// The mean of the points still to come.
    pub fn points(&self) -> f64 {
        self.0[0].into()
    }

    /// The chance of reaching a tile.
    pub fn chance(&self, tile: u64) -> f64 {
        self.0
            .get(tile.max(2).ilog2() as usize)
            .map_or(0.0, |&chance| chance.min(1.0).into())
    }

    /// What play aims at: the chance of the goal, or without one the points.
    pub fn value(&self, goal: Option<u64>) -> f64 {
        goal.map_or(self.points(), |goal| self.chance(goal))
    }

    /// Puts the best slide first. Points break a tie.
    pub fn rank(slides: &mut [(Direction, Self)], goal: Option<u64>) {
        slides.sort_by(|(_, a), (_, b)| {
            b.value(goal)
                .total_cmp(&a.value(goal))
                .then(b.points().total_cmp(&a.points()))
        });
    }

    /// Those of a lost board with this largest exponent.
    fn lost(largest: usize) -> Self {
        Self(std::array::from_fn(|at| {
            f32::from((1..=largest).contains(&at))
        }))
    }

    fn best(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at].max(other.0[at])))
    }
}

/// A whole game.
pub struct Summary {
    /// With the slider to move, up to symmetry.
    pub boards: u64,
    /// Before the two first tiles.
    pub start: Prospects,
}

/// Writes the blocks of a layer and then its index, and returns where that is.
pub(super) fn write_layer(
    file: &mut impl Write,
    end: &mut u64,
    layer: &Valued,
    top: usize,
) -> io::Result<u64> {
    let (mut bytes, mut index) = (Vec::new(), vec![0]);
    for (boards, values) in layer
        .boards
        .chunks(BLOCK)
        .zip(layer.values.chunks(BLOCK * layer.width))
    {
        let mut block = Vec::new();
        put_rising(&mut block, boards);
        for (&board, values) in boards.iter().zip(values.chunks(layer.width)) {
            block.extend(
                values[..stored_values(board, top)]
                    .iter()
                    .flat_map(|&value| (value as f32).to_le_bytes()),
            );
        }
        index.extend(
            [boards[0], *end + bytes.len() as u64]
                .map(u64::to_le_bytes)
                .as_flattened(),
        );
        write_record(&mut bytes, &block)?;
    }
    let start = *end + bytes.len() as u64;
    write_record(&mut bytes, &index)?;
    *end += bytes.len() as u64;
    file.write_all(&bytes).map(|()| start)
}

/// Its points, and the chance of each tile that it does not hold yet.
fn stored_values(board: u64, top: usize) -> usize {
    1 + top.saturating_sub(Nibbles::largest_exponent(board))
}

/// Writes the number of boards and where each layer's index is, and last where that list is.
pub(super) fn write_end(
    file: &mut impl Write,
    end: u64,
    indexes: &[u64],
    boards: u64,
) -> io::Result<()> {
    let mut list = Vec::new();
    [boards]
        .iter()
        .chain(indexes)
        .for_each(|&number| put_number(&mut list, number));
    write_record(file, &list)?;
    write_record(file, &end.to_le_bytes())
}

pub trait Source: Read + Seek + Send {}

impl<T: Read + Seek + Send> Source for T {}

/// An open table. It reads only what it is asked about, and checks all that it reads.
pub struct Table {
    /// What errors call it.
    name: String,
    rules: Rules,
    nibbles: Nibbles,
    boards: u64,
    indexes: Vec<u64>,
    reader: Mutex<Reader>,
}

struct Reader {
    file: Box<dyn Source>,
    /// The index that was read last, and where it lies. All the slides on a board share it.
    index: (u64, Vec<u8>),
}

/// The boards that one question has worked out, and how many more it may.
struct Inquiry {
    known: HashMap<u64, Prospects>,
    effort: usize,
}

impl Table {
    /// Opens the table of these rules, whose size has no more rows than columns.
    pub fn open(name: String, mut file: Box<dyn Source>, rules: Rules) -> io::Result<Self> {
        let mut read_list = || {
            check_stamp(&mut file, rules)?;
            let last = file.seek(SeekFrom::End(0))? - FRAME - 8;
            let start = u64::from_le_bytes(Rest(&read_record(&mut file, last)?).array()?);
            let list = read_record(&mut file, start)?;
            let mut rest = Rest(&list);
            let boards = rest.number()?;
            let indexes = std::iter::from_fn(|| (!rest.0.is_empty()).then(|| rest.number()));
            Ok((
                boards,
                indexes.collect::<io::Result<_>>()?,
                Nibbles::new(rules.size).ok_or_else(damaged)?,
            ))
        };
        let (boards, indexes, nibbles) =
            read_list().map_err(|error| refusal(&name, rules, &error))?;
        let reader = Mutex::new(Reader {
            file,
            index: (0, Vec::new()),
        });
        Ok(Self {
            name,
            rules,
            nibbles,
            boards,
            indexes,
            reader,
        })
    }

    /// Reads the whole file, and fails if any of it is damaged.
    pub fn verify(&self) -> io::Result<()> {
        let file = &mut self
            .reader
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .file;
        let (mut offset, end) = (STAMP, file.seek(SeekFrom::End(0))?);
        while offset < end {
            let record = read_record(file, offset)
                .map_err(|error| refusal(&self.name, self.rules, &error))?;
            offset += FRAME + record.len() as u64;
        }
        Ok(())
    }

    pub fn summary(&self) -> io::Result<Summary> {
        let (empty, mut sums) = (Grid::empty(self.rules.size), [0.0; 16]);
        for (first, chance) in empty.placements(self.rules) {
            let one_tile = empty.place(first).expect("the board is empty");
            let prospects = self
                .after(one_tile, usize::MAX)?
                .expect("the effort has no limit");
            sums.iter_mut()
                .zip(prospects.0)
                .for_each(|(sum, value)| *sum += chance * f64::from(value));
        }
        Ok(Summary {
            boards: self.boards,
            start: Prospects(sums.map(|sum| sum as f32)),
        })
    }

    /// Each legal slide with its prospects, which count its own points.
    ///
    /// A board that no game reaches is worked out from those that follow it. The answer is `None` if
    /// that takes more than `effort` boards.
    pub fn slides(
        &self,
        board: Grid,
        effort: usize,
    ) -> io::Result<Option<Vec<(Direction, Prospects)>>> {
        let mut inquiry = Inquiry {
            known: HashMap::new(),
            effort,
        };
        let mut slides = Vec::new();
        for slide in Direction::ALL {
            let Some((after, points)) = board.slide(slide) else {
                continue;
            };
            let Some(mut prospects) = self.inquire(after, &mut inquiry)? else {
                return Ok(None);
            };
            prospects.0[0] += points as f32;
            slides.push((slide, prospects));
        }
        Ok(Some(slides))
    }

    /// The prospects of a board with the slider to move, whose [`slides`](Self::slides) are these.
    pub fn best_of(board: Grid, slides: &[(Direction, Prospects)]) -> Prospects {
        slides.iter().fold(
            Prospects::lost(board.largest_exponent().into()),
            |best, slide| best.best(slide.1),
        )
    }

    /// The prospects of a board with the placer to move.
    pub fn after(&self, board: Grid, effort: usize) -> io::Result<Option<Prospects>> {
        self.inquire(
            board,
            &mut Inquiry {
                known: HashMap::new(),
                effort,
            },
        )
    }

    fn inquire(&self, after: Grid, inquiry: &mut Inquiry) -> io::Result<Option<Prospects>> {
        if after.largest_exponent() > LARGEST_EXPONENT {
            return Ok(None);
        }
        let worked_out = self.work_out(Nibbles::pack(after.lying()), inquiry);
        worked_out.map_err(|error| refusal(&self.name, self.rules, &error))
    }

    fn work_out(&self, after: u64, inquiry: &mut Inquiry) -> io::Result<Option<Prospects>> {
        let (nibbles, after) = (self.nibbles, self.nibbles.canonical(after));
        if let Some(&known) = inquiry.known.get(&after) {
            return Ok(Some(known));
        }
        let mut found = self.read(after)?;
        if found.is_none() && inquiry.effort > 0 {
            inquiry.effort -= 1;
            let mut sums = [0.0; 16];
            let share = 1.0 / f64::from(nibbles.empty(after).count_ones());
            for (exponent, chance) in (1..)
                .zip(self.rules.tile_chances())
                .filter(|tile| tile.1 > 0.0)
            {
                for board in nibbles.placed(after, exponent) {
                    let mut best = Prospects::lost(Nibbles::largest_exponent(board));
                    for (next, points) in nibbles
                        .slides(board)
                        .into_iter()
                        .filter(|slid| slid.0 != board)
                    {
                        let Some(mut prospects) = self.work_out(next, inquiry)? else {
                            return Ok(None);
                        };
                        prospects.0[0] += points as f32;
                        best = best.best(prospects);
                    }
                    sums.iter_mut()
                        .zip(best.0)
                        .for_each(|(sum, value)| *sum += chance * share * f64::from(value));
                }
            }
            found = Some(Prospects(sums.map(|sum| sum as f32)));
        }
        inquiry
            .known
            .extend(found.map(|prospects| (after, prospects)));
        Ok(found)
    }

    fn read(&self, after: u64) -> io::Result<Option<Prospects>> {
        let Some(&start) = self.indexes.get(Nibbles::tile_sum(after) / 2) else {
            return Ok(None);
        };
        let mut reader = self.reader.lock().unwrap_or_else(PoisonError::into_inner);
        let Reader { file, index } = &mut *reader;
        if index.0 != start || index.1.is_empty() {
            *index = (start, read_record(file, start)?);
        }
        let (entries, _) = index.1[1..].as_chunks::<8>().0.as_chunks::<2>();
        let later = entries.partition_point(|entry| u64::from_le_bytes(entry[0]) <= after);
        let Some(entry) = entries[..later].last() else {
            return Ok(None);
        };
        let block = read_record(file, u64::from_le_bytes(entry[1]))?;
        drop(reader);
        let (mut rest, top) = (Rest(&block), usize::from(self.rules.size.top_exponent()));
        let boards = rest.rising()?;
        let Ok(place) = boards.binary_search(&after) else {
            return Ok(None);
        };
        let before: usize = boards[..place]
            .iter()
            .map(|&board| stored_values(board, top))
            .sum();
        rest.0.split_off(..4 * before).ok_or_else(damaged)?;
        let mut prospects = Prospects::lost(Nibbles::largest_exponent(after));
        for at in [0]
            .into_iter()
            .chain((1..=top).rev())
            .take(stored_values(after, top))
        {
            prospects.0[at] = Some(f32::from_le_bytes(rest.array()?))
                .filter(|value| (0.0..1e9).contains(value))
                .ok_or_else(damaged)?;
        }
        Ok(Some(prospects))
    }
}

pub(super) fn refusal(name: &str, rules: Rules, cause: &io::Error) -> io::Error {
    let odds = if rules.four_chance == Rules::USUAL.four_chance {
        String::new()
    } else {
        format!(" --four-chance {}", rules.four_chance)
    };
    io::Error::other(format!(
        "the table {name} is refused: {cause}; remove it, and `tilefish solve --size {}{odds}` makes a new one",
        rules.size
    ))
}
