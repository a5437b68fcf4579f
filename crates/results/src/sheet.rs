//! A table of results for people to read.

use std::collections::HashSet;

use cubenet_config::{InputError, is_part, same_name};
use cubenet_report::rounded;
use cubenet_study::{Columns, Error, Filter, ROUGH_DIGITS};
use cubenet_table::Table;

use crate::across::spread;
use crate::best::Best;
use crate::messages::MESSAGES;
use crate::select::{is_partial, push, unknown};
use crate::{Results, Sheet};

impl Results {
    /// A table, and notes on it. A mean is followed by `±` and the half-width of its interval, or
    /// by both ends if it is lopsided, and by `(2 of 5)` if the allocator refused the other replications.
    pub fn sheet(&self, sheet: &Sheet) -> Result<(Table, Vec<String>), Error> {
        let table = sheet.table.as_deref().unwrap_or("summary");
        if same_name(table, MESSAGES) {
            return Ok((self.messages(sheet)?, self.outdated().into_iter().collect()));
        }
        if sheet.in_binary {
            return Err(InputError::new("only the table `messages` has addresses in binary").into());
        }
        self.with_derived(&sheet.derived, table, |results, mut notes| {
            let (table, more) = results.plain_sheet(sheet, table)?;
            let baseline = sheet.derived.baseline.iter();
            notes.extend(baseline.map(|(key, value)| {
                format!("each measure is its difference from {key} = {value}")
            }));
            Ok((table, notes.into_iter().chain(more).chain(self.outdated()).collect()))
        })
    }

    fn plain_sheet(&self, sheet: &Sheet, table: &str) -> Result<(Table, Vec<String>), Error> {
        let known = Columns::of(self.outline(), table).map_err(unknown)?;
        let Sheet { mut columns, mut filter, mut across, .. } = sheet.clone();
        let filtered = filter.iter_mut().map(|(name, _)| name);
        for name in columns.iter_mut().chain(&mut across).chain(filtered) {
            known.resolve(name).map_err(unknown)?;
        }
        if let Some(problem) = self.summary.respell(&mut filter).pop() {
            return Err(InputError::new(problem).into());
        }
        if columns.is_empty() {
            columns = self.usual_columns(&known, &self.manifest.outline.headline);
        }
        let outline = self.outline();
        let is_main = |name: &&String| sheet.columns.is_empty() && outline.meaning(name).is_main;
        let first = || columns.iter().find(|name| outline.is_number(name));
        let measure = columns.iter().find(is_main).or_else(first).cloned();
        let mut notes = Vec::new();
        if let Some(Best { mut keys, condition }) =
            self.best(&sheet.derived, measure.as_ref(), &filter)?
        {
            filter.push(condition);
            let key = keys.swap_remove(0);
            notes.extend(measure.map(|measure| {
                let end =
                    if outline.meaning(&measure).more_is_better { "greatest" } else { "least" };
                format!("each row has the {key} with the {end} {measure}")
            }));
            columns.extend(Some(key).filter(|name| !columns.contains(name)));
        }
        for caveat in self.caveats(&known.table, columns.iter(), &filter)? {
            columns.extend(Some(caveat.column).filter(|name| !columns.contains(name)));
        }
        columns.extend(across.clone().filter(|name| !columns.contains(name)));
        let digits = |name: &String| match sheet.heeds_roughness && outline.meaning(name).is_rough {
            true => Some(ROUGH_DIGITS),
            false => sheet.digits,
        };
        let table = self.formatted(&known.table, columns, &filter, &digits)?;
        if table.rows() == 0 {
            return Err(
                InputError::new("the table has no row, or none that passes the filter").into()
            );
        }
        notes.extend(self.hidden_keys(&known.table, table.columns(), &filter)?);
        let table = match sheet.derived.baseline {
            None => table,
            Some(_) => table.renamed(|name| {
                if self.outline().is_number(name) { format!("Δ {name}") } else { name.clone() }
            }),
        };
        let explains = |name: &String| name == "status" || !outline.meaning(name).marks.is_empty();
        let has_gap = (0..table.rows()).any(|row| {
            table
                .row(row)
                .zip(table.columns())
                .any(|(cell, name)| cell.is_empty() && !self.is_setting(name))
        });
        let gaps = has_gap && !table.columns().iter().any(explains);
        let table = match across {
            Some(name) => spread(&table, &name, |name| self.is_setting(name), &notes)?,
            None => table,
        };
        let why = known
            .names
            .iter()
            .rfind(|name| explains(name) && self.is_worth_showing(name))
            .filter(|_| gaps);
        notes.extend(
            why.map(|name| format!("some cells have no value; the column `{name}` says why")),
        );
        Ok((table, notes))
    }

    /// A note for each swept parameter that differs between rows whose shown settings are alike.
    fn hidden_keys(
        &self,
        table: &str,
        shown: &[String],
        filter: &Filter,
    ) -> Result<Vec<String>, Error> {
        let shown: Vec<String> =
            shown.iter().filter(|name| self.is_setting(name)).cloned().collect();
        let hidden =
            self.summary.swept().iter().filter(|key| !is_part(key) && !shown.contains(key));
        let rows = self.select(table, shown.iter().chain(hidden).cloned().collect(), filter)?;
        let kinds = |extra: Option<usize>| {
            let cells = |row| {
                rows.row(row).take(shown.len()).chain(extra.map(|at| rows.text(row, at))).collect()
            };
            (0..rows.rows()).map(cells).collect::<HashSet<Vec<&str>>>().len()
        };
        let alike = kinds(None);
        let telling = (shown.len()..rows.columns().len()).filter(|&at| kinds(Some(at)) > alike);
        Ok(telling
            .map(|at| {
                format!("the rows also differ in `{}`, which is not shown", rows.columns()[at])
            })
            .collect())
    }

    fn is_worth_showing(&self, name: &str) -> bool {
        self.outline().meaning(name).is_worth_showing(self.summary.column(name).into_iter())
    }

    fn is_setting(&self, name: &str) -> bool {
        ["point", "replication"].contains(&name)
            || self.manifest.outline.parameters.iter().any(|parameter| parameter == name)
    }

    /// What tells rows apart, and then those of `measures` that say anything.
    pub(crate) fn usual_columns(&self, known: &Columns, measures: &[String]) -> Vec<String> {
        let keys = self.summary.swept().iter().filter(|key| !is_part(key)).cloned();
        let rest: Vec<&str> = match known.table.as_str() {
            "summary" | "results" => {
                let measures = measures.iter().map(String::as_str);
                let telling = |name: &&str| self.is_worth_showing(name);
                let first = (known.table == "results").then_some("replication");
                first
                    .into_iter()
                    .chain(["status"].into_iter().chain(measures).filter(telling))
                    .collect()
            }
            _ => {
                let repeated = (self.manifest.experiment.replications > 1).then_some("replication");
                repeated
                    .into_iter()
                    .chain(known.offered().filter(|name| !self.is_setting(name)))
                    .collect()
            }
        };
        keys.chain(rest.into_iter().map(str::to_owned)).collect()
    }

    pub(crate) fn formatted(
        &self,
        table: &str,
        columns: Vec<String>,
        filter: &Filter,
        digits: &dyn Fn(&String) -> Option<u8>,
    ) -> Result<Table, Error> {
        let with_ends = columns.iter().flat_map(|name| {
            [
                name.clone(),
                format!("{name}_low"),
                format!("{name}_high"),
                format!("{name}_count"),
                "replications".to_owned(),
            ]
        });
        let rows = self.select(table, with_ends.collect(), filter)?;
        let digits_of = |name: &String| digits(name).filter(|_| !self.is_setting(name));
        let digits: Vec<Option<u8>> = columns.iter().map(digits_of).collect();
        let mut formatted = Table::new(columns);
        for row in 0..rows.rows() {
            let cells: Vec<&str> = rows.row(row).collect();
            let cells = cells.chunks(5).zip(&digits).map(|(cells, &digits)| match *cells {
                // Beside a row of another table, these would be those of the point's mean.
                [mean, low, high, count, all] if table == "summary" => {
                    let share = (!mean.is_empty() && is_partial(count, all))
                        .then(|| format!(" ({count} of {all})"));
                    format!(
                        "{}{}",
                        with_interval(mean, [low, high], digits),
                        share.unwrap_or_default()
                    )
                }
                _ => with_interval(cells[0], [""; 2], digits),
            });
            push(&mut formatted, &cells.collect::<Vec<_>>())?;
        }
        Ok(formatted)
    }
}

fn with_interval(mean: &str, [low, high]: [&str; 2], digits: Option<u8>) -> String {
    let shown = digits.map_or(mean.to_owned(), |digits| rounded(mean, digits));
    match [mean, low, high].map(str::parse::<f64>) {
        [Ok(mean), Ok(from), Ok(to)]
            if from < to && (from.midpoint(to) - mean).abs() > 1e-6 * (to - from) =>
        {
            let end = |end: &str| digits.map_or(end.to_owned(), |digits| rounded(end, digits));
            format!("{shown} ({} to {})", end(low), end(high))
        }
        [Ok(mean), _, Ok(high)] if high > mean => {
            let margin = (high - mean).to_string();
            let decimals = |text: &str| text.split_once('.').map_or(0, |(_, rest)| rest.len());
            match digits.map(|_| decimals(&rounded(&margin, 2)).max(decimals(&shown))) {
                Some(decimals) => format!("{mean:.decimals$} ± {:.decimals$}", high - mean),
                None => format!("{shown} ± {margin}"),
            }
        }
        _ => shown,
    }
}
