//! Nodes as people write them.
//!
//! Every node has an *address*, which results and traces show, and a *number*, which people type. The two differ
//! only where a file numbers its nodes otherwise than from 0 without gaps.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::{Layout, Network, Node, TopologyError};

/// What a file calls the nodes. Each pair of tables is empty if the file has nothing of the kind.
#[derive(Debug, Default)]
pub(super) struct Names {
    names: Vec<String>,
    by_name: FxHashMap<String, Node>,
    numbers: Vec<u64>,
    by_number: BTreeMap<u64, Node>,
}

impl Network {
    /// Says what the nodes are called, by address. A node has one number, or any names, or both, and no two nodes
    /// share one. If some have numbers, the others get the next higher ones.
    pub fn with_labels(mut self, numbers: &[Option<u64>], names: Vec<Vec<String>>) -> Self {
        let mut own = Names::default();
        if numbers.iter().zip(0..).any(|(number, address)| number.is_some_and(|it| it != address)) {
            let mut unused =
                numbers.iter().flatten().max().map_or(0, |most| most.saturating_add(1))..;
            own.numbers = numbers.iter().filter_map(|it| it.or_else(|| unused.next())).collect();
            own.by_number = own.numbers.iter().copied().zip((0..).map(Node)).collect();
        }
        if names.iter().any(|names| !names.is_empty()) {
            for (names, node) in names.into_iter().zip((0..).map(Node)) {
                own.names.push(names.first().cloned().unwrap_or_default());
                own.by_name.extend(names.into_iter().map(|name| (name, node)));
            }
        }
        self.names = Some(Arc::new(own));
        self
    }

    fn labels(&self) -> Option<&Names> {
        self.intact().names.as_deref()
    }

    /// Whether any node has a name.
    pub fn has_names(&self) -> bool {
        self.labels().is_some_and(|labels| !labels.names.is_empty())
    }

    /// Whether some node's number is not its address.
    pub fn is_renumbered(&self) -> bool {
        self.labels().is_some_and(|labels| !labels.numbers.is_empty())
    }

    /// The first name of a node, if it has any.
    pub fn name_of(&self, node: Node) -> Option<&str> {
        self.labels()?.names.get(node.index()).map(String::as_str).filter(|name| !name.is_empty())
    }

    /// The node with this name, which may stand in single quotes.
    pub fn named(&self, text: &str) -> Option<Node> {
        let by_name = &self.labels()?.by_name;
        let quoted = || by_name.get(text.strip_prefix('\'')?.strip_suffix('\'')?);
        by_name.get(text).or_else(quoted).copied()
    }

    /// The number by which people know a node.
    #[inline]
    pub fn number_of(&self, node: Node) -> u64 {
        self.labels().and_then(|labels| labels.numbers.get(node.index()).copied()).unwrap_or(node.0)
    }

    /// The node with this number.
    pub fn numbered(&self, number: u64) -> Result<Node, TopologyError> {
        let Some(Names { by_number, .. }) = self.labels().filter(|_| self.is_renumbered()) else {
            return self.node(number);
        };
        by_number.get(&number).copied().ok_or_else(|| {
            let [first, last] = [by_number.keys().next(), by_number.keys().next_back()]
                .map(|end| end.copied().unwrap_or(0));
            TopologyError::Malformed(format!(
                "there is no node {number}: nodes keep the numbers of their file, which lie from {first} to {last}"
            ))
        })
    }

    /// The nodes whose numbers lie in a range, which must not run backward, in that order.
    pub fn numbered_within(
        &self,
        range: RangeInclusive<u64>,
    ) -> Box<dyn Iterator<Item = Node> + '_> {
        match self.labels().filter(|_| self.is_renumbered()) {
            Some(labels) => Box::new(labels.by_number.range(range).map(|(_, &node)| node)),
            None => Box::new(range.map(Node)),
        }
    }

    /// Reads a name, a decimal, `0b` or `0x` number or, on an HHC, `alpha.beta` in binary.
    pub fn parse_node(&self, text: &str) -> Result<Node, TopologyError> {
        let text = text.trim();
        self.named(text).map_or_else(|| self.numbered(self.parse_number(text)?), Ok)
    }

    /// Reads any of those forms but a name, whether or not there is such a node.
    pub fn parse_number(&self, text: &str) -> Result<u64, TopologyError> {
        let hhc = self.layout().hhc();
        let address = match (text.split_once('.'), hhc) {
            // A beta of the wrong width is refused: `10.0` is as likely a spreadsheet's ten.
            (Some((alpha, beta)), Some(hhc)) if beta.len() == hhc.m() as usize => digits(alpha, 2)
                .and_then(|alpha| {
                    alpha.checked_mul(hhc.cluster_size())?.checked_add(digits(beta, 2)?)
                }),
            _ => match text.get(..2) {
                Some("0b" | "0B") => digits(&text[2..], 2),
                Some("0x" | "0X") => digits(&text[2..], 16),
                _ => digits(text, 10),
            },
        };
        let Some(address) = address else {
            let mut forms = "a decimal address, 0b... or 0x...".to_owned();
            if let Some(hhc) = hhc {
                forms += &format!(", or alpha.beta in binary with {} digits of beta", hhc.m());
            }
            if let Some(name) =
                self.labels().and_then(|it| it.names.iter().find(|name| !name.is_empty()))
            {
                forms += &format!(", or a name such as `{name}`, in its own letter case");
            }
            return Err(TopologyError::Notation { text: text.to_owned(), forms });
        };
        Ok(address)
    }

    /// The bits of each field of an address, highest first. Only an HHC has two fields.
    pub fn field_widths(&self) -> Vec<u32> {
        match self.layout() {
            Layout::Hhc(hhc) => vec![hhc.alpha_bits(), hhc.m()],
            Layout::DualCube(cube) => vec![1, cube.m(), cube.m()],
            _ => vec![self.address_bits().max(1)],
        }
    }

    /// An address in binary, with a dot between its fields.
    pub fn fields(&self, node: Node) -> String {
        node.in_fields(&self.field_widths())
    }
}

fn digits(text: &str, radix: u32) -> Option<u64> {
    u64::from_str_radix(&text.replace('_', ""), radix).ok()
}
