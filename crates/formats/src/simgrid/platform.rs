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
/// How many internal links, external links and limits of a processor a route has.
type Shape = [usize; 3];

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

/// The bandwidths of the three kinds in a [`Shape`].
pub(super) fn bandwidths(network: &Network, hardware: &Hardware) -> [f64; 3] {
    let [internal, external] =
        [false, true].map(|is_external| hardware.speed(is_external).bandwidth());
    [internal, external, hardware.injection(network, Node(0)).unwrap_or(internal)]
}

pub(super) fn platform(network: &Network, hardware: &Hardware, hosts: &Hosts) -> String {
    let bandwidths = bandwidths(network, hardware);
    let latencies = [hardware.speed(false).latency(), hardware.speed(true).latency(), 0.0];
    let fastest = bandwidths.into_iter().fold(0.0, f64::max);
    let weight = fastest * latencies.into_iter().fold(1.0, f64::max);
    // Each processor's limit is a link, whose two directions are what it sends and what it receives.
    let limits = |path: &Path| {
        let ends = [(path[0].0, "UP"), (path[path.len() - 1].1, "DOWN")];
        Vec::from_iter(
            ends.into_iter().filter(|&(node, _)| hardware.injection(network, node).is_some()),
        )
    };
    let shape = |path: &Path| -> Shape {
        let external =
            path.iter().filter(|&&(from, to)| network.topology().is_external(from, to)).count();
        [path.len() - external, external, limits(path).len()]
    };
    let penalty = |shape: Shape| -> f64 {
        (0..3).map(|kind| shape[kind] as f64 * (latencies[kind] + weight / bandwidths[kind])).sum()
    };
    let shapes: BTreeSet<Shape> = hosts.routes.values().map(shape).collect();
    let highest = shapes.iter().copied().map(penalty).fold(0.0, f64::max);
    let padding = |shape: Shape| {
        let limit = (0..3)
            .filter(|&kind| shape[kind] > 0)
            .map(|kind| bandwidths[kind])
            .fold(fastest, f64::min);
        let missing = (highest - penalty(shape)) / weight;
        let copies = (missing * limit - 1e-9).ceil().max(0.0);
        let name = format!("pad-{}-{}-{}", shape[0], shape[1], shape[2]);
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
    for pad in shapes.into_iter().map(padding).filter(|pad| pad.copies > 0) {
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
