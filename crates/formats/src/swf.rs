//! The Standard Workload Format (SWF) of the Parallel Workloads Archive: 18 numbers for each job.

use std::io::{self, Read, Write};

use cubenet_simulation::jobs::{Job, Stream};

use crate::FormatError;
use crate::table::{Table, excerpt};
use crate::unpack::Unpacked;

const FIELDS: usize = 18;
/// Above this, a number no longer holds whole seconds exactly.
const MAX_NUMBER: f64 = 1e15;

/// Reads a log, plain or gzipped. Jobs that lack a size or a time are kept, for the replay to count.
pub fn read(input: impl Read) -> Result<Stream, FormatError> {
    let mut table = Table::new(Unpacked::new(input)?);
    let (mut stream, mut first_title) = (Stream::default(), None);
    while let Some(line) = table.next_line()? {
        let line = line.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        if line.starts_with(';') {
            continue;
        }
        let is_title = stream.jobs.is_empty() && is_title(line);
        match job(line) {
            Ok(job) if (stream.jobs.len() as u64) < Stream::MAX_JOBS => {
                stream.jobs.try_reserve(1).map_err(io::Error::from)?;
                stream.jobs.push(job);
            }
            Ok(_) => {
                return Err(table
                    .error(format!("a log may hold at most {} jobs: split it", Stream::MAX_JOBS)));
            }
            Err(problem) if is_title => first_title = first_title.or(Some((table.line(), problem))),
            Err(problem) => return Err(table.error(problem)),
        }
    }
    match (first_title, stream.jobs.is_empty()) {
        (None, true) => {
            return Err(FormatError::Invalid(format!(
                "it holds no jobs in its {} lines",
                table.line().saturating_sub(1)
            )));
        }
        (Some((line, problem)), true) => return Err(FormatError::Line { line, problem }),
        (title, false) => stream.notes.extend(
            title.map(|(line, _)| format!("skipped the titles from line {line} of the log")),
        ),
    }
    Ok(stream)
}

/// Mostly words. A first job with one mistyped field is still a job, and so an error.
fn is_title(line: &str) -> bool {
    cells(line).filter(|cell| cell.parse::<f64>().is_ok()).count() * 2 <= cells(line).count()
}

/// Commas separate cells only where nothing else does, since they may be decimal commas.
fn cells(line: &str) -> impl Iterator<Item = &str> {
    let line = line.split('#').next().unwrap_or(line);
    let commas = line.bytes().filter(|&byte| byte == b',').count() >= FIELDS - 1
        && !line.contains(['\t', ';']);
    let cells = line.split(move |c: char| c.is_whitespace() || c == ';' || commas && c == ',');
    cells.map(|cell| cell.trim_matches('"')).filter(|cell| !cell.is_empty())
}

fn job(line: &str) -> Result<Job, String> {
    // A comment may follow a whole row.
    let row = line
        .split_once(';')
        .map(|(row, _)| row)
        .filter(|row| cells(row).count() == FIELDS)
        .unwrap_or(line);
    let (mut fields, mut count) = ([0.0; FIELDS], 0);
    for cell in cells(row) {
        let number = if cell == "-1" {
            Some(-1.0)
        } else {
            cell.parse::<f64>().ok().filter(|number| number.abs() <= MAX_NUMBER)
        };
        let number = number.ok_or_else(|| format!("field {} is `{}`: write a number below 1e15 with a decimal point, or -1 for unknown", count + 1, excerpt(cell)))?;
        fields.get_mut(count).into_iter().for_each(|field| *field = number);
        count += 1;
    }
    if count != FIELDS {
        return Err(format!(
            "a job has {FIELDS} numbers, and this line has {count}: write -1 for an unknown one"
        ));
    }
    let [number, submit, _, run, allocated, _, _, asked, requested, ..] = fields;
    let processors = if allocated > 0.0 { allocated } else { asked.max(0.0) };
    if processors.fract() != 0.0 {
        return Err(format!("the job has {processors} processors: write a whole number"));
    }
    let mut job = Job::new(number as i64, submit, run, processors as u64);
    job.requested = if requested > 0.0 { requested } else { run };
    Ok(job)
}

/// Writes jobs as a log, with times rounded to thousandths. Each line of `comment` heads it.
pub fn write(jobs: &[Job], comment: &str, mut out: impl Write) -> io::Result<()> {
    comment.lines().try_for_each(|line| writeln!(out, "; {line}"))?;
    for job in jobs {
        let [submit, run, requested] =
            [job.submit, job.run, job.requested].map(|time| (time * 1e3).round() / 1e3);
        let (number, processors) = (job.number, job.processors);
        writeln!(
            out,
            "{number} {submit} -1 {run} {processors} -1 -1 {processors} {requested} -1 1 -1 -1 -1 -1 -1 -1 -1"
        )?;
    }
    Ok(())
}
