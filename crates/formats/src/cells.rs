//! The numbers and addresses in the cells of a table.

use cubenet_topology::{Network, Node};

use crate::delimited::excerpt;

/// Reads `1`, `1.0`, `1,0` or `1e+00`.
pub(crate) fn whole<T: std::str::FromStr>(text: &str) -> Result<T, String> {
    let (digits, zeros) = text.split_once(['.', ',']).unwrap_or((text, ""));
    match digits.parse() {
        Ok(_) if zeros == "000" && digits.len() <= 3 && digits != "0" => {
            Err(format!("`{text}` could be {digits} or {digits}000: write one of those"))
        }
        Ok(number) if zeros.bytes().all(|digit| digit == b'0') => Ok(number),
        _ => without_exponent(text).and_then(|digits| digits.parse().ok()).ok_or_else(|| {
            format!(
                "`{}` is not a whole number in range: write all its digits, at most 18, as in 12",
                excerpt(text)
            )
        }),
    }
}

/// A whole number from 0.
pub(crate) fn count(text: &str) -> Result<u64, String> {
    u64::try_from(whole::<i64>(text)?)
        .map_err(|_| format!("`{text}` is negative: write a whole number from 0"))
}

/// R writes 100000 as `1e+05`. The digits are moved as text, so nothing is rounded.
fn without_exponent(text: &str) -> Option<String> {
    let (mantissa, exponent) = text.split_once("e+").or_else(|| text.split_once("E+"))?;
    let (digits, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    digits.parse::<i64>().ok()?;
    let places = usize::from(exponent.parse::<u8>().ok()?);
    // From 12 digits on, a spreadsheet saves a rounded number in this form.
    let rounded = places > 10 && fraction.len() < places;
    let fraction = fraction.trim_end_matches('0');
    (!rounded && fraction.len() <= places).then(|| format!("{digits}{fraction:0<places$}"))
}

/// Reads addresses, and makes sure that a dot means one thing in the whole file.
pub(crate) struct Addresses<'a> {
    network: &'a Network,
    alpha_beta: Option<String>,
    decimal: Option<String>,
}

impl<'a> Addresses<'a> {
    pub(crate) fn new(network: &'a Network) -> Self {
        Self { network, alpha_beta: None, decimal: None }
    }

    /// A node of a trace, which is a name or an address. One past the last node is well formed: it is for the
    /// check to report.
    #[inline]
    pub(crate) fn node(&mut self, text: &str) -> Result<Node, String> {
        match text.parse() {
            Ok(address) if address < self.network.nodes() => Ok(Node(address)),
            _ => self.network.named(text).map_or_else(|| self.other_notation(text).map(Node), Ok),
        }
    }

    /// A processor, by its name or by the number that people know it by.
    pub(crate) fn processor(&mut self, text: &str) -> Result<Node, String> {
        let node = match self.network.named(text) {
            Some(node) => Ok(node),
            None => self.network.numbered(text.parse().or_else(|_| self.other_notation(text))?),
        };
        node.and_then(|node| self.network.processor(node.0)).map_err(|error| error.to_string())
    }

    /// An address that must be one of the network.
    pub(crate) fn existing(&mut self, text: &str) -> Result<Node, String> {
        let address = self.node(text)?.0;
        self.network.node(address).map_err(|error| error.to_string())
    }

    fn other_notation(&mut self, text: &str) -> Result<u64, String> {
        let (node, example) = match self.network.parse_number(text) {
            Ok(address) => (address, &mut self.alpha_beta),
            Err(error) => match whole(text) {
                Ok(address) => (address, &mut self.decimal),
                Err(_) => return Err(error.to_string().replacen(text, &excerpt(text), 1)),
            },
        };
        if node != 0 && text.contains('.') {
            example.get_or_insert_with(|| excerpt(text));
        }
        match (&self.alpha_beta, &self.decimal) {
            (Some(alpha_beta), Some(decimal)) => Err(format!(
                "it is ambiguous to mix `{alpha_beta}`, which reads as alpha.beta, with \
                 `{decimal}`, which does not: write decimal addresses without a dot"
            )),
            _ => Ok(node),
        }
    }

    /// A source or a destination, which should be the node at that `end` of the path.
    pub(crate) fn end(&mut self, text: &str, end: Option<&Node>) -> Result<Node, String> {
        let node = self.node(text)?;
        match end {
            Some(&end) if end != node && whole(text) == Ok(end.0) => Err(format!(
                "`{}` is ambiguous: as alpha.beta it is node {node}, but the path has {end}; write \
                 decimal addresses without a dot",
                excerpt(text)
            )),
            _ => Ok(node),
        }
    }

    /// Reads `0 1 3` or `[0, 1, 3]`.
    pub(crate) fn path(&mut self, text: &str, path: &mut Vec<Node>) -> Result<(), String> {
        let list = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        let list = list.map(|list| list.replace(',', " "));
        path.clear();
        for word in list.as_deref().unwrap_or(text).split_whitespace() {
            path.push(self.node(word).map_err(|problem| problem + "; spaces separate the nodes")?);
        }
        Ok(())
    }
}
