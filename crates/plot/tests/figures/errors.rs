//! What cannot be drawn truthfully is refused, with advice.

use cubenet_plot::{PlotError, PlotKind, PlotSpec, Scale, draw};

use crate::support::{names, spec, table};

fn refusal(csv: &str, change: impl Fn(&mut PlotSpec)) -> PlotError {
    let mut spec = spec(PlotKind::Line);
    change(&mut spec);
    draw(&table(csv), &spec).unwrap_err()
}

#[test]
fn an_unknown_column_lists_the_real_ones() {
    let error = spec(PlotKind::Line).check(&names("x,hops")).unwrap_err();
    assert_eq!(error.to_string(), "there is no column `y`; the columns are: x, hops");
}

#[test]
fn rows_in_the_same_place_are_never_merged() {
    let error = refusal("seed,x,y;1,2,5;2,2.0,6", |_| {});
    assert!(
        matches!(&error, PlotError::Coinciding { rows: (1, 2), differing, .. } if differing == &["seed"])
    );
    let error = draw(&table("x,y,v;1,1,1;1,1,2"), &spec(PlotKind::HeatMap)).unwrap_err();
    assert!(error.to_string().contains("x = 1, y = 1"));
}

#[test]
fn a_log_axis_refuses_zero_and_names_the_scale_that_keeps_it() {
    let log = |spec: &mut PlotSpec| spec.y_axis.scale = Scale::Log;
    assert!(refusal("x,y;1,0;2,5", log).to_string().contains("log-with-zero"));
    assert!(matches!(refusal("x,y;1,-1", log), PlotError::NegativeOnLogAxis { .. }));
}

#[test]
fn an_empty_figure_says_where_the_rows_went() {
    assert!(refusal("x,y", |_| {}).to_string().contains("no rows"));
    assert!(refusal("x,y;1,", |_| {}).to_string().contains("usable `y`"));
    let error = refusal("s,x,y;gcd,1,1", |spec| spec.filter = vec![("s".to_owned(), names("gdc"))]);
    assert!(error.to_string().ends_with("to be gdc, but the rows have gcd"));
}

#[test]
fn text_is_not_a_measure() {
    assert!(matches!(refusal("x,y;1,1;2,many", |_| {}), PlotError::NotANumber { row: 2, .. }));
}

#[test]
fn too_much_to_read_is_refused() {
    let csv = (0..40).fold("s,x,y".to_owned(), |csv, n| format!("{csv};s{n},1,1"));
    let what = |error| match error {
        PlotError::TooMany { what, count: 40, .. } => what,
        other => panic!("{other}"),
    };
    assert_eq!(what(refusal(&csv, |spec| spec.series = names("s"))), "series");
    assert_eq!(what(refusal(&csv, |spec| spec.panel = names("s"))), "panels");
    assert_eq!(what(refusal(&csv, |spec| spec.x = "s".to_owned())), "categories");
    let error = refusal("x,y;1,1", |spec| {
        (spec.title, spec.style.height_pt) = (Some("word ".repeat(70)), Some(72.0))
    });
    assert!(matches!(error, PlotError::NoRoom { dimension: "height", .. }));
}

#[test]
fn a_bad_setting_is_named() {
    let setting = |change: fn(&mut PlotSpec)| match refusal("x,y;1,1", change) {
        PlotError::InvalidSetting { setting, .. } => setting,
        other => panic!("{other}"),
    };
    assert_eq!(setting(|spec| spec.style.font_pt = 6.0), "font_pt");
    assert_eq!(setting(|spec| spec.style.width_pt = f64::NAN), "width_pt");
    assert_eq!(
        setting(|spec| (spec.x_axis.min, spec.x_axis.max) = (Some(2.0), Some(2.0))),
        "x_axis"
    );
    assert_eq!(setting(|spec| spec.y_axis.max = Some(f64::INFINITY)), "y_axis");
    assert_eq!(setting(|spec| spec.y.clear()), "y");
    assert_eq!(setting(|spec| spec.y_names = names("a,b")), "y_names");
    assert_eq!(setting(|spec| spec.kind = PlotKind::HeatMap), "value");
}
