//! The keys of a `[[plot]]` table.

use cubenet_plot::{LegendPlace, PlotKind, Preset, Scale};
use cubenet_report::Show;

use super::FigureSpec;
use crate::{Parameter, Type};

/// `None` is a picture, which is drawn from a point's network and not from a table.
pub(super) const KINDS: &[(&str, Option<PlotKind>)] = &[
    ("line", Some(PlotKind::Line)),
    ("bars", Some(PlotKind::Bars)),
    ("heat-map", Some(PlotKind::HeatMap)),
    ("distribution", Some(PlotKind::Distribution)),
    ("network", None),
    ("space-time", None),
];
pub(super) const SCALES: &[(&str, Scale)] = &[
    ("auto", Scale::Auto),
    ("linear", Scale::Linear),
    ("log", Scale::Log),
    ("powers-of-two", Scale::PowersOfTwo),
    ("log-with-zero", Scale::LogWithZero),
];
pub(super) const LEGENDS: &[(&str, LegendPlace)] = &[
    ("top", LegendPlace::Top),
    ("bottom", LegendPlace::Bottom),
    ("right", LegendPlace::Right),
    ("none", LegendPlace::None),
];
pub(super) const AXIS_KEYS: [[&str; 4]; 3] = [
    ["x_label", "x_scale", "x_min", "x_max"],
    ["y_label", "y_scale", "y_min", "y_max"],
    ["value_label", "value_scale", "value_min", "value_max"],
];

fn choice<T>(options: &[(&'static str, T)]) -> Type {
    Type::Choice(options.iter().map(|option| option.0).collect())
}

pub(super) fn chosen<T: Copy>(options: &[(&str, T)], name: &str) -> Option<T> {
    options.iter().find(|option| option.0 == name).map(|option| option.1)
}

/// Whether a kind of figure has any use for a key. The plot crate judges the finer cases.
pub(super) fn applies(key: &str, kind: &str) -> bool {
    match key {
        "name" | "kind" | "filter" | "title" | "legend" | "preset" | "width" | "height"
        | "font_size" => true,
        "show" | "route" => kind == "network",
        "value_label" | "value_scale" | "value_min" | "value_max" => {
            matches!(kind, "heat-map" | "network")
        }
        "x_label" | "x_min" | "x_max" => kind != "network",
        _ => !matches!(kind, "network" | "space-time"),
    }
}

impl FigureSpec {
    /// The keys of a `[[plot]]` table.
    pub fn parameters() -> Vec<Parameter> {
        let (texts, number) = (|| Type::list(Type::Text), || Type::Real(f64::MIN, f64::MAX));
        let (by_column, inches) = (|| Type::Map(Box::new(texts())), || Type::Real(1.0, 20.0));
        let reference = Type::list(Type::Table(vec![
            Parameter::required("file", Type::File, "a CSV file with a header"),
            Parameter::optional(
                "name",
                Type::Text,
                "the legend's text; by default the file's name",
            ),
            Parameter::optional("x", Type::Text, "its x column, if that has another name"),
            Parameter::optional("y", Type::Text, "its column for the first y, likewise"),
        ]));
        let mut shows = Show::ALL.to_vec();
        shows.retain(|&(_, show)| show != Show::SpaceTime);
        let optional = Parameter::optional;
        let mut keys = vec![
            optional("name", Type::Text, "the name of its files; by default its main column"),
            Parameter::defaulted("kind", choice(KINDS), "line", "the kind of figure"),
            Parameter::defaulted(
                "table",
                Type::Text,
                "summary",
                "summary, results, or a table under details/",
            ),
            optional("x", Type::Text, "the column along the horizontal axis"),
            optional(
                "y",
                texts(),
                "the columns to draw; a heat map's vertical axis; a distribution's weights",
            ),
            optional("y_names", texts(), "the legend's text for each y column"),
            optional("value", Type::Text, "the column that colours a heat map"),
            optional("series", texts(), "the columns that tell curves or bars apart"),
            optional("panel", texts(), "the columns that tell panels apart"),
            optional("filter", by_column(), "for each column, the values to keep"),
            optional(
                "mark",
                by_column(),
                "one column's values to mark above the axis; by default bad verdicts",
            ),
            optional("reference", reference, "[[plot.reference]] tables: series from elsewhere"),
            optional("cumulative", Type::Bool, "draw a distribution as a cumulative curve"),
            optional("bin_width", number(), "of a histogram; by default a round number"),
            optional("show", choice(&shows), "what a network picture shows; by default groups"),
            optional(
                "route",
                Type::Nodes,
                "a source and a destination, whose traced path is drawn",
            ),
            optional(
                "rename",
                Type::Map(Box::new(Type::Text)),
                "other words for columns and values, in legends and captions",
            ),
            optional("title", Type::Text, "a title above the figure"),
            Parameter::defaulted("legend", choice(LEGENDS), "top", "where the legend goes"),
            optional("preset", Type::list(choice(Preset::ALL)), "a size, greyscale, or both"),
            optional("width", inches(), "in inches; by default 3.5"),
            optional("height", inches(), "in inches; by default what the panels need"),
            optional("font_size", Type::Real(7.0, 36.0), "in points; by default 8"),
        ];
        for [label, scale, min, max] in AXIS_KEYS {
            keys.extend([
                optional(label, Type::Text, "the label of the axis"),
                Parameter::defaulted(
                    scale,
                    choice(SCALES),
                    "auto",
                    "how values are spread along it",
                ),
                optional(min, number(), "the lowest value shown"),
                optional(max, number(), "the highest value shown"),
            ]);
        }
        keys
    }
}
