//! Demands: how many messages each source has for each destination.

use std::io::Read;

use cubenet_routing::Pair;
use cubenet_topology::Network;

use crate::FormatError;
use crate::cells::{Addresses, count};
use crate::delimited::HeadedRows;

/// The columns. Without `count`, each row is one message.
pub const COLUMNS: [&str; 3] = ["source", "destination", "count"];

/// The most messages in a file.
pub const MAX_MESSAGES: u64 = 1 << 22;

/// What [`read`] found.
#[derive(Clone, Debug, Default)]
pub struct DemandFile {
    /// The pairs with their counts, in the order of the file. A pair may repeat.
    pub pairs: Vec<(Pair, u64)>,
    /// What was skipped, for the user to see.
    pub notes: Vec<String>,
}

/// Reads a demand. It must hold a message from one node to another.
pub fn read(network: &Network, input: impl Read) -> Result<DemandFile, FormatError> {
    let mut table = HeadedRows::new(input, &COLUMNS, &COLUMNS[..2])?;
    let counts = table.column(2);
    if counts.is_none() && table.has_other_columns() {
        return Err(table.error(
            "no column is named `count`, but there are others: name the one that counts the \
             messages, or remove them to send one message for each row",
        ));
    }
    let mut addresses = Addresses::new(network);
    let (mut pairs, mut messages, mut to_itself) = (Vec::new(), 0u64, 0u64);
    while table.next_row()? {
        let mut node = |name: usize| table.parse(name, |text| addresses.processor(text));
        let pair = Pair { source: node(0)?, destination: node(1)? };
        let count = counts.map_or(Ok(1), |_| table.parse(2, count))?;
        if pair.source == pair.destination {
            to_itself = to_itself.saturating_add(count);
        } else if count > 0 {
            messages = messages.saturating_add(count);
            pairs.push((pair, count));
        }
        if messages > MAX_MESSAGES {
            return Err(table.error(format!(
                "a demand may hold at most {MAX_MESSAGES} messages: count in larger units"
            )));
        }
    }
    if pairs.is_empty() {
        return Err(FormatError::Invalid("it holds no message from one node to another".into()));
    }
    let mut notes = table.into_notes();
    if to_itself > 0 {
        notes.push(format!("skipped messages from a node to itself: {to_itself}"));
    }
    Ok(DemandFile { pairs, notes })
}
