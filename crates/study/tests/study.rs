//! A study as a library user runs it: from text or values, in memory, and with plugins of their own.

use std::sync::atomic::{AtomicU64, Ordering};

use cubenet_config::{About, Role, Type, keys};
use cubenet_simulation::exchange::{Schedule, Xor};
use cubenet_study::*;
use cubenet_topology::{Hypercube, Network};
use serde_json::json;

/// Here the built-in plugins see only the public API, as a stranger's do.
#[path = "../src/builtin/mod.rs"]
mod builtin;

fn study(registry: &Registry, text: &str) -> Study {
    Study::from_text(registry, text).unwrap()
}

#[test]
fn the_built_in_plugins_work_from_outside_the_crate() {
    let mut outside = Registry::default();
    builtin::register(&mut outside);
    assert_eq!(outside.reference(), Registry::builtin().reference());
    let outcomes =
        study(&outside, "kind = 'atape'\ntopology = 'hc:n=3'\nk = 8").collect(&()).unwrap();
    // Each of 8 sources crosses each of 3 dimensions for half of the 8 destinations.
    assert_eq!(outcomes.column("results", "hops"), Some(vec![Cell::Count(8 * 3 * 4)]));
}

#[test]
fn text_and_values_give_the_same_typed_rows() {
    let registry = Registry::builtin();
    let text = "kind = 'atape'\ntopology = { kind = 'hc', n = 3, name = '007' }\nk = [2, 4]\nsymmetry = false";
    let values = json!({
        "kind": "atape", "topology": { "kind": "hc", "n": 3, "name": "007" }, "k": [2, 4], "symmetry": false
    });
    let outcomes = study(&registry, text).collect(&()).unwrap();
    assert_eq!(
        outcomes.tables,
        Study::from_values(&registry, &values).unwrap().collect(&()).unwrap().tables
    );
    let first = |table, column| outcomes.column(table, column).unwrap().swap_remove(0);
    assert_eq!(first("results", "topology"), Cell::Text("007".into()));
    assert_eq!(first("results", "symmetry"), Cell::Bool(false));
    assert_eq!(first("results", "hops"), Cell::Count(2));
    assert_eq!(first("summary", "hops_mean"), Cell::Real(2.0));
    assert_eq!(first("summary", "hops_low"), Cell::Empty);
    assert_eq!(first("by_round", "k"), Cell::Count(2));
}

#[test]
fn a_rows_files_are_kept_in_memory() {
    let text = "kind = 'atape'\ntopology = 'hc:n=3'\nk = 2\ntrace = true";
    let files = study(&Registry::builtin(), text).collect(&()).unwrap().files;
    let trace = "task,round,source,destination,start,path\n0,1,0,1,0,0 1\n0,1,1,0,0,1 0\n";
    assert_eq!(String::from_utf8_lossy(&files["traces/point-0000.csv"]), trace);
}

keys! {
    struct Steps {
        /// how often it shows progress
        steps: u64 => Type::at_least(0);
    }
}

struct Counting;

impl ExperimentKind for Counting {
    fn columns(&self) -> Vec<Column> {
        vec![Column::amount("counted", "the steps")]
    }

    fn run(&self, point: &Point) -> Result<Outcome, PointError> {
        let Steps { steps } = point.settings().read()?;
        (0..steps).for_each(|done| point.progress()(done, steps));
        let mut outcome = Outcome::default();
        outcome.set("counted", steps);
        assert_eq!(outcome.get("counted"), Some(&Cell::from(steps)));
        Ok(outcome)
    }
}

/// Cancels once it has heard of progress 10 times.
struct Impatient(AtomicU64);

impl Observer for Impatient {
    fn point_progress(&self, _: u64, _: u64, _: u64) {
        self.0.fetch_add(1, Ordering::Relaxed);
    }

    fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed) >= 10
    }
}

#[test]
fn a_run_is_cancelled_in_the_middle_of_a_point() {
    let mut registry = Registry::default();
    registry.add_experiment(About::new("counting", "counts").with_keys::<Steps>(), Counting);
    let (endless, observer) =
        (study(&registry, "kind = 'counting'\nsteps = [3, 1000000]"), Impatient(0.into()));
    assert!(matches!(endless.collect(&observer), Err(Error::Cancelled)));
    assert!(observer.0.into_inner() < 20);
    assert_eq!(endless.collect(&()).unwrap().report.count(Status::Ok), 2);
}

#[test]
fn a_users_plugin_wins_over_a_built_in_but_not_over_another_of_theirs() {
    let mut registry = Registry::builtin();
    let square = |_: &_| Ok(Network::new(Hypercube::new(2)?));
    registry.add_topology(About::new("hhc", "a square"), square);
    registry.check().unwrap();
    assert_eq!(
        registry.network(&registry.parse(Role::Topology, "hhc").unwrap()).unwrap().nodes(),
        4
    );
    assert!(registry.add_topology(About::new("hhc", "again"), square).check().is_err());
}

#[test]
fn a_plugin_estimates_its_own_memory() {
    let mut registry = Registry::builtin();
    registry
        .add::<dyn Schedule>(About::new("hungry", "a gigabyte a message"), |_| Ok(Box::new(Xor)))
        .estimating(|_, size| 1e9 * size.messages);
    let hungry =
        study(&registry, "kind = 'atape'\ntopology = 'hc:n=3'\nk = 4\nschedule = 'hungry'");
    assert_eq!(hungry.dry_run(RunLimits::default()).unwrap().memory.0 / 1_000_000_000, 16);

    let (mut limits, mut outcomes) = (RunLimits::default(), Outcomes::new(hungry.outline()));
    limits.memory = Some(Bytes(1 << 30));
    let report = hungry.run(limits, &MemoryStore::default(), &mut outcomes, &()).unwrap();
    assert_eq!(report.count(Status::Failed), 1);
}
