//! The results of a run: their tables, their figures, and the verdict on their trace.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cubenet::experiment::{Cell, Report, Status};
use cubenet::topology;
use cubenet_config::Document;
use cubenet_formats::certificate;
use cubenet_formats::trace::{self, AnyTrace, TraceSetup};
use cubenet_results::Redraw;
use cubenet_table::Table;
use cubenet_verify::collective::Replayed;
use cubenet_verify::{CollisionModel, Verdict, check};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use toml::Value;

use crate::errors::{bad_input, failed, of_run};
use crate::network::Network;
use crate::scope::Scope;

#[pyclass(frozen, module = "cubenet._native")]
pub(crate) struct Results(Arc<cubenet_results::Results>);

impl From<cubenet_results::Results> for Results {
    fn from(results: cubenet_results::Results) -> Self {
        Self(Arc::new(results))
    }
}

/// What the command line would tell: its notes, or its error.
pub(crate) fn told(report: &Report) -> Result<Vec<String>, String> {
    let Some(failure) = report.failure() else { return Ok(report.remarks()) };
    let reason = report.problems.iter().find(|problem| problem.status == Status::Failed);
    Err(reason.map_or(failure.clone(), |problem| format!("{}\n{failure}", problem.message)))
}

fn object(py: Python<'_>, cell: Cell) -> PyResult<Bound<'_, PyAny>> {
    match cell {
        Cell::Count(count) => count.into_bound_py_any(py),
        Cell::Real(number) => number.into_bound_py_any(py),
        Cell::Bool(flag) => flag.into_bound_py_any(py),
        Cell::Text(text) => text.into_bound_py_any(py),
        _ => Ok(py.None().into_bound(py)),
    }
}

fn columns<'py>(py: Python<'py>, table: &Table) -> PyResult<Bound<'py, PyDict>> {
    let columns = PyDict::new(py);
    for (place, name) in table.columns().iter().enumerate() {
        py.check_signals()?;
        let cells = (0..table.rows()).map(|row| object(py, table.cell(row, place)));
        columns.set_item(name, PyList::new(py, cells.collect::<PyResult<Vec<_>>>()?)?)?;
    }
    Ok(columns)
}

/// As `cubenet verify --json` prints it.
fn verdict(
    results: &cubenet_results::Results,
    network: &topology::Network,
    trace_file: &str,
    certificate_file: Option<String>,
    model: CollisionModel,
) -> Result<serde_json::Value, Box<dyn std::error::Error>> {
    match trace::read_any(network, model, results.file(trace_file)?)? {
        AnyTrace::Exchange(file) => {
            let mut clocks_proved = None;
            if let Some(name) = certificate_file {
                let (certificate, _) = certificate::read(network, results.file(&name)?)?;
                clocks_proved = Some(certificate.clocks_proved(network, &file.trace, model)?);
            }
            let report = check(network, &file.trace, model);
            Ok(Verdict { report, tasks: &file.tasks, model, clocks_proved }.json())
        }
        AnyTrace::Collective(transfers, _) => {
            let beside = Path::new(trace_file).with_extension(TraceSetup::EXTENSION);
            let setup = TraceSetup::read(results.file(&beside.to_string_lossy())?)?;
            Ok(Replayed::new(network, &setup.goal(network, &transfers)?, &transfers).json())
        }
    }
}

impl Results {
    fn work<T: Send + 'static>(
        &self,
        py: Python,
        work: impl FnOnce(&cubenet_results::Results) -> PyResult<T> + Send + 'static,
    ) -> PyResult<T> {
        let results = self.0.clone();
        Scope::new().watch.wait_for(py, None, None, move |_| work(&results))
    }
}

#[pymethods]
impl Results {
    /// For `pickle`.
    #[new]
    fn new(packed: &[u8]) -> PyResult<Self> {
        cubenet_results::Results::unpack(packed).map(Self::from).map_err(of_run)
    }

    fn __getnewargs__(&self) -> PyResult<(Vec<u8>,)> {
        Ok((self.0.pack().map_err(of_run)?,))
    }

    #[staticmethod]
    fn open(py: Python, folder: PathBuf) -> PyResult<Self> {
        py.detach(|| cubenet_results::Results::open(&folder).map(Self::from).map_err(of_run))
    }

    fn table_names(&self) -> Vec<String> {
        self.0.outline().tables.keys().cloned().collect()
    }

    /// The columns of a table, or of a CSV file that a cell names.
    fn table<'py>(&self, py: Python<'py>, name: String) -> PyResult<Bound<'py, PyDict>> {
        columns(py, &self.work(py, move |results| results.table(&name).map_err(of_run))?)
    }

    /// The bytes of a file that a cell names, if there is one.
    fn file(&self, name: &str) -> PyResult<Option<Vec<u8>>> {
        let (Ok(mut file), mut bytes) = (self.0.file(name), Vec::new()) else { return Ok(None) };
        file.read_to_end(&mut bytes)?;
        Ok(Some(bytes))
    }

    /// Draws its own figures, or the one that `plot` describes. Gives their names, their files and the notes.
    #[allow(clippy::type_complexity)]
    fn draw(
        &self,
        py: Python,
        plot: Option<&Bound<PyDict>>,
    ) -> PyResult<(Vec<String>, BTreeMap<String, Vec<u8>>, Vec<String>)> {
        let (mut scope, mut redraw) = (Scope::new(), Redraw::default());
        if let Some(keys) = plot {
            let plots = Value::Array(vec![scope.table(keys, 0)?.into()]);
            let document = toml::Table::from_iter([("plot".to_owned(), plots)]);
            redraw.document = Some(Document::from_values(&document).map_err(bad_input)?);
        }
        let registry = scope.registry.clone();
        let (files, report) =
            self.work(py, move |results| results.render(&registry, &redraw).map_err(of_run))?;
        let notes = told(&report).map_err(bad_input)?;
        Ok((report.figures, files, notes))
    }

    /// The verdict on one of its traces, as JSON.
    fn verdict(
        &self,
        py: Python,
        network: &Network,
        trace: String,
        certificate: Option<String>,
        model: Option<&str>,
    ) -> PyResult<String> {
        let network = network.network.clone();
        let model = model.and_then(CollisionModel::named).unwrap_or_default();
        self.work(py, move |results| {
            Ok(verdict(results, &network, &trace, certificate, model).map_err(failed)?.to_string())
        })
    }
}
