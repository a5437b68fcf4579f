//! Gathering what the HTML report shows.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use cubenet_config::InputError;
use cubenet_report::{Heading, Page};
use cubenet_study::{Columns, Error};

use crate::Results;
use crate::folder::write_file;

pub(crate) const NAME: &str = "report.html";
/// A browser is slow to lay out more.
const MAX_ROWS: usize = 2000;
/// The most distinct reasons and notes of rows.
const MAX_REASONS: usize = 10;

impl Results {
    /// Writes `report.html` into a result folder. Gives its path, and notes on what it leaves out.
    pub fn write_report(
        path: &Path,
        played: &[u64],
        in_binary: bool,
    ) -> Result<(PathBuf, Vec<String>), Error> {
        let (results, folder) = Self::amend(path)?;
        let page = results.page(played, in_binary)?;
        write_file(&folder.staging().join(NAME), page.html().as_bytes())?;
        folder.commit(results.manifest)?;
        Ok((path.join(NAME), page.notes))
    }

    /// The report. Its player has the points `played`, or with none every traced one that fits.
    pub fn page(&self, played: &[u64], in_binary: bool) -> Result<Page, Error> {
        let (mut page, experiment) = (Page::default(), &self.manifest.experiment);
        page.title.clone_from(&experiment.name);
        page.source = Some(experiment.source.clone()).filter(|text| !text.is_empty());
        page.facts = self.facts();
        page.notes = self.outdated().into_iter().chain(self.reasons()?).collect();
        for figure in &self.manifest.figures {
            let name = format!("plots/{}.svg", figure.name);
            let path = self.path.join(&name);
            if self.manifest.files.contains(&name) && path.exists() {
                let svg = fs::read_to_string(&path).map_err(Error::at(&path))?;
                let notes: String =
                    figure.notes.iter().map(|note| format!(" {}", sentence(note))).collect();
                page.figures.push((
                    format!("Figure {}: {}.{notes}", page.figures.len() + 1, figure.name),
                    svg,
                ));
            } else {
                page.notes.push(format!("{name} is gone; `cubenet plot` draws it again"));
            }
        }
        self.add_players(played, in_binary, &mut page)?;
        self.add_table(&mut page)?;
        Ok(page)
    }

    fn facts(&self) -> Vec<(String, String)> {
        let (manifest, experiment) = (&self.manifest, &self.manifest.experiment);
        let mut facts = vec![
            ("kind".to_owned(), experiment.kind.clone()),
            ("points".to_owned(), self.summary.points().to_string()),
        ];
        facts
            .extend(experiment.overrides.iter().map(|change| ("--set".to_owned(), change.clone())));
        facts.extend(
            manifest.combined_from.iter().map(|path| ("joined from".to_owned(), path.clone())),
        );
        for name in manifest.outline.parameters.iter().map(String::as_str).chain(["replications"]) {
            let mut seen = BTreeSet::new();
            let mut values = self.summary.column(name);
            values.retain(|&value| !value.is_empty() && seen.insert(value));
            let text = match &values[..] {
                [] => continue,
                [first, .., last] if values.len() > 24 => {
                    format!("{} values, from {first} to {last}", values.len())
                }
                _ => values.join(", "),
            };
            facts.push((name.to_owned(), text));
        }
        let hashes = manifest
            .inputs
            .iter()
            .map(|file| (file.path.clone(), format!("SHA-256 {}", file.sha256)));
        facts.extend(hashes);
        facts.push(("cubenet".to_owned(), manifest.version.clone()));
        facts
    }

    /// Why rows have no result, and their notes: a reader must not miss them.
    fn reasons(&self) -> Result<Vec<String>, Error> {
        let mut rows = self.rows("results")?;
        let (mut reasons, mut more) = (Vec::<(String, u64)>::new(), false);
        let places = ["status", "reason", "note"].map(|name| rows.place(name));
        let mut first_refusal = None;
        while rows.next()?.is_some() {
            let [status, reason, note] = places.map(|place| place.map_or("", |at| rows.text(at)));
            let said = [(status, reason), ("note", note)];
            for (word, text) in said.into_iter().filter(|(_, text)| !text.is_empty()) {
                // A refusal's text has the state of the machine, and so differs from row to row.
                let text = match word {
                    "refused" => first_refusal
                        .get_or_insert_with(|| format!("refused. The first reason: {text}"))
                        .clone(),
                    "note" => format!("with this note: {text}"),
                    _ => format!("{word}, because {text}"),
                };
                match reasons.iter().position(|(known, _)| *known == text) {
                    Some(at) => reasons[at].1 += 1,
                    None if reasons.len() < MAX_REASONS => reasons.push((text, 1)),
                    None => more = true,
                }
            }
        }
        let line =
            |(text, rows)| format!("{rows} row{} ended {text}.", if rows == 1 { "" } else { "s" });
        let rest = more.then(|| "results.csv has further reasons and notes".to_owned());
        Ok(reasons.into_iter().map(line).chain(rest).collect())
    }

    fn add_table(&self, page: &mut Page) -> Result<(), Error> {
        let known = Columns::of(self.outline(), "summary")
            .map_err(|(problem, _)| InputError::new(problem))?;
        let is_measure = |name: &&str| {
            !["point", "status", "replications"].contains(name)
                && !self.outline().meaning(name).is_file()
                && !self.manifest.outline.parameters.iter().any(|parameter| parameter == name)
        };
        let measures: Vec<String> = known.offered().filter(is_measure).map(str::to_owned).collect();
        let columns = [vec!["point".to_owned()], self.usual_columns(&known, &measures)].concat();
        let is_setting =
            |name: &String| name == "point" || self.manifest.outline.parameters.contains(name);
        let is_zero = |name: &String| {
            let is_nil =
                |name: &str| self.summary.column(name).iter().all(|cell| ["", "0"].contains(cell));
            self.summary.points() > 1
                && !is_setting(name)
                && is_nil(name)
                && is_nil(&format!("{name}_high"))
        };
        let (zeros, columns): (Vec<String>, Vec<String>) = columns.into_iter().partition(is_zero);
        let heading = |name: &String| {
            let mut heading = Heading::default();
            heading.help.clone_from(&self.outline().meaning(name).help);
            heading.unit = self
                .shared_unit(std::slice::from_ref(name))
                .filter(|unit| !name.contains(unit))
                .unwrap_or("")
                .to_owned();
            heading.names_row = is_setting(name);
            heading
        };
        page.headings = columns.iter().map(heading).collect();
        let all = self.formatted("summary", columns, &[], &|_| None)?;
        let mut shown = cubenet_table::Table::new(all.columns().to_vec());
        for row in 0..all.rows().min(MAX_ROWS) {
            shown.push_text(&all.row(row).collect::<Vec<_>>()).map_err(InputError::new)?;
        }
        if all.rows() > MAX_ROWS {
            page.notes.push(format!(
                "the table has the first {MAX_ROWS} of {} points; summary.csv has all",
                all.rows()
            ));
        }
        let mut caption =
            "Each row is a point, which is one combination of the settings that are swept."
                .to_owned();
        if self.manifest.experiment.replications > 1 {
            caption +=
                " A number is a mean over the point's replications, followed by its 95% interval.";
        }
        if self.summary.column("status").iter().any(|status| status.contains('+')) {
            caption += " The status ok+refused says that some replications found no processors. Then (1 of 5) says that only 1 of 5 gave the number.";
        }
        if !zeros.is_empty() {
            caption += &format!(" These are 0 in every point, and left out: {}.", zeros.join(", "));
        }
        page.table = (shown, caption);
        Ok(())
    }
}

fn sentence(note: &str) -> String {
    let mut letters = note.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}
