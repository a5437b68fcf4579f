//! Addresses as people write them.

use crate::{Layout, Network, Node, TopologyError};

impl Network {
    /// Reads a decimal, `0b` or `0x` address or, on an HHC, `alpha.beta` in binary.
    pub fn parse_node(&self, text: &str) -> Result<Node, TopologyError> {
        let text = text.trim();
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
            return Err(TopologyError::Notation { text: text.to_owned(), forms });
        };
        self.node(address)
    }

    /// An address in binary, with a dot between its fields.
    pub fn fields(&self, node: Node) -> String {
        let widths = match self.layout() {
            Layout::Hhc(hhc) => vec![hhc.alpha_bits(), hhc.m()],
            Layout::DualCube(cube) => vec![1, cube.m(), cube.m()],
            _ => vec![self.address_bits().max(1)],
        };
        let binary = format!("{:0width$b}", node.0, width = widths.iter().sum::<u32>() as usize);
        let mut bits = binary.chars();
        let fields = widths.iter().map(|&width| bits.by_ref().take(width as usize).collect());
        fields.collect::<Vec<String>>().join(".")
    }
}

fn digits(text: &str, radix: u32) -> Option<u64> {
    u64::from_str_radix(&text.replace('_', ""), radix).ok()
}
