//! `tilefish arena` and `tilefish check`, run as users run them. The test engines need Python 3.
#![cfg(unix)]

mod check;
mod faults;
mod games;
mod results;
mod usage;
mod workspace;
