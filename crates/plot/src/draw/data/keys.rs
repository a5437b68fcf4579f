//! Which swept parameters must tell series apart, although the plot does not name them.

use std::collections::HashSet;

use crate::draw::data::{Rows, first_repeat};
use crate::draw::notes::Notes;
use crate::{PlotError, PlotKind, PlotSpec};

/// The columns to add to `groups`, so that no series mixes settings, no label hides one, and no two
/// rows share a place.
pub(crate) fn needed(
    rows: &Rows,
    axes: &[usize],
    groups: &[usize],
    spec: &PlotSpec,
    notes: &mut Notes,
) -> Result<Vec<usize>, PlotError> {
    let name = |column: usize| rows.name(column);
    let related = |key: usize, others: &[usize]| {
        others.iter().any(|&other| is_related(name(key), name(other)))
    };
    let is_title = |column: &usize| spec.title_key.as_deref() == Some(name(*column));
    let pools = spec.kind == PlotKind::Distribution;
    let (numeric, named): (Vec<usize>, Vec<usize>) = match pools {
        true => Default::default(),
        false => axes.iter().partition(|&&axis| rows.numbers(axis).is_some()),
    };

    let given = rows.refine(&rows.one_class(), groups);
    let (mut chosen, mut classes, mut titled) = (Vec::new(), given.clone(), given.clone());
    for key in rows.columns(&spec.keys)? {
        let varies =
            rows.cells(key).filter(|cell| !cell.is_empty()).collect::<HashSet<_>>().len() > 1;
        if related(key, axes) || groups.contains(&key) {
            continue;
        }
        let along = rows.refine(&classes, &numeric);
        let split = rows.refine(&classes, &[key]);
        let follows = if rows.decides(&titled, key) {
            Some(groups)
        } else if split == classes {
            // It splits nothing, but the legend would credit another key with its effect.
            chosen.extend((varies && !related(key, &chosen)).then_some(key));
            None
        } else if !named.is_empty() && rows.decides(&rows.refine(&classes, &named), key) {
            Some(&named[..])
        } else if !numeric.is_empty() && split == along {
            Some(&numeric[..])
        } else {
            chosen.push(key);
            titled = if is_title(&key) { split.clone() } else { titled };
            classes = split;
            None
        };
        let explained = |leaders: &[usize]| {
            leaders.iter().chain(&chosen).chain([&key]).any(is_title) || related(key, leaders)
        };
        if let Some(leaders) = follows.filter(|leaders| varies && !explained(leaders)) {
            let leaders: Vec<&str> = leaders.iter().map(|&column| name(column).trim()).collect();
            notes.add(format!(
                "`{}` changes along with `{}`, and the figure does not show it",
                name(key),
                leaders.join("` and `")
            ));
        }
    }

    // Whatever else it takes to keep rows apart.
    let mut places = rows.refine(&classes, &named);
    for &axis in &numeric {
        places = rows.refine_by_value(&places, axis);
    }
    let mut spare = rows.columns(spec.keys.iter().chain(&spec.spare_keys))?;
    spare.retain(|key| !axes.contains(key));
    if pools {
        let all = rows.refine(&places, &spare);
        prune(&mut spare, |fewer| rows.refine(&places, fewer) == all);
    } else if first_repeat(&places).is_none() {
        spare.clear();
    } else if let Some(pair) = first_repeat(&rows.refine(&places, &spare)) {
        return Err(rows.coinciding(pair, &[axes, groups].concat(), spec));
    } else {
        prune(&mut spare, |fewer| first_repeat(&rows.refine(&places, fewer)).is_none());
    }
    Ok([chosen, spare].concat())
}

/// `workload.load` is a part of `workload`, so one changes with the other.
fn is_related(a: &str, b: &str) -> bool {
    let within =
        |part: &str, whole| part.strip_prefix(whole).is_some_and(|rest| rest.starts_with('.'));
    a == b || within(a, b) || within(b, a)
}

/// Drops every key, from the last, without which the rest are still `enough`.
fn prune(keys: &mut Vec<usize>, enough: impl Fn(&[usize]) -> bool) {
    for index in (0..keys.len()).rev() {
        let key = keys.remove(index);
        if !enough(keys) {
            keys.insert(index, key);
        }
    }
}
