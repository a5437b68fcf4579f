//! Numbers with their units, for people to read.

const DECIMAL: [&str; 5] = ["B", "KB", "MB", "GB", "TB"];

/// A size in the largest unit that it fills: binary if it is a whole number of those and not of thousands.
pub fn bytes_text(bytes: f64) -> String {
    let is_binary = bytes % 1024.0 == 0.0 && bytes % 1000.0 != 0.0;
    match is_binary {
        true => scaled(bytes, 1024.0, &["B", "KiB", "MiB", "GiB", "TiB"]),
        false => scaled(bytes, 1000.0, &DECIMAL),
    }
}

/// A number of seconds, bytes or bytes/s with a prefix, as in `81.4 µs`. `None` for any other unit. Only a size that
/// `was_typed` may be binary, so that a column of measures never mixes the two.
pub fn with_unit(value: f64, unit: &str, was_typed: bool) -> Option<String> {
    match unit {
        "seconds" if value == 0.0 => Some("0 s".to_owned()),
        "seconds" => Some(scaled(value * 1e9, 1000.0, &["ns", "µs", "ms", "s"])),
        "bytes" if was_typed => Some(bytes_text(value)),
        "bytes" => Some(scaled(value, 1000.0, &DECIMAL)),
        "bytes/s" => Some(scaled(value, 1000.0, &["B/s", "KB/s", "MB/s", "GB/s", "TB/s"])),
        _ => None,
    }
}

/// To four digits.
fn scaled(mut value: f64, step: f64, units: &[&str]) -> String {
    let mut unit = 0;
    while value.abs() >= step * (1.0 - 1e-9) && unit + 1 < units.len() {
        (value, unit) = (value / step, unit + 1);
    }
    format!("{} {}", format!("{value:.3e}").parse().unwrap_or(value), units[unit])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_size_reads_as_it_was_typed() {
        let sizes = [0.0, 512.0, 1000.0, 1024.0, 65536.0, 256e3, 1048576.0, 4.096e6];
        assert_eq!(
            sizes.map(bytes_text),
            ["0 B", "512 B", "1 KB", "1 KiB", "64 KiB", "256 KB", "1 MiB", "4.096 MB"]
        );
        assert_eq!(with_unit(0.0000814, "seconds", false).unwrap(), "81.4 µs");
        assert_eq!(with_unit(25e9, "bytes/s", true).unwrap(), "25 GB/s");
    }
}
