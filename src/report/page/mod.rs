//! Self-contained HTML pages, with a board, a stepper and plots for their scripts to use.
//!
//! Users' text reaches a page only as JSON data, which the scripts show as text nodes.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde::Serialize;

use crate::game::{Board, Direction, Placement};

/// A page that runs `script` with `data` in scope.
pub fn render(title: &'static str, script: &'static str, data: &impl Serialize) -> String {
    assemble(title, script, "", data)
}

/// Like [`render`], with more style, for a page that may send requests to its own server.
pub fn render_served(
    title: &'static str,
    script: &'static str,
    style: &'static str,
    data: &impl Serialize,
) -> String {
    assemble(title, script, style, data).replacen("img-src", "connect-src 'self'; img-src", 1)
}

fn assemble(title: &str, script: &str, style: &str, data: &impl Serialize) -> String {
    // Without a `<`, no string can end the element that holds it, or open a comment.
    let data = serde_json::to_string(data)
        .expect("page data has only text keys")
        .replace('<', "\\u003c");
    format!(
        include_str!("page.html"),
        title = title,
        style = [include_str!("page.css"), style].concat(),
        data = data,
        parts = concat!(
            include_str!("common.js"),
            include_str!("rules.js"),
            include_str!("board.js"),
            include_str!("stepper.js"),
            include_str!("plot.js")
        ),
        script = script,
    )
}

/// Whether a text is a page of ours. Every release has begun its pages alike.
pub fn is_page(text: &str) -> bool {
    let template = include_str!("page.html");
    let start = template.split("<title>").next().unwrap_or(template);
    text.starts_with(start) && text.contains(r#"<script id="data" type="application/json">"#)
}

/// An unbroken run of play, in the form that `rules.js` reads.
#[derive(Clone, Serialize)]
pub struct Playback {
    start: [u8; 16],
    /// Base64 of a byte a turn. From the top: no placement, a 4, its cell (4 bits), the slide.
    turns: String,
}

impl Playback {
    pub fn new(start: Board, turns: impl Iterator<Item = (Direction, Option<Placement>)>) -> Self {
        let bytes: Vec<u8> = turns
            .map(|(slide, placement)| {
                let placed = placement.map_or(0x80, |p| u8::from(p.is_four) << 6 | p.cell.0 << 2);
                placed | slide as u8
            })
            .collect();
        Self {
            start: start.exponents(),
            turns: BASE64_STANDARD.encode(bytes),
        }
    }
}
