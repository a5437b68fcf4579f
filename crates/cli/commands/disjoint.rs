//! The option `--disjoint` of `route` and `draw`.

use std::io::{self, Write};

use cubenet_routing::{DisjointPaths, Ends, Minimize, disjoint_paths};
use cubenet_topology::Network;
use serde_json::{Value, json};

use super::{AddressArgument, named, node_list};
use crate::failure::{Failure, diagnose};

#[derive(clap::Args)]
pub(super) struct DisjointArguments {
    /// Find paths that share no node. Either end may then be a list, such as 5,100,2047
    #[arg(long, conflicts_with = "router")]
    pub(super) disjoint: bool,
    /// Join each source to the destination at the same place
    #[arg(long, requires = "disjoint")]
    pairwise: bool,
    /// The length to make least [default: total]
    #[arg(long, value_name = "WHAT", requires = "disjoint", ignore_case = true,
          value_parser = named(&[("total", Minimize::Total), ("longest", Minimize::Longest)]))]
    minimize: Option<Minimize>,
}

pub(super) struct Found<'a> {
    network: &'a Network,
    addresses: &'a AddressArgument,
    /// As in "from 0 to 61".
    between: String,
    /// Between two nodes no number of paths was asked for, so any will do.
    takes_any: bool,
    pub(super) found: DisjointPaths,
}

impl DisjointArguments {
    pub(super) fn find<'a>(
        &self,
        network: &'a Network,
        [sources, destinations]: [&str; 2],
        addresses: &'a AddressArgument,
    ) -> Result<Found<'a>, Failure> {
        let (sources, destinations) = (
            node_list(network, "the sources", sources)?,
            node_list(network, "the destinations", destinations)?,
        );
        let [from, to] = [&sources, &destinations]
            .map(|side| addresses.write_all(network, side.iter().copied(), ","));
        let (ends, minimize) = (
            Ends::between(sources, destinations, self.pairwise),
            self.minimize.unwrap_or(Minimize::Total),
        );
        let found = disjoint_paths(network, &ends, minimize).map_err(Failure::bad)?;
        if minimize == Minimize::Total && !found.is_least_total && !found.paths.is_empty() {
            diagnose(
                "note: no flow can find these paths, so their longest is made short, and their total may not be the least",
            );
        }
        let takes_any = matches!(ends, Ends::NodeToNode(..));
        Ok(Found { network, addresses, between: format!("from {from} to {to}"), takes_any, found })
    }
}

impl Found<'_> {
    pub(super) fn json(&self) -> Value {
        let found = &self.found;
        let nodes = |nodes: &Vec<_>| self.addresses.json(self.network, nodes.iter().copied());
        json!({
            "paths": found.paths.iter().map(nodes).collect::<Value>(),
            "hops": found.hops(),
            "longest": found.longest(),
            "longest_bound": found.longest_bound,
            "cut": found.cut.as_ref().map(nodes),
        })
    }

    pub(super) fn print(&self, out: &mut dyn Write) -> io::Result<()> {
        let found = &self.found;
        let Some((longest, bound)) = found.longest().zip(found.longest_bound) else {
            return Ok(());
        };
        writeln!(
            out,
            "{} node-disjoint paths {}, {} hops in all",
            found.paths.len(),
            self.between,
            found.hops()
        )?;
        for path in &found.paths {
            let nodes = self.addresses.write_all(self.network, path.iter().copied(), " ");
            writeln!(out, "{:4} hops: {nodes}", path.len() - 1)?;
        }
        match longest == bound {
            true => writeln!(out, "the longest has {longest} hops, which is the least possible")?,
            false => {
                writeln!(out, "the longest has {longest} hops, and cannot have fewer than {bound}")?
            }
        }
        self.cut()
            .filter(|_| self.takes_any)
            .map_or(Ok(()), |cut| writeln!(out, "there are no more, since {cut}"))
    }

    fn cut(&self) -> Option<String> {
        let cut = self.found.cut.as_ref().filter(|cut| !cut.is_empty())?;
        let other = if cut.len() < self.found.paths.len() { " but the direct link" } else { "" };
        Some(format!(
            "every path{other} passes the cut {}",
            self.addresses.write_all(self.network, cut.iter().copied(), ",")
        ))
    }

    /// The answer no, if there are too few paths.
    pub(super) fn answer(&self) -> Result<(), Failure> {
        let (count, wanted, between) = (self.found.paths.len(), self.found.wanted, &self.between);
        Err(Failure::No(match (self.cut(), &self.found.cut) {
            _ if count == wanted || self.takes_any && count > 0 => return Ok(()),
            (Some(cut), _) => {
                format!("there are fewer than {wanted} disjoint paths {between}, since {cut}")
            }
            (None, Some(_)) => format!("there is no path {between}"),
            (None, None) => {
                format!("no {wanted} disjoint paths were found for the pairs {between}")
            }
        }))
    }
}
