fn main() -> std::process::ExitCode {
    tilefish::run_command_line()
}
