//! The speed and memory figures of docs/performance.md.
//!
//! `cargo bench --workspace` runs them all, and `cargo bench --bench targets -- WORD` those whose
//! name contains WORD. Each runs in a process of its own, so that its peak memory is its own.

mod cliffs;
mod collectives;
mod exchange;
mod figures;
mod harness;
mod interference;
mod jobs;
mod packets;
mod planning;
mod programs;
mod proofs;
mod properties;
mod rounds;
mod routing;
mod rules;
mod subcubes;
mod sweeps;

use std::process::{Command, ExitCode};

const CHILD: &str = "CUBENET_BENCH_CASE";

fn main() -> ExitCode {
    let cases = [
        exchange::CASES,
        routing::CASES,
        properties::CASES,
        planning::CASES,
        proofs::CASES,
        rounds::CASES,
        collectives::CASES,
        programs::CASES,
        subcubes::CASES,
        jobs::CASES,
        interference::CASES,
        rules::CASES,
        packets::CASES,
        figures::CASES,
        sweeps::CASES,
        cliffs::CASES,
    ]
    .concat();
    if let Ok(name) = std::env::var(CHILD) {
        cases.iter().filter(|case| case.0 == name).for_each(|case| case.1());
        return ExitCode::SUCCESS;
    }
    let words: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    // `cargo test --all-targets` starts this program too, unoptimised and without `--bench`.
    let wanted = |name: &str| {
        std::env::args().any(|word| word == "--bench")
            && (words.is_empty() || words.iter().any(|word| name.contains(word)))
    };
    for (name, _) in cases.iter().filter(|case| wanted(case.0)) {
        println!("{name}");
        if !Command::new(std::env::current_exe().unwrap())
            .env(CHILD, name)
            .status()
            .unwrap()
            .success()
        {
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}
