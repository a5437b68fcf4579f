//! A Python function as a router, an allocator or a schedule. Their callers check them as any other.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use cubenet::Registry;
use cubenet::allocation::{AllocationError, Allocator, Group, GroupKind, Occupancy};
use cubenet::experiment::{About, Role, Setup};
use cubenet::routing::{Pair, RouteError, Router, Words};
use cubenet::simulation::exchange::{
    Exchange, ExchangeError, RoundTable, Schedule, Sender, Timetable,
};
use cubenet::topology::{MAX_TABLE_NODES, Network, Node, Port};
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;

use crate::errors::failed;
use crate::work::Watch;

#[derive(Clone)]
struct Function {
    /// As in "the router `mine`".
    title: String,
    function: Arc<Py<PyAny>>,
    watch: Arc<Watch>,
    network: Network,
}

/// The role of the function that a key may be given.
pub(crate) fn role_of(key: &str) -> Option<Role> {
    match key {
        "router" => Some(Role::Router),
        "allocator" | "grouping" => Some(Role::Allocator),
        "schedule" => Some(Role::Schedule),
        _ => None,
    }
}

pub(crate) fn register(
    registry: &mut Registry,
    role: Role,
    name: &'static str,
    function: Py<PyAny>,
    watch: Arc<Watch>,
) {
    watch.has_functions.store(true, Ordering::Relaxed);
    let (about, function) = (About::new(name, "a Python function"), Arc::new(function));
    let build = move |setup: &Setup| {
        // It may draw at random, so every replication must call it.
        setup.seed();
        Box::new(Function {
            title: format!("the {role} `{name}`"),
            function: function.clone(),
            watch: watch.clone(),
            network: setup.network.clone(),
        })
    };
    match role {
        Role::Router => registry.add::<dyn Router>(about, move |setup| Ok(build(setup))),
        Role::Allocator => registry.add::<dyn Allocator>(about, move |setup| Ok(build(setup))),
        _ => registry.add::<dyn Schedule>(about, move |setup| Ok(build(setup))),
    };
}

/// Python knows a node by its number, which is its address unless its file or graph gave it another.
pub(crate) fn numbers(network: &Network, nodes: impl IntoIterator<Item = Node>) -> Vec<u64> {
    nodes.into_iter().map(|node| network.number_of(node)).collect()
}

/// The items of an answer, which must not go on for ever.
fn items<'py, T>(
    answer: &Bound<'py, PyAny>,
    most: u64,
    read: impl Fn(Bound<'py, PyAny>) -> PyResult<T>,
) -> PyResult<Vec<T>> {
    let items: Vec<T> = answer
        .try_iter()?
        .take(most as usize + 1)
        .map(|item| read(item?))
        .collect::<PyResult<_>>()?;
    if items.len() as u64 > most {
        return Err(failed(format!("more than {most} items cannot be right")));
    }
    Ok(items)
}

/// `None` stays `None`.
fn nodes(network: &Network, answer: &Bound<PyAny>, most: u64) -> PyResult<Option<Vec<Node>>> {
    let node = |number: Bound<PyAny>| match network.is_renumbered() {
        true => network.numbered(number.extract()?).map_err(failed),
        false => number.extract().map(Node),
    };
    (!answer.is_none()).then(|| items(answer, most, node)).transpose()
}

/// A function on Python's thread.
struct Called<'a, 'py> {
    function: &'a Bound<'py, PyAny>,
    title: String,
}

impl<'py> Called<'_, 'py> {
    /// Calls it and reads its answer, which should be `wanted`. Its own exceptions pass as they are.
    fn ask<T>(
        &self,
        arguments: impl PyCallArgs<'py>,
        wanted: &str,
        read: impl FnOnce(&Bound<'py, PyAny>) -> PyResult<T>,
    ) -> PyResult<T> {
        let (py, answer) = (self.function.py(), self.function.call1(arguments)?);
        read(&answer).map_err(|error| match error.traceback(py) {
            // A generator runs only as it is read.
            Some(_) => error,
            None => {
                let shown: String = format!("{answer:?}").chars().take(80).collect();
                failed(format!(
                    "{} gave {shown}, and must give {wanted}: {}",
                    self.title,
                    error.value(py)
                ))
            }
        })
    }
}

impl Function {
    fn call<T: Send + 'static>(
        &self,
        call: impl FnOnce(&Called) -> PyResult<T> + Send + 'static,
    ) -> Result<T, String> {
        let (function, title) = (self.function.clone(), self.title.clone());
        self.watch.call(move |py| call(&Called { function: function.bind(py), title }))
    }

    fn ports(
        &self,
        pair: Pair,
        path: Option<Vec<Node>>,
        word: &mut Vec<Port>,
    ) -> Result<(), RouteError> {
        let (from, to) = (pair.source, pair.destination);
        let path = path.ok_or(RouteError::NoPath { from, to })?;
        if path.first() != Some(&from) || path.last() != Some(&to) {
            return Err(RouteError::Other(format!(
                "the path of {} from {from} to {to} must list both of them, at its ends",
                self.title
            )));
        }
        for hop in path.windows(2) {
            word.push(
                self.network
                    .intact()
                    .port_to(hop[0], hop[1])
                    .ok_or_else(|| {
                        let (title, [a, b]) = (&self.title, [hop[0], hop[1]]);
                        RouteError::Other(format!("the path of {title} from {from} to {to} leaves the links: none joins {a} and {b}"))
                    })?,
            );
        }
        Ok(())
    }
}

impl Router for Function {
    fn route(
        &self,
        source: Node,
        destination: Node,
        word: &mut Vec<Port>,
    ) -> Result<(), RouteError> {
        let mut words = Words::default();
        self.route_batch(&[Pair { source, destination }], &mut words)?;
        word.extend(words.word(0));
        Ok(())
    }

    /// Each visit to Python's thread costs more than a short function.
    fn route_batch(&self, pairs: &[Pair], words: &mut Words) -> Result<(), RouteError> {
        let (asked, network) = (pairs.to_vec(), self.network.clone());
        let paths = self.call(move |function| {
            let path = |Pair { source, destination }| match source == destination {
                true => Ok(Some(vec![source])),
                false => function.ask(
                    (network.number_of(source), network.number_of(destination)),
                    "the addresses of a path, or None",
                    |it| nodes(&network, it, 1 << 16),
                ),
            };
            asked.into_iter().map(path).collect::<PyResult<Vec<_>>>()
        });
        let mut answers = pairs.iter().zip(paths.map_err(RouteError::Other)?);
        answers.try_for_each(|(&pair, path)| words.push_with(|word| self.ports(pair, path, word)))
    }
}

impl Allocator for Function {
    fn find(&mut self, occupancy: &Occupancy, size: u64) -> Result<Option<Group>, AllocationError> {
        if occupancy.free() > MAX_TABLE_NODES {
            let needs = format!("networks of up to {MAX_TABLE_NODES} processors");
            return Err(AllocationError::WrongNetwork { allocator: "a Python function", needs });
        }
        if occupancy.free() < size {
            return Ok(None);
        }
        let network = self.network.clone();
        let (free, most) = (numbers(&network, occupancy.free_nodes()), occupancy.nodes());
        let found = self.call(move |function| {
            function.ask((free, size), "the addresses of a group, or None", |it| {
                nodes(&network, it, most)
            })
        });
        Ok(found
            .map_err(AllocationError::Other)?
            .map(|nodes| Group::listed(GroupKind::Listed, nodes)))
    }
}

impl Schedule for Function {
    fn timetable<'a>(&self, exchange: &Exchange<'a>) -> Result<Timetable<'a>, ExchangeError> {
        RoundTable::check(exchange, 0)?;
        let mut of_tasks: Vec<Vec<Vec<Option<u32>>>> = Vec::new();
        for task in exchange.tasks() {
            let (sides, k) = (
                [task.sources(), task.destinations()]
                    .map(|side| numbers(&self.network, side.iter().copied())),
                task.k() as u64,
            );
            let rounds = self.call(move |function| {
                function.ask(
                    <(_, _)>::from(sides),
                    "a list of rounds, each a list of ranks",
                    |rounds| {
                        items(rounds, ((1 << 27) / k).min(1 << 20), |round| {
                            items(&round, k, |rank| rank.extract())
                        })
                    },
                )
            });
            let rounds: Vec<Vec<Option<u32>>> = rounds.map_err(ExchangeError::Other)?;
            if let Some(round) = rounds.iter().position(|round| round.len() != task.k()) {
                return Err(ExchangeError::Other(format!(
                    "round {round} of {} must have an entry for each of the {k} sources",
                    self.title
                )));
            }
            of_tasks.push(rounds);
        }
        let partner = |round: u64, Sender { task, rank, .. }: Sender| {
            Ok(of_tasks[task]
                .get(round as usize)
                .and_then(|round| round[rank])
                .map(|rank| rank as usize))
        };
        let rounds = of_tasks.iter().map(Vec::len).max().unwrap_or(0);
        Ok(Timetable::Rounds(Box::new(RoundTable::new(exchange, rounds as u64, partner)?)))
    }
}
