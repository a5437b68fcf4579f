//! A trace in memory, at about a byte for each hop.

use cubenet_topology::Node;
use thiserror::Error;

use crate::Message;

const MAX_ROWS: usize = 1 << 25;
const MAX_PATH_BYTES: usize = 1 << 30;
/// Leaves room to add any path's hops without overflow.
const MAX_START: u64 = 1 << 62;
/// A step is the XOR of two addresses. A byte below this is the one bit that flips; from here on,
/// it tells how many bytes of XOR follow.
const WIDE: u8 = 64;

/// A row that a [`Trace`] cannot take.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum TraceError {
    /// The trace is at its size limit.
    #[error(
        "a trace may hold at most {MAX_ROWS} rows and {MAX_PATH_BYTES} bytes of paths, at about \
         one for each hop: trace fewer or smaller tasks"
    )]
    Full,
    /// The start is too far from 0.
    #[error("the start {0} is out of range: use 0 to {MAX_START}")]
    Start(i64),
    /// The path has no nodes.
    #[error("the path is empty: list its nodes from source to destination, separated by spaces")]
    EmptyPath,
}

/// The rows of a trace, in file order. They are taken as written; [`check`](crate::check) judges them.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub(crate) rows: Vec<Row>,
    steps: Vec<u8>,
}

#[derive(Clone, Debug)]
pub(crate) struct Row {
    pub(crate) message: Message,
    pub(crate) hops: u32,
    offset: u32,
}

/// A place on a path.
pub(crate) struct Cursor {
    pub(crate) node: Node,
    offset: u32,
}

impl Trace {
    /// Adds a row. `line` only labels it in findings, and `path` includes both ends.
    #[expect(clippy::too_many_arguments, reason = "they are the columns of a trace")]
    pub fn push(
        &mut self,
        line: u64,
        task: u64,
        round: u64,
        source: Node,
        destination: Node,
        start: i64,
        path: &[Node],
    ) -> Result<(), TraceError> {
        let hops = path.len().checked_sub(1).ok_or(TraceError::EmptyPath)?;
        if start.unsigned_abs() > MAX_START {
            return Err(TraceError::Start(start));
        }
        let offset = self.steps.len();
        let mut before = source;
        for &node in path {
            let flipped = before.0 ^ node.0;
            if flipped.is_power_of_two() {
                self.steps.push(flipped.trailing_zeros() as u8);
            } else {
                let bytes = 8 - flipped.leading_zeros() as usize / 8;
                self.steps.push(WIDE + bytes as u8);
                self.steps.extend_from_slice(&flipped.to_le_bytes()[..bytes]);
            }
            before = node;
        }
        if self.rows.len() >= MAX_ROWS || self.steps.len() > MAX_PATH_BYTES {
            self.steps.truncate(offset);
            return Err(TraceError::Full);
        }
        let message = Message { line, task, round, source, destination, start };
        self.rows.push(Row { message, hops: hops as u32, offset: offset as u32 });
        Ok(())
    }

    /// The rows in their order, each with its path.
    pub fn messages(&self) -> impl Iterator<Item = (Message, Vec<Node>)> + '_ {
        self.rows.iter().map(|row| {
            let mut cursor = self.begin(row);
            let mut path = vec![cursor.node];
            path.extend((0..row.hops).map(|_| self.advance(&mut cursor).1));
            (row.message, path)
        })
    }

    /// The first node of a row's path.
    pub(crate) fn begin(&self, row: &Row) -> Cursor {
        let mut cursor = Cursor { node: row.message.source, offset: row.offset };
        self.advance(&mut cursor);
        cursor
    }

    /// Takes the next hop, and returns its ends.
    #[inline]
    pub(crate) fn advance(&self, cursor: &mut Cursor) -> (Node, Node) {
        let (from, at) = (cursor.node, cursor.offset as usize);
        cursor.offset += 1;
        cursor.node.0 ^= match self.steps[at].checked_sub(WIDE) {
            None => 1 << self.steps[at],
            Some(bytes) => {
                cursor.offset += u32::from(bytes);
                let bytes = &self.steps[at + 1..cursor.offset as usize];
                bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
            }
        };
        (from, cursor.node)
    }
}
