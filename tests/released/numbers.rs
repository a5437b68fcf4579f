//! The results of 0.1.0. Beside each experiment `NAME.toml`, the folder `NAME` holds the columns
//! that it must still give, under the file names of a result folder.

use std::fs;
use std::path::Path;

use cubenet::Registry;
use sha2::{Digest, Sha256};

use crate::folder::{Table, here, run};

/// A stored cell that any value matches.
const NOT_FROZEN: &str = "*";

/// The columns of a trace that make up its plan.
const PLAN: [&str; 6] = ["task", "round", "source", "destination", "start", "path"];

macro_rules! experiments {
    ($($name:ident),+ $(,)?) => {$(
        #[test]
        fn $name() {
            check(&Registry::builtin(), concat!("numbers/", stringify!($name)));
        }
    )+};
}

experiments! {
    allocators, collision_models, destinations, exchange_details, faults, job_details, jobs,
    own_networks, packet_details,     packet_exchanges,
    packets,
 plans, properties, recognition, replications, routers,
    schedules, search, stretch, traffic, workloads,
}

/// Runs `NAME.toml`, and compares its results with those in the folder `NAME`.
pub fn check(registry: &Registry, name: &str) {
    let (stored, folder) = (here(name), run(registry, &here(&format!("{name}.toml"))));
    let mut files = vec!["results.csv".to_owned()];
    files.extend(stored.join("summary.csv").exists().then(|| "summary.csv".to_owned()));
    for entry in fs::read_dir(stored.join("details")).into_iter().flatten() {
        files.push(format!("details/{}", entry.unwrap().file_name().display()));
    }
    let mut changes = Vec::new();
    for file in files {
        let found = differences(&Table::read(&stored.join(&file)), folder.path(), &file);
        changes.extend(found.iter().map(|change| format!("{name}/{file}: {change}")));
    }
    let first = changes[..changes.len().min(20)].join("\n");
    assert!(changes.is_empty(), "{} differences from the release:\n{first}", changes.len());
}

fn differences(stored: &Table, folder: &Path, file: &str) -> Vec<String> {
    let now = Table::read(&folder.join(file));
    if stored.rows.len() != now.rows.len() {
        return vec![format!("{} rows became {}", stored.rows.len(), now.rows.len())];
    }
    let mut changes = Vec::new();
    for (place, name) in stored.header.iter().enumerate() {
        let is_plan = name == "plan_sha256";
        let Some(column) = now.column(if is_plan { "trace_file" } else { name }) else {
            changes.push(format!("the column `{name}` is gone"));
            continue;
        };
        for (line, (old, new)) in (2..).zip(stored.rows.iter().zip(&now.rows)) {
            let (old, new) = (&old[place], &new[column]);
            let new = if is_plan { plan_sha256(&folder.join(new)) } else { new.to_owned() };
            if !same(old, &new) {
                changes.push(format!("line {line}: `{name}` was `{old}`, and is `{new}`"));
            }
        }
    }
    changes
}

/// Whole numbers and text must be equal. Fractions may differ by the rounding of another platform
/// or another order of summation.
fn same(old: &str, new: &str) -> bool {
    let close = |old: f64, new: f64| (old - new).abs() <= 1e-9 * old.abs().max(1.0);
    let whole = |cell: &str| cell.parse::<i128>().is_ok();
    match (old.parse(), new.parse()) {
        _ if old == NOT_FROZEN || old == new => true,
        (Ok(a), Ok(b)) if !(whole(old) && whole(new)) => close(a, b),
        _ => false,
    }
}

/// The hash of a trace's messages, whatever their order and whatever other columns it has.
fn plan_sha256(trace: &Path) -> String {
    let trace = Table::read(trace);
    let columns = PLAN.map(|name| trace.column(name).expect(name));
    let line = |row: &csv::StringRecord| columns.map(|column| &row[column]).join(",") + "\n";
    let mut lines: Vec<String> = trace.rows.iter().map(line).collect();
    lines.sort();
    Sha256::digest(lines.concat()).iter().map(|byte| format!("{byte:02x}")).collect()
}
