//! The `life-ls` command.

fn main() -> std::process::ExitCode {
    life_ls::main()
}
