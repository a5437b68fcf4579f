//! Counting messages that each have their own start clock: plans and staggered tasks.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use cubenet_topology::bits::Subspace;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::advance::{Traffic, blame, well_formed};
use super::links::LinkTable;
use super::queue::Queue;
use crate::exchange::{Collisions, Exchange, ExchangeError, Measures, Plan, RoundMeasures};

pub(super) fn measure(exchange: &Exchange, plan: &Plan) -> Result<Measures, ExchangeError> {
    let flights = &plan.flights;
    let mut table = LinkTable::new(exchange, &Subspace::default());
    let failure = || blame(exchange.network, flights.iter().map(|flight| flight.pair), &plan.words);
    exchange.network.node(
        flights
            .iter()
            .map(|flight| flight.pair.source.max(flight.pair.destination).0)
            .max()
            .unwrap_or(0),
    )?;
    if flights.iter().any(|flight| flight.start > u64::MAX / 2) {
        return Err(ExchangeError::Unsupported("a message starts after clock 2^63".to_owned()));
    }
    well_formed(&table, flights.len(), &plan.words).then_some(()).ok_or_else(failure)?;

    let mut order: Vec<u32> = (0..flights.len() as u32).collect();
    order.par_sort_by_key(|&index| flights[index as usize].start);
    let by_clock = sweep(&mut table, plan, &order).ok_or_else(failure)?;
    let clocks = plan.clocks();
    let (messages, hops) = (flights.len() as u64, plan.words.ports().len() as u64);
    let mut all = RoundMeasures {
        round: 0,
        rounds: 1,
        rounds_used: flights.iter().map(|flight| flight.round).collect::<FxHashSet<_>>().len()
            as u64,
        messages,
        hops,
        clocks,
        clocks_queued: Some(clocks),
        by_clock,
    };
    let collisions = all.collisions().total;

    let mut own = collisions;
    if collisions > 0 {
        order.par_sort_by_key(|&index| flights[index as usize].task);
        let tasks: Vec<&[u32]> =
            order.chunk_by(|&a, &b| flights[a as usize].task == flights[b as usize].task).collect();
        all.clocks_queued = exchange.queue.then(|| queued(exchange, &mut table, plan, &tasks));
        if tasks.len() > 1 {
            let mut scratch = LinkTable::new(exchange, &Subspace::default());
            own = 0;
            for task in tasks {
                let by_clock = sweep(&mut scratch, plan, task).ok_or_else(failure)?;
                own += by_clock.iter().map(|(_, found)| found.total).sum::<u64>();
            }
        }
    }
    Ok(Measures {
        collisions_between_tasks: collisions - own,
        by_round: vec![all],
        by_resource: LinkTable::by_resource([table]),
        ..Measures::default()
    })
}

/// The collisions at each busy clock of the messages in `order`, which is sorted by start.
fn sweep(table: &mut LinkTable, plan: &Plan, order: &[u32]) -> Option<Vec<(u64, Collisions)>> {
    let mut pending =
        order.iter().map(|&index| (index as usize, &plan.flights[index as usize])).peekable();
    let (mut by_clock, mut traffic, mut clock) = (Vec::new(), Traffic::default(), 0);
    loop {
        if traffic.is_empty() {
            let Some((_, next)) = pending.peek() else { return Some(by_clock) };
            clock = next.start;
        }
        while let Some((index, flight)) = pending.next_if(|(_, flight)| flight.start == clock) {
            traffic.launch(table, &[flight.pair], std::iter::once(plan.words.span(index)));
        }
        let stamp = table.new_stamp();
        by_clock.push((clock, traffic.advance(table, plan.words.ports(), stamp)?));
        clock += 1;
    }
}

/// One task's way through its messages, which are sorted by start.
struct Line<'a> {
    unsent: &'a [u32],
    on_the_way: usize,
    /// How far it has fallen behind its timetable.
    late: u64,
    /// Whether its next message belongs to a new round, and waits for the old one to arrive.
    at_barrier: bool,
}

/// Each task keeps its timetable, but starts a round only when its own last round has arrived.
fn queued(exchange: &Exchange, table: &mut LinkTable, plan: &Plan, tasks: &[&[u32]]) -> u64 {
    let flight = |index: u32| &plan.flights[index as usize];
    let mut lines: Vec<Line> = tasks
        .iter()
        .map(|&unsent| Line { unsent, on_the_way: 0, late: 0, at_barrier: false })
        .collect();
    let line_of = |message: usize| {
        tasks.partition_point(|task| flight(task[0]).task < plan.flights[message].task)
    };
    let mut due: BinaryHeap<_> = tasks
        .iter()
        .enumerate()
        .map(|(line, task)| Reverse((flight(task[0]).start, line)))
        .collect();
    let (mut queue, mut clock) = (Queue::new(exchange), 0);
    loop {
        if queue.is_empty() {
            let Some(Reverse((next, _))) = due.peek() else { return clock };
            clock = *next;
        }
        while let Some(&Reverse((_, index))) =
            due.peek().filter(|Reverse((when, _))| *when == clock)
        {
            due.pop();
            let line = &mut lines[index];
            let message = line.unsent[0];
            queue.launch(
                table.node_index(flight(message).pair.source),
                message as usize,
                &plan.words,
            );
            line.unsent = &line.unsent[1..];
            line.on_the_way += 1;
            match line.unsent.first().map(|&next| flight(next)) {
                Some(next) if next.round == flight(message).round => {
                    due.push(Reverse((next.start + line.late, index)))
                }
                next => line.at_barrier = next.is_some(),
            }
        }
        clock += 1;
        queue.step(
            table,
            &plan.words,
            |message| plan.flights[message].pair,
            |message| {
                let index = line_of(message);
                let line = &mut lines[index];
                line.on_the_way -= 1;
                if line.on_the_way == 0 && std::mem::take(&mut line.at_barrier) {
                    let start = flight(line.unsent[0]).start;
                    line.late = line.late.max(clock.saturating_sub(start));
                    due.push(Reverse((start + line.late, index)));
                }
            },
        );
    }
}
