//! One file for each command: its arguments, and what it prints.

pub(crate) mod allocate;
pub(crate) mod completions;
pub(crate) mod convert;
mod disjoint;
pub(crate) mod draw;
pub(crate) mod export;
mod goal;
pub(crate) mod list;
pub(crate) mod merge;
pub(crate) mod new;
pub(crate) mod plot;
pub(crate) mod rankfile;
pub(crate) mod report;
pub(crate) mod route;
pub(crate) mod run;
pub(crate) mod slurm;
mod stamp;
pub(crate) mod table;
pub(crate) mod topology;
pub(crate) mod verify;
pub(crate) mod workload;

use std::fs;
use std::io::{self, Read, Write};
use std::path::Path;

use crate::experiment::{Registry, Results, Role};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use cubenet_formats::FormatError;
use cubenet_plot::Preset;
use cubenet_topology::{Network, Node};

use crate::failure::{Failure, diagnose};

#[derive(clap::Args)]
struct TopologyArgument {
    /// A TOML file, a graph file, or a shorthand such as hhc:m=3 or edges:file=net.txt,simplify=true
    topology: String,
}

impl TopologyArgument {
    /// The network and its label.
    fn load(&self, registry: &Registry) -> Result<(Network, String), Failure> {
        let plugin = registry.parse(Role::Topology, &self.topology)?;
        let network = registry.network(&plugin)?;
        network.notes().iter().for_each(|note| diagnose(format!("note: {note}")));
        Ok((network, plugin.label))
    }
}

fn print_json(out: &mut dyn Write, value: &serde_json::Value) -> io::Result<()> {
    writeln!(out, "{value}")
}

#[derive(clap::Args)]
struct PresetArgument {
    /// A size, greyscale, or both
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', ignore_case = true, value_parser = named(Preset::ALL))]
    preset: Vec<Preset>,
}

#[derive(clap::Args)]
struct AddressArgument {
    /// How nodes are written; binary is alpha.beta on an HHC
    #[arg(long = "addresses", value_name = "FORM", default_value = "decimal", ignore_case = true, action = clap::ArgAction::Set,
          value_parser = named(&[("decimal", false), ("binary", true)]))]
    in_binary: bool,
}

impl AddressArgument {
    fn write(&self, network: &Network, node: Node) -> String {
        if self.in_binary { network.fields(node) } else { network.number_of(node).to_string() }
    }

    fn write_all(
        &self,
        network: &Network,
        nodes: impl IntoIterator<Item = Node>,
        between: &str,
    ) -> String {
        Vec::from_iter(nodes.into_iter().map(|node| self.write(network, node))).join(between)
    }

    /// A number, or in binary text.
    fn json(&self, network: &Network, nodes: impl IntoIterator<Item = Node>) -> serde_json::Value {
        let value = |node: Node| {
            if self.in_binary {
                network.fields(node).into()
            } else {
                serde_json::Value::from(network.number_of(node))
            }
        };
        nodes.into_iter().map(value).collect()
    }
}

/// Reads one of a list of names, which help and completions then show.
fn named<T: Copy + Send + Sync>(
    options: &'static [(&'static str, T)],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(options.iter().map(|option| option.0)).try_map(move |name| {
        let found = options.iter().find(|option| option.0.eq_ignore_ascii_case(&name));
        found.map(|option| option.1).ok_or("there is no such name")
    })
}

fn node_list(network: &Network, flag: &str, text: &str) -> Result<Vec<Node>, Failure> {
    cubenet_formats::parse_nodes(network, text)
        .map_err(|error| Failure::Bad(format!("in {flag}, {error}")))
}

fn start_of(path: &Path, bytes: u64) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    fs::File::open(path)?.take(bytes).read_to_end(&mut start)?;
    Ok(start)
}

/// An existing file is replaced only by one of its own kind, so that no input is lost to a slip.
fn refuse_to_replace_other(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    let start = if path.is_file() { start_of(path, 4) } else { Ok(Vec::new()) };
    let start =
        start.map_err(|error| Failure::Bad(format!("cannot write {}: {error}", path.display())))?;
    // Markup begins in many ways. PDF and PNG each have one.
    let is_markup = |bytes: &[u8]| bytes.first() == Some(&b'<');
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let is_page =
        is_markup(&start) && is_markup(bytes) && (extension == "svg" || extension == "html");
    if is_page || bytes.starts_with(&start) {
        return Ok(());
    }
    Err(Failure::Bad(format!(
        "{} exists and holds something else; choose another --out",
        path.display()
    )))
}

/// Writes a file whole or not at all, unless it belongs to a result folder.
fn write_whole(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    if Results::owns(path) {
        return Err(Failure::Bad(format!(
            "{} belongs to a result folder; choose another --out",
            path.display()
        )));
    }
    let partial = path.with_added_extension(format!("partial-{}", std::process::id()));
    // Renaming would replace a device or a link, instead of writing to it.
    let written = if path.symlink_metadata().is_ok_and(|found| !found.is_file()) {
        fs::write(path, bytes)
    } else {
        let written = path
            .parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| fs::write(&partial, bytes));
        written
            .and_then(|()| fs::rename(&partial, path))
            .inspect_err(|_| drop(fs::remove_file(&partial)))
    };
    written.map_err(|error| Failure::Bad(format!("cannot write {}: {error}", path.display())))
}

fn open<T>(
    path: &Path,
    read: impl FnOnce(fs::File) -> Result<T, FormatError>,
) -> Result<T, Failure> {
    let read = fs::File::open(path).map_err(FormatError::from).and_then(read);
    read.map_err(|error| Failure::Bad(format!("{}: {error}", path.display())))
}
