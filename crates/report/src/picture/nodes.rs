//! How the nodes of a picture look: a colour for each task or group, and a shape for sources and
//! for destinations.

use std::collections::BTreeSet;

use cubenet_plot::{Diagram, DotLook};

use crate::Scene;
use crate::scene::{DESTINATIONS, SOURCES, TASK};

/// The shades that tell tasks apart in greyscale, where shapes are taken.
const SHADES: usize = 3;

/// The look of each of a scene's groups, and the legend's name for each colour.
fn looks(scene: &Scene) -> (Vec<(usize, DotLook)>, Vec<String>) {
    let (mut looks, mut names) = (Vec::new(), Vec::new());
    for (name, _) in &scene.groups {
        let task = |word: &str| name.strip_prefix(word)?.parse::<usize>().ok();
        let name = match [TASK, SOURCES, DESTINATIONS].into_iter().find_map(task) {
            Some(task) => scene
                .kinds
                .get(task)
                .map_or(format!("{TASK}{task}"), |kind| format!("{TASK}{task} ({kind})")),
            None => name.clone(),
        };
        if task(DESTINATIONS).is_none() || names.is_empty() {
            names.push(name);
        }
        let set = names.len() - 1;
        looks.push((
            set,
            match (task(SOURCES), task(DESTINATIONS)) {
                (Some(_), _) => DotLook::Square(Some(set)),
                (_, Some(_)) => DotLook::Diamond(Some(set)),
                _ => DotLook::Set(set),
            },
        ));
    }
    (looks, names)
}

pub(super) fn mark(scene: &Scene, diagram: &mut Diagram) {
    let (looks, names) = looks(scene);
    let has_sides = looks.iter().any(|(_, look)| matches!(look, DotLook::Square(_)));
    let is_grey = has_sides && diagram.style.greyscale;
    let numbered = names.len() > if is_grey { SHADES } else { Diagram::SETS };
    if numbered {
        diagram.dots.iter_mut().for_each(|dot| dot.label.clear());
        let kinds =
            Vec::from_iter(BTreeSet::from_iter(scene.kinds.iter().map(String::as_str))).join(", ");
        let kinds = if kinds.is_empty() { kinds } else { format!(" ({kinds})") };
        diagram
            .dot_legend
            .push((DotLook::Set(0), format!("nodes show the number of their group{kinds}")));
    } else {
        let sample = |set: usize| {
            looks
                .iter()
                .find(|look| look.0 == set && is_grey)
                .map_or(DotLook::Set(set), |look| look.1)
        };
        diagram
            .dot_legend
            .extend(names.into_iter().enumerate().map(|(set, name)| (sample(set), name)));
    }
    if has_sides {
        let shapes = [(DotLook::Square(None), "source"), (DotLook::Diamond(None), "destination")];
        diagram.dot_legend.extend(shapes.map(|(look, name)| (look, name.to_owned())));
    }

    let mut shared = BTreeSet::new();
    for (&(set, look), (_, nodes)) in looks.iter().zip(&scene.groups) {
        for &node in nodes {
            let dot = &mut diagram.dots[node as usize];
            if dot.look == DotLook::Plain {
                dot.look = look;
                if numbered {
                    dot.label = set.to_string();
                }
            } else if dot.look != look {
                shared.insert(node);
            }
        }
    }
    let switches = (scene.nodes.saturating_sub(scene.switches)..scene.nodes).collect();
    let others = [
        (DotLook::Crossed, "dead", &scene.dead_nodes),
        (DotLook::Shaded, "busy", &scene.busy),
        (DotLook::Box, "switch", &switches),
    ];
    for (look, name, nodes) in others {
        for &node in nodes {
            match &mut diagram.dots[node as usize].look {
                own @ DotLook::Plain => *own = look,
                own => shared.extend((*own != look && *own != DotLook::Crossed).then_some(node)),
            }
        }
        if diagram.dots.iter().any(|dot| dot.look == look) {
            diagram.dot_legend.push((look, name.to_owned()));
        }
    }
    if !(scene.groups.is_empty() && scene.busy.is_empty())
        && diagram.dots.iter().any(|dot| dot.look == DotLook::Plain)
    {
        diagram.dot_legend.push((DotLook::Plain, "free".to_owned()));
    }
    if let Some(first) = shared.first() {
        diagram.notes.push(format!(
            "nodes in several groups are drawn in the first: {} in all, the lowest {first}",
            shared.len()
        ));
    }
}
