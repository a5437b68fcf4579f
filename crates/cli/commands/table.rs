//! `cubenet table`: prints the rows of a result folder as a table for a paper.

use std::io::Write;
use std::path::PathBuf;

use cubenet_report::{latex, markdown};
use cubenet_results::{Results, Sheet};

use super::AddressArgument;
use crate::failure::{Failure, diagnose};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A tabular, for the booktabs package
    #[value(alias = "tex")]
    Latex,
    /// As GitHub writes it
    #[value(alias = "md")]
    Markdown,
}

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A result folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The markup
    #[arg(long, value_enum, ignore_case = true, default_value = "markdown")]
    format: Format,
    /// The columns to show [default: the swept parameters and the main measures]
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    columns: Vec<String>,
    /// Keep the rows with this value; repeat it for more values or columns
    #[arg(long, value_name = "COLUMN=VALUE", value_parser = condition)]
    filter: Vec<(String, String)>,
    /// Add a column, as in "ratio = clocks / clocks_bound"; repeat it for more
    #[arg(long, value_name = "NAME=FORMULA", value_parser = condition)]
    compute: Vec<(String, String)>,
    /// Show each measure as its paired difference from the rows with this value of a swept key
    #[arg(long, value_name = "KEY=VALUE", value_parser = condition)]
    baseline: Option<(String, String)>,
    /// Of the rows that differ only in this swept key, keep the one that is best by the first measure
    #[arg(long, value_name = "KEY")]
    best: Option<String>,
    /// Put the values of this column side by side
    #[arg(long, value_name = "COLUMN")]
    across: Option<String>,
    /// The significant digits of a fraction; whole numbers stay exact [default: 4, and 3 for physical times]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=17))]
    digits: Option<u8>,
    /// summary, results, a table under details/, or the messages of a trace [default: summary]
    #[arg(long, value_name = "NAME")]
    table: Option<String>,
    #[command(flatten)]
    addresses: AddressArgument,
}

fn condition(text: &str) -> Result<(String, String), &'static str> {
    let (column, value) = text.split_once('=').ok_or("write COLUMN=VALUE, as in k=16")?;
    Ok((column.trim().to_owned(), value.trim().to_owned()))
}

impl Arguments {
    pub(crate) fn run(self, out: &mut dyn Write) -> Result<(), Failure> {
        let mut sheet = Sheet::default();
        (sheet.table, sheet.columns) = (self.table, self.columns);
        (sheet.across, sheet.digits) = (self.across, self.digits.or(Some(4)));
        sheet.in_binary = self.addresses.in_binary;
        sheet.heeds_roughness = self.digits.is_none();
        (sheet.derived.compute, sheet.derived.baseline) = (self.compute, self.baseline);
        sheet.derived.best = self.best;
        for (column, value) in self.filter {
            match sheet.filter.iter_mut().find(|(known, _)| *known == column) {
                Some((_, values)) => values.push(value),
                None => sheet.filter.push((column, vec![value])),
            }
        }
        let (table, notes) = Results::open(&self.folder)?.sheet(&sheet)?;
        notes.iter().for_each(|note| diagnose(format!("note: {note}")));
        let text = match self.format {
            Format::Latex => latex(&table),
            Format::Markdown => markdown(&table),
        };
        Ok(out.write_all(text.as_bytes())?)
    }
}
