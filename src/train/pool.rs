//! Spreads tasks over threads.

use std::{
    sync::{Mutex, PoisonError},
    thread,
};

/// Runs `work` on each task, on a thread for each of `workers`. Results keep the tasks' order.
pub fn spread<W: Send, T, R: Send>(
    workers: &mut [W],
    tasks: impl Iterator<Item = T> + Send,
    work: impl Fn(&mut W, T) -> R + Sync,
) -> Vec<R> {
    let tasks = Mutex::new(tasks.enumerate());
    let results = Mutex::new(Vec::new());
    let next = || tasks.lock().unwrap_or_else(PoisonError::into_inner).next();
    let drain = |worker: &mut W| {
        while let Some((index, task)) = next() {
            let result = work(worker, task);
            results
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .push((index, result));
        }
    };
    if let [first, others @ ..] = workers {
        thread::scope(|scope| {
            for worker in others {
                scope.spawn(|| drain(worker));
            }
            drain(first);
        });
    }
    let mut results = results.into_inner().unwrap_or_else(PoisonError::into_inner);
    results.sort_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}
