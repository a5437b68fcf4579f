//! The whole cubenet command line, with the torus plugins.

fn main() -> std::process::ExitCode {
    let mut registry = cubenet::Registry::builtin();
    cubenet_torus::register(&mut registry);
    cubenet::main(registry)
}
