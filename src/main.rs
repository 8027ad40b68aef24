//! The `tilefish` command.

use tilefish::cli::{Explaining, run};

#[global_allocator]
static ALLOCATOR: Explaining = Explaining;

fn main() -> std::process::ExitCode {
    run()
}
