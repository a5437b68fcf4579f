//! `cubenet::plot`, as released in 0.1.0.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;

use cubenet::plot::{
    Axis, Diagram, Dot, DotLook, Figure, LegendPlace, Move, PlotError, PlotKind, PlotSpec, Preset,
    Reference, Scale, Style, Table, Timeline, WireLook, draw, interval_columns, same_cell,
};

fn the_axis() {
    fields! { Axis => label: Option<String>, scale: Scale, min: Option<f64>, max: Option<f64> }
    implements! { Axis: Clone, Debug, Default, PartialEq, Send, Sync }
}

fn the_diagram() {
    fields! {
        Diagram => size: (f64, f64), radius: f64, discs: Vec<((f64, f64), f64)>,
            wires: Vec<(Vec<(f64, f64)>, WireLook)>, dots: Vec<Dot>,
            dot_legend: Vec<(DotLook, String)>, wire_legend: Vec<(WireLook, String)>,
            value_axis: Axis, title: Option<String>, notes: Vec<String>, style: Style
    }
    implements! { Diagram: Clone, Debug, Default, PartialEq, Send, Sync }
    let _: usize = Diagram::SETS;
    let _: fn(&Diagram) -> Result<Figure, PlotError> = Diagram::draw;
}

fn the_dot() {
    fields! { Dot => at: (f64, f64), label: String, look: DotLook, value: Option<f64> }
    implements! { Dot: Clone, Debug, Default, PartialEq, Send, Sync }
}

fn the_dot_look() {
    variants! { DotLook: Plain, Shaded, Crossed }
    let _: fn(usize) -> DotLook = DotLook::Set;
    implements! { DotLook: Clone, Copy, Debug, Default, Eq, PartialEq, Send, Sync }
}

fn the_figure() {
    implements! { Figure: Clone, Debug, Eq, PartialEq, Send, Sync }
    let _: fn(&Figure) -> &str = Figure::svg;
    let _: fn(&Figure) -> &[String] = Figure::notes;
    let _: fn(&Figure) -> Result<Vec<u8>, PlotError> = Figure::pdf;
    let _: fn(&Figure) -> Result<Vec<u8>, PlotError> = Figure::png;
    let _: fn(&Figure) -> Result<[(&'static str, Vec<u8>); 3], PlotError> = Figure::files;
    fn with_notes(this: Figure, notes: impl IntoIterator<Item = String>) -> Figure {
        Figure::with_notes(this, notes)
    }
}

fn the_legend_place() {
    variants! { LegendPlace: Top, Bottom, Right, None }
    implements! { LegendPlace: Clone, Copy, Debug, Default, Eq, Hash, PartialEq, Send, Sync }
}

fn the_move() {
    fields! { Move => flagged: bool, series: usize, time: i64, rows: (usize, usize) }
    implements! { Move: Clone, Copy, Debug, Default, Eq, Ord, PartialEq, PartialOrd, Send, Sync }
}

fn the_plot_error() {
    let _: fn(PlotError) -> Option<(usize, usize, usize)> = |value| match value {
        PlotError::RowLength { row, expected, found, .. } => Some((row, expected, found)),
        _ => None,
    };
    let _: fn(PlotError) -> Option<(String, Vec<String>)> = |value| match value {
        PlotError::UnknownColumn { column, available, .. } => Some((column, available)),
        _ => None,
    };
    let _: fn(PlotError) -> Option<(&'static str, String)> = |value| match value {
        PlotError::InvalidSetting { setting, reason, .. } => Some((setting, reason)),
        _ => None,
    };
    let _: fn(PlotError) -> Option<(String, usize, String)> = |value| match value {
        PlotError::NotANumber { column, row, cell, .. } => Some((column, row, cell)),
        _ => None,
    };
    let _: fn(PlotError) -> Option<(String,)> = |value| match value {
        PlotError::NoData { reason, .. } => Some((reason,)),
        _ => None,
    };
    let _: fn(PlotError) -> Option<((usize, usize), String, Vec<String>)> = |value| match value {
        PlotError::Coinciding { rows, place, differing, .. } => Some((rows, place, differing)),
        _ => None,
    };
    let _: fn(PlotError) -> Option<(String,)> = |value| match value {
        PlotError::ZeroOnLogAxis { column, .. } => Some((column,)),
        _ => None,
    };
    let _: fn(PlotError) -> Option<(String, f64)> = |value| match value {
        PlotError::NegativeOnLogAxis { column, value, .. } => Some((column, value)),
        _ => None,
    };
    let _: fn(PlotError) -> Option<(&'static str, usize, usize, &'static str)> = |value| match value
    {
        PlotError::TooMany { what, count, limit, advice, .. } => Some((what, count, limit, advice)),
        _ => None,
    };
    let _: fn(PlotError) -> Option<(&'static str,)> = |value| match value {
        PlotError::NoRoom { dimension, .. } => Some((dimension,)),
        _ => None,
    };
    let _: fn(PlotError) -> Option<(&'static str, String)> = |value| match value {
        PlotError::Render { format, reason, .. } => Some((format, reason)),
        _ => None,
    };
    implements! { PlotError: Clone, Debug, Display, Error, PartialEq, Send, Sync }
}

fn the_plot_kind() {
    variants! { PlotKind: Line, Bars, HeatMap, Distribution }
    implements! { PlotKind: Clone, Copy, Debug, Default, Eq, Hash, PartialEq, Send, Sync }
}

fn the_plot_spec() {
    fields! {
        PlotSpec => kind: PlotKind, x: String, y: Vec<String>, y_names: Vec<String>,
            value: Option<String>, series: Vec<String>, panel: Vec<String>,
            filter: Vec<(String, Vec<String>)>, keys: Vec<String>, spare_keys: Vec<String>,
            title_key: Option<String>, mark: Option<(String, Vec<String>)>,
            references: Vec<Reference>, cumulative: bool, bin_width: Option<f64>,
            rename: Vec<(String, String)>, title: Option<String>, x_axis: Axis, y_axis: Axis,
            value_axis: Axis, style: Style
    }
    implements! { PlotSpec: Clone, Debug, PartialEq, Send, Sync }
    let _: fn(&PlotSpec, &[String]) -> Result<(), PlotError> = PlotSpec::check;
    fn new(kind: PlotKind, x: impl Into<String>, y: Vec<String>) -> PlotSpec {
        PlotSpec::new(kind, x, y)
    }
    fn columns(this: &PlotSpec) -> impl Iterator<Item = &String> {
        PlotSpec::columns(this)
    }
}

fn the_preset() {
    variants! { Preset: IeeeSingle, IeeeDouble, AcmSingle, AcmDouble, Slides, Greyscale }
    implements! { Preset: Clone, Copy, Debug, Eq, Hash, PartialEq, Send, Sync }
    let _: &[(&str, Preset)] = Preset::ALL;
}

fn the_reference() {
    fields! { Reference => name: String, table: Table }
    implements! { Reference: Clone, Debug, PartialEq, Send, Sync }
    fn new(name: impl Into<String>, table: Table) -> Reference {
        Reference::new(name, table)
    }
}

fn the_scale() {
    variants! { Scale: Auto, Linear, Log, PowersOfTwo, LogWithZero }
    implements! { Scale: Clone, Copy, Debug, Default, Eq, Hash, PartialEq, Send, Sync }
}

fn the_style() {
    fields! {
        Style => width_pt: f64, height_pt: Option<f64>, font_pt: f64, greyscale: bool,
            legend: LegendPlace
    }
    implements! { Style: Clone, Debug, Default, PartialEq, Send, Sync }
    let _: fn(&mut Style, Preset) = Style::apply;
}

fn the_table() {
    implements! { Table: Clone, Debug, Default, Eq, PartialEq, Send, Sync }
    let _: fn(Vec<String>) -> Table = Table::new;
    let _: fn(&mut Table, &[&str]) -> Result<(), PlotError> = Table::push;
    let _: fn(&Table) -> &[String] = Table::columns;
    let _: fn(&Table) -> usize = Table::rows;
    let _: fn(&Table, usize, usize) -> Option<&str> = Table::get;
    fn row(this: &Table, row: usize) -> impl Iterator<Item = &str> {
        Table::row(this, row)
    }
}

fn the_timeline() {
    fields! {
        Timeline => rows: Vec<String>, moves: Vec<Move>, series: Vec<String>, flag_name: String,
            dividers: (Vec<i64>, String), x_axis: Axis, y_label: String, title: Option<String>,
            style: Style
    }
    implements! { Timeline: Clone, Debug, Default, PartialEq, Send, Sync }
    let _: fn(&Timeline) -> Result<Figure, PlotError> = Timeline::draw;
}

fn the_wire_look() {
    variants! { WireLook: Plain, Broken, Arrow }
    let _: fn(f64) -> WireLook = WireLook::Value;
    implements! { WireLook: Clone, Copy, Debug, Default, PartialEq, Send, Sync }
}

fn functions_and_constants() {
    let _: fn(&Table, &PlotSpec) -> Result<Figure, PlotError> = draw;
    let _: fn(&str) -> [String; 2] = interval_columns;
    let _: fn(&str, &str) -> bool = same_cell;
}
