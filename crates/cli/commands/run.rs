//! `cubenet run`.

use std::io::Write;
use std::path::PathBuf;

use cubenet_experiment::{Experiment, Registry, Report, Status};

use crate::failure::{Failure, diagnose};
use crate::progress::Bar;
use crate::table;

/// The most reasons shown for each status.
const MAX_REASONS: usize = 5;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The experiment, in TOML
    file: PathBuf,
    /// The folder for results [default: results/NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The number of threads, which changes no result [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Override a key of the file, as in --set k=[4,8] or --set topology.m=2
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Check the file and list its points, without simulating or writing
    #[arg(long)]
    dry_run: bool,
}

impl Arguments {
    pub(crate) fn run(self, registry: &Registry, out: &mut dyn Write) -> Result<(), Failure> {
        let threads = rayon::ThreadPoolBuilder::new()
            .num_threads(self.jobs.map_or(0, usize::from))
            .build()
            .map_err(Failure::bad)?;
        let experiment = threads.install(|| Experiment::load(registry, &self.file, &self.set))?;
        let folder = self.out.unwrap_or_else(|| experiment.default_folder());
        let rows = experiment.points() * experiment.replications();
        let report = threads.install(|| {
            if self.dry_run {
                experiment.dry_run()
            } else {
                experiment.run(&folder, &Bar::new(rows))
            }
        })?;

        print_table(&report, out)?;
        if self.dry_run {
            writeln!(
                out,
                "\n{} points, {rows} rows; they would go to {}",
                report.points,
                folder.display()
            )?;
        } else {
            writeln!(out, "\nResults: {}", folder.join("results.csv").display())?;
            for figure in &report.figures {
                writeln!(
                    out,
                    "Figure:  {}.svg, .pdf, .png",
                    folder.join("plots").join(figure).display()
                )?;
            }
        }
        out.flush()?;
        print_problems(&report);
        match (report.count(Status::Failed), report.figure_errors.is_empty()) {
            (0, true) if report.answers_no > 0 => Err(Failure::No(format!(
                "{} of {rows} rows have a negative verdict; the results are saved",
                report.answers_no
            ))),
            (0, true) => Ok(()),
            (0, false) => Err(Failure::Bad(format!(
                "{}; the results are saved",
                report.figure_errors.join("; ")
            ))),
            (failed, _) => {
                Err(Failure::Bad(format!("{failed} of {rows} rows failed; the others are saved")))
            }
        }
    }
}

/// Leaves out the columns that say nothing: empty ones, and `status` and `served` if all is well.
fn print_table(report: &Report, out: &mut dyn Write) -> Result<(), Failure> {
    let telling = |&column: &usize| {
        let usual = match report.header[column].as_str() {
            "status" => "ok",
            "served" => "1",
            "undeliverable" => "0",
            _ => "",
        };
        report.table.iter().any(|row| !row[column].is_empty() && row[column] != usual)
    };
    let columns: Vec<usize> = (0..report.header.len()).filter(telling).collect();
    let rows = [&report.header].into_iter().chain(&report.table);
    table::print(
        out,
        "",
        &rows
            .map(|row| columns.iter().map(|&column| row[column].clone()).collect())
            .collect::<Vec<_>>(),
    )?;
    if report.points > report.table.len() as u64 {
        writeln!(out, "... and {} more points", report.points - report.table.len() as u64)?;
    }
    Ok(())
}

fn print_problems(report: &Report) {
    for status in [Status::Ok, Status::Refused, Status::Skipped, Status::Failed] {
        let mut problems = report.problems.iter().filter(|problem| problem.status == status);
        let word = if status == Status::Ok { "note".to_owned() } else { status.to_string() };
        for problem in
            problems.by_ref().take(if status == Status::Refused { 1 } else { MAX_REASONS })
        {
            let place = match (problem.rows, problem.first.as_str()) {
                (1, "") => String::new(),
                (rows, "") => format!(" ({rows} rows)"),
                (1, first) => format!(" ({first})"),
                (rows, first) => format!(" ({rows} rows, the first at {first})"),
            };
            diagnose(format!("{word}{place}: {}", problem.message));
        }
        if problems.next().is_some() {
            let count = if status == Status::Ok {
                String::new()
            } else {
                format!("{} rows in all; ", report.count(status))
            };
            diagnose(format!("{word}: {count}results.csv has every reason"));
        }
    }
    report.figure_notes.iter().for_each(|note| diagnose(format!("note: {note}")));
}
