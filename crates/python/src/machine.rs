//! A machine that gives out processors and takes them back.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use cubenet::allocation::{self, Group};
use cubenet::experiment::Role;
use cubenet::topology::{self, Node};
use pyo3::prelude::*;

use crate::errors::{bad_input, of_point};
use crate::network::{Network, check_listed, nodes};
use crate::plugins::numbers;
use crate::scope::Scope;
use crate::work::Watch;

struct State {
    machine: allocation::Machine,
    /// The groups that are out, by their sorted processors. An allocator wants back what it gave.
    groups: HashMap<Vec<Node>, Group>,
}

#[pyclass(frozen, module = "cubenet._native")]
pub(crate) struct Machine {
    network: topology::Network,
    state: Mutex<State>,
    watch: Arc<Watch>,
}

fn sorted(nodes: impl IntoIterator<Item = Node>) -> Vec<Node> {
    let mut nodes = Vec::from_iter(nodes);
    nodes.sort_unstable();
    nodes
}

impl Machine {
    /// Waiting for the machine could deadlock, if its own allocator is what asks.
    fn with_state<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut State) -> PyResult<T> + Send,
    ) -> PyResult<T> {
        py.detach(|| {
            let mut state = self
                .state
                .try_lock()
                .map_err(|_| bad_input("the machine is serving another call"))?;
            let result = work(&mut state);
            self.watch.conclude(result)
        })
    }
}

#[pymethods]
impl Machine {
    #[new]
    fn new(
        network: &Network,
        allocator: &Bound<PyAny>,
        busy: &Bound<PyAny>,
        seed: u64,
    ) -> PyResult<Self> {
        let (network, mut scope) = (network.network.clone(), Scope::new());
        let (plugin, busy) = (scope.plugin(Role::Allocator, allocator)?, nodes(&network, busy)?);
        let mut machine = allocation::Machine::new(
            &network,
            scope.registry.build(&plugin, &network, &|| seed).map_err(of_point)?,
        );
        network.processor(busy.iter().max().map_or(0, |node| node.0)).map_err(bad_input)?;
        machine.occupy(busy).map_err(bad_input)?;
        Ok(Self {
            network,
            state: Mutex::new(State { machine, groups: HashMap::new() }),
            watch: scope.watch,
        })
    }

    #[getter]
    fn free(&self, py: Python) -> PyResult<u64> {
        self.with_state(py, |state| Ok(state.machine.occupancy().free()))
    }

    fn allocate(&self, size: &Bound<PyAny>) -> PyResult<Option<Vec<u64>>> {
        let count = size
            .extract()
            .map_err(|_| bad_input(format!("the size {size} is not a whole number from 1")))?;
        check_listed(count)?;
        self.with_state(size.py(), |state| {
            let Some(group) = state.machine.allocate(count).map_err(of_point)? else {
                return Ok(None);
            };
            let ranks = numbers(&self.network, group.nodes());
            state.groups.insert(sorted(group.nodes()), group);
            Ok(Some(ranks))
        })
    }

    fn release(&self, group: &Bound<PyAny>) -> PyResult<()> {
        let key = sorted(nodes(&self.network, group)?);
        self.with_state(group.py(), |state| {
            let group = state
                .groups
                .remove(&key)
                .ok_or_else(|| bad_input("these processors are not a group that is out"))?;
            state.machine.release(&group).map_err(of_point)
        })
    }
}
