//! All that a network says of its nodes and links, as attributes, and the four formats that hold them.

use std::io::{self, Write};

use cubenet_topology::{Network, Node, Port};
use quick_xml::escape::escape;
use serde_json::{Map, Value, json};

use super::attributes::{LEAST_BARE_BANDWIDTH, MOST_BARE_LATENCY, PORTS, ROLE};
use super::node_link::plain;

type Pairs = Vec<(&'static str, Value)>;

pub(super) struct Described<'a> {
    network: &'a Network,
    /// Whether a reader would not find the ports by itself.
    tells_ports: bool,
    tells_external: bool,
    /// Whether the ids are the names, which then give the nodes their order. Otherwise they are the numbers.
    ids_are_names: bool,
}

/// Whether each node's links fill its ports from 0, in ascending order of `node ^ neighbour`.
pub(super) fn has_usual_ports(network: &Network) -> bool {
    (0..network.nodes()).map(Node).all(|node| {
        let links = || network.neighbors(node);
        links().zip(0..).all(|((port, _), usual)| port == Port(usual))
            && links().is_sorted_by_key(|(_, next)| node.0 ^ next.0)
    })
}

impl<'a> Described<'a> {
    /// A format whose ids are numbers cannot take names as ids.
    pub(super) fn new(network: &'a Network, takes_names: bool) -> Self {
        let all_have_names = (0..network.nodes()).all(|node| network.name_of(Node(node)).is_some());
        Self {
            network,
            tells_ports: !has_usual_ports(network),
            tells_external: network.has_external_links(),
            ids_are_names: takes_names && all_have_names && !network.is_renumbered(),
        }
    }

    fn id(&self, node: Node) -> Value {
        let name = self.network.name_of(node).filter(|_| self.ids_are_names);
        name.map_or(self.network.number_of(node).into(), Value::from)
    }

    fn nodes(&self) -> impl Iterator<Item = (Value, Pairs)> {
        let network = self.network;
        (0..network.nodes()).map(Node).filter(|&node| network.is_alive(node)).map(move |node| {
            let role = match node.0 < network.processors() {
                true => network
                    .has_switches()
                    .then(|| ("terminal", network.switch_of(node).is_some().into())),
                false => Some(("switch", true.into())),
            };
            let name = network
                .name_of(node)
                .filter(|_| !self.ids_are_names)
                .map(|name| ("name", name.into()));
            let cluster = network.cluster_of(node).map(|home| ("cluster", home.0.into()));
            (self.id(node), [name, role, cluster].into_iter().flatten().collect())
        })
    }

    fn links(&self) -> impl Iterator<Item = ([Value; 2], Pairs)> {
        self.network.links().map(|(a, port, b)| {
            let (kind, mut pairs) = (self.network.link_kind(a, b), Pairs::new());
            // A reader would doubt such a number without its unit.
            let with_unit = |value: f64, is_odd: bool, unit: &str| {
                if is_odd { json!(format!("{value:e} {unit}")) } else { json!(value) }
            };
            let own = kind.speed;
            if own.bandwidth > 0.0 {
                pairs.push((
                    "bandwidth",
                    with_unit(own.bandwidth, own.bandwidth < LEAST_BARE_BANDWIDTH, "B/s"),
                ));
            }
            pairs.extend(
                (own.lanes != u32::from(own.bandwidth == 0.0)).then(|| ("lanes", own.lanes.into())),
            );
            pairs.extend(
                own.latency.map(|it| ("latency", with_unit(it, it > MOST_BARE_LATENCY, "s"))),
            );
            pairs.extend(self.tells_external.then(|| ("external", kind.is_external.into())));
            if self.tells_ports {
                let ports = [port, self.network.port_to(b, a).unwrap_or(port)];
                pairs.extend(PORTS.into_iter().zip(ports.map(|port| port.0.into())));
            }
            ([a, b].map(|end| self.id(end)), pairs)
        })
    }

    pub(super) fn node_link(&self, name: &str, mut out: impl Write) -> io::Result<()> {
        let mut list = |head: String, items: &mut dyn Iterator<Item = (Pairs, Pairs)>| {
            write!(out, "{head}")?;
            for (place, (ends, pairs)) in items.enumerate() {
                let object = Map::from_iter(
                    ends.into_iter().chain(pairs).map(|(key, value)| (key.to_owned(), value)),
                );
                write!(out, "{}\n  {}", if place > 0 { "," } else { "" }, Value::Object(object))?;
            }
            io::Result::Ok(())
        };
        let head = format!(
            r#"{{"directed": false, "multigraph": false, "graph": {}, "nodes": ["#,
            json!({ "name": name })
        );
        list(head, &mut self.nodes().map(|(id, pairs)| (vec![("id", id)], pairs)))?;
        let mut links =
            self.links().map(|([a, b], pairs)| (vec![("source", a), ("target", b)], pairs));
        list("\n], \"edges\": [".to_owned(), &mut links)?;
        writeln!(out, "\n]}}")
    }

    pub(super) fn dot(&self, name: &str, mut out: impl Write) -> io::Result<()> {
        let text = |value: &Value| match value {
            Value::Number(number) if number.is_u64() => number.to_string(),
            _ => format!("\"{}\"", plain(value).replace('\\', "\\\\").replace('"', "\\\"")),
        };
        let list = |pairs: Pairs| {
            let shape = pairs.iter().any(|pair| pair.0 == "switch").then(|| "shape=box".to_owned());
            let pairs = pairs.iter().map(|(key, value)| {
                format!("{}={}", if *key == "name" { "label" } else { key }, text(value))
            });
            Some(Vec::from_iter(shape.into_iter().chain(pairs)).join(", "))
                .filter(|it| !it.is_empty())
                .map_or(String::new(), |it| format!(" [{it}]"))
        };
        writeln!(out, "graph {} {{", text(&name.into()))?;
        self.nodes()
            .try_for_each(|(id, pairs)| writeln!(out, "  {}{};", text(&id), list(pairs)))?;
        self.links().try_for_each(|([a, b], pairs)| {
            writeln!(out, "  {} -- {}{};", text(&a), text(&b), list(pairs))
        })?;
        writeln!(out, "}}")
    }

    pub(super) fn gml(&self, name: &str, mut out: impl Write) -> io::Result<()> {
        // GML is ASCII, has no truth values, and needs a point in every real number.
        let letter = |c: char| {
            if (' '..='~').contains(&c) && !"\"&".contains(c) {
                c.to_string()
            } else {
                format!("&#{};", u32::from(c))
            }
        };
        let text = |value: &Value| match value {
            Value::String(text) => format!("\"{}\"", String::from_iter(text.chars().map(letter))),
            Value::Bool(flag) => u8::from(*flag).to_string(),
            Value::Number(number) if number.is_f64() => {
                format!("{:.16E}", number.as_f64().unwrap_or(0.0))
            }
            _ => value.to_string(),
        };
        let list = |pairs: Pairs| {
            String::from_iter(pairs.iter().map(|(key, value)| format!(" {key} {}", text(value))))
        };
        writeln!(out, "graph [\n  name {}", text(&name.into()))?;
        for (id, mut pairs) in self.nodes() {
            // networkx needs a label on every node.
            let label = pairs
                .extract_if(.., |pair| pair.0 == "name")
                .next()
                .map_or(plain(&id).into(), |pair| pair.1);
            writeln!(out, "  node [ id {id} label {}{} ]", text(&label), list(pairs))?;
        }
        self.links().try_for_each(|([a, b], pairs)| {
            writeln!(out, "  edge [ source {a} target {b}{} ]", list(pairs))
        })?;
        writeln!(out, "]")
    }

    pub(super) fn graphml(&self, name: &str, mut out: impl Write) -> io::Result<()> {
        let as_role = |pairs: Pairs| {
            let own = pairs.into_iter().filter(|pair| pair.1 != false || pair.0 != "terminal");
            Pairs::from_iter(own.map(|pair| {
                if ["switch", "terminal"].contains(&pair.0) { (ROLE, pair.0.into()) } else { pair }
            }))
        };
        let nodes = || self.nodes().map(|(id, pairs)| (id, as_role(pairs)));
        // By domain and name, the type of each attribute.
        let mut keys = std::collections::BTreeMap::from([(("graph", "name"), "string")]);
        for (domain, pairs) in
            nodes().map(|it| ("node", it.1)).chain(self.links().map(|it| ("edge", it.1)))
        {
            for (key, value) in pairs {
                let kind = match value {
                    Value::Bool(_) => "boolean",
                    Value::Number(number) => ["double", "long"][usize::from(number.is_u64())],
                    _ => "string",
                };
                keys.entry((domain, key))
                    .and_modify(|known| *known = if *known == kind { kind } else { "string" })
                    .or_insert(kind);
            }
        }
        writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        writeln!(out, r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns">"#)?;
        for ((domain, key), kind) in keys {
            writeln!(
                out,
                r#"  <key id="{domain}_{key}" for="{domain}" attr.name="{key}" attr.type="{kind}"/>"#
            )?;
        }
        let text = |value: &Value| escape(plain(value)).into_owned();
        let data = |domain: &str, pairs: Pairs| {
            String::from_iter(pairs.iter().map(|(key, value)| {
                format!(r#"<data key="{domain}_{key}">{}</data>"#, text(value))
            }))
        };
        let rest = |domain: &str, pairs: Pairs| {
            if pairs.is_empty() {
                "/>".to_owned()
            } else {
                format!(">{}</{domain}>", data(domain, pairs))
            }
        };
        writeln!(
            out,
            "  <graph edgedefault=\"undirected\">\n    {}",
            data("graph", vec![("name", name.into())])
        )?;
        nodes().try_for_each(|(id, pairs)| {
            writeln!(out, r#"    <node id="{}"{}"#, text(&id), rest("node", pairs))
        })?;
        for ([a, b], pairs) in self.links() {
            writeln!(
                out,
                r#"    <edge source="{}" target="{}"{}"#,
                text(&a),
                text(&b),
                rest("edge", pairs)
            )?;
        }
        writeln!(out, "  </graph>\n</graphml>")
    }
}
