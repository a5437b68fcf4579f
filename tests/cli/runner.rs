//! The runner, watched from inside by a plugin.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::time::Duration;

use cubenet::Registry;
use cubenet::experiment::{
    About, Bytes, Column, Experiment, ExperimentKind, InputFile, Outcome, Point, PointError,
    Report, Status, Type,
};

use crate::sandbox::Sandbox;

/// A kind whose points claim `size` bytes, and do whatever the test says.
struct Probe<F>(F);

impl<F: Fn(&Point, u64) + Send + Sync> ExperimentKind for Probe<F> {
    fn columns(&self) -> Vec<Column> {
        Vec::new()
    }

    fn memory(&self, point: &Point) -> Result<u64, PointError> {
        Ok(point.settings().get("size")?)
    }

    fn run(&self, point: &Point) -> Result<Outcome, PointError> {
        self.0(point, self.memory(point)?);
        Ok(Outcome::default())
    }
}

fn run(
    sandbox: &Sandbox,
    keys: &str,
    probe: impl Fn(&Point, u64) + Send + Sync + 'static,
) -> Report {
    cubenet::experiment::keys! {
        struct ProbeKeys {
            /// its memory
            size: u64 => Type::at_least(0);
            /// an input
            file: Option<cubenet::experiment::InputFile> => Type::File;
        }
    }
    let about = About::new("probe", "").with_keys::<ProbeKeys>();
    let mut registry = Registry::default();
    registry.add_experiment(about, Probe(probe));
    sandbox.write("e.toml", format!("kind = 'probe'\n{keys}"));
    let mut experiment = Experiment::load(&registry, &sandbox.path("e.toml"), &[]).unwrap();
    experiment.options.memory = Some(Bytes(100));
    let threads = rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap();
    threads.install(|| experiment.run(&sandbox.path("out"), &())).unwrap()
}

#[test]
fn points_run_side_by_side_only_while_they_fit() {
    static HELD: AtomicU64 = AtomicU64::new(0);
    static SEEN: Mutex<Vec<(u64, u64)>> = Mutex::new(Vec::new());
    let report = run(
        &Sandbox::new(),
        "seed = [1, 2]\nsize = [30, 31, 32, 90, 10, 11]\nreplications = 3",
        |point, size| {
            point.seed("each replication runs");
            SEEN.lock().unwrap().push((size, HELD.fetch_add(size, SeqCst) + size));
            std::thread::sleep(Duration::from_millis(10));
            HELD.fetch_sub(size, SeqCst);
        },
    );
    let seen = SEEN.lock().unwrap();
    assert_eq!((report.count(Status::Ok), seen.len()), (36, 36));
    assert!(seen.iter().all(|&(own, all)| all <= 75 || all == own), "{seen:?}");
    assert!(seen.iter().any(|&(own, all)| all > own));
}

#[test]
fn a_panic_costs_one_point_and_only_that_one_is_tried_again() {
    let sandbox = Sandbox::new();
    let report = run(&sandbox, "size = [1, 2, 3]", |_, size| assert!(size != 2, "a plugin's bug"));
    assert_eq!((report.count(Status::Ok), report.count(Status::Failed)), (2, 1));
    let report = run(&sandbox, "size = [1, 2, 3]", |_, size| assert_eq!(size, 2));
    assert_eq!((report.count(Status::Ok), report.reused), (3, 2));
}

#[test]
fn a_file_edited_during_the_run_gives_no_result() {
    let sandbox = Sandbox::new();
    let keys = "size = 1\nfile = 'data.txt'";
    let report = run(sandbox.write("data.txt", "old"), keys, |point, _| {
        std::fs::write(&point.settings().get::<&InputFile>("file").unwrap().path, "edited")
            .unwrap();
    });
    assert!(
        report.count(Status::Failed) == 1
            && report.problems[0].message.contains("changed during the run")
    );
    assert_eq!(run(sandbox.write("data.txt", "old"), keys, |_, _| {}).reused, 0);
}
