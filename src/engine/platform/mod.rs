//! All that the engine and the analysis ask of the system: memory, time, threads and their data.

#[cfg(not(target_arch = "wasm32"))]
mod available;
mod files;
mod pages;
#[cfg_attr(not(target_arch = "wasm32"), path = "native.rs")]
#[cfg_attr(target_arch = "wasm32", path = "web.rs")]
mod system;

pub use std::thread::JoinHandle;
use std::{collections::BTreeMap, panic, sync::Mutex, thread};

pub use files::read_if_it_starts;
pub use pages::Pages;
#[cfg(target_arch = "wasm32")]
pub use system::give;
pub use system::{Instant, data, sleep, spawn_thread};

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

/// What `job` makes of each item, in their order, from up to so many threads.
pub fn in_order<T: Send, R: Send>(
    items: impl ExactSizeIterator<Item = T> + Send,
    threads: usize,
    job: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let (threads, waiting) = (threads.min(items.len()), Mutex::new(items.enumerate()));
    let next = || waiting.lock().expect("no holder panics").next();
    let work = |_| Vec::from_iter(std::iter::from_fn(next).map(|(index, item)| (index, job(item))));
    Vec::from_iter(BTreeMap::from_iter(together(0..threads, work)).into_values())
}
