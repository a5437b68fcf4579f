//! Draws a scene as nodes and links, coloured by groups, loads or collisions.

use std::collections::BTreeMap;

use cubenet_plot::{Diagram, Dot, Figure, WireLook};
use cubenet_verify::CollisionModel;

use crate::layout::Layout;
use crate::{Picture, ReportError, Scene, TracedExchange};

/// Numbers to colour the network by.
#[derive(Default)]
pub(crate) struct Values {
    label: String,
    /// By directed link. The half of a link next to a node shows what leaves that node.
    links: Option<BTreeMap<(u64, u64), f64>>,
    nodes: Option<BTreeMap<u64, f64>>,
}

impl Values {
    fn on_links(label: &str, links: BTreeMap<(u64, u64), f64>) -> Self {
        Self { label: label.to_owned(), links: Some(links), nodes: None }
    }

    pub(crate) fn of_loads(loads: &[(u64, u64, f64)], unit: &str) -> Self {
        let links = loads.iter().map(|&(from, to, load)| ((from, to), load)).collect();
        Self::on_links(&format!("{unit} leaving by a link"), links)
    }

    pub(crate) fn of_messages(traffic: &TracedExchange) -> Self {
        Self::on_links("messages leaving by a link", traffic.loads())
    }

    pub(crate) fn of_collisions(traffic: &TracedExchange) -> Self {
        let (mut links, mut nodes) = (BTreeMap::new(), BTreeMap::new());
        let mut total = 0u64;
        traffic.each_collision(|collision| {
            let (from, to) = (collision.link.0.0, collision.link.1.0);
            total += 1;
            *nodes.entry(to).or_default() += 1.0;
            *links.entry((from, to)).or_default() += 1.0;
            if traffic.model == CollisionModel::HalfDuplex {
                *links.entry((to, from)).or_default() += 1.0;
            }
        });
        let label = |place: &str| format!("collisions {place} ({total} in all)");
        match traffic.model {
            CollisionModel::Node => {
                Self { label: label("entering a node"), links: None, nodes: Some(nodes) }
            }
            CollisionModel::HalfDuplex => Self::on_links(&label("on a link"), links),
            _ => Self::on_links(&label("leaving by a link"), links),
        }
    }
}

pub(crate) fn draw(
    picture: &Picture,
    scene: &Scene,
    values: Option<Values>,
) -> Result<Figure, ReportError> {
    let (layout, values) = (Layout::of(scene), values.unwrap_or_default());
    let mut diagram = Diagram::default();
    (diagram.size, diagram.radius) = (layout.size, layout.radius);
    (diagram.title, diagram.style) = (picture.title.clone(), picture.style.clone());
    diagram.value_axis = picture.value_axis.clone();
    diagram.value_axis.label.get_or_insert(values.label);
    let labels;
    (labels, diagram.disc_labels) = scene.labels(picture.in_binary);
    for ((node, &at), label) in (0..).zip(&layout.nodes).zip(labels) {
        let mut dot = Dot::default();
        (dot.at, dot.label) = (at, label);
        dot.value = values.nodes.as_ref().map(|nodes| nodes.get(&node).copied().unwrap_or(0.0));
        diagram.dots.push(dot);
    }
    super::nodes::mark(scene, &mut diagram);

    for &(a, b) in &scene.links {
        let curve = layout.curve(a, b);
        let Some(links) = &values.links else {
            diagram.wires.push((curve, WireLook::Plain));
            continue;
        };
        let middle = curve.len() / 2;
        for (link, half) in [((a, b), &curve[..=middle]), ((b, a), &curve[middle..])] {
            let value = links.get(&link).copied().unwrap_or(0.0);
            diagram.wires.push((half.to_vec(), WireLook::Value(value)));
        }
    }
    let dead = scene.dead_links.iter().map(|&(a, b)| (layout.curve(a, b), WireLook::Broken));
    diagram.wires.extend(dead);
    if !scene.dead_links.is_empty() {
        diagram.wire_legend.push((WireLook::Broken, "dead link".to_owned()));
    }
    for (number, route) in picture.routes.iter().enumerate() {
        for hop in route.windows(2) {
            if !scene.has_link(hop[0], hop[1]) {
                return Err(ReportError::Invalid(format!(
                    "there is no link from {} to {}",
                    hop[0], hop[1]
                )));
            }
            diagram.wires.push((layout.curve(hop[0].0, hop[1].0), WireLook::Arrow(number)));
        }
        if let [first, .., last] = route[..] {
            let ([first, last], hops) =
                ([first, last].map(|end| scene.address(end.0, picture.in_binary)), route.len() - 1);
            let name = format!("{first} to {last}: {hops} hop{}", if hops == 1 { "" } else { "s" });
            diagram.wire_legend.push((WireLook::Arrow(number), name));
        }
    }
    diagram.discs = layout.discs;
    Ok(diagram.draw()?)
}
