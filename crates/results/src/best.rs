//! Keeping, of the points that differ only in one setting, the one that is best by a measure.

use std::collections::BTreeMap;

use cubenet_config::InputError;
use cubenet_study::{Derived, Error, Filter};

use crate::Results;
use crate::folder::FOLDER;
use crate::select::unknown;

const CASE: &str = "case";

/// The points that won.
pub(crate) struct Best {
    /// The swept keys in which rivals may differ. The first is the one that was asked for.
    pub(crate) keys: Vec<String>,
    /// A condition that only the winners meet.
    pub(crate) condition: (String, Vec<String>),
}

impl Results {
    /// Among the points that pass a filter. Where none of some rivals has the measure, the first stays, so
    /// that its status shows.
    pub(crate) fn best(
        &self,
        derived: &Derived,
        measure: Option<&String>,
        filter: &Filter,
    ) -> Result<Option<Best>, Error> {
        let mut own = Derived { best: derived.best.clone(), ..Derived::default() };
        own.check(self.outline(), "summary").map_err(unknown)?;
        let Some(key) = own.best else { return Ok(None) };
        let measure = measure
            .filter(|name| self.outline().is_number(name))
            .ok_or_else(|| InputError::new("`best` needs a measure to compare, such as seconds"))?;
        let (follows, others): (Vec<String>, Vec<String>) = self
            .summary
            .swept()
            .iter()
            .filter(|name| **name != key)
            .cloned()
            .partition(|name| self.follows(name, &key));
        let names = ["point".to_owned(), measure.clone()].into_iter().chain(others).collect();
        let rows = self.select("summary", names, filter)?;
        let sign = if self.outline().meaning(measure).more_is_better { -1.0 } else { 1.0 };
        let mut winners: BTreeMap<Vec<&str>, (f64, &str)> = BTreeMap::new();
        for row in 0..rows.rows() {
            let cells = Vec::from_iter(rows.row(row));
            let own = (cells[1].parse().map_or(f64::INFINITY, |value: f64| sign * value), cells[0]);
            let winner = winners.entry(cells[2..].to_vec()).or_insert(own);
            *winner = if own.0 < winner.0 { own } else { *winner };
        }
        let points = winners.into_values().map(|(_, point)| point.to_owned()).collect();
        Ok(Some(Best {
            keys: [vec![key], follows].concat(),
            condition: ("point".to_owned(), points),
        }))
    }

    /// Whether a swept key is only another side of `key`: a key of its plugin, a mere label, or what a case sets.
    fn follows(&self, name: &str, key: &str) -> bool {
        let is_within = |part: &str, whole: &str| {
            part.strip_prefix(whole).is_some_and(|rest| rest.starts_with('.'))
        };
        let labels = self.summary.column(key);
        let is_set_by_key = || {
            let mut values = BTreeMap::new();
            labels
                .iter()
                .zip(self.summary.column(name))
                .all(|(label, value)| *values.entry(label).or_insert(value) == value)
        };
        let is_unnamed =
            || self.summary.column(CASE).iter().all(|case| case.parse::<u64>().is_ok());
        is_within(name, key)
            || is_within(key, name)
            || name == FOLDER
            || name == CASE && is_unnamed()
            || [CASE, FOLDER].contains(&key) && is_set_by_key()
    }
}
