//! Draws a game in colour, each frame over the last.

use std::{
    env,
    io::{self, IsTerminal, Write},
};

use anstyle::{Ansi256Color, Style};

use super::output;
use crate::game::Grid;
use crate::notation::words::cell_width;

/// The background of each exponent, from the 256 colours that nearly every terminal has.
const BACKGROUNDS: [u8; 18] = [
    238, 255, 223, 215, 209, 203, 196, 229, 228, 227, 220, 214, 78, 37, 33, 99, 163, 16,
];
/// The exponents whose background needs light digits.
const DARK: [u8; 6] = [0, 6, 14, 15, 16, 17];

pub struct Screen {
    /// Whether frames can replace each other.
    pub is_live: bool,
    /// With colour, tiles are three lines high.
    has_colour: bool,
    lines_drawn: usize,
}

impl Screen {
    pub fn new() -> Self {
        let stdout = io::stdout();
        // Opening the stream makes a Windows console obey escape codes.
        drop(output::stdout());
        Self {
            is_live: stdout.is_terminal() && env::var_os("TERM").is_none_or(|term| term != "dumb"),
            has_colour: anstream::AutoStream::choice(&stdout) != anstream::ColorChoice::Never,
            lines_drawn: 0,
        }
    }

    /// Draws a board with lines of text below it.
    pub fn draw(&mut self, board: Grid, caption: &str) -> io::Result<()> {
        let mut frame = String::new();
        let width = cell_width(board) + 1;
        for row in board.rows() {
            let line = |with_digits| {
                String::from_iter(
                    row.iter()
                        .map(|&exponent| tile(exponent, width, with_digits, self.has_colour)),
                ) + "\n"
            };
            let padding = if self.has_colour {
                line(false)
            } else {
                String::new()
            };
            frame.extend([&padding, &line(true), &padding].map(String::as_str));
        }
        frame.extend([caption, "\n"]);
        if self.is_live {
            // Moving the cursor is no colour, so the frame bypasses the stream that drops those.
            // Wrapping is off while it is drawn, or the count of lines to go up would be wrong.
            let up = "\x1b[A".repeat(self.lines_drawn);
            self.lines_drawn = frame.lines().count();
            let frame = frame.replace('\n', "\x1b[K\n");
            io::stdout().write_all(format!("{up}\r\x1b[?7l{frame}\x1b[J\x1b[?7h").as_bytes())?;
        } else {
            output::stdout().write_all(frame.as_bytes())?;
        }
        output::stdout().flush()
    }
}

fn tile(exponent: u8, width: usize, with_digits: bool, has_colour: bool) -> String {
    // Beyond the last colour, those of the large tiles come round again.
    let shade = if exponent > 17 {
        11 + (exponent - 11) % 7
    } else {
        exponent
    };
    let digits = if DARK.contains(&shade) { 231 } else { 16 };
    let style = Style::new()
        .bold()
        .fg_color(Some(Ansi256Color(digits).into()))
        .bg_color(Some(Ansi256Color(BACKGROUNDS[usize::from(shade)]).into()));
    let style = if has_colour { style } else { Style::new() };
    let text = match exponent {
        _ if !with_digits => String::new(),
        0 => ".".to_owned(),
        _ => (1_u128 << exponent).to_string(),
    };
    format!("{style}{text:^width$}{style:#}")
}
