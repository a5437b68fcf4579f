//! What the attributes of nodes and links mean. They are the same in every format that has any.

use std::collections::BTreeSet;

use cubenet_text::{NOT_TEXT, Quantity, excerpt};
use cubenet_topology::Tabulated;
use rustc_hash::FxHashMap;

use super::labels::{NodeFacts, number};
use crate::FormatError;

/// GraphML's attribute for `switch` and `terminal`.
pub(super) const ROLE: &str = "cubenet_role";
/// A link's port at its lower address, and at its higher one.
pub(super) const PORTS: [&str; 2] = ["cubenet_low_port", "cubenet_high_port"];
/// A number without a unit is in bytes a second, or in seconds. Past these it was surely meant otherwise.
pub(super) const LEAST_BARE_BANDWIDTH: f64 = 1e6;
pub(super) const MOST_BARE_LATENCY: f64 = 1e-2;
/// The most unknown attributes that a note names.
const MAX_NAMED: usize = 8;

/// Where a file holds one part of a link's speed.
#[derive(Clone, Debug, Default)]
pub struct SpeedSource {
    /// The attribute or column, if it has not the usual name. An empty name stands for none.
    pub from: Option<String>,
    /// The unit of numbers that have none.
    pub unit: Option<String>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct LinkFacts {
    pub(super) bandwidth: Option<f64>,
    pub(super) lanes: Option<u32>,
    pub(super) latency: Option<f64>,
    pub(super) is_external: Option<bool>,
    pub(super) ports: [Option<u16>; 2],
}

pub(super) struct Attributes {
    /// By label.
    pub(super) nodes: FxHashMap<String, NodeFacts>,
    pub(super) links: Vec<LinkFacts>,
    /// Whether the file marks its terminals. Otherwise each processor that hangs on a switch is one.
    pub(super) marks_terminals: bool,
    /// Why the speeds cannot be read.
    pub(super) doubt: Option<String>,
    /// Of the bandwidth and the latency: where it stands, whether it was found, and whether without a unit.
    sources: [SpeedSource; 2],
    are_found: [bool; 2],
    are_bare: [bool; 2],
    left_out: BTreeSet<String>,
}

const PARTS: [(&str, Quantity, &str); 2] =
    [("bandwidth", Quantity::Bandwidth, "bytes a second"), ("latency", Quantity::Time, "seconds")];

fn flag(value: &str) -> Option<bool> {
    match value.to_lowercase().as_str() {
        "true" | "1" | "1.0" | "yes" => Some(true),
        "false" | "0" | "0.0" | "no" => Some(false),
        _ => None,
    }
}

impl Attributes {
    pub(super) fn new(sources: [SpeedSource; 2]) -> Self {
        Self {
            nodes: FxHashMap::default(),
            links: vec![LinkFacts::default()],
            marks_terminals: false,
            doubt: None,
            sources,
            are_found: [false; 2],
            are_bare: [false; 2],
            left_out: BTreeSet::new(),
        }
    }

    pub(super) fn node(&mut self, label: &str) -> &mut NodeFacts {
        self.nodes.entry(label.to_owned()).or_default()
    }

    /// `place` is where a link keeps the number of its facts, which is 0 until it has any.
    pub(super) fn link(&mut self, place: &mut u32) -> &mut LinkFacts {
        if *place == 0 {
            *place = self.links.len() as u32;
            self.links.push(LinkFacts::default());
        }
        &mut self.links[*place as usize]
    }

    pub(super) fn leave_out(&mut self, key: &str) {
        if self.left_out.len() < MAX_NAMED {
            self.left_out.insert(excerpt(key));
        }
    }

    pub(super) fn of_node(
        &mut self,
        label: &str,
        key: &str,
        value: &str,
        line: u64,
    ) -> Result<(), FormatError> {
        match (key.to_lowercase().as_str(), value.trim()) {
            (_, "") => {}
            ("name" | "label" | "cluster", value)
                if value.contains(char::REPLACEMENT_CHARACTER) =>
            {
                return Err(FormatError::at(line, NOT_TEXT));
            }
            ("name", value) => self.node(label).name = Some(value.to_owned()),
            ("label", value) => _ = self.node(label).name.get_or_insert_with(|| value.to_owned()),
            ("cluster", value) => {
                self.node(label).cluster =
                    Some(number(value).map_or(value.to_owned(), |it| it.to_string()))
            }
            ("switch", value) if flag(value).is_some() => {
                self.node(label).is_switch = flag(value) == Some(true)
            }
            ("terminal", value) if flag(value).is_some() => {
                self.node(label).is_terminal = flag(value)
            }
            (ROLE, role @ ("switch" | "terminal")) => {
                self.marks_terminals = true;
                self.of_node(label, role, "true", line)?;
            }
            (ROLE, _) => {
                return Err(FormatError::at(line, format!("`{ROLE}` is `switch` or `terminal`")));
            }
            _ => self.leave_out(key),
        }
        Ok(())
    }

    /// False if the key means nothing here.
    pub(super) fn of_link(
        &mut self,
        link: &mut u32,
        line: u64,
        key: &str,
        value: &str,
    ) -> Result<bool, FormatError> {
        let value = value.trim();
        let is_part = |part: usize| {
            self.sources[part].from.as_deref().unwrap_or(PARTS[part].0).eq_ignore_ascii_case(key)
        };
        let whole = |most: u64| {
            let problem =
                format!("`{key}` is a whole number up to {most}, and not `{}`", excerpt(value));
            number(value).filter(|&it| it <= most).ok_or_else(|| FormatError::at(line, problem))
        };
        match key.to_lowercase().as_str() {
            "" => return Ok(false),
            _ if is_part(0) => self.link(link).bandwidth = self.speed(0, value, line),
            _ if is_part(1) => self.link(link).latency = self.speed(1, value, line),
            _ if value.is_empty() => {}
            // The Topology Zoo's.
            "linkspeedraw" if self.sources[0].from.is_none() => {
                self.link(link).bandwidth = self.speed(0, &format!("{value} bit/s"), line)
            }
            "lanes" => self.link(link).lanes = Some(whole(1 << 20)? as u32),
            "external" if flag(value).is_some() => self.link(link).is_external = flag(value),
            key => match PORTS.iter().position(|name| *name == key) {
                Some(end) => {
                    self.link(link).ports[end] = Some(whole(Tabulated::MAX_PORTS - 1)? as u16)
                }
                None => return Ok(false),
            },
        }
        Ok(true)
    }

    /// Reads a bandwidth, which is part 0, or a latency.
    fn speed(&mut self, part: usize, value: &str, line: u64) -> Option<f64> {
        let ((name, quantity, usual_unit), unit) = (PARTS[part], &self.sources[part].unit);
        self.are_found[part] = true;
        // A decimal comma, unless it may part thousands.
        let decimals =
            |(_, after): (&str, &str)| after.bytes().take_while(u8::is_ascii_digit).count();
        let text = if value.split_once(',').map(decimals) == Some(3) {
            value.to_owned()
        } else {
            value.replace(',', ".")
        };
        let problem = match (text.parse::<f64>().is_ok(), unit) {
            _ if value.is_empty() => return None,
            (true, None) => {
                self.are_bare[part] = true;
                let is_likely =
                    |&it: &f64| [it >= LEAST_BARE_BANDWIDTH, it <= MOST_BARE_LATENCY][part];
                match quantity.parse(&text).filter(is_likely) {
                    Some(found) => return Some(found),
                    None => format!("is hardly in {usual_unit}: set `{name}_unit`"),
                }
            }
            (is_bare, unit) => {
                match quantity.parse(&(text + unit.as_deref().filter(|_| is_bare).unwrap_or(""))) {
                    Some(found) => return Some(found),
                    None => format!("cannot be read: write {quantity}"),
                }
            }
        };
        let advice = format!(
            "the {name} `{}` {problem}, or leave it out with `{name}_from = \"\"`",
            excerpt(value)
        );
        self.doubt_at(line, &advice);
        None
    }

    pub(super) fn doubt_at(&mut self, line: u64, problem: &str) {
        self.doubt.get_or_insert_with(|| FormatError::at(line, problem).to_string());
    }

    /// Fails for a key that changed nothing.
    pub(super) fn check_sources(&self) -> Result<(), FormatError> {
        for (part, (name, quantity, _)) in PARTS.into_iter().enumerate() {
            let SpeedSource { from, unit } = &self.sources[part];
            let wanted =
                from.as_deref().or(unit.as_ref().map(|_| name)).filter(|from| !from.is_empty());
            if let Some(unit) =
                unit.as_ref().filter(|unit| quantity.value(&format!("1 {unit}")).is_none())
            {
                return Err(FormatError::Invalid(format!(
                    "`{unit}` is no unit of {name}: write {quantity}"
                )));
            }
            if let Some(wanted) = wanted.filter(|_| !self.are_found[part]) {
                return Err(FormatError::Invalid(format!(
                    "no link has a `{wanted}`: set `{name}_from` to the attribute or column that holds it"
                )));
            }
        }
        Ok(())
    }

    pub(super) fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if !self.left_out.is_empty() {
            let names = Vec::from_iter(self.left_out.iter().map(String::as_str)).join("`, `");
            notes.push(format!("attributes are left out: `{names}`"));
        }
        let bare =
            PARTS.iter().zip(self.are_bare).filter(|(_, is_bare)| *is_bare && self.doubt.is_none());
        notes.extend(
            bare.map(|((name, _, unit), _)| format!("a {name} without a unit is read in {unit}")),
        );
        notes.extend(self.doubt.iter().map(|doubt| {
            format!("its speeds are unclear, so nothing can be timed on it: {doubt}")
        }));
        notes
    }
}
