//! The proved lower bound of a point, and its certificate.

use cubenet_formats::certificate;
use cubenet_simulation::exchange::{Exchange, Measures, Timetable};

use crate::{Outcome, Point, PointError};

pub(super) fn record(
    point: &Point,
    exchange: &Exchange,
    timetable: &Timetable,
    measures: &Measures,
    outcome: &mut Outcome,
) -> Result<(), PointError> {
    let plan = if let Timetable::Plan(plan) = timetable { Some(plan) } else { None };
    plan.and_then(|plan| plan.note()).into_iter().for_each(|note| outcome.note(note));
    let own = plan.and_then(|plan| plan.proof());
    if !point.settings().optional("prove")?.unwrap_or(own.is_some()) {
        return Ok(());
    }
    let proof = own.cloned().map_or_else(|| exchange.prove(), Ok)?;
    let gap = measures.clocks as f64 / proof.clocks as f64 - 1.0;
    outcome.set("clocks_proved", proof.clocks).set("gap", gap);
    if measures.collisions > 0 {
        outcome.note("messages collide, so gap understates the cost: compare clocks_queued");
    }
    match proof.certificate {
        None => outcome.note("a certificate would be too large to check: clocks_proved has none"),
        Some(certificate) if point.settings().get("trace")? => {
            let (name, file) = point.create_file("certificates")?;
            certificate::write(&certificate, file)?;
            outcome.set("certificate_file", name);
        }
        Some(_) => {}
    }
    Ok(())
}
