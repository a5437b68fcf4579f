//! What one figure shows: a chart of a table's columns, or a picture of a point's network.

use cubenet_config::Settings;
use cubenet_plot::{PlotKind, PlotSpec};
use cubenet_report::Show;
use cubenet_topology::Node;

use crate::Derived;

/// Between the name of a picture and the number of its point.
pub const OF_POINT: &str = "-point-";

/// One figure of an experiment.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FigureSpec {
    /// The name of its files under `plots/`.
    pub name: String,
    /// `summary`, `results`, or the name of a detail table.
    pub table: String,
    /// What to draw. Swept parameters that it does not mention become series or panels.
    pub plot: PlotSpec,
    /// Set for a picture of a point's network or schedule, which takes only the filter, the labels
    /// and the style from `plot`.
    pub show: Option<Show>,
    /// The source and the destination of a message whose path the picture shows.
    pub route: Option<(Node, Node)>,
    /// Whether a picture has its addresses in binary.
    pub in_binary: bool,
    /// Whether saturated, deadlocked and refused rows are marked without being asked for.
    pub marks_verdicts: bool,
    /// The columns that it works out from the rows.
    pub derived: Derived,
    /// What reading it passed over.
    pub notes: Vec<String>,
    /// The table as it was written.
    pub(super) written: Settings,
}

impl FigureSpec {
    /// A figure of `y` against `x` from a table.
    pub fn new(name: &str, table: &str, kind: PlotKind, x: &str, y: &[&str]) -> Self {
        Self {
            name: name.to_owned(),
            table: table.to_owned(),
            plot: PlotSpec::new(kind, x, y.iter().map(|&column| column.to_owned()).collect()),
            show: None,
            route: None,
            in_binary: false,
            marks_verdicts: true,
            derived: Derived::default(),
            notes: Vec::new(),
            written: Settings::default(),
        }
    }

    /// A picture of each point whose network is stored.
    pub fn picture(name: &str, show: Show) -> Self {
        Self { show: Some(show), ..Self::new(name, "results", PlotKind::Line, "point", &["point"]) }
    }
}
