//! The topologies of the ns-3 simulators that descend from HPCC. A line of counts is followed by the switches, and
//! then by `from to rate delay error` for as many links as were counted.
//!
//! | program | counts |
//! | --- | --- |
//! | HPCC, ASTRA-sim | nodes, switches, links |
//! | ns3-datacenter | nodes, switches, top-of-rack switches, links, and perhaps two capacities |
//! | SimAI | nodes, GPUs of a server, NVSwitches, other switches, links, the kind of GPU |

use std::collections::VecDeque;
use std::io::Read;

use cubenet_topology::Tabulated;

use super::labels::number;
use super::links::Links;
use super::records::{Record, Records};
use crate::FormatError;

struct Counts {
    nodes: u64,
    switches: u64,
    links: u64,
}

impl Counts {
    fn of(record: &Record) -> Option<Self> {
        let numbers = Vec::from_iter(record.cells.iter().map_while(|cell| number(cell)));
        let (nodes, switches, links) = match (&numbers[..], record.cells.len()) {
            (&[nodes, switches, links], 3) | (&[nodes, switches, _, links], 4) => {
                (nodes, switches, links)
            }
            (&[nodes, switches, _, links, _, _], 6) => (nodes, switches, links),
            (&[nodes, _, inner, outer, links], 6..) => (nodes, inner.checked_add(outer)?, links),
            _ => return None,
        };
        (switches < nodes).then_some(Self { nodes, switches, links })
    }
}

/// Whether the first lines are counts, just as many switches, and a link with its three further cells.
pub(super) fn is_like(sample: &VecDeque<Record>) -> bool {
    sample.front().and_then(Counts::of).is_some_and(|counts| {
        let listed = sample.get(1).and_then(Record::numbers).map(|numbers| numbers.len() as u64);
        let first_link = sample.get(1 + usize::from(counts.switches > 0));
        (counts.switches == 0 || listed == Some(counts.switches))
            && first_link.is_some_and(|link| link.cells.len() == 5)
    })
}

pub(super) fn read(mut records: Records<impl Read>, links: &mut Links) -> Result<(), FormatError> {
    while records.sample.front().is_some_and(|first| number(first.cell(0)).is_none())
        && let Some(title) = records.sample.pop_front()
    {
        links.note("titles are left out", title.line);
    }
    let first = records.next()?.ok_or_else(|| FormatError::invalid("it is empty"))?;
    let counts = Counts::of(&first).ok_or_else(|| {
        FormatError::at(
            first.line,
            "begin with the numbers of nodes, switches and links, as in `5 1 4`",
        )
    })?;
    Tabulated::check_size(counts.nodes, 1).map_err(FormatError::invalid)?;
    let mut next = |what: &str, count: u64| {
        records.next()?.ok_or_else(|| {
            FormatError::at(first.line, format!("this announces {count} {what}, but fewer follow"))
        })
    };
    let node = |record: &Record, column: usize| {
        let problem =
            || format!("`{}` should name nodes from 0 to {}", record.excerpt(), counts.nodes - 1);
        let found = number(record.cell(column)).filter(|&node| node < counts.nodes);
        found.map(|node| node.to_string()).ok_or_else(|| FormatError::at(record.line, problem()))
    };
    let mut missing = counts.switches;
    while missing > 0 {
        let record = next("switches", counts.switches)?;
        missing = missing.checked_sub(record.cells.len() as u64).ok_or_else(|| {
            FormatError::at(
                record.line,
                format!("list just the {} switches that were counted", counts.switches),
            )
        })?;
        for column in 0..record.cells.len() {
            links.attributes.node(&node(&record, column)?).is_switch = true;
        }
    }
    for _ in 0..counts.links {
        let record = next("links", counts.links)?;
        let [_, _, rate, delay, errors] = &record.cells[..] else {
            return Err(FormatError::at(record.line, "write a link as `0 1 100Gbps 1us 0`"));
        };
        links.link(&node(&record, 0)?, &node(&record, 1)?, false, record.line)?;
        // ns-3 takes a bare rate as bits a second.
        for (key, value, unit) in [("bandwidth", rate, "bit/s"), ("latency", delay, "s")] {
            let unit = if value.ends_with(char::is_alphabetic) { "" } else { unit };
            links.describe_link(key, &format!("{value}{unit}"))?;
        }
        if errors.parse() != Ok(0.0) {
            links.note("error rates are left out", record.line);
        }
    }
    if let Some(record) = records.next()? {
        links.note("lines past the counted links are left out, as ns-3 does", record.line);
    }
    (0..counts.nodes).for_each(|node| _ = links.declare(&node.to_string()));
    Ok(())
}
