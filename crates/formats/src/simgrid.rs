//! Schedules as a SimGrid platform, with a program to replay for each node that sends or receives.

use std::collections::{BTreeMap, BTreeSet};

use cubenet_simulation::collective::Transfers;
use cubenet_simulation::timing::{Agenda, Hardware};
use cubenet_topology::{Network, Node};

use crate::FormatError;

/// SimGrid keeps a route for each pair of hosts.
pub const MAX_HOSTS: usize = 4096;
/// The file that holds the command for the replay. It begins with [`MARK`].
pub const SCRIPT: &str = "replay.sh";
/// What tells a folder that [`files`] filled.
pub const MARK: &str = "#!/bin/sh\n# Written by cubenet.";

/// Sends wait for their receives, nothing flows backward, and no TCP window holds a flow back.
const OPTIONS: [(&str, &str); 5] = [
    ("network/crosstraffic", "0"),
    ("network/TCP-gamma", "0"),
    ("smpi/send-is-detached-thresh", "0"),
    ("smpi/simulate-computation", "no"),
    ("maxmin/precision", "1e-9"),
];
/// smpirun has defaults for these that a platform cannot change. Times far below a nanosecond count.
const FLAGS: &str =
    "--cfg=network/model:CM02 --cfg=surf/precision:1e-15 --log=root.fmt:%.15r%e%m%n";

type Link = (Node, Node);

/// The name and the text of each file. A chunk in a transfer has `bytes` bytes.
pub fn files(
    network: &Network,
    hardware: &Hardware,
    transfers: &Transfers,
    bytes: u64,
) -> Result<Vec<(String, String)>, FormatError> {
    let agendas = Agenda::all(transfers);
    let hosts: Vec<Node> = agendas.iter().map(|agenda| agenda.node).collect();
    if !(1..=MAX_HOSTS).contains(&hosts.len()) {
        let problem = format!(
            "{} nodes send or receive, and SimGrid's table of routes takes 1 to {MAX_HOSTS}",
            hosts.len()
        );
        return Err(FormatError::Invalid(problem));
    }
    let largest =
        (0..transfers.iter().len()).map(|index| transfers.chunks(index).len() as u64).max();
    if largest.unwrap_or(0).saturating_mul(bytes) > i32::MAX as u64 {
        return Err(FormatError::Invalid(format!(
            "MPI's limit for a message is {} bytes: lower --bytes",
            i32::MAX
        )));
    }
    let ratio = hardware.speed(true).bandwidth() / hardware.speed(false).bandwidth();
    if !(1e-3..=1e3).contains(&ratio) {
        return Err(FormatError::Invalid(
            "for SimGrid, the two bandwidths may differ by a factor of at most 1000".to_owned(),
        ));
    }
    let script = format!(
        "{MARK} SimGrid's last line begins with the simulated seconds.\ncd \"$(dirname \"$0\")\" || exit\n\
         exec smpirun -np {} -platform platform.xml -hostfile hosts.txt -replay traces.txt \
         {FLAGS} \"$@\"\n",
        hosts.len()
    );
    let names: Vec<String> = (0..hosts.len()).map(|rank| format!("rank-{rank}.txt")).collect();
    let mut files = vec![
        (SCRIPT.to_owned(), script),
        ("platform.xml".to_owned(), platform(network, hardware, &hosts, &routes(transfers)?)),
        ("hosts.txt".to_owned(), hosts.iter().map(|node| format!("node-{node}\n")).collect()),
        ("traces.txt".to_owned(), names.join("\n") + "\n"),
    ];
    files.extend(
        names
            .into_iter()
            .zip(agendas.iter().map(|agenda| program(transfers, bytes, &hosts, agenda))),
    );
    Ok(files)
}

fn routes(transfers: &Transfers) -> Result<BTreeMap<Link, Vec<Link>>, FormatError> {
    let mut routes: BTreeMap<Link, Vec<Link>> = BTreeMap::new();
    for (index, transfer) in transfers.iter().enumerate() {
        let (from, to) = (transfer.from, transfer.to);
        let route = routes.entry((from, to)).or_insert_with(|| transfers.links(index).collect());
        if !route.iter().copied().eq(transfers.links(index)) {
            let problem = format!(
                "SimGrid has one route for a pair, and messages from {from} to {to} take two"
            );
            return Err(FormatError::Invalid(problem));
        }
    }
    Ok(routes)
}

/// A transfer's index is its tag.
fn program(transfers: &Transfers, bytes: u64, hosts: &[Node], agenda: &Agenda) -> String {
    let rank = |node: Node| hosts.partition_point(|&host| host < node);
    let (own, mut open) = (rank(agenda.node), Vec::new());
    let mut text = format!("{own} init\n");
    let step = |&index: &u32| u64::from(transfers.get(index as usize).step);
    for together in agenda.transfers.chunk_by(|a, b| step(a) == step(b)) {
        let is_due = |index: &mut u32| transfers.get(*index as usize).due() <= step(&together[0]);
        let due: Vec<u32> = open.extract_if(.., is_due).collect();
        if open.is_empty() && !due.is_empty() {
            text += &format!("{own} waitall\n");
        }
        for &index in due.iter().filter(|_| !open.is_empty()) {
            let transfer = transfers.get(index as usize);
            text += &format!("{own} wait {} {} {index}\n", rank(transfer.from), rank(transfer.to));
        }
        for &index in together {
            let (transfer, size) = (
                transfers.get(index as usize),
                transfers.chunks(index as usize).len() as u64 * bytes,
            );
            let (verb, peer) = if transfer.from == agenda.node {
                ("isend", transfer.to)
            } else {
                ("irecv", transfer.from)
            };
            text += &format!("{own} {verb} {} {index} {size} 2\n", rank(peer));
        }
        open.extend(together);
    }
    format!("{text}{own} waitall\n{own} finalize\n")
}

/// SimGrid gives a flow a share that is inverse to its *penalty*: the sum, over its links, of the
/// latency and of `weight-S` over the bandwidth. For plain max-min fairness, each route is padded to
/// the same penalty with links that neither delay a flow nor limit it.
fn platform(
    network: &Network,
    hardware: &Hardware,
    hosts: &[Node],
    routes: &BTreeMap<Link, Vec<Link>>,
) -> String {
    let speeds = [false, true].map(|is_external| hardware.speed(is_external));
    let fastest = speeds[0].bandwidth().max(speeds[1].bandwidth());
    let weight = fastest * speeds[0].latency().max(speeds[1].latency()).max(1.0);
    let hops = |route: &Vec<Link>| {
        let external =
            route.iter().filter(|&&(from, to)| network.topology().is_external(from, to)).count();
        [route.len() - external, external]
    };
    let penalty = |hops: [usize; 2]| -> f64 {
        (0..2)
            .map(|at| hops[at] as f64 * (speeds[at].latency() + weight / speeds[at].bandwidth()))
            .sum()
    };
    let shapes: BTreeSet<[usize; 2]> = routes.values().map(hops).collect();
    let highest = shapes.iter().copied().map(penalty).fold(0.0, f64::max);
    let padding = |hops: [usize; 2]| {
        let limit = (0..2)
            .filter(|&at| hops[at] > 0)
            .map(|at| speeds[at].bandwidth())
            .fold(fastest, f64::min);
        let missing = (highest - penalty(hops)) / weight;
        let copies = (missing * limit - 1e-9).ceil().max(0.0);
        (format!("pad-{}-{}", hops[0], hops[1]), copies as usize, copies / missing)
    };

    let mut text = String::from(
        "<?xml version='1.0'?>\n<!DOCTYPE platform SYSTEM \"https://simgrid.org/simgrid.dtd\">\n<platform version=\"4.1\">\n<config>\n",
    );
    text.extend(OPTIONS.map(|(key, value)| format!("<prop id=\"{key}\" value=\"{value}\"/>\n")));
    text += &format!(
        "<prop id=\"network/weight-S\" value=\"{weight:e}\"/>\n</config>\n<zone id=\"network\" routing=\"Full\">\n"
    );
    text.extend(hosts.iter().map(|node| format!("<host id=\"node-{node}\" speed=\"1Gf\"/>\n")));
    let link = |name: &str, bandwidth: f64, latency: f64, policy: &str| {
        format!(
            "<link id=\"{name}\" bandwidth=\"{bandwidth:e}Bps\" latency=\"{latency:e}s\" sharing_policy=\"{policy}\"/>\n"
        )
    };
    for (low, high) in
        routes.values().flatten().map(|&(a, b)| (a.min(b), a.max(b))).collect::<BTreeSet<Link>>()
    {
        let speed = hardware.link(network, (low, high));
        text +=
            &link(&format!("link-{low}-{high}"), speed.bandwidth(), speed.latency(), "SPLITDUPLEX");
    }
    text += &link("overhead", fastest, hardware.overhead(), "FATPIPE");
    for (name, _, bandwidth) in shapes.into_iter().map(padding).filter(|padding| padding.1 > 0) {
        text += &link(&name, bandwidth, 0.0, "FATPIPE");
    }
    for ((from, to), route) in routes {
        text += &format!("<route src=\"node-{from}\" dst=\"node-{to}\" symmetrical=\"NO\">");
        for &(a, b) in route {
            let direction = if a < b { "UP" } else { "DOWN" };
            text += &format!(
                "<link_ctn id=\"link-{}-{}\" direction=\"{direction}\"/>",
                a.min(b),
                a.max(b)
            );
        }
        let (name, copies, _) = padding(hops(route));
        text += &format!("<link_ctn id=\"{name}\"/>").repeat(copies);
        text += if hardware.overhead() > 0.0 {
            "<link_ctn id=\"overhead\"/></route>\n"
        } else {
            "</route>\n"
        };
    }
    text + "</zone>\n</platform>\n"
}
