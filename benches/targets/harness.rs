//! Timing and memory.

use std::time::Instant;

use cubenet::Registry;
use cubenet::experiment::{Cell, Study};
use cubenet::topology::{Hhc, Network};

pub type Case = (&'static str, fn());

/// The result of `work`, and its least wall time in seconds over `runs` runs.
pub fn fastest<T>(runs: u32, mut work: impl FnMut() -> T) -> (T, f64) {
    let timed = (0..runs).map(|_| {
        let started = Instant::now();
        (std::hint::black_box(work()), started.elapsed().as_secs_f64())
    });
    timed.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap()
}

pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

pub fn report(what: &str, value: f64, unit: &str) {
    println!("  {what:52} {value:>12.3} {unit}");
}

/// The most memory that a process has held, in MB, where the system tells.
pub fn peak_memory(process: &str) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.trim_end_matches("kB").trim().parse::<f64>().ok()? / 1024.0)
}

pub fn report_peak_memory() {
    peak_memory("self").into_iter().for_each(|megabytes| report("peak memory", megabytes, "MB"));
}

pub fn hhc(m: u32) -> Network {
    Network::new(Hhc::perfect(m).unwrap())
}

/// The first number in a column of the results of an experiment.
pub fn measure(text: &str, column: &str) -> f64 {
    let outcomes = Study::from_text(&Registry::builtin(), text).unwrap().collect(&()).unwrap();
    assert_eq!(outcomes.report.answers_no, 0);
    outcomes.column("results", column).unwrap().iter().find_map(Cell::number).unwrap()
}
