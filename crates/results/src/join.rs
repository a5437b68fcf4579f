//! Joining folders of different kinds side by side. A point of each goes into one row if they agree in
//! the settings that they share and that any of them sweeps.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use cubenet_config::{InputError, MAX_POINTS, is_part};
use cubenet_study::{Cell, Error, Meaning, Outline, STATISTICS};

use crate::Results;
use crate::folder::{FOLDER, Manifest, TableWriter};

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
        for key in sources.iter().flat_map(|(_, results)| &results.manifest.outline.swept) {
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
            || results.outline().meaning(name).is_file()
            || ["point", "replication", "replications"].iter().chain(&MERGED).any(|own| own == name)
        {
            return None;
        }
        let values: BTreeSet<&str> =
            owners.iter().flat_map(|&owner| self.sources[owner].1.summary.column(name)).collect();
        let is_setting = results.manifest.outline.parameters.contains(name);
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
        let [summary, results] = ["summary", "results"].map(|table| {
            self.columns(|one| one.outline.tables.get(table).map_or(&[], Vec::as_slice))
        });
        let settings = self.columns(|one| &one.outline.parameters);
        manifest.outline.parameters = names(&settings);
        manifest.outline.swept = settings
            .iter()
            .filter(|column| self.is_swept(column))
            .map(|column| column.0.clone())
            .collect();
        manifest.outline.headline = names(&self.columns(|one| &one.outline.headline));
        manifest
            .outline
            .columns
            .extend(Outline::own_columns().map(|(name, it)| (name.to_owned(), it)));
        for (name, at, own) in &results {
            let source = &self.sources[*at].1;
            let meaning = source.outline().meaning(own).clone();
            let unit = source.shared_unit(std::slice::from_ref(own)).unwrap_or("").to_owned();
            let qualifier = meaning.qualifier.as_ref().and_then(|it| Some(self.column(*at, it)?.0));
            manifest.outline.columns.insert(name.clone(), Meaning { unit, qualifier, ..meaning });
        }
        let header = |own: &[&str], columns| {
            Vec::from_iter(own.iter().map(|&name| name.to_owned()).chain(names(columns)))
        };
        manifest
            .outline
            .tables
            .insert("summary".to_owned(), header(&["point", "status", "replications"], &summary));
        manifest.outline.tables.insert(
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

        let mut writer = TableWriter::new(out, &manifest.outline.tables)?;
        self.write_summary(&rows, &summary, &mut writer)?;
        self.write_results(&rows, &results, &mut writer)?;
        manifest.types = writer.finish()?;
        manifest.outline.kind.clone_from(&manifest.experiment.kind);
        Ok((manifest, self.notes(&rows, &settings)))
    }

    fn is_swept(&self, (name, at, own): &Column) -> bool {
        self.keys.contains(&name) || self.sources[*at].1.manifest.outline.swept.contains(own)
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
                table.place(name).map_or(Cell::Empty, |place| table.cell(row[at], place))
            };
            let statuses =
                (0..row.len()).map(|at| self.sources[at].1.summary.text(row[at], "status"));
            let status = merged(statuses.flat_map(|status| status.split('+')), "+");
            let replications = (0..row.len()).filter_map(|at| cell(at, "replications").number());
            let own =
                [point.into(), status.into(), (replications.fold(1.0, f64::max) as u64).into()];
            let cells = own.into_iter().chain(columns.iter().map(|(_, at, name)| cell(*at, name)));
            writer.write("summary", &Vec::from_iter(cells))?;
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
            let (table, mut points) =
                (results.table("results")?, HashMap::<usize, Vec<usize>>::new());
            for row in 0..table.rows() {
                points.entry(table.text(row, 0).parse().unwrap_or(0)).or_default().push(row);
            }
            tables.push((table, points));
        }
        for (point, row) in rows.iter().enumerate() {
            let of_source = |at: usize| tables[at].1.get(&row[at]).map_or(&[][..], Vec::as_slice);
            let counts = (0..row.len()).map(|at| of_source(at).len()).filter(|&count| count != 1);
            for replication in 0..counts.max().unwrap_or(1) {
                let cell = |at: usize, name: &str| {
                    let (table, own) = (&tables[at].0, of_source(at));
                    let own = own.get(if own.len() == 1 { 0 } else { replication });
                    own.zip(table.place(name)).map_or(Cell::Empty, |(&row, at)| table.cell(row, at))
                };
                let whole = MERGED.map(|name| {
                    let texts = Vec::from_iter((0..row.len()).map(|at| cell(at, name).to_string()));
                    let between = if name == "status" { "+" } else { "; " };
                    merged(texts.iter().map(String::as_str), between).into()
                });
                let own = [point.into(), replication.into()].into_iter().chain(whole);
                let cells = own.chain(columns.iter().map(|(_, at, name)| cell(*at, name)));
                writer.write("results", &Vec::from_iter(cells))?;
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
