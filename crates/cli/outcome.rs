//! Telling the user how a run, a merge or a drawing ended.

use std::io::{self, Write};
use std::path::Path;

use cubenet_experiment::{Report, Status};
use serde_json::{Number, Value, json};

use crate::failure::{Failure, diagnose};
use crate::terminal;

/// The most reasons shown for each status.
const MAX_REASONS: usize = 5;

pub(crate) fn print_table(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    terminal::print(out, "", &report.telling_table())?;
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
    let cell = |text: &String| match text.parse::<Number>() {
        _ if text.is_empty() => Value::Null,
        Ok(number) if number.to_string() == *text || text.contains('.') => number.into(),
        _ => json!(text),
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
    print_problems(report);
    let rows = report.rows();
    match (report.count(Status::Failed), report.figure_errors.is_empty()) {
        (0, true) if report.answers_no > 0 => Err(Failure::No(format!(
            "{} of {rows} rows have a negative verdict; the results are saved",
            report.answers_no
        ))),
        (0, true) => Ok(flushed?),
        (0, false) => {
            Err(Failure::Bad(format!("{}; the results are saved", report.figure_errors.join("; "))))
        }
        (failed, _) => Err(Failure::Bad(format!(
            "{failed} of {rows} rows failed; the rest are saved, and the next run tries these again"
        ))),
    }
}

fn print_problems(report: &Report) {
    for &status in Status::ALL {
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
