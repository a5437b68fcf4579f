//! Demands: what each source has for each destination, as a list of pairs or as a matrix.

use std::io::Read;

use cubenet_routing::Pair;
use cubenet_text::Quantity;
use cubenet_topology::{Network, Node};

use crate::cells::{Addresses, count};
use crate::delimited::{END_HEADINGS, HeadedRows, excerpt};
use crate::{FormatError, matrix};

/// The most messages in a file.
pub const MAX_MESSAGES: u64 = 1 << 22;
/// Headings that do not say what they count.
const AMOUNTS: [&str; 5] = ["weight", "volume", "value", "demand", "amount"];

/// What the entries of a matrix count, and a column such as `weight`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// Messages of the experiment's size.
    Messages,
    /// The bytes of one message.
    Bytes,
}

/// Some equal messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Their ends, which differ.
    pub pair: Pair,
    /// How many they are.
    pub count: u64,
    /// The size of each. A file gives it for all its entries or for none.
    pub bytes: Option<u64>,
}

/// What [`read`] found.
#[derive(Clone, Debug, Default)]
pub struct DemandFile {
    /// In the order of the file. A pair may repeat.
    pub entries: Vec<Entry>,
    /// What was skipped, for the user to see.
    pub notes: Vec<String>,
    messages: u64,
    to_itself: u64,
}

/// Reads a demand. It must hold a message from one node to another.
pub fn read(
    network: &Network,
    input: impl Read,
    unit: Option<Unit>,
) -> Result<DemandFile, FormatError> {
    let (text, mut file) = (cubenet_text::unpacked(input, 1 << 30)?, DemandFile::default());
    let names = |own: &[&'static str], of: Unit| {
        Vec::from_iter(own.iter().chain(AMOUNTS.iter().filter(|_| unit == Some(of))).copied())
    };
    let (counts, sizes) =
        (names(&["count", "messages"], Unit::Messages), names(&["bytes", "size"], Unit::Bytes));
    match HeadedRows::with_synonyms(
        &text[..],
        &[END_HEADINGS[0], END_HEADINGS[1], &counts, &sizes],
        2,
    ) {
        Ok(table) => file.add_list(network, table)?,
        Err(no_list) => {
            let (rows, notes) = matrix::read_for(network, &text[..]).map_err(|no_matrix| {
                FormatError::Invalid(format!("{no_list}; and it is no matrix, since {no_matrix}"))
            })?;
            file.notes = notes;
            file.add_matrix(rows, unit)?;
        }
    }
    if file.entries.is_empty() {
        return Err(FormatError::Invalid("it holds no message from one node to another".into()));
    }
    if file.to_itself > 0 {
        file.notes.push(format!("skipped messages from a node to itself: {}", file.to_itself));
    }
    Ok(file)
}

/// A whole number of bytes from 0, which may have a unit.
pub(crate) fn size(text: &str) -> Result<u64, String> {
    let bytes = count(text).ok().filter(|&bytes| bytes <= 1 << 46).or_else(|| {
        Quantity::Bytes
            .parse(text)
            .filter(|_| text.ends_with(char::is_alphabetic))
            .map(|bytes| bytes as u64)
    });
    bytes.ok_or_else(|| format!("`{}` is no size: write {}", excerpt(text), Quantity::Bytes))
}

impl DemandFile {
    fn add(&mut self, entry: Entry) -> Result<(), String> {
        if entry.count == 0 || entry.bytes == Some(0) {
            return Ok(());
        } else if entry.pair.source == entry.pair.destination {
            self.to_itself = self.to_itself.saturating_add(entry.count);
            return Ok(());
        }
        self.messages = self.messages.saturating_add(entry.count);
        self.entries.push(entry);
        (self.messages <= MAX_MESSAGES).then_some(()).ok_or_else(|| {
            format!("a demand may hold at most {MAX_MESSAGES} messages: count in larger units, or give bytes")
        })
    }

    fn add_list(
        &mut self,
        network: &Network,
        mut table: HeadedRows<&[u8]>,
    ) -> Result<(), FormatError> {
        let (counts, sizes) = (table.column(2), table.column(3));
        if counts.or(sizes).is_none() && table.has_other_columns() {
            return Err(table.error(
                "no column is named `count` or `bytes`, but there are others: name the one that holds \
                 the amounts, or remove them to send one message for each row",
            ));
        }
        let mut addresses = Addresses::new(network);
        while table.next_row()? {
            let mut node = |name: usize| table.parse(name, |text| addresses.processor(text));
            let pair = Pair { source: node(0)?, destination: node(1)? };
            let count = counts.map_or(Ok(1), |_| table.parse(2, count))?;
            let bytes = sizes.map(|_| table.parse(3, size)).transpose()?;
            self.add(Entry { pair, count, bytes }).map_err(|problem| table.error(problem))?;
        }
        self.notes = table.into_notes();
        Ok(())
    }

    fn add_matrix(&mut self, rows: Vec<Vec<f64>>, unit: Option<Unit>) -> Result<(), FormatError> {
        if unit.is_none() {
            self.notes.push(
                "the entries count messages, unless you set `demand_unit = \"bytes\"`".to_owned(),
            );
        }
        for (source, row) in (0..).map(Node).zip(rows) {
            for (destination, amount) in (0..).map(Node).zip(row) {
                if amount.fract() != 0.0 || amount > 1e14 {
                    return Err(FormatError::Invalid(format!(
                        "the entry {amount} is no whole number up to 1e14"
                    )));
                }
                let (count, bytes) = if unit == Some(Unit::Bytes) {
                    (1, Some(amount as u64))
                } else {
                    (amount as u64, None)
                };
                self.add(Entry { pair: Pair { source, destination }, count, bytes }).map_err(
                    |problem| {
                        FormatError::Invalid(format!("{problem} with `demand_unit = \"bytes\"`"))
                    },
                )?;
            }
        }
        Ok(())
    }
}
