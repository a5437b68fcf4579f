//! Mappings: the processor of each rank.

use std::collections::BTreeMap;
use std::io::Read;

use cubenet_topology::{Network, Node};

use crate::FormatError;
use crate::cells::{Addresses, count};
use crate::delimited::{HeadedRows, Lines};

/// The columns. Without `rank`, the rows are in the order of the ranks.
pub const COLUMNS: [&str; 2] = ["processor", "rank"];

/// Reads the processors by rank, and notes on what was skipped. Every rank from 0 must be there once.
pub fn read(network: &Network, input: impl Read) -> Result<(Vec<Node>, Vec<String>), FormatError> {
    let mut table = HeadedRows::new(input, &COLUMNS, &COLUMNS[..1])?;
    let has_ranks = table.column(1).is_some();
    if !has_ranks && table.has_other_columns() {
        return Err(
            table.error("no column is named `rank`, but there are others: name it, or remove them")
        );
    }
    let (mut addresses, mut by_rank) = (Addresses::new(network), BTreeMap::new());
    while table.next_row()? {
        let rank = if has_ranks { table.parse(1, count)? } else { by_rank.len() as u64 };
        if by_rank.insert(rank, table.parse(0, |text| addresses.processor(text))?).is_some() {
            return Err(table.error(format!("rank {rank} is listed twice")));
        }
    }
    if let Some((missing, _)) = (0..).zip(by_rank.keys()).find(|(wanted, rank)| wanted != *rank) {
        return Err(FormatError::Invalid(format!(
            "it has no rank {missing}: ranks count from 0, without gaps"
        )));
    }
    Ok((by_rank.into_values().collect(), table.into_notes()))
}

/// Reads a host on each line. A host that has several processors is listed once for each.
pub fn read_hosts(input: impl Read) -> Result<Vec<String>, FormatError> {
    let (mut lines, mut hosts) = (Lines::new(input)?, Vec::new());
    while lines.advance()? {
        let host = lines
            .text()
            .split('#')
            .next()
            .unwrap_or("")
            .trim_matches(|c: char| c.is_whitespace() || ",;\"".contains(c));
        if !host.chars().all(|c| c.is_ascii_alphanumeric() || "-_.:".contains(c)) {
            return Err(lines.error("write the name of one host on each line"));
        }
        hosts.push(host.to_owned());
    }
    Ok(hosts)
}
