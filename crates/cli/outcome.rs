//! Telling the user how a run, a merge or a drawing ended.

use std::io::{self, Write};
use std::path::Path;

use crate::experiment::{Cell, Report, Status};
use serde_json::{Number, Value, json};

use crate::failure::{Failure, diagnose};
use crate::terminal;

pub(crate) fn print_table(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let (rows, constants) = report.short_table();
    terminal::print(out, "", &rows)?;
    if !constants.is_empty() {
        writeln!(out, "In every row: {}", constants.join(", "))?;
    }
    if report.points > report.table.len() as u64 {
        writeln!(out, "... and {} more points", report.points - report.table.len() as u64)?;
    }
    Ok(())
}

/// The table, and where the results and figures are.
pub(crate) fn print_results(report: &Report, folder: &Path, out: &mut dyn Write) -> io::Result<()> {
    print_table(report, out)?;
    writeln!(out, "\nResults: {}", folder.join("results.csv").display())?;
    print_figures(report, folder, out)
}

pub(crate) fn print_figures(report: &Report, folder: &Path, out: &mut dyn Write) -> io::Result<()> {
    let mut paths = report.figures.iter().map(|figure| folder.join("plots").join(figure));
    paths.try_for_each(|path| writeln!(out, "Figure:  {}.svg, .pdf, .png", path.display()))
}

/// The same for a script. Like the table, `means` ends after 200 points.
pub(crate) fn json(report: &Report, folder: &Path) -> Value {
    let cell = |cell: &Cell| match cell {
        _ if cell.is_empty() => Value::Null,
        Cell::Count(_) | Cell::Real(_) => cell.to_string().parse::<Number>().ok().into(),
        _ => json!(cell.to_string()),
    };
    let means = report
        .table
        .iter()
        .map(|row| report.header.iter().zip(row.iter().map(cell)).collect::<Value>());
    let problems = report.problems.iter().map(|problem| {
        json!({ "status": problem.status.to_string(), "message": problem.message, "rows": problem.rows, "first": problem.first })
    });
    let statuses = Status::ALL.iter().map(|&status| (status.to_string(), report.count(status)));
    json!({
        "folder": folder.display().to_string(),
        "points": report.points,
        "points_reused": report.reused,
        "rows": statuses.collect::<Value>(),
        "negative_verdicts": report.answers_no,
        "means": means.collect::<Value>(),
        "problems": problems.collect::<Value>(),
        "figures": report.figures,
    })
}

/// Prints the problems, and gives the exit status that they call for, even if the output is closed.
pub(crate) fn conclude(
    report: &Report,
    printed: io::Result<()>,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let flushed = printed.and_then(|()| out.flush());
    if report.reused > 0 {
        diagnose(format!(
            "note: {} of {} points were finished by an earlier run",
            report.reused, report.points
        ));
    }
    report.remarks().iter().for_each(diagnose);
    match report.failure() {
        Some(failure) => Err(Failure::Bad(failure)),
        None if report.answers_no > 0 => Err(Failure::No(format!(
            "{} of {} rows have a negative verdict; the results are saved",
            report.answers_no,
            report.rows()
        ))),
        None => Ok(flushed?),
    }
}
