//! Joining folders of different kinds side by side. A point of each goes into one row if they agree in
//! the settings that they share and that any of them sweeps.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use cubenet_config::{InputError, MAX_POINTS, is_part};
use cubenet_study::{Error, STATISTICS};

use crate::Results;
use crate::folder::{FOLDER, Manifest, TableReader, TableWriter};

/// The columns that describe a whole row, and so are merged.
const MERGED: [&str; 3] = ["status", "reason", "note"];

/// A column of the joined table: its name, its folder, and its name there.
type Column = (String, usize, String);

pub(crate) struct Join<'a> {
    sources: &'a [(String, Results)],
    keys: Vec<&'a String>,
}

impl<'a> Join<'a> {
    pub(crate) fn new(sources: &'a [(String, Results)]) -> Self {
        let mut join = Self { sources, keys: Vec::new() };
        for key in sources.iter().flat_map(|(_, results)| &results.manifest.swept) {
            let is_label = key == "case" || key == FOLDER;
            if !is_label && !join.keys.contains(&key) && join.owners(key).count() > 1 {
                join.keys.push(key);
            }
        }
        join
    }

    /// The folders in which a column holds anything.
    fn owners(&self, name: &str) -> impl Iterator<Item = usize> {
        let holds = move |&at: &usize| {
            self.sources[at].1.summary.column(name).iter().any(|cell| !cell.is_empty())
        };
        (0..self.sources.len()).filter(holds)
    }

    /// For each row, a point of every folder.
    fn rows(&self) -> Result<Vec<Vec<usize>>, Error> {
        let mut rows = vec![Vec::new()];
        for (at, (_, results)) in self.sources.iter().enumerate() {
            let earlier = |&key: &&'a String| {
                let owners: Vec<usize> = self.owners(key).collect();
                (owners.contains(&at) && owners[0] < at).then(|| (key, owners[0]))
            };
            let keys: Vec<(&String, usize)> = self.keys.iter().filter_map(earlier).collect();
            let mut points: HashMap<Vec<&str>, Vec<usize>> = HashMap::new();
            for point in 0..results.summary.points() {
                points
                    .entry(keys.iter().map(|(key, _)| results.summary.text(point, key)).collect())
                    .or_default()
                    .push(point);
            }
            let extended = rows.iter().flat_map(|row: &Vec<usize>| {
                let cells = keys
                    .iter()
                    .map(|&(key, owner)| self.sources[owner].1.summary.text(row[owner], key));
                points
                    .get(&Vec::from_iter(cells))
                    .into_iter()
                    .flatten()
                    .map(move |&point| [&row[..], &[point]].concat())
            });
            rows = extended.take(MAX_POINTS as usize + 1).collect();
        }
        if !(1..=MAX_POINTS).contains(&(rows.len() as u64)) {
            let keys = Vec::from_iter(self.keys.iter().map(|key| key.as_str())).join(", ");
            let problem = format!(
                "the folders must have from 1 to {MAX_POINTS} points in common, by the settings: {keys}"
            );
            return Err(InputError::new(problem).into());
        }
        Ok(rows)
    }

    /// A name that several folders use, and that is not one shared setting, gets its folder's in front.
    fn column(&self, at: usize, name: &String) -> Option<Column> {
        let (label, results) = &self.sources[at];
        let measure = STATISTICS.iter().find_map(|suffix| name.strip_suffix(suffix));
        let measure = measure
            .filter(|measure| results.summary.table().place(&format!("{measure}_mean")).is_some());
        let owners: Vec<usize> = self.owners(measure.unwrap_or(name)).collect();
        if !owners.contains(&at)
            || name.ends_with("_file")
            || ["point", "replication", "replications"].iter().chain(&MERGED).any(|own| own == name)
        {
            return None;
        }
        let values: BTreeSet<&str> =
            owners.iter().flat_map(|&owner| self.sources[owner].1.summary.column(name)).collect();
        let is_setting = results.manifest.parameters.contains(name);
        match owners.len() == 1 || is_setting && (self.keys.contains(&name) || values.len() == 1) {
            true => (owners[0] == at).then(|| (name.clone(), at, name.clone())),
            false => Some((
                format!("{}_{name}", label.replace(|letter: char| !letter.is_alphanumeric(), "_")),
                at,
                name.clone(),
            )),
        }
    }

    fn columns(&self, names: impl Fn(&'a Manifest) -> &'a [String]) -> Vec<Column> {
        let of_source = |at: usize| {
            names(&self.sources[at].1.manifest).iter().filter_map(move |name| self.column(at, name))
        };
        (0..self.sources.len()).flat_map(of_source).collect()
    }

    /// Writes the joined tables. Gives their manifest, and notes on what did not match.
    pub(crate) fn write(&self, out: &Path) -> Result<(Manifest, Vec<String>), Error> {
        let (rows, mut manifest) = (self.rows()?, Manifest::new());
        let names =
            |columns: &[Column]| Vec::from_iter(columns.iter().map(|column| column.0.clone()));
        let [summary, results] = ["summary", "results"]
            .map(|table| self.columns(|one| one.tables.get(table).map_or(&[], Vec::as_slice)));
        let settings = self.columns(|one| &one.parameters);
        manifest.parameters = names(&settings);
        manifest.swept = settings
            .iter()
            .filter(|column| self.is_swept(column))
            .map(|column| column.0.clone())
            .collect();
        manifest.headline = names(&self.columns(|one| &one.headline));
        for (name, at, own) in &results {
            let of_source = &self.sources[*at].1;
            manifest
                .help
                .extend(of_source.manifest.help.get(own).map(|help| (name.clone(), help.clone())));
            manifest.units.extend(
                of_source
                    .shared_unit(std::slice::from_ref(own))
                    .map(|unit| (name.clone(), unit.to_owned())),
            );
        }
        let header = |own: &[&str], columns| {
            Vec::from_iter(own.iter().map(|&name| name.to_owned()).chain(names(columns)))
        };
        manifest
            .tables
            .insert("summary".to_owned(), header(&["point", "status", "replications"], &summary));
        manifest.tables.insert(
            "results".to_owned(),
            header(&[&["point", "replication"][..], &MERGED].concat(), &results),
        );
        let each =
            |part: fn(&(String, Results)) -> String| Vec::from_iter(self.sources.iter().map(part));
        manifest.combined_from = each(|(_, results)| results.path.display().to_string());
        manifest.experiment.name = each(|(label, _)| label.clone()).join(" + ");
        manifest.experiment.kind =
            each(|(_, results)| results.manifest.experiment.kind.clone()).join(" + ");
        manifest.experiment.replications = self
            .sources
            .iter()
            .map(|source| source.1.manifest.experiment.replications)
            .max()
            .unwrap_or(1);
        (manifest.points, manifest.experiment.no_plots) = (rows.len() as u64, true);

        let mut writer = TableWriter::new(out, &manifest.tables)?;
        self.write_summary(&rows, &summary, &mut writer)?;
        self.write_results(&rows, &results, &mut writer)?;
        writer.finish()?;
        Ok((manifest, self.notes(&rows, &settings)))
    }

    fn is_swept(&self, (name, at, own): &Column) -> bool {
        self.keys.contains(&name) || self.sources[*at].1.manifest.swept.contains(own)
    }

    fn write_summary(
        &self,
        rows: &[Vec<usize>],
        columns: &[Column],
        writer: &mut TableWriter,
    ) -> Result<(), Error> {
        for (point, row) in rows.iter().enumerate() {
            let cell = |at: usize, name: &str| {
                let table = self.sources[at].1.summary.table();
                table.place(name).and_then(|place| table.text(row[at], place)).unwrap_or("")
            };
            let status = merged((0..row.len()).flat_map(|at| cell(at, "status").split('+')), "+");
            let replications =
                (0..row.len()).filter_map(|at| cell(at, "replications").parse::<u64>().ok()).max();
            let own = [point.to_string(), status, replications.unwrap_or(1).to_string()];
            writer.write(
                "summary",
                own.into_iter()
                    .chain(columns.iter().map(|(_, at, name)| cell(*at, name).to_owned())),
            )?;
        }
        Ok(())
    }

    /// Replications of the same number go together, and a folder that has only one gives it to all.
    fn write_results(
        &self,
        rows: &[Vec<usize>],
        columns: &[Column],
        writer: &mut TableWriter,
    ) -> Result<(), Error> {
        let mut tables = Vec::new();
        for (_, results) in self.sources {
            let (mut reader, mut points) = (
                TableReader::open(&results.path, "results")?,
                HashMap::<usize, Vec<Vec<String>>>::new(),
            );
            while let Some(point) = reader.next()? {
                points
                    .entry(point as usize)
                    .or_default()
                    .push(reader.cells().map(str::to_owned).collect());
            }
            tables.push((reader.header, points));
        }
        for (point, row) in rows.iter().enumerate() {
            let of_source = |at: usize| tables[at].1.get(&row[at]).map_or(&[][..], Vec::as_slice);
            let counts = (0..row.len()).map(|at| of_source(at).len()).filter(|&count| count != 1);
            for replication in 0..counts.max().unwrap_or(1) {
                let cell = |at: usize, name: &str| {
                    let place = tables[at].0.iter().position(|column| column == name);
                    let cells =
                        of_source(at).get(if of_source(at).len() == 1 { 0 } else { replication });
                    place.and_then(|place| cells?.get(place)).map_or("", String::as_str)
                };
                let whole = MERGED.map(|name| {
                    merged(
                        (0..row.len()).map(|at| cell(at, name)),
                        if name == "status" { "+" } else { "; " },
                    )
                });
                let own = [point.to_string(), replication.to_string()].into_iter().chain(whole);
                writer.write(
                    "results",
                    own.chain(columns.iter().map(|(_, at, name)| cell(*at, name).to_owned())),
                )?;
            }
        }
        Ok(())
    }

    fn notes(&self, rows: &[Vec<usize>], settings: &[Column]) -> Vec<String> {
        let keys =
            Vec::from_iter(self.keys.iter().filter(|key| !is_part(key)).map(|key| key.as_str()));
        let mut notes = vec![match keys[..] {
            [] => "the folders sweep no setting that they share, so every point is joined with every other".to_owned(),
            _ => format!("the folders are joined by {}", keys.join(", ")),
        }];
        let differing = settings.iter().filter(|(name, _, own)| name != own && !is_part(own));
        notes.extend(
            BTreeSet::from_iter(differing.map(|column| &column.2))
                .iter()
                .map(|name| format!("the folders differ in `{name}`")),
        );
        for (at, (label, results)) in self.sources.iter().enumerate() {
            let unmatched = results.summary.points()
                - BTreeSet::from_iter(rows.iter().map(|row| row[at])).len();
            notes.extend((unmatched > 0).then(|| {
                format!("points of {label} that have no match, and are left out: {unmatched}")
            }));
        }
        notes
    }
}

fn merged<'a>(cells: impl Iterator<Item = &'a str>, between: &str) -> String {
    Vec::from_iter(BTreeSet::from_iter(cells.filter(|cell| !cell.is_empty()))).join(between)
}
