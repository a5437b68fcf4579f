//! `cubenet draw`: pictures one network, without an experiment.

use std::io::Write;
use std::path::PathBuf;

use crate::experiment::{Registry, Role};
use cubenet_allocation::Machine;
use cubenet_report::{Picture, Scene, Show, TracedExchange};
use cubenet_simulation::exchange::CollisionModel;
use cubenet_topology::Network;

use super::disjoint::DisjointArguments;
use super::{
    AddressArgument, PresetArgument, TopologyArgument, named, node_list, refuse_to_replace_other,
    route, verify, write_whole,
};
use crate::failure::{Failure, diagnose};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    network: TopologyArgument,
    /// The file to write; it ends in .svg, .pdf or .png
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Mark a group of processors, such as 0-3,60-63; repeat it for more
    #[arg(long, value_name = "NODES")]
    group: Vec<String>,
    /// Processors that are taken
    #[arg(long, value_name = "NODES")]
    busy: Vec<String>,
    /// Mark the groups that this allocator gives, one for each size
    #[arg(long, value_name = "NAME", requires = "size")]
    allocator: Option<String>,
    /// The requests, in order
    #[arg(long, value_name = "K,...", value_delimiter = ',', requires = "allocator")]
    size: Vec<u64>,
    /// Draw the path between two nodes
    #[arg(long, num_args = 2, value_names = ["SOURCE", "DESTINATION"], action = clap::ArgAction::Set)]
    route: Vec<String>,
    /// The router of that path [default: the network's usual one]
    #[arg(long, value_name = "NAME", requires = "route")]
    router: Option<String>,
    #[command(flatten)]
    disjoint: DisjointArguments,
    #[command(flatten)]
    addresses: AddressArgument,
    /// A trace, from any program
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// What to show of the trace [default: collisions]
    #[arg(long, value_name = "WHAT", requires = "trace", ignore_case = true, value_parser = named(&Show::ALL[1..]))]
    show: Option<Show>,
    /// What two messages cannot share: link, half-duplex, node or circuit [default: link]
    #[arg(long, value_name = "NAME", requires = "trace", value_parser = verify::model)]
    collision_model: Option<CollisionModel>,
    /// The stretch of time of a space-time chart
    #[arg(long, num_args = 2, value_names = ["FROM", "TO"], action = clap::ArgAction::Set)]
    clocks: Vec<u32>,
    /// A title above the figure
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    #[command(flatten)]
    presets: PresetArgument,
    /// In inches [default: 3.5]
    #[arg(long, value_name = "INCHES")]
    width: Option<f64>,
}

impl Arguments {
    pub(crate) fn run(self, registry: &Registry, out: &mut dyn Write) -> Result<(), Failure> {
        let (network, _) = self.network.load(registry)?;
        let (picture, scene) = (self.picture(registry, &network)?, self.scene(registry, &network)?);
        let traffic = self.trace.as_deref().map(|path| {
            let model = self.collision_model.unwrap_or_default();
            let file = verify::read(&network, model, path)?;
            TracedExchange::new(&scene, file.trace, file.tasks, model).map_err(Failure::bad)
        });
        let figure = picture.draw(&scene, traffic.transpose()?.as_ref()).map_err(Failure::bad)?;
        let bytes = match self.out.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("svg") => Ok(figure.svg().as_bytes().to_vec()),
            Some("pdf") => figure.pdf(),
            Some("png") => figure.png(),
            _ => return Err(Failure::bad("--out must end in .svg, .pdf or .png")),
        };
        let bytes = bytes.map_err(Failure::bad)?;
        refuse_to_replace_other(&self.out, &bytes)?;
        write_whole(&self.out, &bytes)?;
        figure.notes().iter().for_each(|note| diagnose(format!("note: {note}")));
        Ok(writeln!(out, "Figure:  {}", self.out.display())?)
    }

    fn picture(&self, registry: &Registry, network: &Network) -> Result<Picture, Failure> {
        let mut picture = Picture::default();
        let usual = if self.trace.is_some() { Show::Collisions } else { Show::Groups };
        (picture.show, picture.title) = (self.show.unwrap_or(usual), self.title.clone());
        let marks = !self.group.is_empty() || !self.busy.is_empty() || self.allocator.is_some();
        if picture.show == Show::SpaceTime && marks {
            return Err(Failure::bad("a space-time chart shows no groups or busy processors"));
        }
        if let [from, to] = self.clocks[..] {
            if picture.show != Show::SpaceTime {
                return Err(Failure::bad("--clocks is only for --show space-time"));
            }
            (picture.x_axis.min, picture.x_axis.max) = (Some(from.into()), Some(to.into()));
        }
        self.presets.preset.iter().for_each(|&preset| picture.style.apply(preset));
        picture.style.width_pt = self.width.map_or(picture.style.width_pt, |inches| 72.0 * inches);
        picture.in_binary = self.addresses.in_binary;
        picture.routes = match (&self.route[..], self.disjoint.disjoint) {
            ([sources, destinations], true) => {
                let found =
                    self.disjoint.find(network, [sources, destinations], &self.addresses)?;
                found.answer().map(|()| found.found.paths)?
            }
            ([source, destination], false) => {
                let ends = route::ends(network, source, destination)?;
                vec![route::find(registry, network, self.router.as_deref(), ends)?.0]
            }
            (_, true) => return Err(Failure::bad("--disjoint needs the ends of --route")),
            (_, false) => Vec::new(),
        };
        Ok(picture)
    }

    fn scene(&self, registry: &Registry, network: &Network) -> Result<Scene, Failure> {
        let mut scene = Scene::of(network).map_err(Failure::bad)?;
        let mut taken = node_list(network, "--busy", &self.busy.join(","))?;
        scene.add_busy(taken.iter().copied());
        for (index, group) in self.group.iter().enumerate() {
            let nodes = node_list(network, "--group", group)?;
            scene.add_group(format!("group {index}"), nodes.iter().copied());
            taken.extend(nodes);
        }
        if let Some(name) = &self.allocator {
            let plugin = registry.parse(Role::Allocator, name)?;
            let mut machine = Machine::new(network, registry.build(&plugin, network, &|| 1)?);
            machine.occupy(taken).map_err(Failure::bad)?;
            for &size in &self.size {
                let group = machine.allocate(size).map_err(Failure::bad)?;
                let group = group.ok_or_else(|| Failure::No(machine.refusal(size)))?;
                scene.add_group(format!("{} of {}", group.kind(), group.size()), group.nodes());
            }
        }
        Ok(scene)
    }
}
