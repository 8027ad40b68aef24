//! An engine that speaks the protocol. A request is some lines, and it ends when all are answered.

use std::{io, time::Duration};

use tilefish::Engine;
use tilefish::notation::{MAX_LINE, file::TextLine};
use tilefish::protocol::{Session, Wire};

use crate::host;

pub struct Service(Engine, Session<Request>);

impl Service {
    pub fn new() -> io::Result<Self> {
        Ok(Self(Engine::try_new()?, Session::new(Request::default())))
    }

    pub fn answer(&mut self, kind: &str, body: &[u8]) {
        let Self(engine, session) = self;
        *session.wire() = Request {
            text: String::from_utf8_lossy(body).into(),
            ..Request::default()
        };
        let answered = match kind {
            "analyse" => engine.with_every_slide(|engine| session.run(engine)),
            _ => session.run(engine),
        };
        answered.expect("the host takes all that is sent");
    }
}

#[derive(Default)]
struct Request {
    text: String,
    /// Where the next line starts.
    start: usize,
    is_stopped: bool,
}

impl Wire for Request {
    fn line(&mut self) -> Option<TextLine<'_>> {
        let line = self.text[self.start..]
            .split_inclusive(['\n', '\r'])
            .next()?;
        self.start += line.len();
        let line = line.trim_end_matches(['\n', '\r']);
        Some((0, line, usize::from(line.len() > MAX_LINE)))
    }

    /// The only line that can come during a request is `stop`.
    fn look(&mut self, patience: Duration) -> bool {
        let has_come = !self.is_stopped && host::is_stopped(patience.as_millis() as u32);
        if has_come {
            (self.text, self.start, self.is_stopped) = ("stop".into(), 0, true);
        }
        has_come
    }

    fn wait(&mut self) -> bool {
        false
    }

    fn has_ended(&self) -> bool {
        false
    }

    fn send(&mut self, text: &str) -> io::Result<()> {
        host::send(text);
        Ok(())
    }
}
