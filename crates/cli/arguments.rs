//! The list of commands, as clap parses them. Each command's own options are in its file.

use std::io::Write;

use crate::experiment::Registry;
use clap::{CommandFactory, Parser, Subcommand};

use crate::commands::{
    allocate, completions, convert, draw, export, list, merge, new, plot, rankfile, report, route,
    run, slurm, table, topology, verify, workload,
};
use crate::failure::Failure;

/// Exact simulation of hypercube, hierarchical hypercube and dual-cube networks.
#[derive(Parser)]
#[command(
    name = "cubenet",
    version,
    after_help = "Exit status: 0 success, 1 a valid question with the answer no, 2 bad input."
)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Command,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Run an experiment: print a table, and write results and figures
    Run(run::Arguments),
    /// Write, and optionally submit, a Slurm job array that runs an experiment
    Slurm(slurm::Arguments),
    /// Join the shards of an experiment
    Merge(merge::Arguments),
    /// Draw the figures of result folders again, without simulating
    Plot(plot::Arguments),
    /// Print results as a LaTeX or Markdown table
    Table(table::Arguments),
    /// Write results as one HTML page, with a player for traced exchanges
    Report(report::Arguments),
    /// Draw a network with groups, a route or a trace on it
    Draw(draw::Arguments),
    /// Serve one request for processors
    Allocate(allocate::Arguments),
    /// Describe a network
    Topology(topology::Arguments),
    /// Explain one path, hop by hop
    Route(route::Arguments),
    /// Check the trace of an exchange or a collective, from any program
    Verify(verify::Arguments),
    /// Write a trace as a schedule for msccl-tools or SimGrid
    Convert(convert::Arguments),
    /// Print the places of a program's ranks, for Open MPI or Slurm
    Rankfile(rankfile::Arguments),
    /// Write a synthetic workload as a Standard Workload Format log
    Workload(workload::Arguments),
    /// Write a network in another program's format
    Export(export::Arguments),
    /// Write shell completions
    Completions(completions::Arguments),
    /// List the plugins with their parameters
    List(list::Arguments),
    /// Write a commented starter experiment
    New(new::Arguments),
}

impl Command {
    pub(crate) fn run(self, registry: &Registry, out: &mut dyn Write) -> Result<(), Failure> {
        match self {
            Self::Run(arguments) => arguments.run(registry, out),
            Self::Slurm(arguments) => arguments.run(registry, out),
            Self::Merge(arguments) => arguments.run(registry, out),
            Self::Plot(arguments) => arguments.run(registry, out),
            Self::Table(arguments) => arguments.run(out),
            Self::Report(arguments) => arguments.run(out),
            Self::Draw(arguments) => arguments.run(registry, out),
            Self::Allocate(arguments) => arguments.run(registry, out),
            Self::Topology(arguments) => arguments.run(registry, out),
            Self::Route(arguments) => arguments.run(registry, out),
            Self::Verify(arguments) => arguments.run(registry, out),
            Self::Rankfile(arguments) => arguments.run(out),
            Self::Convert(arguments) => arguments.run(registry, out),
            Self::Workload(arguments) => arguments.run(registry, out),
            Self::Export(arguments) => arguments.run(registry, out),
            Self::Completions(arguments) => arguments.run(Arguments::command(), registry, out),
            Self::List(arguments) => arguments.run(registry, out),
            Self::New(arguments) => arguments.run(out),
        }
    }
}
