//! Helper threads, which are started once and parked between searches.
//!
//! Every thread walks the same tree. One that finds another at work on a placement puts it off
//! and takes the next, then picks up the result from the table. A mean needs all its placements,
//! so little of the work is wasted.

use std::{
    io,
    sync::{
        Arc, Condvar, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    thread::JoinHandle,
};

use super::{Job, Workspace};
use crate::{game::Board, memory::spawn_thread};

/// Marks the boards that some thread is searching. A collision only changes an order.
pub struct Claims([AtomicBool; 1 << 14]);

pub struct Claim<'a>(&'a AtomicBool);

impl Claims {
    /// Marks `board` until the claim is dropped, or returns `None` if it is marked already.
    #[inline(always)]
    pub fn claim(&self, board: Board) -> Option<Claim<'_>> {
        let mark = &self.0[(board.hashed() >> 50) as usize];
        (!mark.swap(true, Relaxed)).then(|| Claim(mark))
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.0.store(false, Relaxed);
    }
}

#[expect(
    clippy::large_enum_variant,
    reason = "there is only one, and a box would allocate in every search"
)]
enum Order {
    Sleep,
    Search(Job),
    Quit,
}

struct Shared {
    order: Mutex<Order>,
    changed: Condvar,
    /// Counts the orders. A helper searches until it moves on.
    serial: AtomicU64,
    nodes: AtomicU64,
    claims: Claims,
}

impl Shared {
    fn order(&self) -> MutexGuard<'_, Order> {
        self.order.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn help(&self, mut workspace: Workspace) {
        let mut done = 0;
        loop {
            let idle = |order: &mut Order| {
                matches!(order, Order::Sleep) || self.serial.load(Relaxed) == done
            };
            let order = self
                .changed
                .wait_while(self.order(), idle)
                .unwrap_or_else(PoisonError::into_inner);
            let Order::Search(job) = &*order else { return };
            let job = job.clone();
            done = self.serial.load(Relaxed);
            drop(order);
            let mut counted = 0;
            let mut should_stop = |nodes| {
                let over = self.serial.load(Relaxed) != done;
                if nodes > counted + 512 && !over {
                    self.nodes
                        .fetch_add(nodes - std::mem::replace(&mut counted, nodes), Relaxed);
                }
                over
            };
            job.run(
                &mut workspace,
                Some(&self.claims),
                &mut should_stop,
                &mut |_| true,
            );
        }
    }
}

pub struct Helpers {
    shared: Arc<Shared>,
    threads: Vec<JoinHandle<()>>,
}

impl Helpers {
    pub fn start(count: usize) -> io::Result<Self> {
        let shared = Arc::new(Shared {
            order: Mutex::new(Order::Sleep),
            changed: Condvar::new(),
            serial: AtomicU64::new(0),
            nodes: AtomicU64::new(0),
            claims: Claims([const { AtomicBool::new(false) }; _]),
        });
        let mut helpers = Self {
            shared,
            threads: Vec::new(),
        };
        for _ in 0..count {
            let (shared, mut workspace) = (Arc::clone(&helpers.shared), Workspace::new()?);
            workspace.prepare();
            helpers
                .threads
                .push(spawn_thread(8 << 20, move || shared.help(workspace))?);
        }
        Ok(helpers)
    }

    pub fn claims(&self) -> &Claims {
        &self.shared.claims
    }

    /// The nodes that the helpers have searched since they were woken.
    pub fn nodes(&self) -> u64 {
        self.shared.nodes.load(Relaxed)
    }

    pub fn wake(&self, job: &Job) {
        self.give(Order::Search(job.clone()));
        self.shared.changed.notify_all();
    }

    /// Tells the helpers to stop, without waiting for them.
    pub fn rest(&self) {
        self.give(Order::Sleep);
    }

    fn give(&self, order: Order) {
        let mut held = self.shared.order();
        *held = order;
        self.shared.serial.fetch_add(1, Relaxed);
        self.shared.nodes.store(0, Relaxed);
    }
}

impl Drop for Helpers {
    fn drop(&mut self) {
        self.give(Order::Quit);
        self.shared.changed.notify_all();
        for thread in self.threads.drain(..) {
            thread.join().ok();
        }
    }
}
