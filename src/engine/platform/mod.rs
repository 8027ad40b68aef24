//! All that the engine and the analysis ask of the system: memory, time and threads.

mod available;
mod pages;

use std::{io, panic, sync::mpsc, thread};
pub use std::{
    thread::{JoinHandle, sleep},
    time::Instant,
};

use memmap2::MmapMut;
pub use pages::Pages;

/// Starts a thread with this many bytes of stack. A new thread maps a little more, and panics if it
/// cannot. So the room is tried first, and nothing else is asked for until the thread runs.
pub fn spawn_thread(
    stack: usize,
    work: impl FnOnce() + Send + 'static,
) -> io::Result<JoinHandle<()>> {
    drop(MmapMut::map_anon(stack + (1 << 20))?);
    let (started, has_started) = mpsc::channel::<()>();
    let thread = thread::Builder::new().stack_size(stack).spawn(move || {
        drop(started);
        work();
    })?;
    let _ = has_started.recv();
    Ok(thread)
}

/// Has each worker do `work` at the same time, and returns all that they made, in no order. The
/// first works on this thread, and any that gets no thread is left out. So the work must come from
/// a queue that they share.
pub fn together<W: Send, R: Send>(
    workers: impl IntoIterator<Item = W>,
    work: impl Fn(W) -> Vec<R> + Sync,
) -> Vec<R> {
    let mut workers = workers.into_iter();
    let own = workers.next();
    thread::scope(|scope| {
        let start = |worker| {
            thread::Builder::new()
                .spawn_scoped(scope, || work(worker))
                .ok()
        };
        let others = Vec::from_iter(workers.map_while(start));
        let mut made = own.map(&work).unwrap_or_default();
        for other in others {
            made.extend(
                other
                    .join()
                    .unwrap_or_else(|cause| panic::resume_unwind(cause)),
            );
        }
        made
    })
}
