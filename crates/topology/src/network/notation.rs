//! Addresses as people write them.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::{Layout, Network, Node, TopologyError};

/// The names that a file gave the nodes.
#[derive(Debug)]
pub(crate) struct Names {
    by_address: Vec<String>,
    addresses: FxHashMap<String, Node>,
}

impl Network {
    /// Gives the nodes names, by address. They can then be typed wherever an address can.
    pub fn with_names(mut self, by_address: Vec<String>) -> Self {
        let addresses = by_address.iter().cloned().zip((0..self.nodes()).map(Node)).collect();
        self.names = (!by_address.is_empty()).then(|| Arc::new(Names { by_address, addresses }));
        self
    }

    /// The name of a node, if the nodes have names.
    pub fn name_of(&self, node: Node) -> Option<&str> {
        self.intact().names.as_ref()?.by_address.get(node.index()).map(String::as_str)
    }

    /// The node with this name. A name that is also an address must stand in single quotes.
    pub fn named(&self, text: &str) -> Option<Node> {
        let addresses = &self.intact().names.as_ref()?.addresses;
        let is_address = digits(text, 10).is_some_and(|address| address < self.nodes());
        let quoted = || addresses.get(text.strip_prefix('\'')?.strip_suffix('\'')?);
        addresses.get(text).filter(|_| !is_address).or_else(quoted).copied()
    }

    /// Reads a name, a decimal, `0b` or `0x` address or, on an HHC, `alpha.beta` in binary.
    pub fn parse_node(&self, text: &str) -> Result<Node, TopologyError> {
        let text = text.trim();
        if let Some(node) = self.named(text) {
            return Ok(node);
        }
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
            if let Some(name) = self.name_of(Node(0)) {
                forms += &format!(", or a name such as `{name}`, in its own letter case");
            }
            return Err(TopologyError::Notation { text: text.to_owned(), forms });
        };
        self.node(address)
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
