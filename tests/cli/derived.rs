//! Computed columns, and paired differences from a baseline.

use crate::sandbox::{Sandbox, numbers};

const JOBS: &str = "kind = 'jobs'\ntopology = 'hc:n=4'\nallocator = ['buddy', 'random']\nreplications = 4\n\
                    workload = { kind = 'poisson', jobs = 20000, load = [0.2, 0.3] }\n";

/// The mean and the margin in the last cell of the last row.
fn last_cell(sandbox: &Sandbox, arguments: &[&str]) -> (f64, f64) {
    let table = sandbox
        .cubenet(&[&["table", "out", "--digits", "12"], arguments].concat())
        .expect(0)
        .stdout;
    let cell = table.trim_end().trim_end_matches('|').rsplit('|').next().unwrap();
    let (mean, margin) = cell.split_once('±').unwrap();
    (mean.trim().parse().unwrap(), margin.trim().parse().unwrap())
}

/// Student's interval of four values.
fn assert_summarises((mean, margin): (f64, f64), sample: &[f64]) {
    let own = sample.iter().sum::<f64>() / 4.0;
    let deviation = (sample.iter().map(|value| (value - own).powi(2)).sum::<f64>() / 3.0).sqrt();
    assert!(
        (mean - own).abs() < 1e-6 && (margin / (3.182_446 * deviation / 2.0) - 1.0).abs() < 1e-5,
        "{mean} ± {margin}: {sample:?}"
    );
}

#[test]
fn formulas_and_differences_are_taken_in_each_replication() {
    let sandbox = Sandbox::new();
    let rows = sandbox.results(JOBS);
    let (wait, run) = (numbers(&rows, "mean_wait"), numbers(&rows, "mean_run"));
    let differences = Vec::from_iter((12..16).map(|row| wait[row] - wait[row - 8]));
    assert_summarises(
        last_cell(&sandbox, &["--baseline", "allocator=Buddy", "--columns", "mean_wait"]),
        &differences,
    );
    let ratios = Vec::from_iter((12..16).map(|row| 100.0 * wait[row] / run[row] / 0.3));
    let formula = "ratio = 1e2 * mean_wait / mean_run / workload.load";
    assert_summarises(last_cell(&sandbox, &["--compute", formula, "--columns", "ratio"]), &ratios);
}

#[test]
fn a_plot_takes_both_and_is_checked_before_the_run() {
    let plot = |keys: &str| format!("{JOBS}[[plot]]\nx = 'workload.load'\ny = 'hours'\n{keys}");
    let sandbox = Sandbox::new();
    sandbox.results(&plot(
        "compute = { hours = 'mean_wait / 3600' }\nbaseline = { allocator = 'buddy' }",
    ));
    sandbox.cubenet(&["plot", "out"]).expect(0);
    assert!(sandbox.read("out/plots/hours.svg").contains("hours minus"));
    for (keys, phrase) in [
        ("compute = { hours = 'mean_wiat / 3600' }", "mean_wait"),
        ("compute = { hours = '(1 +' }", "cannot be read"),
        ("compute = { hours = '1' }\nbaseline = { scheduler = 'fcfs' }", "is not swept"),
    ] {
        Sandbox::new().run(&plot(keys), &[]).expect(2).says(&[phrase]);
    }
}

#[test]
fn folders_of_different_kinds_are_joined_by_their_shared_settings() {
    let sandbox = Sandbox::new();
    let common = "topology = 'hhc:m=2'\ngrouping = ['block', 'gcs']\n";
    sandbox.write("a.toml", format!("kind = 'atape'\n{common}k = [4, 8, 16]"));
    sandbox.write("b.toml", format!("kind = 'collective'\n{common}k = [16, 8]\ncollective = 'all-gather'\nalgorithm = 'ring'"));
    sandbox.write("p.toml", "[[plot]]\nx = 'k'\ny = 'each'\ncompute = { each = 'clocks / steps' }");
    for name in ["a", "b"] {
        sandbox.cubenet(&["run", &format!("{name}.toml"), "--out", name, "--no-plots"]).expect(0);
    }
    let joined =
        sandbox.cubenet(&["plot", "a", "b", "--out", "both", "--plots", "p.toml"]).expect(0);
    joined.says(&["joined by grouping, k", "points of a that have no match, and are left out: 2"]);
    let (rows, own) =
        (sandbox.table("both/results.csv"), numbers(&sandbox.table("a/results.csv"), "clocks"));
    assert_eq!(numbers(&rows, "clocks"), [1, 2, 4, 5].map(|point| own[point]));
    assert_eq!(numbers(&rows, "steps"), [7.0, 15.0, 7.0, 15.0]);
    assert_eq!(numbers(&rows, "a_tasks_served"), numbers(&rows, "b_tasks_served"));
    assert!(sandbox.path("both/plots/each.svg").exists());
    for command in ["table", "report"] {
        sandbox.cubenet(&[command, "both"]).expect(0);
    }
}

#[test]
fn best_knows_the_main_measure_and_which_way_is_better() {
    let sandbox = Sandbox::new();
    sandbox.results(
        "kind = 'collective'\ntopology = 'hc:n=4'\ncollective = 'all-gather'\nalgorithm = ['ring', 'synthesized']\nplot = []",
    );
    for columns in [&[][..], &["--columns", "bus_bandwidth"]] {
        let table = sandbox.cubenet(&[&["table", "out", "--best", "algorithm"], columns].concat());
        assert!(table.expect(0).stdout.contains("synthesized"));
    }
}
