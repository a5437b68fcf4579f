//! Histograms and cumulative curves, measured against their own axes.

use cubenet_plot::{PlotKind, PlotSpec, draw};

use crate::support::{Svg, assert_legible, names, noted, number, points, table};

fn spec() -> PlotSpec {
    PlotSpec::new(PlotKind::Distribution, "x", Vec::new())
}

/// The height of each bar, as a share.
fn shares(svg: &Svg) -> Vec<f64> {
    let half = svg.tick("y-axis", "0").1 - svg.tick("y-axis", "0.5").1;
    svg.all("bar", "rect")
        .iter()
        .map(|bar| (50.0 * number(*bar, "height") / half).round() / 100.0)
        .collect()
}

#[test]
fn whole_numbers_get_a_bar_each_and_a_gap_is_zero() {
    let figure = draw(&table("x;0;0;1;3"), &spec()).unwrap();
    assert_eq!(shares(&Svg::of(&figure)), [0.5, 0.25, 0.0, 0.25]);
    assert_eq!(Svg::of(&figure).texts("x-axis"), ["0", "1", "2", "3"]);
}

#[test]
fn a_value_on_an_edge_is_in_the_bin_above_and_rows_can_be_weighed() {
    let mut spec = spec();
    (spec.y, spec.bin_width) = (names("pairs"), Some(0.1));
    let figure = draw(&table("x,pairs;0.2,1;0.29,1;0.3,5;0.45,3"), &spec).unwrap();
    let svg = Svg::of(&figure);
    assert_eq!(shares(&svg), [0.2, 0.5, 0.3]);
    let middle = svg.all("bar", "rect")[1];
    let (left, right) = (number(middle, "x"), number(middle, "x") + number(middle, "width"));
    assert_eq!((svg.tick("x-axis", "0.3").0, svg.tick("x-axis", "0.4").0), (left, right));
}

#[test]
fn what_the_limits_hide_still_counts_and_is_noted() {
    let mut spec = spec();
    spec.x_axis.max = Some(5.0);
    let figure = draw(&table("x;1;1;2;90"), &spec).unwrap();
    assert_eq!(shares(&Svg::of(&figure)), [0.5, 0.25, 0.0, 0.0, 0.0]);
    assert!(noted(&figure, "outside the range of the x axis, so left out: 1 value"));
}

#[test]
fn a_cumulative_curve_rises_only_at_its_values() {
    let mut spec = spec();
    spec.cumulative = true;
    let figure = draw(&table("x;1;1;3;3;3"), &spec).unwrap();
    let svg = Svg::of(&figure);
    let corners = [("1", "0"), ("1", "0.4"), ("3", "0.4"), ("3", "1.0")].map(|(x, y)| svg.at(x, y));
    assert_eq!(points(svg.all("line", "polyline")[0]), corners);
}

#[test]
fn points_of_a_sweep_are_never_pooled() {
    let mut spec = spec();
    spec.keys = names("router,twin");
    let figure = draw(&table("x,router,twin;1,a,p;2,a,p;1,b,q"), &spec).unwrap();
    assert_eq!(Svg::of(&figure).texts("legend"), ["a, p", "b, q"]);
    assert_legible(&figure, "two series");
    for lone in ["x;7", "x;0.25", "x;-3e9"] {
        assert_legible(&draw(&table(lone), &self::spec()).unwrap(), lone);
    }
}

#[test]
fn a_row_without_a_value_counts_in_the_total() {
    let figure = draw(&table("x,z;1,0;1,0;2,0;,0"), &spec()).unwrap();
    assert_eq!(shares(&Svg::of(&figure)), [0.5, 0.25]);
    assert!(noted(&figure, "counted in the total although `x` is missing: 1 row"));
}
