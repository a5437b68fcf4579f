//! The proved lower bound of a point, and its certificate.

use cubenet_formats::certificate;
use cubenet_simulation::exchange::{Exchange, Measures, Timetable};

use super::keys::ExchangeKeys;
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
    let ExchangeKeys { prove, trace, .. } = point.settings().read()?;
    if !prove.unwrap_or(own.is_some()) {
        return Ok(());
    }
    let proof = own.cloned().map_or_else(|| exchange.prove(), Ok)?;
    // Without distances the prover cannot tell that all messages have a path, but the count can.
    let floor = if proof.certificate.is_none() { exchange.clocks_bound()? } else { 0 };
    let proved = proof.clocks.max(floor);
    let gap = measures.clocks_queued.map(|clocks| clocks as f64 / proved as f64 - 1.0);
    outcome.set("clocks_proved", proved).set("gap", gap);
    match proof.certificate {
        None => outcome.note("a certificate would be too large to check: clocks_proved has none"),
        Some(certificate) if trace => {
            let (name, file) = point.create_file("certificates", "csv")?;
            certificate::write(&certificate, file)?;
            outcome.set("certificate_file", name);
        }
        Some(_) => {}
    }
    Ok(())
}
