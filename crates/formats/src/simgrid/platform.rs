//! The network as a SimGrid platform.
//!
//! SimGrid gives a flow a share that is inverse to its *penalty*: the sum, over its links, of the latency and of
//! `weight-S` over the bandwidth. For plain max-min fairness, each route is padded to the same penalty with links
//! that neither delay a flow nor limit it.

use std::collections::BTreeSet;

use cubenet_simulation::timing::Hardware;
use cubenet_topology::{Network, Node};

use super::hosts::{Hosts, Path};

/// Sends wait for their receives, nothing flows backward, and no TCP window holds a flow back.
const OPTIONS: [(&str, &str); 5] = [
    ("network/crosstraffic", "0"),
    ("network/TCP-gamma", "0"),
    ("smpi/send-is-detached-thresh", "0"),
    ("smpi/simulate-computation", "no"),
    ("maxmin/precision", "1e-9"),
];
/// The bits of a route's penalty, and of its least bandwidth. Routes of one shape share their padding.
type Shape = (u64, u64);

/// So many copies of one link.
struct Padding {
    name: String,
    copies: usize,
    bandwidth: f64,
}

fn link(name: &str, bandwidth: f64, latency: f64, policy: &str) -> String {
    format!(
        "<link id=\"{name}\" bandwidth=\"{bandwidth:e}Bps\" latency=\"{latency:e}s\" sharing_policy=\"{policy}\"/>\n"
    )
}

/// The bandwidths of the links, and of the limit on a processor.
pub(super) fn bandwidths(network: &Network, hardware: &Hardware) -> Vec<f64> {
    let links = hardware.speeds(network).into_iter().map(|speed| speed.bandwidth());
    links.chain(hardware.injection(network, Node(0))).collect()
}

pub(super) fn platform(network: &Network, hardware: &Hardware, hosts: &Hosts) -> String {
    let fastest = bandwidths(network, hardware).into_iter().fold(0.0, f64::max);
    let weight =
        fastest * hardware.speeds(network).iter().map(|speed| speed.latency()).fold(1.0, f64::max);
    // Each processor's limit is a link, whose two directions are what it sends and what it receives.
    let limits = |path: &Path| {
        let ends = [(path[0].0, "UP"), (path[path.len() - 1].1, "DOWN")];
        Vec::from_iter(
            ends.into_iter().filter(|&(node, _)| hardware.injection(network, node).is_some()),
        )
    };
    let shape = |path: &Path| -> Shape {
        let links = path
            .iter()
            .map(|&link| hardware.link(network, link))
            .map(|it| (it.bandwidth(), it.latency()));
        let ends = limits(path)
            .into_iter()
            .filter_map(|(node, _)| Some((hardware.injection(network, node)?, 0.0)));
        // In one order, so that equal routes get equal sums.
        let mut speeds = Vec::from_iter(links.chain(ends));
        speeds.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let penalty: f64 =
            speeds.iter().map(|(bandwidth, latency)| latency + weight / bandwidth).sum();
        (penalty.to_bits(), speeds[0].0.to_bits())
    };
    let shapes = Vec::from_iter(BTreeSet::from_iter(hosts.routes.values().map(shape)));
    let highest = shapes.last().map_or(0.0, |shape| f64::from_bits(shape.0));
    let padding = |shape: Shape| {
        let missing = (highest - f64::from_bits(shape.0)) / weight;
        let copies = (missing * f64::from_bits(shape.1) - 1e-9).ceil().max(0.0);
        let name = format!("pad-{}", shapes.partition_point(|&other| other < shape));
        Padding { name, copies: copies as usize, bandwidth: copies / missing }
    };

    let mut text = String::from(
        "<?xml version='1.0'?>\n<!DOCTYPE platform SYSTEM \"https://simgrid.org/simgrid.dtd\">\n<platform version=\"4.1\">\n<config>\n",
    );
    text.extend(OPTIONS.map(|(key, value)| format!("<prop id=\"{key}\" value=\"{value}\"/>\n")));
    text += &format!(
        "<prop id=\"network/weight-S\" value=\"{weight:e}\"/>\n</config>\n<zone id=\"network\" routing=\"Full\">\n"
    );
    text.extend(
        (0..hosts.count())
            .map(|rank| format!("<host id=\"{}\" speed=\"1Gf\"/>\n", hosts.name(rank))),
    );
    for (low, high) in
        BTreeSet::from_iter(hosts.routes.values().flatten().map(|&(a, b)| (a.min(b), a.max(b))))
    {
        let speed = hardware.link(network, (low, high));
        text +=
            &link(&format!("link-{low}-{high}"), speed.bandwidth(), speed.latency(), "SPLITDUPLEX");
    }
    for &node in &hosts.nodes {
        let limit = hardware.injection(network, node);
        text.extend(limit.map(|limit| link(&format!("limit-{node}"), limit, 0.0, "SPLITDUPLEX")));
    }
    text += &link("signal", 1e6 * fastest, 0.0, "FATPIPE");
    for pad in shapes.iter().copied().map(padding).filter(|pad| pad.copies > 0) {
        text += &link(&pad.name, pad.bandwidth, 0.0, "FATPIPE");
    }
    let route = |from: usize, to: usize, symmetrical: &str, links: &str| {
        let (from, to) = (hosts.name(from), hosts.name(to));
        format!(
            "<route src=\"{from}\" dst=\"{to}\" symmetrical=\"{symmetrical}\">{links}</route>\n"
        )
    };
    for (&(from, to), path) in &hosts.routes {
        let hops = path.iter().map(|&(a, b)| {
            (format!("link-{}-{}", a.min(b), a.max(b)), if a < b { "UP" } else { "DOWN" })
        });
        let ends =
            limits(path).into_iter().map(|(node, direction)| (format!("limit-{node}"), direction));
        let mut links: String = hops
            .chain(ends)
            .map(|(name, direction)| format!("<link_ctn id=\"{name}\" direction=\"{direction}\"/>"))
            .collect();
        let pad = padding(shape(path));
        links.push_str(&format!("<link_ctn id=\"{}\"/>", pad.name).repeat(pad.copies));
        text.push_str(&route(from, to, "NO", &links));
    }
    for (rank, stand_in) in (hosts.nodes.len()..).zip(&hosts.stand_ins) {
        text.push_str(&route(rank, stand_in.receiver, "YES", "<link_ctn id=\"signal\"/>"));
    }
    text + "</zone>\n</platform>\n"
}
