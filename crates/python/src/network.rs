//! A network: its links, distances and routes.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use cubenet::Registry;
use cubenet::experiment::{Observer, Role};
use cubenet::routing::{
    Ends, Minimize, Pair, RouteError, Router, check_word, disjoint_paths, route_parallel,
};
use cubenet::topology::{self, MAX_TABLE_NODES, Node};
use cubenet_formats::graph::{self, GraphFormat};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyInt, PyList, PyString};
use toml::Value;

use crate::errors::{bad_input, of_point, refused};
use crate::plugins::numbers;
use crate::scope::{Held, Scope, add_network, is_set, is_table};
use crate::source::Source;
use crate::work::{Watch, locked};

/// The name of a network in its own registry.
pub(crate) const OWN: &str = "network";
/// The pairs between two looks at Ctrl-C.
const BATCH: usize = 1 << 14;

#[pyclass(frozen, module = "cubenet._native")]
pub(crate) struct Network {
    pub(crate) network: topology::Network,
    #[pyo3(get)]
    pub(crate) name: String,
    /// How an experiment file names it, if that takes no file.
    written: Option<Value>,
    #[pyo3(get)]
    source: Option<Source>,
    /// It has this network as the topology [`OWN`], so that experiments share its tables.
    pub(crate) registry: Arc<Registry>,
    /// Those that were named by text, with their tables.
    routers: Mutex<HashMap<String, Arc<dyn Router>>>,
}

/// A node by its number, or as a file would write it.
pub(crate) fn node(network: &topology::Network, given: &Bound<PyAny>) -> PyResult<Node> {
    match given.extract::<u64>() {
        Ok(0 | 1) if given.is_instance_of::<PyBool>() => {
            return Err(bad_input("a node is an address, and not True or False"));
        }
        Ok(number) => network.numbered(number),
        Err(_) => network.parse_node(&given.str()?.to_cow()?),
    }
    .map_err(bad_input)
}

pub(crate) fn nodes(network: &topology::Network, given: &Bound<PyAny>) -> PyResult<Vec<Node>> {
    if let Ok(text) = given.cast::<PyString>() {
        return cubenet_formats::parse_nodes(network, &text.to_cow()?).map_err(bad_input);
    }
    if is_table(given)? {
        return Err(bad_input("nodes are a list of addresses, and not a table or a dict"));
    }
    let items = given.try_iter()?.take(MAX_TABLE_NODES as usize + 1);
    let nodes: Vec<Node> = items.map(|item| node(network, &item?)).collect::<PyResult<_>>()?;
    check_listed(nodes.len() as u64).map(|()| nodes)
}

/// As [`nodes`], where their order matters.
fn ordered_nodes(network: &topology::Network, given: &Bound<PyAny>) -> PyResult<Vec<Node>> {
    if is_set(given) {
        return Err(bad_input("the order of these nodes matters, and a set has none: give a list"));
    }
    nodes(network, given)
}

pub(crate) fn check_listed(count: u64) -> PyResult<()> {
    (count <= MAX_TABLE_NODES).then_some(()).ok_or_else(|| {
        bad_input(format!("a list may hold at most {MAX_TABLE_NODES} nodes or links"))
    })
}

fn of_route(error: RouteError) -> PyErr {
    match error {
        RouteError::NoPath { .. } | RouteError::Blocked { .. } | RouteError::Dropped { .. } => {
            refused(error)
        }
        _ => of_point(error),
    }
}

impl Network {
    fn of(network: topology::Network, name: String, written: Option<Value>) -> Self {
        let mut registry = Registry::clone(&Scope::new().registry);
        add_network(&mut registry, OWN, &network);
        Self {
            network,
            name,
            written,
            source: None,
            registry: Arc::new(registry),
            routers: Mutex::default(),
        }
    }

    fn pairs(&self, sources: &Bound<PyAny>, destinations: &Bound<PyAny>) -> PyResult<Vec<Pair>> {
        let (sources, destinations) =
            (ordered_nodes(&self.network, sources)?, ordered_nodes(&self.network, destinations)?);
        if sources.len() != destinations.len() {
            return Err(bad_input(format!(
                "there are {} sources, but {} destinations",
                sources.len(),
                destinations.len()
            )));
        }
        Ok(sources
            .into_iter()
            .zip(destinations)
            .map(|(source, destination)| Pair { source, destination })
            .collect())
    }

    fn router(&self, given: &Bound<PyAny>, scope: &mut Scope) -> PyResult<Arc<dyn Router>> {
        // The default router is kept under a text that names no plugin.
        let text: Option<String> =
            if given.is_none() { Some("\0".to_owned()) } else { given.extract().ok() };
        if let Some(known) = text.as_ref().and_then(|text| locked(&self.routers).get(text).cloned())
        {
            return Ok(known);
        }
        let plugin = (!given.is_none()).then(|| scope.plugin(Role::Router, given)).transpose()?;
        let (registry, network) = (scope.registry.clone(), self.network.clone());
        let build = move |_: &Watch| {
            match plugin {
                Some(plugin) => registry.build::<dyn Router>(&plugin, &network, &|| 1),
                None => registry.default_router(&network).map(|(router, _)| router),
            }
            .map_err(of_point)
        };
        let router: Arc<dyn Router> = scope.watch.wait_for(given.py(), None, None, build)?.into();
        // A file may change, so what names one is read each time.
        locked(&self.routers)
            .extend(text.filter(|text| !text.contains('.')).map(|text| (text, router.clone())));
        Ok(router)
    }
}

/// Works through the pairs in batches, and stops between two if it is told to.
fn in_batches(
    watch: &Watch,
    pairs: &[Pair],
    mut work: impl FnMut(&[Pair]) -> PyResult<()>,
) -> PyResult<()> {
    (0..).zip(pairs.chunks(BATCH)).take_while(|_| !watch.is_cancelled()).try_for_each(
        |(done, batch)| {
            watch.point_progress(0, done, pairs.len().div_ceil(BATCH) as u64);
            work(batch)
        },
    )
}

#[pymethods]
impl Network {
    #[new]
    fn new(topology: &Bound<PyAny>) -> PyResult<Self> {
        let mut scope = Scope::new();
        let written = scope.value("topology", topology, 0)?;
        let (registry, given) = (scope.registry.clone(), written.clone());
        if let Ok(held) = topology.call_method0("_as_topology") {
            let Held { network, name, written, source } = held.cast_into::<Held>()?.get().clone();
            return Ok(Self { source, ..Self::of(network, name, written) });
        }
        scope.watch.wait_for(topology.py(), None, None, move |_| {
            let plugin = match &given {
                Value::String(text) => registry.parse(Role::Topology, text),
                _ => registry.parse_values(Role::Topology, &given),
            };
            let plugin = plugin.map_err(bad_input)?;
            let network = registry.network(&plugin).map_err(bad_input)?;
            let source = Some(Source::of(&plugin)?);
            let written = (!plugin.reads_files()).then_some(written);
            Ok(Self { source, ..Self::of(network, plugin.label, written) })
        })
    }

    #[getter]
    fn nodes(&self) -> u64 {
        self.network.nodes()
    }

    #[getter]
    fn processors(&self) -> u64 {
        self.network.processors()
    }

    #[getter]
    fn notes(&self) -> Vec<String> {
        self.network.notes().to_vec()
    }

    fn numbers(&self, of: &Bound<PyAny>) -> PyResult<Vec<u64>> {
        ordered_nodes(&self.network, of).map(|nodes| numbers(&self.network, nodes))
    }

    fn as_topology(&self) -> Held {
        Held {
            network: self.network.clone(),
            name: self.name.clone(),
            written: self.written.clone(),
            source: self.source.clone(),
        }
    }

    fn neighbors(&self, of: &Bound<PyAny>) -> PyResult<Vec<u64>> {
        Ok(numbers(
            &self.network,
            self.network.neighbors(node(&self.network, of)?).map(|(_, next)| next),
        ))
    }

    /// The address of the node with each name or number, if there is one.
    fn addresses(&self, labels: Vec<String>) -> Vec<Option<u64>> {
        labels.iter().map(|label| Some(self.network.parse_node(label).ok()?.0)).collect()
    }

    /// The working nodes and links, as node-link JSON.
    fn node_link(&self) -> PyResult<Vec<u8>> {
        check_listed(self.network.nodes().max(self.network.topology().links()))?;
        let mut text = Vec::new();
        graph::write(&self.network, &self.name, GraphFormat::NodeLink, &mut text)
            .map_err(bad_input)?;
        Ok(text)
    }

    fn distances(
        &self,
        sources: &Bound<PyAny>,
        destinations: &Bound<PyAny>,
        progress: &Bound<PyAny>,
    ) -> PyResult<Vec<Option<u32>>> {
        let (pairs, network) = (self.pairs(sources, destinations)?, self.network.clone());
        Arc::<Watch>::default().wait_for(sources.py(), None, Some(progress), move |watch| {
            let (metric, mut distances) = (network.metric().map_err(bad_input)?, Vec::new());
            in_batches(watch, &pairs, |batch| {
                distances.extend(
                    batch.iter().map(|pair| metric.distance(pair.source, pair.destination)),
                );
                Ok(())
            })?;
            Ok(distances)
        })
    }

    /// The paths, the bound on the longest, and the cut.
    #[allow(clippy::type_complexity)]
    fn disjoint_paths(
        &self,
        sources: &Bound<PyAny>,
        destinations: &Bound<PyAny>,
        pairwise: bool,
        shortens_longest: bool,
    ) -> PyResult<(Vec<Vec<u64>>, Option<u32>, Option<Vec<u64>>)> {
        let network = self.network.clone();
        let ends = Ends::between(
            ordered_nodes(&network, sources)?,
            ordered_nodes(&network, destinations)?,
            pairwise,
        );
        let minimize = if shortens_longest { Minimize::Longest } else { Minimize::Total };
        Arc::<Watch>::default().wait_for(sources.py(), None, None, move |_| {
            let found = disjoint_paths(&network, &ends, minimize).map_err(of_route)?;
            Ok((
                found.paths.into_iter().map(|path| numbers(&network, path)).collect(),
                found.longest_bound,
                found.cut.map(|cut| numbers(&network, cut)),
            ))
        })
    }

    fn routes<'py>(
        &self,
        sources: &Bound<'py, PyAny>,
        destinations: &Bound<PyAny>,
        router: &Bound<PyAny>,
        progress: &Bound<PyAny>,
    ) -> PyResult<Bound<'py, PyList>> {
        let (py, mut scope) = (sources.py(), Scope::new());
        let (pairs, router, network) = (
            self.pairs(sources, destinations)?,
            self.router(router, &mut scope)?,
            self.network.clone(),
        );
        let (visited, lengths) = scope.watch.wait_for(py, None, Some(progress), move |watch| {
            let (mut visited, mut lengths) = (Vec::new(), Vec::new());
            in_batches(watch, &pairs, |batch| {
                for (&pair, word) in batch
                    .iter()
                    .zip(route_parallel(&network, &*router, batch).map_err(of_route)?.iter())
                {
                    visited.extend(check_word(&network, pair, word).map_err(of_route)?);
                    lengths.push(word.len() + 1);
                }
                Ok(())
            })?;
            Ok((visited, lengths))
        })?;
        // The collector would go through all the lists again and again as they pile up.
        let collector = py.import("gc")?;
        let pauses = lengths.len() > 1000 && collector.call_method0("isenabled")?.is_truthy()?;
        pauses.then(|| collector.call_method0("disable")).transpose()?;
        let paths = lists(py, &visited, &lengths, &self.network);
        pauses.then(|| collector.call_method0("enable")).transpose()?;
        paths
    }
}

/// Cuts nodes into lists. If there are more of them than the network has, each number is made only once.
fn lists<'py>(
    py: Python<'py>,
    mut visited: &[Node],
    lengths: &[usize],
    network: &topology::Network,
) -> PyResult<Bound<'py, PyList>> {
    let (nodes, new) = (network.nodes(), |node: Node| PyInt::new(py, network.number_of(node)));
    let shared = if nodes <= visited.len() as u64 { nodes } else { 0 };
    let numbers: Vec<Bound<PyInt>> = (0..shared).map(Node).map(new).collect();
    let number = |node: &Node| numbers.get(node.index()).cloned().unwrap_or_else(|| new(*node));
    let path = |&length: &usize| {
        PyList::new(py, visited.split_off(..length).unwrap_or_default().iter().map(number))
    };
    PyList::new(py, lengths.iter().map(path).collect::<PyResult<Vec<_>>>()?)
}
