//! Whether each source of a task sends exactly once to each of its destinations.

use cubenet_topology::Node;

use crate::{Fault, Trace, TraceReport};

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Pair {
    task: u64,
    source: Node,
    destination: Node,
    row: usize,
}

pub(crate) fn check(trace: &Trace, report: &mut TraceReport) {
    let mut pairs: Vec<Pair> = (trace.rows.iter().map(|row| &row.message).enumerate())
        .filter(|(_, sent)| sent.source != sent.destination)
        .map(|(row, sent)| Pair {
            task: sent.task,
            source: sent.source,
            destination: sent.destination,
            row,
        })
        .collect();
    pairs.sort_unstable();
    pairs.dedup_by(|again, first| {
        let key = |pair: &Pair| (pair.task, pair.source, pair.destination);
        let repeated = key(again) == key(first);
        if repeated {
            report.record(Fault::RepeatedPair, 1, trace.rows[again.row].message, || {
                format!("it repeats the pair of line {}", trace.rows[first.row].message.line)
            });
        }
        repeated
    });
    for task in pairs.chunk_by(|a, b| a.task == b.task) {
        find_missing(trace, task, report);
    }
}

/// Counts by subtraction, because the missing pairs can number the square of the rows.
fn find_missing(trace: &Trace, task: &[Pair], report: &mut TraceReport) {
    let mut destinations: Vec<Node> = task.iter().map(|pair| pair.destination).collect();
    destinations.sort_unstable();
    destinations.dedup();
    for sent in task.chunk_by(|a, b| a.source == b.source) {
        let source = sent[0].source;
        let due = destinations.len() - usize::from(destinations.binary_search(&source).is_ok());
        if sent.len() == due {
            continue;
        }
        let unserved = destinations.iter().find(|&&node| {
            node != source && sent.binary_search_by_key(&node, |pair| pair.destination).is_err()
        });
        if let (Some(node), Some(row)) = (unserved, sent.iter().map(|pair| pair.row).min()) {
            let count = (due - sent.len()) as u64;
            report.record(Fault::MissingPair, count, trace.rows[row].message, || {
                format!("its task has no message from {source} to {node}")
            });
        }
    }
}
