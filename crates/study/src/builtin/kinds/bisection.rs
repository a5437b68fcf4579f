//! The columns of a bisection. One that is only a bound says so, in every table and figure of it.

use cubenet_topology::Bisection;

use crate::{Column, EXACT, Outcome};

pub(super) const KIND: &str = "bisection_kind";

pub(super) fn width_column() -> Column {
    Column::amount("bisection", "the links of the best cut in half that was found")
        .more_is_better()
        .qualified_by(KIND)
}

pub(super) fn kind_column() -> Column {
    Column::text(KIND, "exact, or upper bound")
}

pub(super) fn record(bisection: Option<Bisection>, outcome: &mut Outcome) {
    outcome.set("bisection", bisection.map(|bisection| bisection.upper)).set(
        KIND,
        bisection.map(|bisection| if bisection.is_exact() { EXACT } else { "upper bound" }),
    );
}
