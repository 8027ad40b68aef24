//! Ends the process once nobody reads its output.

use std::io;

/// Whether a failed write means that the reader has gone.
pub fn is_hangup(error: &io::Error) -> bool {
    use io::ErrorKind::{BrokenPipe, ConnectionReset};
    matches!(error.kind(), BrokenPipe | ConnectionReset)
}

/// From now on, a closed stdout ends the process with status 0, even while it waits for input
/// or searches without printing. Windows cannot wait for that, so there the next write ends it.
pub fn exit_when_stdout_closes() {
    #[cfg(unix)]
    {
        use rustix::event::{PollFd, PollFlags, poll};

        let watch = || {
            let stdout = rustix::stdio::stdout();
            let mut watched = [PollFd::new(&stdout, PollFlags::HUP)];
            if rustix::io::retry_on_intr(|| poll(&mut watched, None)).is_ok()
                && watched[0]
                    .revents()
                    .intersects(PollFlags::HUP | PollFlags::ERR)
            {
                std::process::exit(0);
            }
        };
        if let Err(error) = crate::engine::platform::spawn_thread(64 << 10, watch) {
            log::warn!("a closed stdout will be noticed only at the next write: {error}");
        }
    }
}
