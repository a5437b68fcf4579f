//! Gathering what the HTML report shows.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use cubenet_config::InputError;
use cubenet_report::{Page, Player};
use cubenet_study::{Columns, Error};

use crate::Results;
use crate::folder::{TableReader, write_file};

pub(crate) const NAME: &str = "report.html";
/// A browser is slow to lay out more.
const MAX_ROWS: usize = 2000;
const MAX_PLAYERS: usize = 100;
const MAX_PLAYER_BYTES: usize = 20 << 20;
/// The most distinct reasons and notes of rows.
const MAX_REASONS: usize = 10;

impl Results {
    /// Writes `report.html` into a result folder. Gives its path, and notes on what it leaves out.
    pub fn write_report(path: &Path, played: &[u64]) -> Result<(PathBuf, Vec<String>), Error> {
        let (results, folder) = Self::amend(path)?;
        let page = results.page(played)?;
        write_file(&folder.staging().join(NAME), page.html().as_bytes())?;
        folder.commit(results.manifest)?;
        Ok((path.join(NAME), page.notes))
    }

    /// The report. Its player has the points `played`, or with none every traced one that fits.
    pub fn page(&self, played: &[u64]) -> Result<Page, Error> {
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
                let notes: String = figure.notes.iter().map(|note| format!("; {note}")).collect();
                page.figures.push((format!("{}{notes}", figure.name), svg));
            } else {
                page.notes.push(format!("{name} is gone; `cubenet plot` draws it again"));
            }
        }
        self.add_players(played, &mut page)?;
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
        for name in manifest.parameters.iter().map(String::as_str).chain(["replications"]) {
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
        let mut rows = TableReader::open(&self.path, "results")?;
        let (mut reasons, mut more) = (Vec::<(String, u64)>::new(), false);
        while rows.next()?.is_some() {
            let said = [(rows.named("status"), rows.named("reason")), ("note", rows.named("note"))];
            for (word, text) in said.into_iter().filter(|(_, text)| !text.is_empty()) {
                // A refusal's text has the state of the machine, and so differs from row to row.
                let text = if word == "refused" { "the allocator found no group" } else { text };
                let text = format!("{word}: {text}");
                match reasons.iter().position(|(known, _)| *known == text) {
                    Some(at) => reasons[at].1 += 1,
                    None if reasons.len() < MAX_REASONS => reasons.push((text, 1)),
                    None => more = true,
                }
            }
        }
        let line =
            |(text, rows)| format!("{text} ({rows} row{})", if rows == 1 { "" } else { "s" });
        let rest = more.then(|| "results.csv has further reasons and notes".to_owned());
        Ok(reasons.into_iter().map(line).chain(rest).collect())
    }

    fn add_table(&self, page: &mut Page) -> Result<(), Error> {
        let known = Columns::of(&self.manifest.outline(), "summary")
            .map_err(|(problem, _)| InputError::new(problem))?;
        let is_measure = |name: &&str| {
            !["point", "status", "replications"].contains(name)
                && !name.ends_with("_file")
                && !self.manifest.parameters.iter().any(|parameter| parameter == name)
        };
        let measures: Vec<String> = known.offered().filter(is_measure).map(str::to_owned).collect();
        let columns = [vec!["point".to_owned()], self.usual_columns(&known, &measures)].concat();
        let all = self.formatted("summary", columns, &[], None)?;
        let mut shown = cubenet_plot::Table::new(all.columns().to_vec());
        for row in 0..all.rows().min(MAX_ROWS) {
            shown.push(&all.row(row).collect::<Vec<_>>()).map_err(InputError::new)?;
        }
        if all.rows() > MAX_ROWS {
            page.notes.push(format!(
                "the table has the first {MAX_ROWS} of {} points; summary.csv has all",
                all.rows()
            ));
        }
        let caption = "Means over the replications, with their 95% intervals.";
        page.table = (shown, caption.to_owned());
        Ok(())
    }

    fn add_players(&self, played: &[u64], page: &mut Page) -> Result<(), Error> {
        let mut staged = self.staged(&[])?;
        staged.retain(|one| {
            one.is_traced() && (played.is_empty() || played.contains(&(one.point as u64)))
        });
        if let Some(point) =
            played.iter().find(|&&point| staged.iter().all(|one| one.point as u64 != point))
        {
            let error = InputError::new(format!("point {point} has no trace to play"));
            return Err(error.help("run the experiment with `trace = true`").into());
        }
        let traced =
            self.summary.column("trace_file").iter().filter(|file| !file.is_empty()).count();
        // The largest networks are not stored at all.
        let mut too_large = if played.is_empty() { traced.saturating_sub(staged.len()) } else { 0 };
        let (mut bytes, mut left_out) = (0, 0);
        for one in staged {
            let scene = self.scene(&one)?;
            if scene.nodes() > Player::MAX_NODES {
                too_large += 1;
            } else if bytes > MAX_PLAYER_BYTES || page.players.len() == MAX_PLAYERS {
                left_out += 1;
            } else {
                let name = format!("{} {}", one.point, self.summary.describe(one.point));
                let player = Player::new(&name, &scene, &self.traffic(&one, &scene)?);
                page.players.push(player.map_err(InputError::new)?);
                bytes += page.players.last().map_or(0, Player::bytes);
            }
        }
        if too_large > 0 {
            let limit = Player::MAX_NODES;
            page.notes.push(format!(
                "traced points on more than {limit} nodes, or of a routed collective, have no player: {too_large}"
            ));
        }
        if left_out > 0 {
            page.notes.push(format!("traced points left out of the player to keep the page small: {left_out}; choose some with --point"));
        }
        Ok(())
    }
}
