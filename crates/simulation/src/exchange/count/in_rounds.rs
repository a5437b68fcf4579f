//! Counting barrier rounds: each on its own, in parallel, and modulo symmetry.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use cubenet_routing::{Pair, Words};
use rayon::prelude::*;

use super::advance::{Traffic, blame, well_formed};
use super::links::LinkTable;
use super::queue::Queue;
use crate::exchange::symmetry::Symmetry;
use crate::exchange::{
    CollisionModel, Collisions, Exchange, ExchangeError, Measures, RoundMeasures, Rounds, Sender,
};

/// The most entries in [`Measures::by_round`].
const MAX_ROWS: u64 = 4096;
/// Fewer messages than this are not worth a thread's while.
const MESSAGES_PER_PIECE: u64 = 1 << 13;

pub(super) fn measure(exchange: &Exchange, rounds: &dyn Rounds) -> Result<Measures, ExchangeError> {
    let tasks = exchange.tasks();
    let invariant = |ranks: &[usize]| rounds.is_invariant(ranks);
    // A circuit can block its own translate, and then no symmetric order can decide between them.
    let circuit = exchange.model == CollisionModel::Circuit;
    let all_slots = rounds.room(Sender::all(tasks).count());
    let symmetry = if circuit && exchange.check_routed(all_slots).is_ok() {
        Symmetry::trivial(tasks)
    } else {
        Symmetry::of_collisions(exchange, tasks, &invariant)
    };
    let senders = symmetry.representatives(Sender::all(tasks));
    let queue = exchange.queue && (!circuit || symmetry.copies() == 1);
    let (by_round, tables) =
        count(&Count { exchange, rounds, senders: &senders, symmetry: &symmetry, queue })?;
    let collisions = total(&by_round);

    let alone = |&(index, orbit): &(usize, u64)| {
        if tasks[index].messages() <= 1 && !circuit {
            return Ok(0);
        }
        let exchange = &Exchange { progress: &|_, _| {}, ..*exchange };
        let symmetry = &Symmetry::of_collisions(exchange, &tasks[index..=index], &invariant);
        let senders = &symmetry.representatives(Sender::of(index, &tasks[index]));
        Ok(orbit * total(&count(&Count { exchange, rounds, senders, symmetry, queue: false })?.0))
    };
    let own: u64 = if collisions == 0 || tasks.len() == 1 {
        collisions
    } else {
        symmetry.orbits.par_iter().map(alone).sum::<Result<u64, ExchangeError>>()?
    };
    Ok(Measures {
        collisions_between_tasks: collisions - own,
        by_round,
        by_resource: LinkTable::by_resource(tables),
        translations: symmetry.space,
        ..Measures::default()
    })
}

fn total(by_round: &[RoundMeasures]) -> u64 {
    by_round.iter().map(|round| round.collisions().total).sum()
}

struct Count<'a, 'b> {
    exchange: &'b Exchange<'a>,
    rounds: &'b dyn Rounds,
    senders: &'b [Sender],
    symmetry: &'b Symmetry,
    queue: bool,
}

fn count<'a>(
    job: &Count<'a, '_>,
) -> Result<(Vec<RoundMeasures>, Vec<LinkTable<'a>>), ExchangeError> {
    let (rounds, senders) = (job.rounds.count(), job.senders.len() as u64);
    job.exchange.check_routed(job.rounds.room(job.senders.len()))?;
    let per_row = rounds.div_ceil(MAX_ROWS).max(1);
    let mut rows: Vec<RoundMeasures> = (0..rounds.div_ceil(per_row))
        .map(|row| RoundMeasures {
            round: row * per_row,
            rounds: per_row.min(rounds - row * per_row),
            ..RoundMeasures::default()
        })
        .collect();
    // A pool, because rayon would otherwise build a link table for every split of the work.
    let idle: Mutex<Vec<Worker>> = Mutex::default();
    let pool = || idle.lock().unwrap_or_else(PoisonError::into_inner);
    let done = AtomicU64::new(0);
    let rows_per_piece = MESSAGES_PER_PIECE.div_ceil((per_row * senders).max(1)) as usize;
    let failure = rows.par_chunks_mut(rows_per_piece).find_map_first(|piece| {
        let worker = pool().pop();
        let mut worker = worker.unwrap_or_else(|| Worker::new(job));
        let result = piece.iter_mut().try_for_each(|row| worker.fill(job, row));
        // After a failure its buffers hold messages that never arrived.
        pool().extend(result.is_ok().then_some(worker));
        let finished = piece.iter().map(|row| row.rounds).sum::<u64>();
        (job.exchange.progress)(done.fetch_add(finished, Ordering::Relaxed) + finished, rounds);
        result.err()
    });
    let tables = pool().drain(..).map(|worker| worker.table).collect();
    failure.map_or(Ok((rows, tables)), Err)
}

/// One thread's buffers.
struct Worker<'a> {
    table: LinkTable<'a>,
    pairs: Vec<Pair>,
    words: Words,
    traffic: Traffic,
    queue: Queue,
}

impl<'a> Worker<'a> {
    fn new(job: &Count<'a, '_>) -> Self {
        let (table, queue) =
            (LinkTable::new(job.exchange, &job.symmetry.space), Queue::new(job.exchange));
        Self {
            table,
            pairs: Vec::new(),
            words: Words::default(),
            traffic: Traffic::default(),
            queue,
        }
    }

    fn fill(&mut self, job: &Count, row: &mut RoundMeasures) -> Result<(), ExchangeError> {
        let copies = job.symmetry.copies();
        row.clocks_queued = Some(0);
        for round in row.round..row.round + row.rounds {
            job.exchange.route_round(
                job.rounds,
                round,
                &job.rounds.among(round, job.senders),
                &mut self.pairs,
                &mut self.words,
            )?;
            let (clocks, collided) = self.sweep(job, &mut row.by_clock).ok_or_else(|| {
                blame(job.exchange.network, self.pairs.iter().copied(), &self.words)
            })?;
            row.rounds_used += u64::from(!self.pairs.is_empty());
            row.messages += copies * self.pairs.len() as u64;
            row.hops += copies * self.words.ports().len() as u64;
            row.clocks += clocks;
            let queued = if collided {
                job.queue.then(|| self.queued(job.exchange.model))
            } else {
                Some(clocks)
            };
            row.clocks_queued = row.clocks_queued.zip(queued).map(|(sum, more)| sum + more);
        }
        Ok(())
    }

    /// Adds the round's collisions to `by_clock`; gives its length, and whether it had any.
    fn sweep(&mut self, job: &Count, by_clock: &mut Vec<(u64, Collisions)>) -> Option<(u64, bool)> {
        let Self { table, pairs, words, traffic, .. } = self;
        table.trim();
        well_formed(table, pairs.len(), words).then_some(())?;
        traffic.launch(table, pairs, words.spans());
        let copies = job.symmetry.copies();
        let whole_round =
            (job.exchange.model == CollisionModel::Circuit).then(|| table.new_stamp());
        let (mut clock, mut collided) = (0, false);
        while !traffic.is_empty() {
            let stamp = whole_round.unwrap_or_else(|| table.new_stamp());
            let found = traffic.advance(table, words.ports(), stamp)?;
            if clock == by_clock.len() {
                by_clock.push((clock as u64, Collisions::default()));
            }
            by_clock[clock].1 +=
                Collisions { total: found.total * copies, external: found.external * copies };
            collided |= found.total > 0;
            clock += 1;
        }
        Some((clock as u64, collided))
    }

    fn queued(&mut self, model: CollisionModel) -> u64 {
        let Self { table, pairs, words, queue, .. } = self;
        if model == CollisionModel::Circuit {
            return queue.circuits(table, pairs, words);
        }
        for (message, pair) in pairs.iter().enumerate() {
            queue.launch(table.node_index(pair.source), message, words);
        }
        let mut clocks = 0;
        while !queue.is_empty() {
            queue.step(table, words, |message| pairs[message], |_| {});
            clocks += 1;
        }
        clocks
    }
}
