//! Whether rounds follow each other, and each node sends and receives at most once in a round.

use cubenet_topology::Node;

use crate::trace::Row;
use crate::{Fault, Message, Trace, TraceReport};

pub(crate) fn check(trace: &Trace, report: &mut TraceReport) {
    let mut rows: Vec<&Row> = trace.rows.iter().filter(|row| row.hops > 0).collect();
    rows.sort_by_key(|row| row.message.round);
    let arrival = |row: &Row| row.message.start + i64::from(row.hops);
    let (mut rounds, mut latest): (u64, Option<&Row>) = (0, None);
    for round in rows.chunk_by_mut(|a, b| a.message.round == b.message.round) {
        for row in round.iter() {
            let Some(last) = latest.filter(|last| row.message.start < arrival(last)) else {
                continue;
            };
            report.record(Fault::RoundsOverlap, 1, row.message, || {
                format!(
                    "it leaves at clock {} in round {}, but the message of line {} in round {} arrives at clock {}",
                    row.message.start, row.message.round, last.message.line, last.message.round, arrival(last)
                )
            });
        }
        latest = round.iter().copied().chain(latest).max_by_key(|row| arrival(row));
        once_each(round, report, Fault::SendsTwice, "sends", |message| message.source);
        once_each(round, report, Fault::ReceivesTwice, "receives", |message| message.destination);
        rounds += 1;
    }
    report.rounds = Some(rounds);
}

fn once_each(
    round: &mut [&Row],
    report: &mut TraceReport,
    fault: Fault,
    verb: &str,
    end: fn(&Message) -> Node,
) {
    round.sort_unstable_by_key(|row| (end(&row.message), row.message.line));
    for pair in round.windows(2) {
        let (first, again) = (pair[0].message, pair[1].message);
        if end(&first) == end(&again) {
            report.record(fault, 1, again, || {
                format!(
                    "in round {}, node {} also {verb} the message of line {}",
                    again.round,
                    end(&again),
                    first.line
                )
            });
        }
    }
}
