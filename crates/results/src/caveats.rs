//! Measures that are only bounds. Whatever shows one says so.

use std::collections::BTreeSet;

use cubenet_study::{EXACT, Error, Filter};

use crate::Results;

/// A column that qualifies a measure, in some rows where that is not exact.
#[cfg_attr(not(feature = "draw"), allow(dead_code))]
pub(crate) struct Caveat {
    pub(crate) column: String,
    /// What it says there, and of which networks.
    says: BTreeSet<String>,
    networks: BTreeSet<String>,
}

impl Caveat {
    /// As in `bisection kind: upper bound for torus`.
    #[cfg(feature = "draw")]
    pub(crate) fn describe(&self) -> String {
        let says = Vec::from_iter(self.says.iter().map(String::as_str)).join(", ");
        let networks = match self.networks.len() {
            ..=6 => Vec::from_iter(self.networks.iter().map(String::as_str)).join(", "),
            many => format!("{many} networks"),
        };
        format!("{}: {says} for {networks}", self.column.replace('_', " "))
    }
}

impl Results {
    /// The caveats of some columns, in the rows of a table that pass a filter.
    pub(crate) fn caveats<'a>(
        &self,
        table: &str,
        columns: impl Iterator<Item = &'a String>,
        filter: &Filter,
    ) -> Result<Vec<Caveat>, Error> {
        let qualifiers: BTreeSet<&String> =
            columns.filter_map(|name| self.outline().meaning(name).qualifier.as_ref()).collect();
        let mut caveats = Vec::new();
        for column in qualifiers {
            let rows = self.select(table, vec![column.clone(), "topology".to_owned()], filter)?;
            let cell = |row: usize, place: usize| rows.text(row, place).to_owned();
            let (says, networks): (BTreeSet<String>, _) = (0..rows.rows())
                .map(|row| (cell(row, 0), cell(row, 1)))
                .filter(|(says, _)| !says.is_empty() && says != EXACT)
                .unzip();
            if !says.is_empty() {
                caveats.push(Caveat { column: column.clone(), says, networks });
            }
        }
        Ok(caveats)
    }
}
