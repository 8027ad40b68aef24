//! Reads text with brackets: lists, arrays and objects as languages print them.

use super::{
    BoardError,
    cells::{Row, is_cell},
};

const OPENING: [char; 3] = ['[', '(', '{'];
const CLOSING: [char; 3] = [']', ')', '}'];
const MAX_DEPTH: usize = 32;

/// The keys under which objects keep a board, the likeliest first.
const BOARD_KEYS: [&str; 8] = [
    "board",
    "grid",
    "cells",
    "tiles",
    "matrix",
    "map",
    "state",
    "observation",
];

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Open,
    Close,
    /// `:` or `=`, after a key.
    Colon,
    RowEnd,
    Word(&'a str),
    Quoted(&'a str),
}

fn tokens(mut text: &str) -> impl Iterator<Item = Token<'_>> {
    let parts = |c: char| c.is_whitespace() || c == ',';
    std::iter::from_fn(move || {
        text = text.trim_start_matches(parts);
        let first = text.chars().next()?;
        let (token, length) = match first {
            _ if OPENING.contains(&first) => (Token::Open, 1),
            _ if CLOSING.contains(&first) => (Token::Close, 1),
            ':' | '=' => (Token::Colon, 1 + usize::from(text.starts_with("=>"))),
            ';' | '/' | '|' => (Token::RowEnd, 1),
            '"' | '\'' => match closing_quote(&text[1..], first) {
                Some(end) => (Token::Quoted(&text[1..end + 1]), end + 2),
                None => (Token::Word(&text[..1]), 1),
            },
            _ => {
                let end = text.find(|c| parts(c) || "[](){}:=;/|".contains(c));
                let end = end.unwrap_or(text.len());
                (Token::Word(&text[..end]), end)
            }
        };
        text = &text[length..];
        Some(token)
    })
}

fn closing_quote(text: &str, quote: char) -> Option<usize> {
    let mut escaped = false;
    text.find(|c| {
        let closes = c == quote && !escaped;
        escaped = c == '\\' && !escaped;
        closes
    })
}

/// How many brackets are open after `text`, if `depth` were before it.
pub fn depth_after(depth: usize, text: &str) -> usize {
    tokens(text).fold(depth, |depth, token| match token {
        Token::Open => depth + 1,
        Token::Close => depth.saturating_sub(1),
        _ => depth,
    })
}

/// Whether a line leaves a bracket open on what may be a board, unlike `Results (so far`.
pub fn opens_board(line: &str) -> bool {
    let first_inside = tokens(line)
        .skip_while(|&token| token != Token::Open)
        .nth(1);
    let is_prose = matches!(first_inside, Some(Token::Word(word)) if !is_cell(word))
        && !line.contains(['[', '{']);
    !is_prose && depth_after(0, line) > 0
}

enum Value<'a> {
    Text(&'a str),
    /// A tile that carries its own place, as the web game stores it.
    Placed {
        x: &'a str,
        y: &'a str,
        tile: &'a str,
    },
    List(Vec<Value<'a>>),
    Object(Vec<(&'a str, Value<'a>)>),
}

/// The keyed and the unkeyed values up to the closing bracket.
type Items<'a> = (Vec<(&'a str, Value<'a>)>, Vec<Value<'a>>);

fn items<'a>(tokens: &mut &[Token<'a>], depth: usize) -> Result<Items<'a>, BoardError> {
    if depth > MAX_DEPTH {
        return Err(BoardError::TooDeep);
    }
    let (mut keyed, mut values, mut rows) = (Vec::new(), Vec::new(), Vec::new());
    let mut key = None;
    while let Some(&token) = tokens.split_off_first() {
        let value = match (token, tokens.first()) {
            (Token::Close, _) if depth > 0 => break,
            (Token::Word(text) | Token::Quoted(text), Some(Token::Colon)) => {
                key = Some(text);
                continue;
            }
            // A name before a bracket is a type or a function: array(…), Some(2), vec![…].
            (Token::Word(name), Some(Token::Open)) if !is_cell(name) => continue,
            (Token::Word(text) | Token::Quoted(text), _) => Value::Text(text.trim()),
            (Token::Open, _) => group(items(tokens, depth + 1)?),
            (Token::RowEnd, _) if matches!(values[..], [Value::Text(_), _, ..]) && depth > 0 => {
                rows.push(Value::List(std::mem::take(&mut values)));
                continue;
            }
            _ => continue,
        };
        match key.take() {
            Some(key) if depth > 0 => keyed.push((key, value)),
            _ => values.push(value),
        }
    }
    if rows.is_empty() {
        return Ok((keyed, values));
    }
    rows.extend((!values.is_empty()).then_some(Value::List(values)));
    Ok((keyed, rows))
}

fn lookup<'a, 'b>(keyed: &'b [(&str, Value<'a>)], key: &str) -> Option<&'b Value<'a>> {
    let entry = keyed
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(key));
    entry.map(|(_, value)| value)
}

/// What a pair of brackets stands for.
fn group<'a>((keyed, mut values): Items<'a>) -> Value<'a> {
    if let Some(&Value::Text(tile)) = lookup(&keyed, "value") {
        let place = match lookup(&keyed, "position") {
            Some(Value::Object(position)) => position,
            _ => &keyed,
        };
        match (lookup(place, "x"), lookup(place, "y")) {
            (Some(&Value::Text(x)), Some(&Value::Text(y))) => return Value::Placed { x, y, tile },
            _ if keyed.len() == 1 => return Value::Text(tile),
            _ => {}
        }
    }
    // Beside a list, keys are remarks on it: dtype=int32.
    if !keyed.is_empty() && values.iter().all(|value| value.cells() < 2) && values.len() < 4 {
        return Value::Object(keyed);
    }
    match values.len() {
        0 => Value::Text(""),
        1 => values.remove(0),
        _ => Value::List(values),
    }
}

/// What may be a board, found among brackets.
pub enum Candidate<'a> {
    Rows(Vec<Row>),
    /// A string, to be read in its turn.
    Text(&'a str),
    Refused(BoardError),
}

impl<'a> Value<'a> {
    /// How many numbers and empty cells it holds in lists.
    fn cells(&self) -> usize {
        match self {
            Self::Text(text) => is_cell(text).into(),
            Self::Placed { .. } => 1,
            Self::List(values) => values.iter().map(Self::cells).sum(),
            Self::Object(_) => 0,
        }
    }

    /// Whether it holds too much to be a row or a remark.
    fn is_large(&self) -> bool {
        match self {
            Self::Object(keyed) => keyed.iter().any(|(key, value)| {
                value.is_large() || BOARD_KEYS.iter().any(|k| k.eq_ignore_ascii_case(key))
            }),
            Self::List(values) => self.cells() >= 9 || values.iter().any(Self::is_large),
            Self::Text(text) => text.split([' ', ',', '/']).filter(|w| is_cell(w)).count() >= 16,
            Self::Placed { .. } => false,
        }
    }

    fn flatten<'b>(&'b self, leaves: &mut Vec<&'b Self>) {
        match self {
            Self::List(values) => values.iter().for_each(|value| value.flatten(leaves)),
            _ => leaves.push(self),
        }
    }

    fn row(&self) -> Row {
        let mut leaves = Vec::new();
        self.flatten(&mut leaves);
        let texts = leaves.into_iter().flat_map(|leaf| match leaf {
            Self::Text(text) if text.contains([' ', ',']) => {
                text.split([' ', ',']).filter(|w| !w.is_empty()).collect()
            }
            Self::Text(text) | Self::Placed { tile: text, .. } => vec![*text],
            _ => vec!["{...}"],
        });
        texts.map(str::to_owned).collect()
    }

    /// Moves tiles that carry their own place to it. The web game lists them column by column.
    fn placed(&self) -> Option<Candidate<'a>> {
        let mut leaves = Vec::new();
        self.flatten(&mut leaves);
        if leaves.len() != 16
            || !leaves
                .iter()
                .any(|leaf| matches!(leaf, Self::Placed { .. }))
        {
            return None;
        }
        let mut rows = vec![vec![String::new(); 4]; 4];
        for leaf in leaves {
            match leaf {
                Self::Placed { x, y, tile } => match (x.parse::<usize>(), y.parse::<usize>()) {
                    (Ok(x @ 0..4), Ok(y @ 0..4)) if rows[y][x].is_empty() => rows[y][x] += tile,
                    _ => return Some(Candidate::Refused(BoardError::Positions)),
                },
                Self::Text(text) if super::cells::number(text) == Some(0.0) => {}
                _ => return Some(Candidate::Refused(BoardError::Positions)),
            }
        }
        Some(Candidate::Rows(rows))
    }

    fn collect(&self, found: &mut Vec<Candidate<'a>>) {
        match self {
            Self::Text(text) => found.push(Candidate::Text(text)),
            Self::Object(keyed) => {
                let named = BOARD_KEYS.iter().filter_map(|key| lookup(keyed, key));
                let large = keyed
                    .iter()
                    .map(|(_, value)| value)
                    .filter(|v| v.is_large());
                let likeliest = named.clone().find(|value| value.is_large());
                match (
                    likeliest,
                    &large.collect::<Vec<_>>()[..],
                    named.clone().next(),
                ) {
                    (Some(value), ..) | (None, &[value], _) | (None, [], Some(value)) => {
                        value.collect(found);
                    }
                    (None, [], None) => {}
                    (None, several, _) => {
                        found.push(Candidate::Refused(BoardError::SeveralBoards(several.len())));
                    }
                }
            }
            // A list of boards, or a board beside its score.
            Self::List(values) if values.iter().any(Self::is_large) && !self.is_square() => {
                let large = values
                    .iter()
                    .filter(|value| value.is_large() || value.cells() > 1);
                large.for_each(|value| value.collect(found));
            }
            Self::List(values) if values.iter().any(|value| value.row().len() > 1) => {
                let rows = || Candidate::Rows(values.iter().map(Self::row).collect());
                found.push(self.placed().unwrap_or_else(rows));
            }
            _ => found.push(
                self.placed()
                    .unwrap_or_else(|| Candidate::Rows(vec![self.row()])),
            ),
        }
    }

    /// Whether it is one large board, such as 10x10, and not a list of flat ones.
    fn is_square(&self) -> bool {
        matches!(self, Self::List(rows)
            if rows.len() != 16 && rows.iter().all(|row| row.cells() == rows.len()))
    }
}

/// The boards or the row in a text whose brackets are all closed. None if it has no cells.
pub fn candidates(text: &str) -> Vec<Candidate<'_>> {
    let tokens: Vec<Token> = tokens(text).collect();
    let mut values = match items(&mut &tokens[..], 0) {
        Ok((_, values)) => values,
        Err(error) => return vec![Candidate::Refused(error)],
    };
    let mut found = Vec::new();
    if values.iter().any(Value::is_large) {
        let large = values.iter().filter(|value| value.is_large());
        large.for_each(|value| value.collect(&mut found));
        return found;
    }
    // Rows or cells in brackets of their own, perhaps after a label.
    if text
        .trim_end()
        .ends_with(|c: char| c.is_alphanumeric() || ".-_|".contains(c))
        && values.iter().all(|value| value.cells() < 2)
    {
        // A tag before plain cells: [INFO] 2 0 0 0.
        return found;
    } else if values.iter().any(|value| value.cells() > 1) {
        values.retain(|value| value.cells() > 1);
    } else if !text.trim_start().starts_with(OPENING) {
        return found;
    }
    let whole = group((Vec::new(), values));
    let texts = whole.row();
    let cells = texts.iter().filter(|text| is_cell(text)).count();
    if cells > 1 && 2 * cells > texts.len() {
        whole.collect(&mut found);
    }
    found
}
