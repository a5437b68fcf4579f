//! Marks, reference series, legends and presets.

use cubenet_plot::{LegendPlace, PlotKind, Preset, Reference, draw};

use crate::support::{Svg, assert_legible, names, noted, number, points, spec, table};

#[test]
fn a_saturated_point_is_marked_above_the_axis_and_breaks_the_line() {
    let mut spec = spec(PlotKind::Line);
    spec.mark = Some(("verdict".to_owned(), names("saturated,deadlocked")));
    let rows = table("x,y,verdict;0,1,stable;1,,saturated;2,3,saturated+stable;3,4,stable");
    let figure = draw(&rows, &spec).unwrap();
    let svg = Svg::of(&figure);
    let marks =
        svg.all("mark", "circle").into_iter().map(|mark| (number(mark, "cx"), number(mark, "cy")));
    // A run of marked rows has one mark, where it begins.
    assert_eq!(marks.collect::<Vec<_>>(), [svg.at("1", "saturated")]);
    let lines: Vec<_> = svg.all("line", "polyline").into_iter().map(points).collect();
    assert_eq!(lines, [[svg.at("2", "3"), svg.at("3", "4")]]);
    assert!(figure.notes().is_empty() && !figure.svg().contains("deadlocked"));
    for kind in [PlotKind::Line, PlotKind::Bars] {
        spec.kind = kind;
        assert_legible(
            &draw(&table("x,y,verdict;1,,saturated;2,,deadlocked"), &spec).unwrap(),
            "only marks",
        );
    }
}

#[test]
fn a_reference_finds_its_panel_and_has_no_line() {
    let mut spec = spec(PlotKind::Line);
    spec.panel = names("m");
    let published = table("x,y,m;1,2,2.0;3,2,2.0;1,1,9");
    spec.references =
        vec![Reference::new("paper", published), Reference::new("bound", table("x,y;1,0"))];
    let figure = draw(&table("x,y,m;1,1,2;3,4,2;1,2,3;3,3,3"), &spec).unwrap();
    let svg = Svg::of(&figure);
    assert_eq!(svg.texts("legend"), ["simulated", "paper", "bound"]);
    assert_eq!(svg.texts("caption"), ["m = 2", "m = 3"]);
    // Two filled markers for the paper, and the bound's in each panel.
    assert_eq!((svg.all("line", "polyline").len(), svg.all("marker", "polygon").len()), (2, 4));
    assert!(noted(&figure, "`paper` has no panel for it: 1 row"));

    spec.references = vec![Reference::new("paper", table("x,y,m;1,2,GCS"))];
    let figure = draw(&table("x,y,m;1,1,gcs"), &spec).unwrap();
    assert_eq!(Svg::of(&figure).texts("legend"), ["simulated", "paper"]);

    spec.references = vec![Reference::new("paper", table("x,y;one,2"))];
    let error = draw(&table("x,y,m;1,1,2"), &spec).unwrap_err();
    assert!(error.to_string().contains("`one` on an axis of numbers"));
}

#[test]
fn twelve_long_names_are_legible_in_every_place_and_preset() {
    let rows =
        (0..24).map(|row| format!("{},{row},tree collapsing with code {}", row % 2, row / 2));
    let rows = table(&format!("x,y,s;{}", rows.collect::<Vec<_>>().join(";")));
    for legend in [LegendPlace::Top, LegendPlace::Bottom, LegendPlace::Right, LegendPlace::None] {
        for &(name, preset) in Preset::ALL {
            let mut spec = spec(if name.len() % 2 == 0 { PlotKind::Bars } else { PlotKind::Line });
            (spec.series, spec.style.legend) = (names("s"), legend);
            spec.style.apply(preset);
            let figure = draw(&rows, &spec).unwrap();
            assert_legible(&figure, &format!("{legend:?} {name}"));
            let svg = Svg::of(&figure);
            let corners =
                |class| svg.all(class, "polyline").into_iter().flat_map(points).collect::<Vec<_>>();
            let frame = [corners("x-axis"), corners("y-axis")].concat();
            let beyond = |(x, y): &(f64, f64)| match legend {
                LegendPlace::Top => frame.iter().all(|at| *y < at.1),
                LegendPlace::Bottom => frame.iter().all(|at| *y > at.1),
                LegendPlace::Right => frame.iter().all(|at| *x > at.0),
                _ => false,
            };
            assert!(corners("legend").iter().all(beyond), "{legend:?} {name}");
        }
    }
}

#[test]
fn presets_give_the_exact_page() {
    let widths = [251.05, 514.07, 239.76, 504.0, 720.0, 251.05];
    for (&(name, preset), width) in Preset::ALL.iter().zip(widths) {
        let mut spec = spec(PlotKind::Line);
        spec.style.apply(preset);
        spec.style.height_pt = Some(301.0);
        let pdf = draw(&table("x,y;1,1"), &spec).unwrap().pdf().unwrap();
        let pdf = String::from_utf8_lossy(&pdf);
        let (_, rest) = pdf.split_once("/MediaBox").unwrap();
        let corners: Vec<f64> =
            rest.split(['[', ']']).nth(1).unwrap().split(' ').map(|n| n.parse().unwrap()).collect();
        // A PDF's numbers have single precision.
        assert!((corners[2] - width).abs() < 1e-4 && corners[3] == 301.0, "{name} {corners:?}");
    }
}

#[test]
fn names_and_values_can_be_reworded() {
    let mut spec = spec(PlotKind::Bars);
    (spec.series, spec.panel) = (names("s"), names("net.m"));
    let pairs = [("a", "first"), ("net.m", "m"), ("3", "large"), ("p", "left"), ("typo", "")];
    spec.rename = pairs.map(|(old, new)| (old.to_owned(), new.to_owned())).to_vec();
    let figure = draw(&table("x,y,s,net.m;p,1,a,2;q,2,b,3"), &spec).unwrap();
    let svg = Svg::of(&figure);
    assert_eq!([svg.texts("legend"), svg.texts("caption")], [["first", "b"], ["m = 2", "large"]]);
    assert!(svg.texts("x-axis")[0] == "left" && noted(&figure, "`typo`"));
}

#[test]
fn a_setting_never_changes_unseen() {
    let legend = |rows: &str, keys: &str, x: &str| {
        let mut spec = spec(PlotKind::Line);
        (spec.keys, spec.x, spec.title_key) = (names(keys), x.to_owned(), Some("case".to_owned()));
        let figure = draw(&table(rows), &spec).unwrap();
        (Svg::of(&figure).texts("legend").join("; "), figure.notes().join("; "))
    };
    let only = |words: &str| (words.to_owned(), String::new());
    assert_eq!(legend("x,y,net;1,1,a;2,1,a;3,1,b;4,1,b", "net", "x"), only("a; b"));
    assert_eq!(legend("x,y,g,r;1,1,a,p;1,2,b,q", "g,r", "x"), only("a, p; b, q"));
    assert_eq!(legend("x,y,case,r;1,1,A,p;1,2,B,q", "case,r", "x"), only("A; B"));
    let parts = "w,w.load,w.sizes,y;1a,1,a,0;2a,2,a,0;1b,1,b,0;2b,2,b,0";
    assert_eq!(legend(parts, "w,w.load,w.sizes", "w.load"), only("a; b"));
    let (series, note) = legend("x,y,m;4,1,2;8,2,3", "m", "x");
    assert!(series.is_empty() && note.starts_with("`m` changes along with `x`"));
}

#[test]
fn marks_stand_at_their_own_x() {
    let mut spec = spec(PlotKind::Line);
    (spec.mark, spec.series) = (Some(("verdict".to_owned(), names("refused"))), names("s"));
    let figure =
        draw(&table("s,x,y,verdict;a,0,1,ok;a,1,,refused;b,0,2,ok;b,1,,refused"), &spec).unwrap();
    let svg = Svg::of(&figure);
    let (circle, square) = (svg.all("mark", "circle"), points(svg.all("mark", "polyline")[0]));
    let left_edge = square.iter().map(|corner| corner.0).fold(f64::MAX, f64::min);
    let right_edge = square.iter().map(|corner| corner.0).fold(f64::MIN, f64::max);
    assert!((number(circle[0], "cx") - left_edge.midpoint(right_edge)).abs() < 0.02);
}

#[test]
fn two_keys_are_each_listed_once_in_the_legend() {
    let mut spec = spec(PlotKind::Line);
    spec.series = names("group,tasks");
    let rows = ["north", "south", "west"]
        .map(|group| format!(";{group},1,0,1;{group},1,1,2;{group},all,0,3;{group},all,1,500000"));
    let figure = draw(&table(&format!("group,tasks,x,y{}", rows.concat())), &spec).unwrap();
    for label in [">north<", ">west<", ">tasks = 1<", ">tasks = all<"] {
        assert_eq!(figure.svg().matches(label).count(), 1, "{label}");
    }
    assert!(!figure.svg().contains("00000<"));
}
