//! `cubenet::formats`, as released in 0.1.0.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::fs::File;
use std::io::{Read, Write};
use std::ops::Range;
use std::path::Path;

use cubenet::formats::graph::{GraphFormat, ReadOptions};
use cubenet::formats::script::{Parameters, Rule, ScriptRouter, ScriptTraffic};
use cubenet::formats::series::Series;
use cubenet::formats::text::{decode, read_all, read_bytes};
use cubenet::formats::trace::{COLUMNS, TraceFile};
use cubenet::formats::{FormatError, format_nodes, parse_nodes};
use cubenet::routing::Router;
use cubenet::simulation::exchange::{CollisionModel, Exchange, ExchangeError, Timetable};
use cubenet::simulation::jobs::{Job, Stream};
use cubenet::simulation::traffic::Traffic;
use cubenet::simulation::verify::Trace;
use cubenet::topology::{Network, Node, Tabulated, TopologyError};

fn the_format_error() {
    let _: fn(std::io::Error) -> FormatError = FormatError::Io;
    let _ = |line: u64, problem: String| FormatError::Line { line, problem };
    let _: fn(String) -> FormatError = FormatError::Invalid;
    let _: fn(TopologyError) -> FormatError = FormatError::Topology;
    let _: fn(ExchangeError) -> FormatError = FormatError::Exchange;
    implements! {
        FormatError: Debug, Display, Error, From<ExchangeError>, From<TopologyError>,
            From<std::io::Error>, Send, Sync
    }
    let _: fn(u64) -> FormatError = FormatError::too_large;
}

fn the_graph_format() {
    variants! { GraphFormat: Dot, GraphMl, Edges, Anynet }
    implements! { GraphFormat: Clone, Copy, Debug, Eq, PartialEq, Send, Sync }
    let _: &[(&str, GraphFormat)] = GraphFormat::ALL;
}

fn the_read_options() {
    fields! { ReadOptions => directed: bool, renumber: bool }
    implements! { ReadOptions: Clone, Copy, Debug, Default, Send, Sync }
}

fn the_parameters() {
    let _: fn(Parameters) -> Vec<(String, i64)> = |alias| alias;
}

fn the_rule() {
    fields! {
        Rule => nodes: String, ports: Vec<String>, degree: Option<String>, parameters: Parameters
    }
    implements! { Rule: Clone, Debug, Default, Send, Sync }
    let _: fn(&Rule) -> Result<Tabulated, FormatError> = Rule::build;
}

fn the_script_router() {
    implements! { ScriptRouter: Router, Send, Sync }
    let _: fn(&Network, &str, &Parameters) -> Result<ScriptRouter, FormatError> = ScriptRouter::new;
}

fn the_script_traffic() {
    implements! { ScriptTraffic: Send, Sync, Traffic }
    let _: fn(&Network, &str, &Parameters) -> Result<ScriptTraffic, FormatError> =
        ScriptTraffic::new;
}

fn the_series() {
    fields! { Series => columns: Vec<usize>, rows: Vec<Vec<String>>, notes: Vec<String> }
    implements! { Series: Clone, Debug, Default, Eq, PartialEq, Send, Sync }
}

fn the_trace_file() {
    fields! { TraceFile => trace: Trace, tasks: Vec<String>, notes: Vec<String> }
    implements! { TraceFile: Clone, Debug, Default, Send, Sync }
}

fn functions_and_constants() {
    let _: fn(&Network, &str) -> Result<Vec<Node>, FormatError> = parse_nodes;
    let _: fn(&[u8]) -> Result<String, FormatError> = decode;
    let _: fn(File, u64) -> Result<Vec<u8>, FormatError> = read_all;
    let _: fn(&Path, u64) -> Result<Vec<u8>, FormatError> = read_bytes;
    let _: [&str; 6] = COLUMNS;
    fn call_format_nodes(nodes: impl IntoIterator<Item = Node>) -> String {
        format_nodes(nodes)
    }
    fn call_graph_read(
        format: GraphFormat,
        input: impl Read,
        options: ReadOptions,
    ) -> Result<(Tabulated, Vec<String>), FormatError> {
        cubenet::formats::graph::read(format, input, options)
    }
    fn call_graph_write(
        network: &Network,
        name: &str,
        format: GraphFormat,
        out: impl Write,
    ) -> Result<(), FormatError> {
        cubenet::formats::graph::write(network, name, format, out)
    }
    fn call_matrix_read(input: impl Read, nodes: u64) -> Result<Vec<Vec<f64>>, FormatError> {
        cubenet::formats::matrix::read(input, nodes)
    }
    fn call_series_read(
        input: impl Read,
        max_bytes: u64,
        names: &[String],
        required: usize,
        numeric: Range<usize>,
    ) -> Result<Series, FormatError> {
        cubenet::formats::series::read(input, max_bytes, names, required, numeric)
    }
    fn call_swf_read(input: impl Read) -> Result<Stream, FormatError> {
        cubenet::formats::swf::read(input)
    }
    fn call_swf_write(jobs: &[Job], comment: &str, out: impl Write) -> std::io::Result<()> {
        cubenet::formats::swf::write(jobs, comment, out)
    }
    fn call_trace_read(
        network: &Network,
        model: CollisionModel,
        input: impl Read,
    ) -> Result<TraceFile, FormatError> {
        cubenet::formats::trace::read(network, model, input)
    }
    fn call_trace_write(
        exchange: &Exchange<'_>,
        timetable: &Timetable<'_>,
        out: impl Write,
    ) -> Result<(), FormatError> {
        cubenet::formats::trace::write(exchange, timetable, out)
    }
}
