//! The `gobeta` program.

fn main() -> std::process::ExitCode {
    gobeta::main()
}
