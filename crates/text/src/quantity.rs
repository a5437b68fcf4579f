//! Sizes, bandwidths and times, typed with their units.

use std::fmt;

/// What a number measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    /// A whole number of bytes, from 1.
    Bytes,
    /// Bytes a second, above 0.
    Bandwidth,
    /// Seconds, from 0.
    Time,
}

const PREFIXES: [(&str, f64); 10] = [
    ("", 1.0),
    ("k", 1e3),
    ("K", 1e3),
    ("M", 1e6),
    ("G", 1e9),
    ("T", 1e12),
    ("Ki", (1u64 << 10) as f64),
    ("Mi", (1u64 << 20) as f64),
    ("Gi", (1u64 << 30) as f64),
    ("Ti", (1u64 << 40) as f64),
];
const SIZES: [(&str, f64); 3] = [("B", 1.0), ("byte", 1.0), ("bytes", 1.0)];
const RATES: [(&str, f64); 6] = [
    ("B/s", 1.0),
    ("Bps", 1.0),
    ("bytes/s", 1.0),
    ("bit/s", 0.125),
    ("b/s", 0.125),
    ("bps", 0.125),
];
/// The micro sign and the Greek letter look alike.
const TIMES: [(&str, f64); 7] = [
    ("s", 1.0),
    ("ms", 1e-3),
    ("us", 1e-6),
    ("\u{b5}s", 1e-6),
    ("\u{3bc}s", 1e-6),
    ("ns", 1e-9),
    ("ps", 1e-12),
];

impl Quantity {
    /// Reads a number with a unit, or a plain number of bytes, bytes a second or seconds.
    ///
    /// Letter case counts, since it is all that tells a bit from a byte.
    pub fn parse(self, text: &str) -> Option<f64> {
        let value = self.value(text)?;
        let fits = match self {
            Self::Bytes => (1.0..=1e14).contains(&value) && value.fract() == 0.0,
            Self::Bandwidth => (1e-3..=1e18).contains(&value),
            Self::Time => (0.0..=1e9).contains(&value),
        };
        fits.then_some(value)
    }

    /// As [`parse`](Self::parse), whatever the range.
    pub fn value(self, text: &str) -> Option<f64> {
        let text = text.trim();
        let number = text.trim_end_matches(|letter: char| letter.is_alphabetic() || letter == '/');
        let value = number.trim_end().parse::<f64>().ok()? * self.factor(&text[number.len()..])?;
        // Fifteen digits make 3 us the 0.000003 that was meant.
        Some(format!("{value:.14e}").parse::<f64>().ok()? + 0.0)
    }

    fn factor(self, unit: &str) -> Option<f64> {
        let (prefixes, bases): (&[_], &[_]) = match self {
            _ if unit.is_empty() => return Some(1.0),
            Self::Bytes => (&PREFIXES, &SIZES),
            Self::Bandwidth => (&PREFIXES, &RATES),
            Self::Time => (&PREFIXES[..1], &TIMES),
        };
        prefixes.iter().find_map(|(prefix, scale)| {
            let base = unit.strip_prefix(prefix)?;
            bases.iter().find(|known| known.0 == base).map(|known| scale * known.1)
        })
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Bytes => "whole bytes from 1 to 100 TB, as in 4096, \"64 KB\" (1000 bytes each), \"64 KiB\" (1024 each) or \"1 MB\"",
            Self::Bandwidth => "bytes a second above 0, as in 25e9, \"25 GB/s\", \"25 GiB/s\" or, in bits, \"200 Gbit/s\"",
            Self::Time => "seconds from 0, as in 1e-6, \"2 ms\", \"1 us\" or \"50 ns\"",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Quantity::{Bandwidth, Bytes, Time};

    #[test]
    fn units_are_read_exactly_or_not_at_all() {
        for (quantity, text, value) in [
            (Bytes, "1.5 KB", 1500.0),
            (Bytes, "2MiB", 2_097_152.0),
            (Bytes, "1e3", 1000.0),
            (Bandwidth, "25 GB/s", 25e9),
            (Bandwidth, "100\u{a0}Gbps", 12.5e9),
            (Time, "3 us", 0.000_003),
            (Time, "0.1 \u{b5}s", 1e-7),
        ] {
            assert_eq!(quantity.parse(text), Some(value), "{text}");
        }
        let unclear = [
            (Bytes, "1 kb"),
            (Bytes, "1 M"),
            (Bytes, "0.5"),
            (Bytes, "1,000 B"),
            (Bandwidth, "25 gb/s"),
            (Bandwidth, "25 GB"),
            (Bandwidth, "0"),
            (Time, "1 m"),
            (Time, "-1 s"),
            (Time, "nan"),
        ];
        for (quantity, text) in unclear {
            assert_eq!(quantity.parse(text), None, "{text}");
        }
    }
}
