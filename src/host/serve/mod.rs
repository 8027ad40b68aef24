//! Stdin and stdout around an engine: the protocol as `protocol.md` specifies it.
//!
//! One thread reads a `go`, searches and answers it, because waking another costs more than a
//! short search does. Only a search that lasts looks at the input.

mod hangup;
mod inbox;
mod outbox;
mod search;
mod stdin;
mod texts;

use std::io;

pub use hangup::exit_when_stdout_closes;

use crate::engine::Engine;
use crate::protocol::Reply;
use inbox::{Inbox, Task};
use outbox::Outbox;

/// What `id name` gives.
pub const NAME: &str = concat!("Tilefish ", env!("CARGO_PKG_VERSION"));

/// Speaks the protocol until the input ends or stdout is closed.
pub fn run(engine: &mut Engine) -> io::Result<()> {
    exit_when_stdout_closes();
    match serve(engine, &mut Inbox::new(), &mut Outbox::default()) {
        Err(error) if hangup::is_hangup(&error) => Ok(()),
        outcome => outcome,
    }
}

fn serve(engine: &mut Engine, inbox: &mut Inbox, outbox: &mut Outbox) -> io::Result<()> {
    while let Some(task) = inbox.next_task() {
        match task {
            Task::Nothing => {}
            Task::Go(go) => search::answer(go, engine, inbox, outbox)?,
            Task::Refuse(cause) => outbox.send(Reply::Error(&cause)),
            Task::Handshake(dialect) => texts::handshake(dialect, outbox),
            Task::IsReady => {
                engine.prepare();
                outbox.send(Reply::ReadyOk);
            }
            Task::SetOption { name, value } => {
                if let Err(error) = engine.set_option(&name, &value) {
                    outbox.send(Reply::Error(&error.to_string()));
                }
            }
            Task::NewGame => engine.new_game(),
            Task::Show(position) => texts::show(position, outbox),
            Task::Eval(board) => texts::eval(&engine.evaluate(board), outbox),
            Task::Help => texts::help(outbox),
        }
        outbox.flush()?;
    }
    Ok(())
}
