//! The `tilefish` command.

mod allocator;

#[global_allocator]
static ALLOCATOR: allocator::Explaining = allocator::Explaining;

fn main() -> std::process::ExitCode {
    tilefish::run_command_line()
}
