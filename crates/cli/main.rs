//! The `cubenet` program.

fn main() -> std::process::ExitCode {
    cubenet::main(cubenet::Registry::builtin())
}
