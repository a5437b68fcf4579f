//! The physical time of an exchange.

use cubenet_formats::trace::{Timing, TraceSetup};
use cubenet_simulation::exchange::{Exchange, ExchangeError, Measures, Timetable};
use cubenet_simulation::timing::ExchangeTransfers;

use super::super::timing;
use crate::{Outcome, Point, PointError};

pub(super) fn record(
    point: &Point,
    exchange: &Exchange,
    timetable: &Timetable,
    measures: &Measures,
    outcome: &mut Outcome,
) -> Result<(), PointError> {
    let (timing, sizes): (Timing, _) = (point.settings().read()?, super::demand::sizes(point)?);
    timing::note_even_links(exchange.network, "clocks", outcome);
    if point.settings().get("trace")? {
        let in_rounds = matches!(timetable, Timetable::Rounds(_));
        let fields = exchange.network.field_widths();
        timing::write_setup(
            point,
            &TraceSetup {
                in_rounds,
                fields,
                sizes: sizes.clone(),
                ..TraceSetup::new(None, timing)
            },
        )?;
    }
    if timing == Timing::default() && sizes.is_empty() && !exchange.network.has_speeds() {
        return Ok(());
    }
    timing::record(point, &timing, outcome)?;
    if !sizes.is_empty() {
        outcome.set("bytes", None::<u64>).note("clocks count messages, whatever their sizes");
    }
    if measures.undeliverable > 0 {
        return Ok(());
    }
    if exchange.stagger > 0 && exchange.tasks().len() > 1 {
        outcome.note("seconds is empty: stagger counts clocks, which have no length in seconds");
    } else {
        match ExchangeTransfers::of_timetable(exchange, timetable) {
            Err(error @ (ExchangeError::TooLarge { .. } | ExchangeError::Unsupported(_))) => {
                outcome.note(format!("seconds is empty: {error}"));
            }
            made => {
                let (transfers, bytes) = (made?.transfers, timing.size() as f64);
                outcome.set(
                    "seconds",
                    timing.hardware()?.seconds(
                        exchange.network,
                        &transfers,
                        &|task| sizes.get(task as usize).copied().unwrap_or(bytes),
                        point.progress(),
                    ),
                );
            }
        }
    }
    Ok(())
}
