//! Drawing large figures.

use cubenet_plot::{PlotKind, PlotSpec, draw};
use cubenet_table::Table;

use crate::harness::{Case, fastest, report, report_peak_memory};

pub const CASES: &[Case] = &[("figure-100000-points", hundred_thousand)];

/// Noise is the hard case: no two neighbours can be merged.
fn hundred_thousand() {
    let mut table = Table::new(["x", "series", "column", "row", "y"].map(String::from).to_vec());
    for row in 0..100_000u64 {
        let noise = (row
            .wrapping_mul(0x9E37_79B9_7F4A_7C15)
            .rotate_left(29)
            .wrapping_mul(0xBF58_476D_1CE4_E5B9)
            >> 44)
            + 1;
        let cells = [row / 4, row % 4, row % 400, row / 400, noise].map(|cell| cell.to_string());
        table.push_text(&cells.each_ref().map(String::as_str)).unwrap();
    }
    let mut line = PlotSpec::new(PlotKind::Line, "x", vec!["y".into()]);
    line.series = vec!["series".into()];
    let mut heat_map = PlotSpec::new(PlotKind::HeatMap, "column", vec!["row".into()]);
    heat_map.value = Some("y".into());
    let histogram = PlotSpec::new(PlotKind::Distribution, "y", Vec::new());
    let mut cumulative = histogram.clone();
    cumulative.cumulative = true;
    for (name, spec) in [
        ("line", line),
        ("heat map", heat_map),
        ("histogram", histogram),
        ("cumulative", cumulative),
    ] {
        let (_, seconds) = fastest(3, || draw(&table, &spec).unwrap().files().unwrap());
        report(&format!("{name}, as SVG, PDF and PNG"), seconds, "s");
    }
    report_peak_memory();
}
