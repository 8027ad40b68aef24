//! Reduces a line in any script, with any colours, to ASCII digits and punctuation.

use unicode_normalization::UnicodeNormalization;

/// The zero of each script's decimal digits, which follow it in order.
const ZEROS: [u32; 35] = [
    0x660, 0x6f0, 0x7c0, 0x966, 0x9e6, 0xa66, 0xae6, 0xb66, 0xbe6, 0xc66, 0xce6, 0xd66, 0xde6,
    0xe50, 0xed0, 0xf20, 0x1040, 0x1090, 0x17e0, 0x1810, 0x1946, 0x19d0, 0x1a80, 0x1a90, 0x1b50,
    0x1bb0, 0x1c40, 0x1c50, 0xa620, 0xa8d0, 0xa900, 0xa9d0, 0xaa50, 0xabf0, 0x1e950,
];

/// The tiles that have a thousands separator. No second half is itself a tile, so joining the
/// halves is never a guess, even where the separator also divides cells.
const GROUPED: [(&str, &str); 8] = [
    ("1", "024"),
    ("2", "048"),
    ("4", "096"),
    ("8", "192"),
    ("16", "384"),
    ("32", "768"),
    ("65", "536"),
    ("131", "072"),
];

pub fn clean(line: &str) -> String {
    let mut text = String::with_capacity(line.len());
    let mut characters = line.nfkc();
    while let Some(character) = characters.next() {
        if character != '\x1b' {
            text.extend(plain(character));
        } else if characters.next() == Some('[') {
            characters.find(|c| ('@'..='~').contains(c));
        }
    }
    if let Some(at) = comment_start(&text) {
        text.truncate(at);
    }
    join_thousands(unquote(text))
}

/// The ASCII character that does the same job, or none for an invisible one.
fn plain(character: char) -> Option<char> {
    Some(match character {
        '\x1a' => return None,
        _ if character.is_ascii() => character,
        '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' => return None,
        '\u{ad}' | '\u{2060}'..='\u{2069}' | '\u{fe0f}' | '\u{feff}' => return None,
        '、' | '،' | '‚' | '՝' | '፣' | '၊' | '߸' | '᠂' => ',',
        '؛' | '፤' => ';',
        '⁄' | '∕' => '/',
        '٬' | '‘' | '’' | 'ʼ' => '\'',
        '“' | '”' | '„' | '«' | '»' => '"',
        '٫' | '·' | '•' | '∙' | '⋅' | '・' | '。' | '□' | '⬜' => '.',
        '‐'..='―' | '−' | 'ー' => '-',
        '〇' => '0',
        '【' | '「' | '『' | '〔' | '〖' | '⟦' | '⟨' | '〈' | '《' => '[',
        '】' | '」' | '』' | '〕' | '〗' | '⟧' | '⟩' | '〉' | '》' => ']',
        '│' | '┃' | '║' | '┆' | '┇' | '┊' | '┋' | '╎' | '╏' | '¦' | '∣' | '।' => {
            '|'
        }
        '─' | '━' | '═' | '┄' | '┅' | '┈' | '┉' | '╌' | '╍' => '-',
        '\u{2500}'..='\u{257f}' => '+',
        _ if character.is_whitespace() => ' ',
        _ => ZEROS
            .iter()
            .find_map(|&zero| char::from_digit(u32::from(character).checked_sub(zero)?, 10))
            .unwrap_or(character),
    })
}

/// A `#` at the start of a word, outside quotes, starts a comment. `#(` and `#[` open
/// arrays, and `#N/A` and its like are what spreadsheets put in a cell.
fn comment_start(text: &str) -> Option<usize> {
    let mut quoted = false;
    text.bytes().enumerate().position(|(at, byte)| {
        quoted ^= byte == b'"';
        byte == b'#'
            && !quoted
            && (at == 0 || text[..at].ends_with([' ', '\t']))
            && !["(", "[", "N/A", "DIV/", "REF!", "NAME?", "NUM!", "VALUE!"]
                .iter()
                .any(|start| text[at + 1..].starts_with(start))
    })
}

/// Opens a line that is one quoted string, as CSV, JSON and shells write it.
fn unquote(text: String) -> String {
    for quote in ["\"", "'", "`"] {
        let inner = text.trim().trim_end_matches([',', ';']).strip_prefix(quote);
        if let Some(inner) = inner.and_then(|inner| inner.strip_suffix(quote))
            && !inner.is_empty()
        {
            let (doubled, escaped) = (quote.repeat(2), format!("\\{quote}"));
            if !inner
                .replace(&escaped, "")
                .replace(&doubled, "")
                .contains(quote)
            {
                return inner.replace(&escaped, quote).replace(&doubled, quote);
            }
        }
    }
    text
}

fn join_thousands(text: String) -> String {
    let is_split_tile = |at: usize| {
        GROUPED.iter().any(|(thousands, units)| {
            let before = text[..at].strip_suffix(thousands);
            let after = text[at + 1..].strip_prefix(units);
            // 1.024e+03 is a number as it stands.
            before.is_some_and(|before| !before.ends_with(|c: char| c.is_ascii_alphanumeric()))
                && after
                    .is_some_and(|after| !after.starts_with(|c: char| c.is_ascii_alphanumeric()))
        })
    };
    text.char_indices()
        .filter(|&(at, c)| !(matches!(c, ',' | '.' | '\'' | ' ' | '_') && is_split_tile(at)))
        .map(|(_, c)| c)
        .collect()
}
