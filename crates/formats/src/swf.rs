//! The Standard Workload Format (SWF) of the Parallel Workloads Archive: 18 numbers for each job.

use std::io::{self, Read, Write};

use cubenet_simulation::jobs::{Job, Stream};
use rustc_hash::FxHashMap;

use crate::FormatError;
use crate::delimited::{Lines, Row, excerpt};

const FIELDS: usize = 18;
/// The fields after the status say who ran a job and what it followed. They are not used, and may hold text.
const USED_FIELDS: usize = 11;
/// Nor are the wait, the CPU time, and the memory that was used and asked for.
const UNUSED: [usize; 4] = [2, 5, 6, 9];
/// Above this, a number no longer holds whole seconds exactly.
const MAX_NUMBER: f64 = 1e15;

/// What a line records, by its status field.
enum Record {
    Whole,
    /// One stretch of a job that was suspended.
    Part,
    /// A job that was cancelled before it started.
    NeverRan,
}

/// The lines that users should hear of.
#[derive(Default)]
struct Counts {
    never_ran: u64,
    longer: u64,
}

/// Reads a log. Jobs that lack a size or a time are kept, for the replay to count.
pub fn read(input: impl Read) -> Result<Stream, FormatError> {
    let (mut lines, mut row) = (Lines::new(input)?, Row::default());
    let (mut stream, mut parts, mut counts) = (Stream::default(), Vec::new(), Counts::default());
    stream.time_unit = "s";
    let (mut first_title, mut has_begun) = (None, false);
    while lines.advance()? {
        let text = lines.text().split('#').next().unwrap_or_default();
        if text.trim_start_matches(|c: char| c.is_whitespace() || c == '"').starts_with(';') {
            continue;
        }
        row.split_numbers(text, &[FIELDS]);
        let (job, record) = match job(&row) {
            Ok(found) => found,
            Err(problem) if !has_begun && is_title(&row) => {
                first_title = first_title.or(Some((lines.number(), problem)));
                continue;
            }
            Err(problem) => return Err(lines.error(problem)),
        };
        has_begun = true;
        let is_comment = row.cell(FIELDS - 1).contains(';') || row.cell(FIELDS).starts_with(';');
        counts.longer +=
            u64::from(!is_comment && row.cells().skip(FIELDS).any(|cell| !cell.is_empty()));
        if (stream.jobs.len() + parts.len()) as u64 == Stream::MAX_JOBS {
            return Err(
                lines.error(format!("a log may hold at most {} jobs: split it", Stream::MAX_JOBS))
            );
        }
        stream.jobs.try_reserve(1).map_err(io::Error::from)?;
        match record {
            Record::Whole => stream.jobs.push(job),
            Record::Part => parts.push(job),
            Record::NeverRan => counts.never_ran += 1,
        }
    }
    match first_title {
        None if !has_begun => {
            let lines = lines.number().saturating_sub(1);
            return Err(FormatError::Invalid(format!("it holds no jobs in its {lines} lines")));
        }
        Some((line, problem)) if !has_begun => return Err(FormatError::Line { line, problem }),
        title => stream.notes.extend(
            title.map(|(line, _)| format!("skipped the titles from line {line} of the log")),
        ),
    }
    let (repeated, joined) = join(parts, &mut stream.jobs);
    let mut unrequested = 0;
    for job in stream.jobs.iter_mut().filter(|job| job.requested <= 0.0) {
        unrequested += u64::from(job.run > 0.0);
        job.requested = job.run;
    }
    let notes = [
        (counts.never_ran, "skipped jobs that were cancelled before they started"),
        (repeated, "skipped partial executions of jobs that have a line of their own"),
        (joined, "jobs whose partial executions were joined into one run"),
        (counts.longer, "lines whose fields past the 18th were skipped"),
        (unrequested, "jobs without a requested time, for which schedulers see the true run time"),
    ];
    let notes = notes.into_iter().filter(|(count, _)| *count > 0);
    stream.notes.extend(notes.map(|(count, what)| format!("{what}: {count}")));
    Ok(stream)
}

/// Adds the jobs that are known only by their parts. Counts the other parts, and those jobs.
fn join(parts: Vec<Job>, jobs: &mut Vec<Job>) -> (u64, u64) {
    if parts.is_empty() {
        return (0, 0);
    }
    let (whole, mut repeated) = (jobs.len(), 0);
    let mut places: FxHashMap<i64, usize> = jobs.iter().map(|job| job.number).zip(0..).collect();
    for part in parts {
        match *places.entry(part.number).or_insert(jobs.len()) {
            place if place < whole => repeated += 1,
            place if place == jobs.len() => jobs.push(part),
            place if part.run < 0.0 || jobs[place].run < 0.0 => jobs[place].run = -1.0,
            // Fifteen digits make 0.7 + 0.1 the 0.8 that was meant.
            place => {
                jobs[place].run =
                    format!("{:.14e}", jobs[place].run + part.run).parse().unwrap_or(-1.0)
            }
        }
    }
    (repeated, (jobs.len() - whole) as u64)
}

/// Mostly words. A first job with one mistyped field is still a job, and so an error.
fn is_title(row: &Row) -> bool {
    let cells = row.cells().take(FIELDS).filter(|cell| !cell.is_empty());
    cells.clone().filter(|cell| cell.parse::<f64>().is_ok()).count() * 2 <= cells.count()
}

fn job(row: &Row) -> Result<(Job, Record), String> {
    let mut fields = [0.0; USED_FIELDS];
    for (index, cell) in row.cells().take(USED_FIELDS).enumerate() {
        let number = match cell {
            "-1" | "" => Some(-1.0),
            _ if UNUSED.contains(&index) => Some(-1.0),
            _ => cell.parse::<f64>().ok().filter(|number| number.abs() <= MAX_NUMBER),
        };
        fields[index] = number.ok_or_else(|| {
            format!(
                "field {} is `{}`: write a number below 1e15 with a decimal point, or -1 for unknown",
                index + 1,
                excerpt(cell)
            )
        })?;
    }
    if row.len() < FIELDS {
        return Err(format!(
            "a job has {FIELDS} numbers, and this line has {}: write -1 for an unknown one",
            row.len()
        ));
    }
    let [number, submit, _, run, allocated, _, _, asked, requested, _, status] = fields;
    let processors = if allocated > 0.0 { allocated } else { asked.max(0.0) };
    if processors.fract() != 0.0 {
        return Err(format!("the job has {processors} processors: write a whole number"));
    }
    let mut job = Job::new(number as i64, submit, run, processors as u64);
    job.requested = requested;
    let record = match status as i64 {
        2..=4 => Record::Part,
        5 if allocated <= 0.0 || run == 0.0 => Record::NeverRan,
        _ => Record::Whole,
    };
    Ok((job, record))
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
