//! Follows each part of each chunk through its transfers, and checks what the ranks hold at the end.
//!
//! A sum is known by the number of its terms and by the sum of a 64-bit mark for each, so that an
//! addition costs the same however many terms it has. A wrong sum is then taken apart term by term.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use cubenet_topology::Node;
use rayon::slice::ParallelSliceMut;
use rustc_hash::FxHashMap;

use super::findings::{Place, record};
use super::{Action, Carried, FlowFault, FlowFinding, Goal, Transfers};

/// One chunk in one transfer. Moves sort by what they carry, and then by step.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Move {
    task: u32,
    chunk: u32,
    part: u16,
    transfer: u32,
    line: u32,
}

pub(super) fn check(goal: &Goal, transfers: &Transfers) -> Vec<FlowFinding> {
    let (collective, mut findings) = (goal.collective(), Vec::new());
    let mut moves = Vec::with_capacity(transfers.moves() as usize);
    for (index, transfer) in transfers.iter().enumerate() {
        let (task, part) = (transfer.task, transfer.part);
        let chunks = goal.tasks().get(task as usize).map_or(0, |ranks| goal.chunks(ranks.len()));
        for &Carried { chunk, line } in transfers.chunks(index) {
            if (chunk as usize) < chunks && part < goal.parts() {
                moves.push(Move { task, chunk, part, transfer: index as u32, line });
                continue;
            }
            let place = Place { task, chunk, step: Some(transfer.step), line };
            record(&mut findings, FlowFault::UnknownChunk, place, || {
                let parts = goal.parts();
                format!(
                    "there is no chunk {chunk}, part {part}: the task has {chunks} chunks, and parts is {parts}"
                )
            });
        }
    }
    moves.par_sort_unstable();

    let mut groups =
        moves.chunk_by(|a, b| (a.task, a.chunk, a.part) == (b.task, b.chunk, b.part)).peekable();
    let mut flow = Flow::default();
    for (task, ranks) in (0..).zip(goal.tasks()) {
        for chunk in 0..goal.chunks(ranks.len()) {
            for part in 0..goal.parts() {
                let is_own = |moves: &&[Move]| {
                    (moves[0].task, moves[0].chunk as usize, moves[0].part) == (task, chunk, part)
                };
                let piece = Piece {
                    name: Name { chunk: chunk as u32, part: (goal.parts() > 1).then_some(part) },
                    task,
                    ranks,
                    before: collective.before(ranks.len(), chunk),
                    moves: groups.next_if(is_own).unwrap_or_default(),
                    transfers,
                };
                flow.run(&piece, &mut findings);
                flow.judge(&piece, collective.after(ranks.len(), chunk), &mut findings);
            }
        }
    }
    findings
}

#[derive(Clone, Copy)]
struct Name {
    chunk: u32,
    part: Option<u16>,
}

impl std::fmt::Display for Name {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.part.map_or(Ok(()), |part| write!(f, "part {part} of "))?;
        write!(f, "chunk {}", self.chunk)
    }
}

/// One part of one chunk of one task.
struct Piece<'a> {
    name: Name,
    task: u32,
    ranks: &'a [Node],
    before: Range<usize>,
    moves: &'a [Move],
    transfers: &'a Transfers,
}

impl Piece<'_> {
    /// The place of the move with this index, or the end of the schedule.
    fn place(&self, at: Option<usize>) -> Place {
        let moved = at.map(|at| self.moves[at]);
        Place {
            task: self.task,
            chunk: self.name.chunk,
            step: moved.map(|moved| self.transfers.get(moved.transfer as usize).step),
            line: moved.map_or(0, |moved| moved.line),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
struct Sum {
    terms: u64,
    marks: u64,
}

impl Sum {
    /// The mark is the finaliser of SplitMix64, whose values no small sums confuse.
    fn of_term(term: usize) -> Self {
        let mix = |x: u64, shift: u32, factor: u64| (x ^ x >> shift).wrapping_mul(factor);
        let start = (term as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let marks = mix(mix(start, 30, 0xbf58_476d_1ce4_e5b9), 27, 0x94d0_49bb_1331_11eb);
        Self { terms: 1, marks: marks ^ marks >> 31 }
    }

    fn plus(self, other: Self) -> Self {
        Self {
            terms: self.terms.saturating_add(other.terms),
            marks: self.marks.wrapping_add(other.marks),
        }
    }
}

/// What a node holds, and the arrival that last changed it.
struct Holding {
    value: usize,
    since: u64,
    action: Action,
}

#[derive(Default)]
struct Flow {
    /// Every value that arose: first the terms, and then one for each addition.
    values: Vec<Sum>,
    /// The two values that each addition joined, and its move.
    additions: Vec<([usize; 2], usize)>,
    held: FxHashMap<Node, Holding>,
    /// When each is due, its move, and its value.
    on_the_way: BinaryHeap<Reverse<(u64, usize, usize)>>,
}

impl Flow {
    fn run(&mut self, piece: &Piece, findings: &mut Vec<FlowFinding>) {
        self.values.clear();
        self.additions.clear();
        self.held.clear();
        for (value, &node) in piece.ranks[piece.before.clone()].iter().enumerate() {
            self.values.push(Sum::of_term(value));
            self.held.insert(node, Holding { value, since: 0, action: Action::Copy });
        }
        for (at, moved) in piece.moves.iter().enumerate() {
            let transfer = piece.transfers.get(moved.transfer as usize);
            self.deliver(piece, transfer.step.into(), findings);
            match self.held.get(&transfer.from) {
                Some(holding) => self.on_the_way.push(Reverse((transfer.due(), at, holding.value))),
                None => record(findings, FlowFault::SentTooEarly, piece.place(Some(at)), || {
                    format!("node {} sends {} before it holds it", transfer.from, piece.name)
                }),
            }
        }
        self.deliver(piece, u64::MAX, findings);
    }

    /// Hands over all that is due by a step.
    fn deliver(&mut self, piece: &Piece, step: u64, findings: &mut Vec<FlowFinding>) {
        while let Some(&Reverse((since, at, mut value))) =
            self.on_the_way.peek().filter(|next| next.0.0 <= step)
        {
            self.on_the_way.pop();
            let transfer = piece.transfers.get(piece.moves[at].transfer as usize);
            let (to, action) = (transfer.to, transfer.action);
            if let Some(old) = self.held.get(&to) {
                let commutes = old.action == action
                    && (action == Action::Add || self.values[old.value] == self.values[value]);
                if old.since == since && !commutes {
                    record(findings, FlowFault::Race, piece.place(Some(at)), || {
                        format!(
                            "two values of {} reach node {to} together, and one replaces the other",
                            piece.name
                        )
                    });
                }
                if action == Action::Add {
                    self.additions.push(([old.value, value], at));
                    self.values.push(self.values[old.value].plus(self.values[value]));
                    value = self.values.len() - 1;
                }
            }
            self.held.insert(to, Holding { value, since, action });
        }
    }

    fn judge(&self, piece: &Piece, after: Range<usize>, findings: &mut Vec<FlowFinding>) {
        let (name, terms) = (piece.name, piece.before.len());
        let whole = self.values[..terms].iter().copied().reduce(Sum::plus);
        let mut is_explained = false;
        for &node in &piece.ranks[after] {
            let Some(&Holding { value, .. }) = self.held.get(&node) else {
                let detail = || format!("{name} never reaches node {node}");
                record(findings, FlowFault::Lost, piece.place(None), detail);
                continue;
            };
            // Taking a sum apart is slow, and the other ranks mostly share the first one's fault.
            if Some(self.values[value]) == whole || std::mem::replace(&mut is_explained, true) {
                continue;
            }
            let times = self.times_within(value, terms);
            let rank = |term: usize| piece.before.start + term;
            if let Some(term) = times.iter().position(|&times| times == 0) {
                record(findings, FlowFault::Lost, piece.place(None), || {
                    format!(
                        "the sum of {name} at node {node} lacks the term of rank {}",
                        rank(term)
                    )
                });
            }
            if let Some(term) = times.iter().position(|&times| times > 1) {
                record(
                    findings,
                    FlowFault::CountedTwice,
                    piece.place(self.doubling(term, terms)),
                    || {
                        format!(
                            "{name} of rank {} is counted twice, and so it ends at node {node}",
                            rank(term)
                        )
                    },
                );
            }
        }
    }

    /// How often each term is in a value.
    fn times_within(&self, value: usize, terms: usize) -> Vec<u64> {
        let mut times = vec![0u64; self.values.len()];
        times[value] = 1;
        for (addition, (joined, _)) in self.additions.iter().enumerate().rev() {
            for &part in joined {
                times[part] = times[part].saturating_add(times[terms + addition]);
            }
        }
        times.truncate(terms);
        times
    }

    /// The first move that adds a term to itself.
    fn doubling(&self, term: usize, terms: usize) -> Option<usize> {
        let mut holds: Vec<bool> = (0..terms).map(|other| other == term).collect();
        self.additions.iter().find_map(|&([a, b], at)| {
            holds.push(holds[a] || holds[b]);
            (holds[a] && holds[b]).then_some(at)
        })
    }
}
