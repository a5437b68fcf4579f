//! The keys of a `[[plot]]` table.

use cubenet_config::{InputFile, Keys, Parameter, Type, keys};
use cubenet_plot::{LegendPlace, PlotKind, Preset, Scale};
use cubenet_report::Show;
use indexmap::IndexMap;

use super::FigureSpec;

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
        "show" | "route" | "addresses" => kind == "network",
        "value_label" | "value_scale" | "value_min" | "value_max" => {
            matches!(kind, "heat-map" | "network")
        }
        "x_label" | "x_min" | "x_max" => kind != "network",
        _ => !matches!(kind, "network" | "space-time"),
    }
}

const NUMBER: Type = Type::Real(f64::MIN, f64::MAX);
const INCHES: Type = Type::Real(1.0, 20.0);

fn texts() -> Type {
    Type::list(Type::Text)
}

/// A space-time diagram is a kind of figure of its own.
fn shows() -> Type {
    let shows = Show::ALL.iter().filter(|(_, show)| *show != Show::SpaceTime);
    Type::Choice(shows.map(|(name, _)| *name).collect())
}

keys! {
    pub(super) struct ReferenceKeys {
        /// a CSV file with a header
        file: InputFile => Type::File;
        /// the legend's text; by default the file's name
        name: Option<String> => Type::Text;
        /// its x column, if that has another name
        x: Option<String> => Type::Text;
        /// its column for the first y, likewise
        y: Option<String> => Type::Text;
    }

    pub(super) struct PlotKeys {
        /// the name of its files; by default its main column
        name: Option<String> => Type::Text;
        /// the kind of figure
        kind: String = "line" => choice(KINDS);
        /// summary, results, or a table under details/
        table: String = "summary" => Type::Text;
        /// the column along the horizontal axis
        x: Option<String> => Type::Text;
        /// the columns to draw; a heat map's vertical axis; a distribution's weights
        y: Option<Vec<String>> => texts();
        /// the legend's text for each y column
        y_names: Option<Vec<String>> => texts();
        /// the column that colours a heat map
        value: Option<String> => Type::Text;
        /// the columns that tell curves or bars apart
        series: Option<Vec<String>> => texts();
        /// the columns that tell panels apart
        panel: Option<Vec<String>> => texts();
        /// for each column, the values to keep
        filter: Option<IndexMap<String, Vec<String>>> => Type::Map(Box::new(texts()));
        /// new columns, each with its formula, such as { ratio = "clocks / clocks_bound" }
        compute: Option<IndexMap<String, String>> => Type::Map(Box::new(Type::Text));
        /// one swept key's value, such as { allocator = "buddy" }: draw paired differences from it
        baseline: Option<IndexMap<String, String>> => Type::Map(Box::new(Type::Text));
        /// a swept key: of the points that differ only in it, draw the one with the best y
        best: Option<String> => Type::Text;
        /// one column's values to mark above the axis; by default bad verdicts and refusals
        mark: Option<IndexMap<String, Vec<String>>> => Type::Map(Box::new(texts()));
        /// [[plot.reference]] tables: series from elsewhere
        reference: Option<Vec<ReferenceKeys>> => Type::list(Type::Table(ReferenceKeys::parameters()));
        /// draw a distribution as a cumulative curve
        cumulative: Option<bool> => Type::Bool;
        /// of a histogram; by default a round number
        bin_width: Option<f64> => NUMBER;
        /// what a network picture shows; by default groups
        show: Option<String> => shows();
        /// a source and a destination, whose traced path is drawn
        route: Option<String> => Type::Nodes;
        /// how a network picture writes its nodes; by default decimal
        addresses: Option<String> => Type::Choice(vec!["decimal", "binary"]);
        /// other words for columns and values, in legends and captions
        rename: Option<IndexMap<String, String>> => Type::Map(Box::new(Type::Text));
        /// a title above the figure
        title: Option<String> => Type::Text;
        /// where the legend goes
        legend: String = "top" => choice(LEGENDS);
        /// a size, greyscale, or both
        preset: Option<Vec<String>> => Type::list(choice(Preset::ALL));
        /// in inches; by default that of ieee-single
        width: Option<f64> => INCHES;
        /// in inches; by default what the panels need
        height: Option<f64> => INCHES;
        /// in points; by default 8
        font_size: Option<f64> => Type::Real(7.0, 36.0);
        /// the label of the axis
        x_label: Option<String> => Type::Text;
        /// how values are spread along it
        x_scale: String = "auto" => choice(SCALES);
        /// the lowest value shown
        x_min: Option<f64> => NUMBER;
        /// the highest value shown
        x_max: Option<f64> => NUMBER;
        /// the label of the axis
        y_label: Option<String> => Type::Text;
        /// how values are spread along it
        y_scale: String = "auto" => choice(SCALES);
        /// the lowest value shown
        y_min: Option<f64> => NUMBER;
        /// the highest value shown
        y_max: Option<f64> => NUMBER;
        /// the label of the axis
        value_label: Option<String> => Type::Text;
        /// how values are spread along it
        value_scale: String = "auto" => choice(SCALES);
        /// the lowest value shown
        value_min: Option<f64> => NUMBER;
        /// the highest value shown
        value_max: Option<f64> => NUMBER;
    }
}

impl FigureSpec {
    /// The keys of a `[[plot]]` table.
    pub fn parameters() -> Vec<Parameter> {
        PlotKeys::parameters()
    }
}
