//! The marks are where the data says.

use cubenet_plot::{Figure, PlotKind, Scale, draw};

use crate::support::{Svg, names, noted, number, points, spec, table};

#[test]
fn zero_is_at_the_zero_tick_on_linear_and_log_axes() {
    for scale in [Scale::Linear, Scale::Auto, Scale::LogWithZero] {
        let mut spec = spec(PlotKind::Line);
        spec.y_axis.scale = scale;
        let figure = draw(&table("x,y;8,1000;2,0;4,1"), &spec).unwrap();
        let svg = Svg::of(&figure);
        let marks = svg.circles();
        assert_eq!((marks[0], marks[2]), (svg.at("2", "0"), svg.at("8", "1000")));
        assert!(
            (marks[1].0 - (marks[0].0 + marks[2].0) / 2.0).abs() <= 1.0,
            "4 is midway from 2 to 8"
        );
        assert_eq!(marks[0].1 - marks[1].1 > 200.0, scale != Scale::Linear, "1 stands clear of 0");
    }
}

#[test]
fn coinciding_series_have_different_open_markers_and_dashes() {
    let mut spec = spec(PlotKind::Line);
    spec.series = names("s");
    let figure = draw(&table("s,x,y;gcd,1,0;gcd,2,0;gcs,1,0;gcs,2,0"), &spec).unwrap();
    let svg = Svg::of(&figure);
    let (circle, square) = (svg.all("marker", "circle")[0], svg.all("marker", "polyline")[0]);
    assert_eq!([circle, square].map(|node| node.attribute("fill")), [Some("none"); 2]);
    assert!(number(circle, "cx") - points(square)[0].0 > number(circle, "r"));
    let lines = svg.all("line", "polyline");
    assert_eq!(points(lines[0]), points(lines[1]));
    let dashed = |index: usize| lines[index].parent().unwrap().has_attribute("stroke-dasharray");
    assert!(!dashed(0) && dashed(1));
}

#[test]
fn only_the_keys_that_differ_join_the_series() {
    let rows = table("net,m,size,s,x,y;hhc,3,2048,gcs,1,1;hhc,3,2048,gcd,1,2;hhc,2,64,gcs,1,3");
    let mut spec = spec(PlotKind::Line);
    spec.keys = names("net,s,m,size,x");
    let legend = |figure: Figure| Svg::of(&figure).texts("legend");
    assert_eq!(
        legend(draw(&rows, &spec).unwrap()),
        ["gcs, m = 3, size = 2048", "gcd, m = 3, size = 2048", "gcs, m = 2, size = 64"]
    );
    spec.filter = vec![("m".to_owned(), names("3.0"))];
    assert_eq!(legend(draw(&rows, &spec).unwrap()), ["gcs", "gcd"]);
}

#[test]
fn y_columns_of_a_series_share_its_colour() {
    let mut spec = spec(PlotKind::Line);
    (spec.y, spec.y_names) = (names("a,b"), names("ideal,queued"));
    let figure = draw(&table("x,a,b;1,1,2"), &spec).unwrap();
    let svg = Svg::of(&figure);
    let marks = svg.all("marker", "circle");
    assert_eq!(svg.texts("legend"), ["ideal", "queued"]);
    assert_eq!(marks[0].attribute("stroke"), marks[1].attribute("fill"));
}

#[test]
fn missing_and_unusable_values_are_noted_and_not_drawn() {
    let figure = draw(&table("x,y;1,1;2,;3,NaN;4,inf;5,2;,3"), &spec(PlotKind::Line)).unwrap();
    let svg = Svg::of(&figure);
    assert_eq!(svg.circles(), [svg.at("1", "1"), svg.at("5", "2")]);
    assert!(
        noted(&figure, "`y` is missing: 1 row")
            && noted(&figure, "2 values")
            && noted(&figure, "`x` is missing")
    );
}

#[test]
fn a_line_leaves_the_range_at_its_true_slope() {
    let mut spec = spec(PlotKind::Line);
    spec.y_axis.max = Some(2.0);
    let figure = draw(&table("x,y;0,0;4,8;5,9"), &spec).unwrap();
    let svg = Svg::of(&figure);
    assert_eq!(points(svg.all("line", "polyline")[0]), [svg.at("0", "0"), svg.at("1", "2")]);
    assert!(noted(&figure, "y axis, so left out: 2 values"));
}

#[test]
fn an_interval_spans_its_columns_unless_empty_or_of_no_width() {
    let rows = table("x,y,y_low,y_high;1,2,1,4;2,2,2,2;3,2,,");
    for kind in [PlotKind::Line, PlotKind::Bars] {
        let figure = draw(&rows, &spec(kind)).unwrap();
        let svg = Svg::of(&figure);
        let strokes = svg.all("interval", "polyline");
        assert_eq!(strokes.len(), 3, "a stem and two caps");
        assert_eq!(points(strokes[0]), [svg.at("1", "1"), svg.at("1", "4")]);
        assert!(figure.notes().is_empty());
    }
}

#[test]
fn bars_run_from_zero_and_keep_the_order_of_their_names() {
    let figure = draw(&table("x,y;valiant,100;dsp,80"), &spec(PlotKind::Bars)).unwrap();
    let svg = Svg::of(&figure);
    assert_eq!(svg.texts("x-axis"), ["valiant", "dsp"]);
    let (bar, top) = (svg.all("bar", "rect")[1], svg.at("dsp", "80"));
    assert!((number(bar, "x") + number(bar, "width") / 2.0 - top.0).abs() <= 1.0);
    assert_eq!(number(bar, "y"), top.1);
    assert_eq!(number(bar, "y") + number(bar, "height"), svg.tick("y-axis", "0").1);
}

#[test]
fn greyscale_bars_are_all_different_greys() {
    let mut spec = spec(PlotKind::Bars);
    (spec.series, spec.style.greyscale) = (names("s"), true);
    let figure = draw(&table("s,x,y;a,0,1;b,0,1;c,0,1;d,0,1;e,0,1;f,0,1"), &spec).unwrap();
    let svg = Svg::of(&figure);
    let fills: std::collections::BTreeSet<_> =
        svg.all("bar", "rect").iter().filter_map(|bar| bar.attribute("fill")).collect();
    assert_eq!(fills.len(), 6);
    assert!(fills.iter().all(|fill| fill[1..3] == fill[3..5] && fill[3..5] == fill[5..7]));
}

/// The fill of the topmost cell at a point.
fn fill_at(svg: &Svg, (x, y): (f64, f64)) -> Option<String> {
    let covers = |start: f64, size: f64, at: f64| (start..start + size).contains(&at);
    let cell = svg.all("cells", "rect").into_iter().rfind(|&cell| {
        covers(number(cell, "x"), number(cell, "width"), x)
            && covers(number(cell, "y"), number(cell, "height"), y)
    });
    cell.map(|cell| cell.attribute("fill").unwrap().to_owned())
}

#[test]
fn heat_map_cells_are_neutral_for_zero_and_blank_for_absent() {
    let figure = draw(&table("x,y,v;0,0,0;1,0,1;0,1,2"), &spec(PlotKind::HeatMap)).unwrap();
    let svg = Svg::of(&figure);
    let fill = |x, y| fill_at(&svg, svg.at(x, y));
    let key: Vec<_> = svg
        .all("colour-bar", "rect")
        .iter()
        .map(|step| step.attribute("fill").map(str::to_owned))
        .collect();
    assert_eq!(svg.texts("colour-bar"), ["v", "1", "2", "0"]);
    assert_eq!(key, [fill("1", "0"), fill("0", "1"), fill("0", "0")]);
    let (low, high) = (svg.at("0", "0"), svg.at("1", "1"));
    assert_eq!(fill_at(&svg, ((low.0 + high.0) / 2.0 + 3.0, (low.1 + high.1) / 2.0 - 3.0)), None);
}

#[test]
fn a_wide_heat_map_is_merged_and_keeps_a_lone_event() {
    let mut rows = table("s,x,y,v");
    for (name, event) in [("block", "7"), ("gcs", "0")] {
        for (x, y) in (0..4096).flat_map(|x| (0..3).map(move |y| (x, y))) {
            let value = if (x, y) == (2000, 1) { event } else { "0" };
            rows.push_text(&[name, &x.to_string(), &y.to_string(), value]).unwrap();
        }
    }
    let mut spec = spec(PlotKind::HeatMap);
    spec.keys = names("s");
    let figure = draw(&rows, &spec).unwrap();
    let svg = Svg::of(&figure);
    assert_eq!(svg.texts("caption"), ["block", "gcs (all zero)"]);
    assert_eq!(svg.all("cells", "rect").len(), 6);
    assert_ne!(fill_at(&svg, svg.at("2000", "1")), fill_at(&svg, svg.at("1000", "1")));
    assert!(noted(&figure, "furthest from zero"));
}

#[test]
fn a_hundred_thousand_points_give_a_small_file() {
    let mut rows = table("x,y");
    for x in 0..100_000_u64 {
        rows.push_text(&[&x.to_string(), &(x * 7919 % 100).to_string()]).unwrap();
    }
    let figure = draw(&rows, &spec(PlotKind::Line)).unwrap();
    assert!(figure.svg().len() < 100_000 && noted(&figure, "too many points to mark"));
}
