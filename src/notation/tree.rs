//! Parses text with brackets: lists, arrays and objects as languages print them.

use super::{BoardError, cells::is_cell};

pub const OPENING: [char; 3] = ['[', '(', '{'];
const CLOSING: [char; 3] = [']', ')', '}'];
const MAX_DEPTH: usize = 32;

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

pub enum Value<'a> {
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

impl Value<'_> {
    /// How many numbers and empty cells it holds in lists.
    pub fn cells(&self) -> usize {
        match self {
            Self::Text(text) => is_cell(text).into(),
            Self::Placed { .. } => 1,
            Self::List(values) => values.iter().map(Self::cells).sum(),
            Self::Object(_) => 0,
        }
    }
}

/// The values outside all brackets.
pub fn parse(text: &str) -> Result<Vec<Value<'_>>, BoardError> {
    let tokens: Vec<Token> = tokens(text).collect();
    Ok(items(&mut &tokens[..], 0)?.1)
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

pub fn lookup<'a, 'b>(keyed: &'b [(&str, Value<'a>)], key: &str) -> Option<&'b Value<'a>> {
    let entry = keyed
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(key));
    entry.map(|(_, value)| value)
}

/// What a pair of brackets stands for.
pub fn group<'a>((keyed, mut values): Items<'a>) -> Value<'a> {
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
