//! The processors of a hypercube, and the counting of all that they do.

use cubenet_topology::Node;

use super::Search;
use crate::{Occupancy, Subcube};

pub(super) struct Processors<'a> {
    pub(super) n: u32,
    /// The addresses of those that run, ascending.
    pub(super) free: Vec<u64>,
    /// Whether the search goes on after the first report.
    pub(super) exhaustive: bool,
    occupancy: &'a Occupancy,
    reads: Vec<u64>,
    search: Search,
}

/// From a processor to a processor.
pub(super) struct Message<T> {
    pub(super) from: u64,
    pub(super) to: u64,
    pub(super) value: T,
}

impl<'a> Processors<'a> {
    pub(super) fn new(occupancy: &'a Occupancy, exhaustive: bool) -> Self {
        let free = occupancy.free_nodes().map(|node| node.0).collect();
        let reads = vec![0; occupancy.nodes() as usize];
        Self {
            n: occupancy.nodes().ilog2(),
            free,
            exhaustive,
            occupancy,
            reads,
            search: Search::default(),
        }
    }

    /// A processor knows this of itself for nothing.
    pub(super) fn runs(&self, processor: u64) -> bool {
        self.occupancy.is_free(Node(processor))
    }

    /// `reader` reads whether `node` is free.
    pub(super) fn read(&mut self, reader: u64, node: Node) -> bool {
        self.reads[reader as usize] += 1;
        self.occupancy.is_free(node)
    }

    /// One round. Gives the messages that arrive: a busy processor neither sends nor receives.
    pub(super) fn round<T>(&mut self, mut messages: Vec<Message<T>>) -> Vec<Message<T>> {
        messages.retain(|message| self.runs(message.from));
        self.search.messages += messages.len() as u64;
        messages.retain(|message| self.runs(message.to));
        let mut received = vec![0; self.reads.len()];
        messages.iter().for_each(|message| received[message.to as usize] += 1);
        self.search.rounds += 1;
        self.search.steps += received.into_iter().fold(1, u64::max);
        messages
    }

    pub(super) fn report(&mut self, subcube: Subcube) {
        self.search.reported.insert(subcube);
    }

    pub(super) fn note_load(&mut self, load: usize) {
        self.search.max_load = self.search.max_load.max(load as u64);
    }

    /// Runs one pass after another until one reports.
    pub(super) fn until_reported<T>(
        &mut self,
        passes: impl IntoIterator<Item = T>,
        mut run: impl FnMut(&mut Self, T),
    ) {
        for pass in passes {
            run(self, pass);
            if !self.exhaustive && !self.search.reported.is_empty() {
                return;
            }
        }
    }

    pub(super) fn finish(mut self) -> Search {
        self.search.reads = self.reads.iter().sum();
        self.search.steps += self.reads.into_iter().fold(0, u64::max);
        self.search
    }
}
