//! Finding the tables and columns that a user names.

use cubenet_config::find_name;

use crate::Outline;

/// The columns that can be named with one table: its own, and the parameters.
pub struct Columns {
    /// The table, as the results spell it.
    pub table: String,
    /// Each once, and a mean under the name of its measure.
    pub names: Vec<String>,
}

/// What is wrong with a name, and what would work.
pub type Unknown = (String, String);

impl Columns {
    /// Finds a table by its name as typed.
    pub fn of(outline: &Outline, table: &str) -> Result<Self, Unknown> {
        let tables: Vec<_> = outline.tables.iter().collect();
        let index = find_name(table, tables.iter().map(|(name, _)| name.as_str()))
            .map_err(|advice| (format!("there is no table `{table}`"), advice))?;
        let (table, header) = tables[index];
        let mut columns = Self { table: table.clone(), names: Vec::new() };
        for name in header.iter().chain(&outline.parameters) {
            let name = columns.without_mean(name).to_owned();
            if !columns.names.contains(&name) {
                columns.names.push(name);
            }
        }
        Ok(columns)
    }

    /// In the summary a measure's own name stands for its mean.
    fn without_mean<'a>(&self, name: &'a str) -> &'a str {
        name.strip_suffix("_mean").filter(|_| self.table == "summary").unwrap_or(name)
    }

    /// All but the counts and the ends of intervals, which can be named but would crowd a list.
    pub fn offered(&self) -> impl Iterator<Item = &str> {
        let is_statistic = |name: &str| {
            self.table == "summary"
                && ["_count", "_low", "_high"].iter().any(|suffix| name.ends_with(suffix))
        };
        self.names.iter().map(String::as_str).filter(move |name| !is_statistic(name))
    }

    /// Respells a column as the results spell it.
    pub fn resolve(&self, name: &mut String) -> Result<(), Unknown> {
        if !self.names.contains(name) {
            let problem = format!("the table `{}` has no column `{name}`", self.table);
            let index = find_name(self.without_mean(name), self.offered())
                .map_err(|advice| (problem, advice))?;
            *name = self.offered().nth(index).unwrap_or_default().to_owned();
        }
        Ok(())
    }
}
