//! `cubenet::experiment`, as released in 0.1.0.

use std::fmt::{Debug, Display};
use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use cubenet::allocation::{AllocationError, Allocator};
use cubenet::experiment::{
    About, Bytes, Cell, Column, DetailTable, Error, Experiment, ExperimentKind, FigureSpec,
    FromValue, InputError, InputFile, Observer, Outcome, Parameter, Pluggable, Plugin, Point,
    PointError, Problem, Redraw, Registry, Report, Results, Role, RunOptions, Settings, Setup,
    Shard, Sheet, Status, Summary, Type, Value,
};
use cubenet::formats::FormatError;
use cubenet::plot::{PlotKind, PlotSpec, Preset, Table};
use cubenet::report::Page;
use cubenet::routing::{RouteError, Router};
use cubenet::simulation::Progress;
use cubenet::simulation::exchange::{ExchangeError, Schedule};
use cubenet::simulation::jobs::{JobsError, Scheduler, Workload};
use cubenet::simulation::packets::PacketsError;
use cubenet::simulation::traffic::Traffic;
use cubenet::topology::{Network, Node, TopologyError};
use serde::Serialize;

use super::{OnlySend, OnlySync};

fn the_about() {
    fields! { About => name: &'static str, summary: &'static str, parameters: Vec<Parameter> }
    implements! { About: Clone, Debug, Send, Sync }
    let _: fn(&'static str, &'static str) -> About = About::new;
    let _: fn(About, Parameter) -> About = About::with;
}

fn the_bytes() {
    let _: fn(u64) -> Bytes = Bytes;
    implements! {
        Bytes: Clone, Copy, Debug, Default, Display, Eq, FromStr<Err = InputError>, Ord, PartialEq,
            PartialOrd, Send, Sync
    }
}

fn the_cell() {
    variants! { Cell: Empty }
    let _: fn(u128) -> Cell = Cell::Count;
    let _: fn(f64) -> Cell = Cell::Real;
    let _: fn(String) -> Cell = Cell::Text;
    implements! {
        Cell: Clone, Debug, Default, Display, From<&'static str>, From<String>, From<f64>,
            From<u128>, From<u32>, From<u64>, From<usize>, PartialEq, Send, Serialize, Sync,
            serde::de::DeserializeOwned
    }
    fn generic_0<T: Into<Cell>>() {
        fn check<T: Into<Cell>, X: From<Option<T>>>() {}
        check::<T, Cell>();
    }
}

fn the_column() {
    fields! { Column => name: &'static str, summary: &'static str, numeric: bool, headline: bool }
    implements! { Column: Clone, Debug, Send, Sync }
    let _: fn(&'static str, &'static str) -> Column = Column::number;
    let _: fn(&'static str, &'static str) -> Column = Column::text;
    let _: fn(Column) -> Column = Column::headline;
}

fn the_detail_table() {
    fields! { DetailTable => name: &'static str, columns: &'static [&'static str] }
    implements! { DetailTable: Clone, Debug, Send, Sync }
    const fn new(name: &'static str, columns: &'static [&'static str]) -> DetailTable {
        DetailTable::new(name, columns)
    }
}

fn the_error() {
    let _: fn(InputError) -> Error = Error::Input;
    let _ = |path: PathBuf, source: std::io::Error| Error::Io { path, source };
    let _ = |path: PathBuf, problem: String| Error::Folder { path, problem };
    implements! { Error: Debug, Display, From<InputError>, Send, Sync, std::error::Error }
}

fn the_experiment() {
    fields! { Experiment => options: RunOptions }
    implements! { Experiment: Send, Sync }
    let _: fn(&Registry, &Path, &[String]) -> Result<Experiment, InputError> = Experiment::load;
    let _: fn(&Experiment) -> &str = Experiment::name;
    let _: fn(&Experiment) -> u64 = Experiment::points;
    let _: fn(&Experiment) -> u64 = Experiment::replications;
    let _: fn(&Experiment) -> PathBuf = Experiment::default_folder;
    let _: fn(&Experiment, &Path, &dyn Observer) -> Result<Report, Error> = Experiment::run;
    let _: fn(&Experiment) -> Result<Report, Error> = Experiment::dry_run;
    fn own_points(this: &Experiment) -> impl Iterator<Item = u64> + Send + use<> {
        Experiment::own_points(this)
    }
}

fn the_figure_spec() {
    fields! { FigureSpec => name: String, table: String, plot: PlotSpec }
    implements! { FigureSpec: Clone, Debug, Send, Sync }
    let _: fn() -> Vec<Parameter> = FigureSpec::parameters;
    let _: fn(&str, &str, PlotKind, &str, &[&str]) -> FigureSpec = FigureSpec::new;
}

fn the_input_error() {
    implements! { InputError: Clone, Debug, Display, Send, Sync, std::error::Error }
    fn new(message: impl ToString) -> InputError {
        InputError::new(message)
    }
}

fn the_input_file() {
    fields! { InputFile => path: PathBuf, sha256: String }
    implements! { InputFile: Clone, Debug, Eq, Ord, PartialEq, PartialOrd, Send, Sync }
    implements! { &'static InputFile: FromValue<'static> }
}

fn the_outcome() {
    implements! { Outcome: Clone, Debug, Default, Send, Sync }
    let _: fn(&mut Outcome) = Outcome::answer_no;
    fn set<'s>(
        this: &'s mut Outcome,
        column: &'static str,
        value: impl Into<Cell>,
    ) -> &'s mut Outcome {
        Outcome::set(this, column, value)
    }
    fn detail(this: &mut Outcome, table: &'static str, row: impl Into<Vec<Cell>>) {
        Outcome::detail(this, table, row)
    }
    fn note(this: &mut Outcome, note: impl ToString) {
        Outcome::note(this, note)
    }
    fn refuse(this: &mut Outcome, reason: impl ToString) {
        Outcome::refuse(this, reason)
    }
}

fn the_parameter() {
    fields! {
        Parameter => name: &'static str, takes: Type, summary: &'static str,
            default: Option<&'static str>, required: bool
    }
    implements! { Parameter: Clone, Debug, PartialEq, Send, Sync }
    let _: fn(&'static str, Type, &'static str) -> Parameter = Parameter::optional;
    let _: fn(&'static str, Type, &'static str) -> Parameter = Parameter::required;
    let _: fn(&Parameter) -> Vec<(String, &Parameter)> = Parameter::with_inner_keys;
    let _: fn(&'static str, Type, &'static str, &'static str) -> Parameter = Parameter::defaulted;
}

fn the_plugin() {
    fields! { Plugin => name: String, settings: Settings, label: String }
    implements! { Plugin: Clone, Debug, Send, Sync }
    implements! { &'static Plugin: FromValue<'static> }
}

fn the_point<'a>() {
    implements! { Point<'static>: Send, Sync }
    let _: for<'s> fn(&'s Point<'a>) -> &'s Settings = Point::settings;
    let _: fn(&Point<'a>) -> u64 = Point::replication;
    let _: for<'s> fn(&'s Point<'a>) -> Progress<'s> = Point::progress;
    let _: fn(&Point<'a>, &str) -> u64 = Point::seed;
    let _: fn(&Point<'a>) -> Result<Network, PointError> = Point::network;
    let _: fn(&Point<'a>) -> Result<(Arc<dyn Router>, String), PointError> = Point::router;
    let _: fn(&Point<'a>, &str) -> Result<(String, BufWriter<File>), PointError> =
        Point::create_file;
    fn build<'a, T: Pluggable + ?Sized>(
        this: &Point<'a>,
        key: &str,
        network: &Network,
    ) -> Result<Box<T>, PointError> {
        Point::build::<T>(this, key, network)
    }
}

fn the_point_error() {
    let _ = |reason: String, key: Option<String>| PointError::Skipped { reason, key };
    let _: fn(String) -> PointError = PointError::Refused;
    let _: fn(String) -> PointError = PointError::Failed;
    implements! {
        PointError: Clone, Debug, Display, Eq, From<AllocationError>, From<ExchangeError>,
            From<FormatError>, From<JobsError>, From<PacketsError>, From<RouteError>,
            From<TopologyError>, PartialEq, Send, Sync, std::error::Error
    }
    let _: fn(PointError, &str) -> PointError = PointError::about;
    fn skipped(reason: impl ToString) -> PointError {
        PointError::skipped(reason)
    }
}

fn the_problem() {
    fields! { Problem => status: Status, message: String, rows: u64, first: String }
    implements! { Problem: Clone, Debug, Send, Sync }
}

fn the_redraw() {
    fields! { Redraw => plots: Option<PathBuf>, presets: Vec<Preset> }
    implements! { Redraw: Clone, Debug, Default, Send, Sync }
}

fn the_registry() {
    implements! { Registry: Clone, Default, Send, Sync }
    let _: fn() -> Registry = Registry::builtin;
    let _: fn(&Registry) -> String = Registry::reference;
    let _: fn(&Registry) -> Result<(), InputError> = Registry::check;
    let _: fn(&Registry, Role, &str) -> Result<Plugin, InputError> = Registry::parse;
    let _: fn(&Registry, &Plugin) -> Result<Network, InputError> = Registry::network;
    let _: fn(&Registry, &Network) -> Result<Plugin, InputError> = Registry::default_router;
    let _: fn(&Registry) -> serde_json::Value = Registry::json_schema;
    fn add<'s, T: Pluggable + ?Sized>(
        this: &'s mut Registry,
        about: About,
        build: impl Fn(&Setup<'_>) -> Result<Box<T>, PointError> + Send + Sync + 'static,
    ) -> &'s mut Registry {
        Registry::add::<T>(this, about, build)
    }
    fn add_topology<'s>(
        this: &'s mut Registry,
        about: About,
        build: impl Fn(&Settings) -> Result<Network, PointError> + Send + Sync + 'static,
    ) -> &'s mut Registry {
        Registry::add_topology(this, about, build)
    }
    fn add_experiment<'s>(
        this: &'s mut Registry,
        about: About,
        kind: impl ExperimentKind + 'static,
    ) -> &'s mut Registry {
        Registry::add_experiment(this, about, kind)
    }
    fn entries(this: &Registry, role: Role) -> impl Iterator<Item = &About> {
        Registry::entries(this, role)
    }
    fn build<T: Pluggable + ?Sized>(
        this: &Registry,
        plugin: &Plugin,
        network: &Network,
        seed: &dyn Fn() -> u64,
    ) -> Result<Box<T>, PointError> {
        Registry::build::<T>(this, plugin, network, seed)
    }
}

fn the_report() {
    fields! {
        Report => points: u64, reused: u64, memory: Bytes, header: Vec<String>,
            table: Vec<Vec<String>>, problems: Vec<Problem>, answers_no: u64, figures: Vec<String>,
            figure_notes: Vec<String>, figure_errors: Vec<String>
    }
    implements! { Report: Clone, Debug, Default, Send, Sync }
    let _: fn(&Report) -> u64 = Report::rows;
    let _: fn(&Report, Status) -> u64 = Report::count;
    let _: fn(&Report) -> Vec<Vec<String>> = Report::telling_table;
}

fn the_results() {
    implements! { Results: Debug, Send, Sync }
    let _: fn(&[PathBuf], &Path, Option<&Experiment>, &Registry) -> Result<Report, Error> =
        Results::merge;
    let _: fn(&Path, &[u64]) -> Result<(PathBuf, Vec<String>), Error> = Results::write_report;
    let _: fn(&Results, &[u64]) -> Result<Page, Error> = Results::page;
    let _: fn(&Results, &Sheet) -> Result<(Table, Vec<String>), Error> = Results::sheet;
    let _: fn(&Path) -> Result<Results, Error> = Results::open;
    let _: fn(&Path) -> Result<(), Error> = Results::reserve;
    let _: fn(&Path, &Registry, &Redraw) -> Result<Report, Error> = Results::plot;
    let _: fn(&[PathBuf], &Path, &Registry, &Redraw) -> Result<Report, Error> = Results::combine;
}

fn the_role() {
    variants! {
        Role: Topology, Router, Allocator, Schedule, Traffic, Scheduler, Workload, Experiment
    }
    implements! { Role: Clone, Copy, Debug, Display, Eq, PartialEq, Send, Sync }
    let _: &[Role] = Role::ALL;
    let _: fn(Role) -> &'static str = Role::name;
}

fn the_run_options() {
    fields! {
        RunOptions => shard: Option<Shard>, memory: Option<Bytes>, reuse: Vec<PathBuf>, fresh: bool
    }
    implements! { RunOptions: Clone, Debug, Default, Send, Sync }
}

fn the_settings() {
    implements! { Settings: Clone, Debug, Default, Send, Sync }
    implements! { &'static Settings: FromValue<'static> }
    let _: for<'s> fn(&'s Settings, &str) -> Option<&'s Value> = Settings::value;
    let _: fn(&Settings, &str, &Network) -> Result<Option<Vec<Node>>, PointError> = Settings::nodes;
    let _: fn(&Settings, &str) -> bool = Settings::is_given;
    fn iter(this: &Settings) -> impl Iterator<Item = (&str, &Value)> {
        Settings::iter(this)
    }
    fn optional<'a, T: FromValue<'a>>(
        this: &'a Settings,
        key: &str,
    ) -> Result<Option<T>, PointError> {
        Settings::optional::<T>(this, key)
    }
    fn get<'a, T: FromValue<'a>>(this: &'a Settings, key: &str) -> Result<T, PointError> {
        Settings::get::<T>(this, key)
    }
}

fn the_setup<'a>() {
    fields! { Setup<'a> => network: &'a Network, settings: &'a Settings }
    let _: fn(&Setup<'a>) -> u64 = Setup::seed;
}

fn the_shard() {
    implements! {
        Shard: Clone, Copy, Debug, Display, Eq, FromStr<Err = InputError>, PartialEq, Send,
            Serialize, Sync, TryFrom<String, Error = InputError>, serde::de::DeserializeOwned
    }
    implements! { String: From<Shard> }
    let _: fn(Shard) -> u64 = Shard::index;
    let _: fn(Shard) -> u64 = Shard::count;
}

fn the_sheet() {
    fields! {
        Sheet => table: Option<String>, columns: Vec<String>, filter: Vec<(String, Vec<String>)>,
            across: Option<String>, digits: Option<u8>
    }
    implements! { Sheet: Clone, Debug, Default, Send, Sync }
}

fn the_status() {
    variants! { Status: Ok, Refused, Skipped, Failed }
    implements! {
        Status: Clone, Copy, Debug, Display, Eq, Ord, PartialEq, PartialOrd, Send, Serialize, Sync,
            serde::de::DeserializeOwned
    }
    let _: &[Status] = Status::ALL;
}

fn the_summary() {
    implements! { Summary: Debug, Send, Sync }
    let _: fn(&Summary) -> usize = Summary::points;
    let _: fn(&Summary) -> &[String] = Summary::swept;
    let _: for<'s> fn(&'s Summary, &str) -> Vec<&'s str> = Summary::column;
    let _: for<'a> fn(&'a Summary, &[&'a str]) -> &'a str = Summary::x_axis;
    let _: fn(&Summary, &[&str]) -> usize = Summary::distinct;
    let _: fn(&Summary, &str) -> bool = Summary::is_numeric;
}

fn the_type() {
    variants! { Type: Bool, CountOrAll, Text, File, Nodes }
    let _: fn(i64, i64) -> Type = Type::Integer;
    let _: fn(f64, f64) -> Type = Type::Real;
    let _: fn(Vec<&'static str>) -> Type = Type::Choice;
    let _: fn(Box<Type>) -> Type = Type::List;
    let _: fn(Vec<Parameter>) -> Type = Type::Table;
    let _: fn(Box<Type>) -> Type = Type::Map;
    let _: fn(Role) -> Type = Type::Plugin;
    implements! { Type: Clone, Debug, Display, PartialEq, Send, Sync }
    let _: fn(i64) -> Type = Type::at_least;
    let _: fn(Type) -> Type = Type::list;
}

fn the_value() {
    let _: fn(bool) -> Value = Value::Bool;
    let _: fn(i64) -> Value = Value::Integer;
    let _: fn(f64) -> Value = Value::Real;
    let _: fn(Arc<str>) -> Value = Value::Text;
    let _: fn(Arc<InputFile>) -> Value = Value::File;
    let _: fn(Arc<[Value]>) -> Value = Value::List;
    let _: fn(Arc<Settings>) -> Value = Value::Table;
    let _: fn(Arc<Plugin>) -> Value = Value::Plugin;
    implements! { Value: Clone, Debug, Display, Send, Sync }
}

fn the_experiment_kind() {
    implements! { dyn ExperimentKind: ExperimentKind, Send, Sync }
    struct Least;
    impl ExperimentKind for Least {
        fn columns(&self) -> Vec<Column> {
            unimplemented!()
        }
        fn run(&self, _: &Point<'_>) -> Result<Outcome, PointError> {
            unimplemented!()
        }
    }
    struct Most;
    impl ExperimentKind for Most {
        fn columns(&self) -> Vec<Column> {
            unimplemented!()
        }
        fn run(&self, _: &Point<'_>) -> Result<Outcome, PointError> {
            unimplemented!()
        }
        fn check(&self, _: &Point<'_>) -> Result<(), PointError> {
            unimplemented!()
        }
        fn memory(&self, _: &Point<'_>) -> Result<u64, PointError> {
            unimplemented!()
        }
        fn details(&self) -> Vec<DetailTable> {
            unimplemented!()
        }
        fn figures(&self, _: &Summary) -> Vec<FigureSpec> {
            unimplemented!()
        }
    }
}

fn the_from_value() {
    implements! { bool: FromValue<'static> }
    implements! { i64: FromValue<'static> }
    implements! { u64: FromValue<'static> }
    implements! { u32: FromValue<'static> }
    implements! { u16: FromValue<'static> }
    implements! { f64: FromValue<'static> }
    implements! { &'static str: FromValue<'static> }
    implements! { String: FromValue<'static> }
    fn generic_0<'a, T: FromValue<'a>>() {
        fn check<'a, T: FromValue<'a>, X: FromValue<'a>>() {}
        check::<T, Vec<T>>();
    }
    struct Least(OnlySend, OnlySync);
    impl<'a> FromValue<'a> for Least {
        fn from_value(_: &'a Value) -> Option<Self> {
            unimplemented!()
        }
    }
}

fn the_observer() {
    implements! { dyn Observer: Observer, Sync }
    implements! { (): Observer }
    struct Least(OnlySync);
    impl Observer for Least {}
    struct Most(OnlySync);
    impl Observer for Most {
        fn rows_done(&self, _: u64) {
            unimplemented!()
        }
        fn point_progress(&self, _: u64, _: u64, _: u64) {
            unimplemented!()
        }
    }
}

fn the_pluggable() {
    implements! { dyn Router: Pluggable }
    implements! { dyn Allocator: Pluggable }
    implements! { dyn Schedule: Pluggable }
    implements! { dyn Traffic: Pluggable }
    implements! { dyn Scheduler: Pluggable }
    implements! { dyn Workload: Pluggable }
    struct Least(OnlySend, OnlySync);
    impl Pluggable for Least {
        const ROLE: Role = Role::Router;
    }
}
