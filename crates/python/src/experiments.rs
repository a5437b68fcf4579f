//! Running experiments, reading their folders, and the command line.

use std::ffi::OsString;
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use cubenet::experiment::config::Document;
use cubenet::experiment::results::Program;
use cubenet::experiment::{Cell, Experiment, Redraw, Report, Results, Status, Study};
use cubenet::table::Table;
use cubenet::{Failure, Registry};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use toml::Value;

use crate::errors::{bad_input, failed, of_run, refused};
use crate::network::{Network, OWN};
use crate::scope::Scope;

/// Says where this module's code is, and what starts its command line. Python is the running program.
#[pyfunction]
pub(crate) fn hosted(code: PathBuf, command: PathBuf) -> PyResult<()> {
    Program::host(&code, command).map_err(of_run)
}

/// What the command line would tell: its notes, and its error if it has one.
fn told(report: &Report) -> (Vec<String>, Option<String>) {
    let failure = report.failure().map(|failure| {
        let reason = report.problems.iter().find(|problem| problem.status == Status::Failed);
        reason.map_or(failure.clone(), |problem| format!("{}\n{failure}", problem.message))
    });
    (report.remarks(), failure)
}

/// Gives the notes, the error and the number of points that an earlier run had finished.
#[pyfunction]
#[pyo3(signature = (experiment, folder, overrides, *, fresh, plots, threads, progress))]
pub(crate) fn run(
    experiment: &Bound<PyAny>,
    folder: PathBuf,
    overrides: &Bound<PyDict>,
    fresh: bool,
    plots: bool,
    threads: Option<usize>,
    progress: &Bound<PyAny>,
) -> PyResult<(Vec<String>, Option<String>, u64)> {
    if threads.is_some_and(|threads| !(1..=1024).contains(&threads)) {
        return Err(bad_input("`threads` must be from 1 to 1024"));
    }
    let mut scope = Scope::new();
    let document = match experiment.cast::<PyDict>() {
        Ok(keys) => Document::from_values(&scope.table(keys, 0)?),
        Err(_) => Document::read(
            &experiment
                .extract::<PathBuf>()
                .map_err(|_| bad_input("an experiment is a path or a dict"))?,
        ),
    };
    let document = document.map_err(bad_input)?;
    if let Some((key, _)) = overrides.iter().find(|(_, value)| value.is_none()) {
        return Err(bad_input(format!("`set` cannot remove `{key}`: give it a value")));
    }
    let overrides: Vec<String> =
        scope.table(overrides, 0)?.iter().map(|(key, value)| format!("{key}={value}")).collect();
    let (registry, fresh) = (scope.registry.clone(), fresh || scope.has_objects());
    scope.watch.wait_for(experiment.py(), threads, Some(progress), move |watch| {
        let mut experiment =
            Experiment::new(Study::new(&registry, document, &overrides).map_err(bad_input)?);
        (experiment.options.fresh, experiment.options.no_plots) = (fresh, !plots);
        watch.rows.store(experiment.points() * experiment.replications(), Ordering::Relaxed);
        let report = experiment.run(&folder, watch).map_err(of_run)?;
        let (notes, failure) = told(&report);
        Ok((notes, failure, report.reused))
    })
}

/// Runs one point on a network in memory, and gives its row.
#[pyfunction]
pub(crate) fn measure<'py>(
    network: &Network,
    keys: &Bound<'py, PyDict>,
    progress: &Bound<PyAny>,
) -> PyResult<Bound<'py, PyDict>> {
    let mut scope = Scope::over(network.registry.clone());
    let mut table = scope.table(keys, 0)?;
    if let Some(key) = table.keys().find(|key| key.to_lowercase().contains("faulty")) {
        return Err(bad_input(format!(
            "`{key}` would change the network: give the Network its faults, or use cubenet.run"
        )));
    }
    let own = [("kind".to_owned(), OWN.into()), ("name".to_owned(), network.name.as_str().into())];
    if table.insert("topology".to_owned(), Value::Table(own.into_iter().collect())).is_some() {
        return Err(bad_input("the network is the `topology`: remove that key"));
    }
    let registry = scope.registry.clone();
    let outcomes = scope.watch.wait_for(keys.py(), None, Some(progress), move |watch| {
        let study = Study::from_values(&registry, &table).map_err(bad_input)?;
        if study.design().sweep.points * study.design().replications > 1 {
            return Err(bad_input(
                "this call measures one row: use cubenet.run for a sweep or for replications",
            ));
        }
        study.collect(watch).map_err(of_run)
    })?;
    match outcomes.report.problems.iter().find(|problem| problem.status != Status::Ok) {
        Some(problem) if problem.status == Status::Refused => {
            return Err(refused(&problem.message));
        }
        Some(problem) => return Err(failed(&problem.message)),
        None => {}
    }
    let (row, results) = (PyDict::new(keys.py()), &outcomes.tables["results"]);
    for (place, name) in results.columns().iter().enumerate() {
        row.set_item(name, object(keys.py(), results.cell(0, place).unwrap_or_default())?)?;
    }
    Ok(row)
}

fn object(py: Python<'_>, cell: Cell) -> PyResult<Bound<'_, PyAny>> {
    match cell {
        Cell::Count(count) => count.into_bound_py_any(py),
        Cell::Real(number) => number.into_bound_py_any(py),
        Cell::Bool(flag) => flag.into_bound_py_any(py),
        Cell::Text(text) if !text.is_empty() => text.into_bound_py_any(py),
        _ => Ok(py.None().into_bound(py)),
    }
}

#[pyfunction]
pub(crate) fn table_names(folder: PathBuf) -> PyResult<Vec<String>> {
    Ok(Results::open(&folder).map_err(of_run)?.tables().map(str::to_owned).collect())
}

/// The columns of a folder's table, or of one of its CSV files.
#[pyfunction]
pub(crate) fn read_table<'py>(
    py: Python<'py>,
    folder: PathBuf,
    name: String,
) -> PyResult<Bound<'py, PyDict>> {
    let read = move |_: &_| {
        Results::open(&folder).and_then(|results| results.table(&name)).map_err(of_run)
    };
    let (table, columns): (Table, _) =
        (Scope::new().watch.wait_for(py, None, None, read)?, PyDict::new(py));
    for (place, name) in table.columns().iter().enumerate() {
        py.check_signals()?;
        let cells = table.uniform_column(place).into_iter().map(|cell| object(py, cell));
        columns.set_item(name, PyList::new(py, cells.collect::<PyResult<Vec<_>>>()?)?)?;
    }
    Ok(columns)
}

/// Draws the figures of some folders, or the one that `plot` describes, into another. Gives their names,
/// the notes and the error.
#[pyfunction]
pub(crate) fn draw(
    py: Python,
    folders: Vec<PathBuf>,
    out: PathBuf,
    plot: Option<&Bound<PyDict>>,
) -> PyResult<(Vec<String>, Vec<String>, Option<String>)> {
    let (mut scope, mut redraw) = (Scope::new(), Redraw::default());
    if let Some(keys) = plot {
        let document = toml::Table::from_iter([(
            "plot".to_owned(),
            Value::Array(vec![scope.table(keys, 0)?.into()]),
        )]);
        redraw.document = Some(Document::from_values(&document).map_err(bad_input)?);
    }
    let registry = scope.registry.clone();
    let report = scope.watch.wait_for(py, None, None, move |_| {
        Results::combine(&folders, Path::new(&out), &registry, &redraw).map_err(of_run)
    })?;
    let (notes, failure) = told(&report);
    Ok((report.figures, notes, failure))
}

/// Runs a command in which the topology `network` is the given one. Gives its output, even if its answer is no.
#[pyfunction]
pub(crate) fn command(py: Python, network: &Network, arguments: Vec<PathBuf>) -> PyResult<String> {
    let scope = Scope::over(network.registry.clone());
    let registry = scope.registry.clone();
    scope.watch.wait_for(py, None, None, move |_| {
        let mut out = Vec::new();
        match cubenet::execute(&registry, arguments.into_iter().map(Into::into).collect(), &mut out)
        {
            Err(Failure::No(reason)) if out.is_empty() => Err(refused(reason)),
            Err(Failure::Bad(problem)) => Err(bad_input(problem)),
            _ => Ok(String::from_utf8_lossy(&out).into_owned()),
        }
    })
}

/// The program `cubenet`. Gives its exit status.
#[pyfunction]
pub(crate) fn main(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| {
        cubenet::execute(&Registry::builtin(), arguments, &mut BufWriter::new(io::stdout()))
            .map_or_else(Failure::report, |()| 0)
    })
}
