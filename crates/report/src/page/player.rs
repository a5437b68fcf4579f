//! The data that the player in the page steps through.

use std::collections::{BTreeMap, HashMap};

use cubenet_verify::collective::{Action, Transfers};
use serde_json::{Value, json};

use crate::layout::{Layout, Point};
use crate::{ReportError, Scene, TracedExchange};

/// One exchange or collective for the page's player.
#[derive(Clone, Debug)]
pub struct Player {
    pub(super) name: String,
    /// JSON, as `Scene` in stage.js describes it.
    pub(super) data: String,
}

impl Player {
    /// The most nodes on which single messages can be followed by eye.
    pub const MAX_NODES: u64 = 128;

    /// An exchange that the page's menu calls `name`.
    pub fn new(
        name: &str,
        scene: &Scene,
        traffic: &TracedExchange,
        in_binary: bool,
    ) -> Result<Self, ReportError> {
        let (mut messages, mut by_line) = (Vec::new(), HashMap::new());
        for (message, path) in traffic.trace.messages().filter(|(_, path)| path.len() > 1) {
            by_line.insert(message.line, messages.len());
            let path: Vec<u64> = path.iter().map(|node| node.0).collect();
            messages.push((message.task, message.start, path));
        }
        let mut collisions = Vec::new();
        traffic.each_collision(|found| {
            let [first, second] = found.messages.map(|message| by_line[&message.line]);
            collisions.push((found.clock, found.link.0.0, found.link.1.0, first, second));
        });
        collisions.sort_unstable();
        let mut rounds: Vec<(i64, u64)> =
            traffic.round_starts().into_iter().map(|(round, start)| (start, round)).collect();
        rounds.sort_unstable();
        let traffic = json!({
            "model": traffic.model.name(),
            "tasks": traffic.tasks,
            "rounds": Vec::from_iter(rounds.into_iter().map(|(start, _)| start)),
            "messages": messages,
            "collisions": collisions,
        });
        Self::on_stage(name, scene, traffic, in_binary)
    }

    /// The transfers of a collective, whose tasks are the groups of the scene.
    pub fn of_collective(
        name: &str,
        scene: &Scene,
        transfers: &Transfers,
        in_binary: bool,
    ) -> Result<Self, ReportError> {
        let pieces_of = |index: usize| {
            let sent = transfers.get(index);
            transfers.chunks(index).iter().map(move |it| (sent.task, it.chunk, sent.part))
        };
        let mut pieces = BTreeMap::from_iter(
            (0..transfers.iter().len()).flat_map(pieces_of).map(|piece| (piece, 0)),
        );
        pieces.values_mut().zip(0u32..).for_each(|(own, number)| *own = number);
        let mut messages = Vec::new();
        for (index, sent) in transfers.iter().enumerate() {
            if let Some((a, b)) = transfers.links(index).find(|&(a, b)| !scene.has_link(a, b)) {
                return Err(ReportError::Invalid(format!("there is no link from {a} to {b}")));
            }
            let path = Vec::from_iter(
                [sent.from.0].into_iter().chain(transfers.links(index).map(|link| link.1.0)),
            );
            let carried = Vec::from_iter(pieces_of(index).map(|piece| pieces[&piece]));
            messages.push((
                sent.task,
                sent.step,
                path,
                (sent.span.max(1), carried, sent.action == Action::Add),
            ));
        }
        let traffic = json!({
            "model": "",
            "tasks": Vec::from_iter((0..scene.groups.len()).map(|task| task.to_string())),
            "rounds": [],
            "messages": messages,
            "collisions": [],
            "pieces": Vec::from_iter(pieces.into_keys()),
            "ranks": Vec::from_iter(scene.groups.iter().map(|(_, nodes)| nodes)),
        });
        Self::on_stage(name, scene, traffic, in_binary)
    }

    /// Adds the drawing of the network to the data of its traffic.
    fn on_stage(
        name: &str,
        scene: &Scene,
        traffic: Value,
        in_binary: bool,
    ) -> Result<Self, ReportError> {
        ReportError::limit("nodes", scene.nodes, Self::MAX_NODES)?;
        scene.check()?;
        let layout = Layout::of(scene);
        let short = |(x, y): Point| [x, y].map(|at| (at * 1000.0).round() / 1000.0);
        let (labels, disc_labels) = scene.labels(in_binary);
        let nodes = (0..).zip(&layout.nodes).map(|(node, &at)| {
            let state = if scene.dead_nodes.contains(&node) {
                "dead"
            } else if scene.groups.iter().any(|(_, members)| members.contains(&node)) {
                "member"
            } else if scene.busy.contains(&node) {
                "busy"
            } else if node >= scene.nodes - scene.switches {
                "switch"
            } else {
                "free"
            };
            json!({ "at": short(at), "state": state, "label": labels[node as usize], "name": scene.address(node, in_binary) })
        });
        let links = |links: &[(u64, u64)]| -> Vec<_> {
            let points = |a, b| layout.curve(a, b).into_iter().map(short).collect::<Vec<_>>();
            links.iter().map(|&(a, b)| json!({ "ends": [a, b], "points": points(a, b) })).collect()
        };
        let data = json!({
            "size": short(layout.size),
            "radius": layout.radius,
            "discs": layout.discs.iter().map(|&(at, radius)| (short(at), radius)).collect::<Vec<_>>(),
            "discLabels": &disc_labels[..disc_labels.len().min(layout.discs.len())],
            "nodes": nodes.collect::<Vec<_>>(),
            "links": links(&scene.links),
            "deadLinks": links(&scene.dead_links),
            "traffic": traffic,
        });
        // Inside a script element, `<` could begin its end tag.
        Ok(Self { name: name.to_owned(), data: data.to_string().replace('<', "\\u003c") })
    }

    /// What it adds to the page.
    pub fn bytes(&self) -> usize {
        self.data.len()
    }
}
