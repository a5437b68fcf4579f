//! Whether the labels of a file's nodes are numbers or names, and what each node can then be called.

use cubenet_topology::{Network, Node};
use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::FormatError;
use crate::delimited::excerpt;

#[derive(Clone, Default)]
pub(super) struct NodeFacts {
    pub(super) name: Option<String>,
    pub(super) cluster: Option<String>,
    pub(super) is_switch: bool,
    pub(super) is_terminal: Option<bool>,
}

/// A label as a number: `7`, `0b111`, `0x7`, or a spreadsheet's `7.0` or `7e0`.
pub(super) fn number(label: &str) -> Option<u64> {
    let whole = |number: &f64| number.fract() == 0.0 && (0.0..1e15).contains(number);
    let radix = [("0b", 2), ("0x", 16)]
        .into_iter()
        .find_map(|(prefix, radix)| u64::from_str_radix(label.strip_prefix(prefix)?, radix).ok());
    radix
        .or(label.parse().ok())
        .or_else(|| label.parse().ok().filter(whole).map(|number| number as u64))
}

/// A label that is a number in its one plain form: `7`, and not `07`.
pub(super) fn plain_number(label: &str) -> Option<u64> {
    label.parse().ok().filter(|&number: &u64| number < 1 << 62 && number.to_string() == label)
}

/// The numbers of the labels, if all are numbers, or all are like igraph's `n7`. Ids must be plain ones.
pub(super) fn numbers(labels: &[String], are_ids: bool) -> Result<Option<Vec<u64>>, FormatError> {
    let prefixed = |label: &String| plain_number(label.strip_prefix('n')?);
    let read = if are_ids { plain_number } else { number };
    let numbers: Option<Vec<u64>> = labels.iter().map(|label| read(label)).collect();
    let Some(numbers) = numbers.or_else(|| labels.iter().map(prefixed).collect()) else {
        return Ok(None);
    };
    // A spreadsheet may write 1 as 1.0, but never as 01.
    let zeros = |label: &str| {
        label.trim_start_matches('n').bytes().take_while(|&digit| digit == b'0').count()
    };
    let is_digits =
        |label: &str| label.trim_start_matches('n').bytes().all(|byte| byte.is_ascii_digit());
    let mut first = FxHashMap::default();
    for (label, number) in labels.iter().zip(&numbers).filter(|(label, _)| is_digits(label)) {
        let other: &str = first.entry(number).or_insert(label);
        if zeros(other) != zeros(label) {
            return Err(FormatError::Invalid(format!(
                "`{other}` and `{label}` could be one node or two: set `names = true` if they are \
                 two, and otherwise write them alike"
            )));
        }
    }
    Ok(Some(numbers))
}

/// What each node can be called, in the order of the labels.
pub(super) struct Naming {
    numbers: Vec<Option<u64>>,
    names: Vec<Vec<String>>,
    /// Whether the nodes are ordered as they appear.
    are_as_listed: bool,
    /// A name that could not be given, since it would stand for two nodes.
    clash: Option<String>,
}

impl Naming {
    /// `numbers` are those of the labels, if all have one. The attribute `name` or `label` gives a further name.
    pub(super) fn new(labels: &[String], numbers: Option<Vec<u64>>, facts: &[NodeFacts]) -> Self {
        let are_as_listed = numbers.is_none();
        let is_name = |label: &&String| are_as_listed || number(label).is_none();
        let mut names = Vec::from_iter(
            labels.iter().map(|it| Vec::from_iter(Some(it).filter(is_name).cloned())),
        );
        let mut numbers: Vec<Option<u64>> = match numbers {
            Some(numbers) => numbers.into_iter().map(Some).collect(),
            None => labels.iter().map(|label| plain_number(label)).collect(),
        };
        // networkx counts the ids of GML itself, and puts the user's numbers into the labels.
        let own = Vec::from_iter(facts.iter().filter_map(|node| plain_number(node.name.as_ref()?)));
        if FxHashSet::from_iter(&own).len() == labels.len() {
            numbers = own.into_iter().map(Some).collect();
            names.iter_mut().for_each(|names| names.retain(|name| plain_number(name).is_none()));
            return Self { numbers, names, are_as_listed: false, clash: None };
        }
        let further = || {
            facts
                .iter()
                .zip(labels)
                .map(|(node, label)| node.name.as_ref().filter(|name| *name != label))
        };
        let mut uses = FxHashMap::<&String, u32>::default();
        further().flatten().for_each(|name| *uses.entry(name).or_default() += 1);
        labels.iter().for_each(|label| _ = uses.entry(label).and_modify(|uses| *uses += 1));
        let mut clash = None;
        for (name, names) in further().zip(&mut names) {
            match name {
                Some(name) if uses[name] > 1 || plain_number(name).is_some() => {
                    _ = clash.get_or_insert(excerpt(name))
                }
                name => names.splice(..0, name.cloned()).for_each(drop),
            }
        }
        Self { numbers, names, are_as_listed, clash }
    }

    /// `order` has the place of each address's label.
    pub(super) fn apply(&self, network: Network, order: &[usize]) -> Network {
        let numbers = Vec::from_iter(order.iter().map(|&node| self.numbers[node]));
        network.with_labels(&numbers, order.iter().map(|&node| self.names[node].clone()).collect())
    }

    /// What a user should know of the names and numbers of the finished network.
    pub(super) fn notes(&self, network: &Network) -> Vec<String> {
        let (mut notes, nodes) = (Vec::new(), || (0..network.nodes()).map(Node));
        if let Some(name) = network.name_of(Node(0)).filter(|_| self.are_as_listed) {
            let order = if network.has_switches() {
                "as they appear, with the switches last"
            } else {
                "as they appear"
            };
            notes.push(format!(
                "nodes have names, so they are numbered {order}: `{}` is 0",
                excerpt(name)
            ));
        }
        let moved = nodes().find(|&node| network.number_of(node) != node.0);
        notes.extend(moved.map(|node| {
            let own = network.name_of(node).map_or(network.number_of(node).to_string(), excerpt);
            format!("a number that you type is the file's, but results and traces show addresses: node {own} has the address {node}")
        }));
        notes.extend(self.clash.iter().map(|name| {
            format!("labels that could mean two nodes are left out, such as `{name}`")
        }));
        let mut plain = FxHashMap::default();
        let twins = nodes().filter_map(|node| network.name_of(node)).find_map(|name| {
            let bare: String =
                name.to_lowercase().nfd().filter(|&c| !is_combining_mark(c)).collect();
            plain.insert(bare, name).map(|other| [other, name].map(excerpt))
        });
        notes.extend(twins.map(|[a, b]| {
            format!("`{a}` and `{b}` differ only in letter case or accents, and are two nodes")
        }));
        notes
    }
}
