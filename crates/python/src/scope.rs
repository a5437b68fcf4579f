//! Python's values as those of an experiment file. A function or a network among them becomes a plugin,
//! and its name takes its place.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock, Mutex};

use cubenet::Registry;
use cubenet::experiment::{About, Plugin, Role};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyDict, PyFrozenSet, PyMapping, PySet};
use toml::{Table, Value};

use crate::errors::bad_input;
use crate::plugins;
use crate::source::Source;
use crate::work::{Watch, locked};

const MAX_DEPTH: usize = 40;
const MAX_ITEMS: usize = 1 << 22;

static BUILTIN: LazyLock<Arc<Registry>> = LazyLock::new(|| Arc::new(Registry::builtin()));

/// The registry keeps a name for good, so each is allocated only once.
fn lasting(name: &str) -> &'static str {
    static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut names = locked(&NAMES);
    let name = names.get(name).copied().unwrap_or_else(|| name.to_owned().leak());
    names.insert(name);
    name
}

pub(crate) fn is_set(given: &Bound<PyAny>) -> bool {
    given.is_instance_of::<PySet>() || given.is_instance_of::<PyFrozenSet>()
}

/// Going through a mapping or a data frame gives its keys, which nobody means.
pub(crate) fn is_table(given: &Bound<PyAny>) -> PyResult<bool> {
    Ok(given.cast::<PyMapping>().is_ok() || given.hasattr("columns")?)
}

/// What an experiment needs of a network that Python holds.
#[derive(Clone)]
#[pyclass(frozen, module = "cubenet._native")]
pub(crate) struct Held {
    pub(crate) network: cubenet::topology::Network,
    pub(crate) name: String,
    /// How an experiment file names it, if that takes no file.
    pub(crate) written: Option<Value>,
    pub(crate) source: Option<Source>,
}

/// The plugins of one call.
#[derive(Clone)]
pub(crate) struct Scope {
    pub(crate) registry: Arc<Registry>,
    pub(crate) watch: Arc<Watch>,
    /// Each object that has become a plugin, with its role and its name.
    known: Vec<(Role, Arc<Py<PyAny>>, &'static str)>,
    items: usize,
    /// The identities of the networks among them.
    sources: Vec<String>,
    /// Whether one of them can change unnoticed, as a function can.
    pub(crate) is_opaque: bool,
}

impl Scope {
    pub(crate) fn new() -> Self {
        Self::over(BUILTIN.clone())
    }

    pub(crate) fn over(registry: Arc<Registry>) -> Self {
        Self {
            registry,
            watch: Arc::default(),
            known: Vec::new(),
            items: 0,
            sources: Vec::new(),
            is_opaque: false,
        }
    }

    /// What rows depend on, besides their settings.
    pub(crate) fn context(&self) -> Option<String> {
        (!self.known.is_empty()).then(|| format!("{} {:?}", self.is_opaque, self.sources))
    }

    /// A plugin from its name, its shorthand, its file or its function.
    pub(crate) fn plugin(&mut self, role: Role, given: &Bound<PyAny>) -> PyResult<Plugin> {
        match self.value(role.name(), given, 0)? {
            Value::String(text) => self.registry.parse(role, &text).map_err(bad_input),
            _ => Err(bad_input(format!(
                "write the {role} as text, such as a name, a shorthand or a path"
            ))),
        }
    }

    pub(crate) fn table(&mut self, given: &Bound<PyDict>, depth: usize) -> PyResult<Table> {
        let mut table = Table::new();
        for item in given.items() {
            let (key, value): (Bound<PyAny>, Bound<PyAny>) = item.extract()?;
            let key: String =
                key.extract().map_err(|_| bad_input(format!("the key {key} is not text")))?;
            if !value.is_none() {
                table.insert(key.clone(), self.value(&key, &value, depth + 1)?);
            }
        }
        Ok(table)
    }

    pub(crate) fn value(
        &mut self,
        key: &str,
        given: &Bound<PyAny>,
        depth: usize,
    ) -> PyResult<Value> {
        self.items += 1;
        if depth > MAX_DEPTH || self.items > MAX_ITEMS {
            return Err(bad_input(format!(
                "`{key}` is past the limit of {MAX_DEPTH} levels or {MAX_ITEMS} values"
            )));
        }
        let py = given.py();
        let unfit = || {
            bad_input(format!(
                "`{key}` cannot be {}",
                given.repr().map_or_else(|_| "that".to_owned(), |text| text.to_string())
            ))
        };
        if given.is_instance_of::<PyBool>() || given.get_type().name()? == "bool" {
            Ok(Value::Boolean(given.is_truthy()?))
        } else if let Ok(number) = given.extract() {
            Ok(Value::Integer(number))
        } else if given.is_instance_of::<PyBytes>() || is_set(given) {
            // A set has no order, and the order of a list of nodes gives their ranks.
            Err(unfit())
        } else if let Ok(text) = given.extract::<PathBuf>() {
            text.to_str().map(Value::from).ok_or_else(unfit)
        } else if let Ok(table) = given.cast::<PyDict>() {
            self.table(table, depth).map(Value::Table)
        } else if let Ok(network) =
            given.call_method0("_as_topology").and_then(|held| Ok(held.cast_into::<Held>()?))
        {
            Ok(self.network(network.get(), given))
        } else if given.is_callable() {
            let role = plugins::role_of(key)
                .ok_or_else(|| bad_input(format!("`{key}` cannot be a function")))?;
            let wanted = given
                .getattr("__name__")
                .map_or_else(|_| "function".to_owned(), |name| name.to_string());
            self.is_opaque = true;
            let (function, watch) = (given.clone().unbind(), self.watch.clone());
            Ok(self
                .name(role, given, &wanted, |registry, name| {
                    plugins::register(registry, role, name, function, watch)
                })
                .into())
        } else if is_table(given)? {
            Err(bad_input(format!(
                "`{key}` cannot be a {}: give a list or a dict",
                given.get_type().name()?
            )))
        } else if let Ok(items) = given.try_iter() {
            py.check_signals()?;
            items
                .map(|item| self.value(key, &item?, depth + 1))
                .collect::<PyResult<_>>()
                .map(Value::Array)
        } else {
            given.extract().map(Value::Float).map_err(|_| unfit())
        }
    }

    fn network(&mut self, network: &Held, given: &Bound<PyAny>) -> Value {
        network.written.clone().unwrap_or_else(|| {
            self.sources.extend(network.source.as_ref().map(|it| it.identity().to_owned()));
            self.is_opaque |= network.source.is_none();
            let name = self.name(Role::Topology, given, "network", |registry, name| {
                add_network(registry, name, &network.network)
            });
            Value::Table(Table::from_iter([
                ("kind".to_owned(), name.into()),
                ("name".to_owned(), network.name.as_str().into()),
            ]))
        })
    }

    /// Registers an object once, under a name that no other plugin of its role has.
    fn name(
        &mut self,
        role: Role,
        object: &Bound<PyAny>,
        wanted: &str,
        register: impl FnOnce(&mut Registry, &'static str),
    ) -> &'static str {
        if let Some(known) = self.known.iter().find(|known| known.0 == role && object.is(&*known.1))
        {
            return known.2;
        }
        let words: Vec<&str> = wanted
            .split(|letter: char| !letter.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect();
        let stem =
            if words.is_empty() { "function".to_owned() } else { words.join("-").to_lowercase() };
        let is_free = |name: &String| self.registry.entries(role).all(|about| about.name != name);
        let mut names =
            (1u32..).map(|count| if count == 1 { stem.clone() } else { format!("{stem}-{count}") });
        let name = lasting(&names.find(is_free).unwrap_or_default());
        register(Arc::make_mut(&mut self.registry), name);
        self.known.push((role, Arc::new(object.clone().unbind()), name));
        name
    }
}

pub(crate) fn add_network(
    registry: &mut Registry,
    name: &'static str,
    network: &cubenet::topology::Network,
) {
    let network = network.clone();
    registry.add_topology(About::new(name, "a network that Python holds"), move |_| {
        Ok(network.clone())
    });
}
