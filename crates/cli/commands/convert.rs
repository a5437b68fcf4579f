//! `cubenet convert`: writes a trace as a schedule for msccl-tools or SimGrid.

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::experiment::{Quantity, Registry};
use cubenet_formats::trace::{AnyTrace, Timing, TraceFile};
use cubenet_formats::{msccl, simgrid};
use cubenet_simulation::collective::{Collective, Goal, Transfers};
use cubenet_simulation::exchange::CollisionModel;
use cubenet_simulation::timing::{Course, ExchangeTransfers, Stage};
use cubenet_topology::Network;
use cubenet_verify::check;
use cubenet_verify::collective::Replayed;

use super::goal::{GoalArguments, answer, setup_beside};
use super::verify::read_any;
use super::{TopologyArgument, named, stamp, write_whole};
use crate::failure::{Failure, diagnose};

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Msccl,
    Simgrid,
}

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    network: TopologyArgument,
    /// The trace of an exchange, a collective or a program
    trace: PathBuf,
    /// The program that is to read it
    #[arg(long, ignore_case = true, value_parser = named(&[("msccl", Format::Msccl), ("simgrid", Format::Simgrid)]))]
    format: Format,
    /// A JSON file for msccl-tools, or a folder for SimGrid
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    #[command(flatten)]
    goal: GoalArguments,
    #[command(flatten)]
    timing: TimingArguments,
}

#[derive(clap::Args)]
#[command(next_help_heading = "For SimGrid, in place of the .json file beside the trace")]
struct TimingArguments {
    /// The size of a chunk, or of an all-reduce's whole vector; by default 1 MB
    #[arg(long, value_name = "SIZE", value_parser = in_units(Quantity::Bytes))]
    bytes: Option<f64>,
    /// By default 25 GB/s
    #[arg(long, value_name = "RATE", value_parser = in_units(Quantity::Bandwidth))]
    link_bandwidth: Option<f64>,
    /// By default 1 us
    #[arg(long, value_name = "TIME", value_parser = in_units(Quantity::Time))]
    link_latency: Option<f64>,
    /// By default that of the other links
    #[arg(long, value_name = "RATE", value_parser = in_units(Quantity::Bandwidth))]
    external_bandwidth: Option<f64>,
    /// By default that of the other links
    #[arg(long, value_name = "TIME", value_parser = in_units(Quantity::Time))]
    external_latency: Option<f64>,
    /// What a processor can send, and receive, over all its links; by default no limit
    #[arg(long, value_name = "RATE", value_parser = in_units(Quantity::Bandwidth))]
    injection_bandwidth: Option<f64>,
    /// What a sender spends on each message; by default 0
    #[arg(long, value_name = "TIME", value_parser = in_units(Quantity::Time))]
    overhead: Option<f64>,
}

fn in_units(quantity: Quantity) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| quantity.parse(text).ok_or_else(|| format!("write {quantity}"))
}

impl TimingArguments {
    fn over(&self, mut timing: Timing) -> Timing {
        timing.bytes = self.bytes.map(|bytes| bytes as u64).or(timing.bytes);
        timing.link_bandwidth = self.link_bandwidth.or(timing.link_bandwidth);
        timing.link_latency = self.link_latency.or(timing.link_latency);
        timing.external_bandwidth = self.external_bandwidth.or(timing.external_bandwidth);
        timing.external_latency = self.external_latency.or(timing.external_latency);
        timing.injection_bandwidth = self.injection_bandwidth.or(timing.injection_bandwidth);
        timing.overhead = self.overhead.or(timing.overhead);
        timing
    }
}

/// What gives the transfers of a replay their bytes.
#[derive(Clone, Copy)]
enum Sizes<'a> {
    /// Of each task; empty if all have the usual size.
    Messages(&'a [f64]),
    Chunks(&'a Goal),
    /// Those of a program, with its stages and how often they run.
    Program(&'a [f64], &'a [Stage], u64),
}

impl Arguments {
    pub(crate) fn run(self, registry: &Registry, out: &mut dyn Write) -> Result<(), Failure> {
        let (network, name) = self.network.load(registry)?;
        if self.format == Format::Msccl {
            msccl::check_network(&network)?;
            if self.timing.over(Timing::default()) != Timing::default() {
                return Err(Failure::Bad(
                    "msccl-tools has no sizes or speeds: remove those flags".to_owned(),
                ));
            }
        }
        let setup = setup_beside(&self.trace)?;
        let timing = self.timing.over(setup.timing);
        match (read_any(&network, CollisionModel::Link, &self.trace)?, self.format) {
            (AnyTrace::Exchange(file), Format::Msccl) => self.write_json(
                &msccl::of_exchange(
                    &network,
                    &name,
                    &self.exchange(&network, &file, setup.in_rounds)?,
                )?,
                out,
            ),
            (AnyTrace::Exchange(file), Format::Simgrid) => self.write_replay(
                &network,
                &self.exchange(&network, &file, setup.in_rounds)?.transfers,
                timing,
                Sizes::Messages(if self.timing.bytes.is_some() { &[] } else { &setup.sizes }),
                out,
            ),
            (AnyTrace::Collective(transfers, _), format) => {
                if let Some(program) = setup.program.as_ref().filter(|_| format == Format::Simgrid)
                {
                    if self.timing.bytes.is_some() {
                        return Err(Failure::Bad(
                            "a program has its own sizes: remove --bytes".to_owned(),
                        ));
                    }
                    let stages = program.stages(&network, &transfers, &setup.sizes)?;
                    let sizes = Sizes::Program(&setup.sizes, &stages, program.repeat);
                    return self.write_replay(&network, &transfers, timing, sizes, out);
                }
                let mut goal = self.goal.goal(&network, setup, &transfers)?;
                if self.timing.bytes.is_some() && goal.collective() == Collective::AllReduce {
                    goal = goal.with_cut(true);
                }
                answer(&self.trace, Replayed::new(&network, &goal, &transfers).failure())?;
                match format {
                    Format::Simgrid => {
                        self.write_replay(&network, &transfers, timing, Sizes::Chunks(&goal), out)
                    }
                    Format::Msccl => self.write_json(
                        &msccl::of_collective(&network, &name, &goal, &transfers)?,
                        out,
                    ),
                }
            }
        }
    }

    /// Collisions are no obstacle, since both formats let messages share a link.
    fn exchange(
        &self,
        network: &Network,
        file: &TraceFile,
        in_rounds: bool,
    ) -> Result<ExchangeTransfers, Failure> {
        self.goal.refuse_for_exchange(&self.trace)?;
        let (report, path) =
            (check(network, &file.trace, CollisionModel::Link), self.trace.display());
        if let Some(finding) = report.findings.iter().find(|finding| finding.fault.fails()) {
            return Err(Failure::No(format!(
                "{path} fails (line {}: {})",
                finding.message.line, finding.detail
            )));
        }
        let exchange = ExchangeTransfers::of_trace(&file.trace, in_rounds);
        let exchange = exchange.map_err(|error| Failure::Bad(format!("{path}: {error}")))?;
        if !exchange.in_rounds {
            diagnose(format!(
                "note: {path} has no rounds that start together, so all its messages leave in one step"
            ));
        }
        Ok(exchange)
    }

    fn write_json(&self, json: &str, out: &mut dyn Write) -> Result<(), Failure> {
        if self.out == self.trace.with_extension("json") || stamp::is_edited(&self.out) {
            return Err(taken(&self.out));
        }
        write_whole(&self.out, stamp::stamped(json).as_bytes())?;
        Ok(writeln!(out, "Wrote {}", self.out.display())?)
    }

    fn write_replay(
        &self,
        network: &Network,
        transfers: &Transfers,
        timing: Timing,
        sizes: Sizes,
        out: &mut dyn Write,
    ) -> Result<(), Failure> {
        let (hardware, size) = (timing.hardware()?, timing.size());
        let bytes = &|task: u32| match sizes {
            Sizes::Messages(own) | Sizes::Program(own, ..) => {
                own.get(task as usize).copied().unwrap_or(size as f64)
            }
            Sizes::Chunks(goal) => goal.part_bytes(task, size),
        };
        let course = match sizes {
            Sizes::Program(_, stages, repeat) => Course { transfers, bytes, stages, repeat },
            _ => Course::of(transfers, bytes),
        };
        self.write_folder(simgrid::files(network, &hardware, &course)?)?;
        let [internal, external] = [false, true].map(|is_external| hardware.speed(is_external));
        if internal != external && !network.has_external_links() {
            diagnose("note: the network has no external links, so their speed changes nothing");
        }
        writeln!(out, "Wrote {}", self.out.display())?;
        match sizes {
            Sizes::Messages([_, ..]) => writeln!(out, "{:15} as in the demand", "messages"),
            Sizes::Program(..) => writeln!(out, "{:15} as in the program", "messages"),
            Sizes::Chunks(goal) if goal.is_cut() => writeln!(out, "{:15} {size} bytes", "vector"),
            _ => writeln!(out, "{:15} {size} bytes", "chunk"),
        }?;
        if network.has_speeds() {
            writeln!(out, "{:15} the network's own, and for the rest:", "speeds")?;
        }
        for (name, speed) in [("links", internal), ("external links", external)] {
            writeln!(
                out,
                "{name:15} {} bytes a second, after {} seconds",
                speed.bandwidth(),
                speed.latency()
            )?;
        }
        writeln!(
            out,
            "cubenet's time  {} seconds",
            hardware
                .run(network, &course, &|_, _| {})
                .iter()
                .map(|it| it.seconds)
                .fold(0.0, f64::max)
        )?;
        let script = self.out.join(simgrid::SCRIPT);
        let script = script.to_string_lossy();
        Ok(writeln!(out, "Replay it with: sh {}", shlex::try_quote(&script).unwrap_or_default())?)
    }

    /// Replaces an earlier replay, unless that would lose a file which the user has made or edited.
    fn write_folder(&self, mut files: Vec<(String, String)>) -> Result<(), Failure> {
        let is_empty = !self.out.exists()
            || fs::read_dir(&self.out).is_ok_and(|mut entries| entries.next().is_none());
        if !is_empty && !self.out.join(stamp::SUMS).is_file() {
            return Err(taken(&self.out));
        }
        let own = BTreeSet::from_iter(stamp::unedited(&self.out));
        let mut paths = files.iter().map(|(name, _)| self.out.join(name));
        if let Some(edited) = paths.find(|path| path.exists() && !own.contains(path)) {
            return Err(taken(&edited));
        }
        own.iter().try_for_each(fs::remove_file)?;
        files.insert(0, (stamp::SUMS.to_owned(), stamp::sums(&files)));
        files.iter().try_for_each(|(name, text)| write_whole(&self.out.join(name), text.as_bytes()))
    }
}

fn taken(path: &Path) -> Failure {
    Failure::Bad(format!(
        "{} exists and holds something else, or has been edited; choose another --out",
        path.display()
    ))
}
