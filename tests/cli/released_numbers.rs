//! Results that must not change by accident. Beside each `tests/released/numbers/NAME.toml`, the folder
//! `NAME` holds the columns that it must still give.

use std::fs;

use sha2::{Digest, Sha256};

use crate::sandbox::{Row, Sandbox, shipped};

/// A stored cell that any value matches.
const NOT_FROZEN: &str = "*";

/// The columns of a trace that make up its plan.
const PLAN: [&str; 6] = ["task", "round", "source", "destination", "start", "path"];

#[test]
fn released_experiments_keep_their_numbers() {
    let mut changes = Vec::new();
    for entry in fs::read_dir(shipped("tests/released/numbers")).unwrap() {
        if let Some(stored) = entry.unwrap().path().to_str().unwrap().strip_suffix(".toml") {
            changes.extend(changes_of(stored));
        }
    }
    assert!(changes.is_empty(), "{}", changes.join("\n"));
}

fn changes_of(stored: &str) -> Vec<String> {
    let sandbox = Sandbox::new();
    sandbox.cubenet(&["run", &format!("{stored}.toml"), "--out", "out", "--no-plots"]);
    let mut changes = Vec::new();
    for file in sandbox.files(stored).into_keys() {
        let file = file.display();
        let before = sandbox.table(&format!("{stored}/{file}"));
        let now = sandbox.table(&format!("out/{file}"));
        assert_eq!(before.len(), now.len(), "the rows of {stored}/{file}");
        for (line, (before, now)) in (2..).zip(before.iter().zip(&now)) {
            for (name, old) in before {
                let new = match name.as_str() {
                    "plan_sha256" => sha256(&sandbox.table(&format!("out/{}", now["trace_file"]))),
                    _ => now[name].clone(),
                };
                if !same(old, &new) {
                    changes.push(format!("{stored}/{file}:{line}: {name} was `{old}`, is `{new}`"));
                }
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
fn sha256(trace: &[Row]) -> String {
    let line = |row: &Row| PLAN.map(|name| row[name].as_str()).join(",") + "\n";
    let mut lines: Vec<String> = trace.iter().map(line).collect();
    lines.sort();
    format!("{:x}", Sha256::digest(lines.concat()))
}
