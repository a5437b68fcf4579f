//! How each curve of a line plot looks, and the legend's entries that explain it.
//!
//! Where curves differ in two ways, such as a setting and a measure, colour and marker show the one and
//! the dash the other. The legend then lists each once.

use crate::PlotSpec;
use crate::draw::curves::Curve;
use crate::draw::data::Data;
use crate::draw::look::{DASHES, LineLook};

pub(crate) struct LineKey {
    /// One for each curve.
    pub looks: Vec<LineLook>,
    pub entries: Vec<(String, LineLook)>,
    /// The number of entries that belong together in the legend.
    pub run: usize,
}

impl LineKey {
    pub fn new(curves: &[Curve], data: &Data, spec: &PlotSpec) -> Self {
        Self::by_two_keys(curves, data, spec).unwrap_or_else(|| {
            let look = |curve: &Curve| {
                let dash = (spec.y.len() > 1).then_some(curve.measure);
                let look = LineLook::new(curve.series, dash, spec.style.greyscale);
                if curve.is_reference { look.unjoined() } else { look }
            };
            let entries = curves.iter().map(|curve| (curve.label.clone(), look(curve))).collect();
            Self { looks: curves.iter().map(look).collect(), entries, run: spec.y.len() }
        })
    }

    /// `None` unless that is clear, and makes the legend no longer.
    fn by_two_keys(curves: &[Curve], data: &Data, spec: &PlotSpec) -> Option<Self> {
        let (mut colours, mut dashes) = (Vec::new(), Vec::new());
        let mut places = Vec::new();
        for curve in curves {
            let row = data.series.of_row.iter().position(|&series| series == curve.series)?;
            let [first, rest] = match &data.factors {
                Some(factors) => {
                    factors.each_ref().map(|factor| factor.labels[factor.of_row[row]].clone())
                }
                None => [data.series.labels[curve.series].clone(), String::new()],
            };
            let measure = (spec.y.len() > 1).then(|| spec.y_name(curve.measure));
            let rest =
                Vec::from_iter([rest].into_iter().filter(|rest| !rest.is_empty()).chain(measure))
                    .join(", ");
            places.push((place(&mut colours, first), place(&mut dashes, rest)));
        }
        // A single point has no dash, and only two fills.
        let has_lone_point =
            curves.iter().flat_map(|curve| &curve.panels).any(|samples| samples.len() == 1);
        let most_dashes = if has_lone_point { 2 } else { DASHES.len() };
        let is_distinct = (0..places.len()).all(|at| !places[..at].contains(&places[at]));
        let is_clear = is_distinct
            && dashes.len() <= most_dashes
            && curves.iter().all(|curve| !curve.is_reference);
        if !is_clear || colours.len() + dashes.len() > curves.len() {
            return None;
        }
        let look = |colour, dash| LineLook::new(colour, Some(dash), spec.style.greyscale);
        let of_colours =
            colours.into_iter().zip(0..).map(|(label, colour)| (label, look(colour, 0)));
        let of_dashes =
            dashes.into_iter().zip(0..).map(|(label, dash)| (label, look(0, dash).neutral()));
        let looks = places.into_iter().map(|(colour, dash)| look(colour, dash)).collect();
        Some(Self { looks, entries: of_colours.chain(of_dashes).collect(), run: 1 })
    }
}

/// The place of a label in a list, to which it is added if it is new.
fn place(labels: &mut Vec<String>, label: String) -> usize {
    labels.iter().position(|known| *known == label).unwrap_or_else(|| {
        labels.push(label);
        labels.len() - 1
    })
}
