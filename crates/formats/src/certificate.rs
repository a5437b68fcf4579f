//! Certificates of lower bounds: a row for each directed link whose weight is above 0.

use std::io::{Read, Write};

use cubenet_topology::Network;
use cubenet_verify::Certificate;

use crate::FormatError;
use crate::cells::{Addresses, count};
use crate::delimited::HeadedRows;

/// The columns.
pub const COLUMNS: [&str; 3] = ["from", "to", "weight"];

/// Writes a certificate as CSV.
pub fn write(certificate: &Certificate, mut out: impl Write) -> Result<(), FormatError> {
    writeln!(out, "{}", COLUMNS.join(","))?;
    for ((from, to), weight) in certificate.iter() {
        writeln!(out, "{from},{to},{weight}")?;
    }
    Ok(out.flush()?)
}

/// Reads a certificate, and notes on what was skipped in it.
pub fn read(
    network: &Network,
    input: impl Read,
) -> Result<(Certificate, Vec<String>), FormatError> {
    let mut table = HeadedRows::new(input, &COLUMNS, &COLUMNS)?;
    let (mut certificate, mut addresses) = (Certificate::default(), Addresses::new(network));
    while table.next_row()? {
        let from = table.parse(0, |text| addresses.existing(text))?;
        let to = table.parse(1, |text| addresses.existing(text))?;
        let weight = table.parse(2, count)?;
        certificate.insert(network, (from, to), weight).map_err(|error| table.error(error))?;
    }
    Ok((certificate, table.into_notes()))
}
