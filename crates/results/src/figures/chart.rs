//! A figure of the rows of one table.

use std::collections::BTreeSet;

use cubenet_plot::{Figure, PlotKind, PlotSpec, interval_columns};
use cubenet_report::ReportError;
use cubenet_study::{Content, Error, FigureSpec};

use crate::Results;
use crate::folder::FOLDER;
use crate::select::is_partial;

const CASE: &str = "case";

pub(super) fn draw(
    figure: &FigureSpec,
    results: &Results,
) -> Result<Result<Figure, ReportError>, Error> {
    let drawn = results.with_derived(&figure.derived, &figure.table, |results, notes| {
        Ok(draw_rows(figure, results)?.map(|drawn| drawn.with_notes(notes)))
    });
    match drawn {
        Err(Error::Input(error)) if !figure.derived.is_empty() => {
            Ok(Err(ReportError::Invalid(error.to_string())))
        }
        other => other,
    }
}

fn draw_rows(figure: &FigureSpec, results: &Results) -> Result<Result<Figure, ReportError>, Error> {
    let mut plot = figure.plot.clone();
    if let Some((key, value)) = &figure.derived.baseline {
        let remark = format!("minus {key} = {value}");
        plot.y_axis.label.get_or_insert_with(|| {
            format!("{} {remark}", figure.plot.y.join(", ").replace('_', " "))
        });
    }
    // A name such as `clocks_bound` says its unit already.
    let is_news = |unit: &&str| !figure.plot.y.iter().all(|name| name.contains(unit));
    if let Some(unit) = results.shared_unit(&plot.y).filter(is_news) {
        plot.y_axis.label.get_or_insert_with(|| {
            format!("{} ({unit})", figure.plot.y.join(", ").replace('_', " "))
        });
    }
    let best =
        results.best(&figure.derived, plot.value.as_ref().or(plot.y.first()), &plot.filter)?;
    let rivals = best.as_ref().map_or_else(Vec::new, |best| best.keys.clone());
    if let Some(best) = best {
        plot.filter.push(best.condition);
        let winners = results.select("summary", rivals[..1].to_vec(), &plot.filter)?;
        let names: BTreeSet<&str> = (0..winners.rows()).map(|row| winners.text(row, 0)).collect();
        let remark = format!("best {}: {}", rivals[0], Vec::from_iter(names).join(", "));
        plot.title = Some(plot.title.map_or(remark.clone(), |title| format!("{title} ({remark})")));
    }
    for caveat in results.caveats(&figure.table, figure.plot.columns(), &plot.filter)? {
        let remark = caveat.describe();
        plot.title = Some(plot.title.map_or(remark.clone(), |title| format!("{title} ({remark})")));
    }
    let outline = results.outline();
    let header = outline.header(&figure.table);
    let has = |name: &str| header.iter().any(|column| column == name);
    // A distribution pools the replications of a point, or in the summary the points themselves.
    let pools = plot.kind == PlotKind::Distribution;
    if !pools || figure.table != "summary" {
        let swept = results.summary.swept();
        // Named cases come first among the swept keys. Unnamed ones, and folders, are no settings.
        let named = swept.first().is_some_and(|key| key == CASE)
            && results.summary.column(CASE).iter().any(|name| name.parse::<u64>().is_err());
        // A named case is one curve, although its default router gains detours along a sweep of faults.
        let is_spare = |key: &str| match named {
            true => outline.meaning(key).content == Content::SettingOfCase,
            false => key == CASE,
        };
        (plot.spare_keys, plot.keys) = swept
            .iter()
            .filter(|key| !rivals.contains(key))
            .cloned()
            .partition(|key| key == FOLDER || is_spare(key));
        if let Some(family) = outline.find(|it| it.family_of.is_some()).filter(|name| has(name)) {
            let member = outline.meaning(family).family_of.clone().unwrap_or_default();
            let is_part =
                |key: &str| key.strip_prefix(&member).is_some_and(|rest| rest.starts_with('.'));
            let is_size = is_part(&plot.x) || outline.meaning(&plot.x).content == Content::Number;
            if is_size && plot.kind == PlotKind::Line {
                plot.spare_keys
                    .extend(plot.keys.extract_if(.., |key| *key == member || is_part(key)));
                plot.keys.extend((!named).then(|| family.clone()));
            }
        }
        plot.title_key = Some(CASE.to_owned());
        plot.spare_keys.extend((!pools && has("replication")).then(|| "replication".to_owned()));
        let theirs = plot.references.iter().flat_map(|reference| reference.table.columns());
        plot.spare_keys.extend(
            theirs.filter(|name| results.manifest.outline.parameters.contains(name)).cloned(),
        );
    }
    if figure.marks_verdicts
        && plot.mark.is_none()
        && matches!(plot.kind, PlotKind::Line | PlotKind::Bars)
    {
        if let Some(name) = outline.find(|it| !it.marks.is_empty()).filter(|name| has(name)) {
            plot.mark = Some((name.clone(), outline.meaning(name).marks.clone()));
        } else if has("status") {
            (plot.mark, plot.marks_only_gaps) =
                (Some(("status".to_owned(), vec!["refused".to_owned()])), true);
        }
    }
    let partial = match figure.table.as_str() {
        "summary" => partial_means(results, &plot)?,
        _ => None,
    };
    let mut more = Vec::from_iter(plot.y.iter().flat_map(|y| interval_columns(y)));
    if partial.is_some() && matches!(plot.kind, PlotKind::Line | PlotKind::Bars) {
        more.extend(plot.y.iter().map(|y| format!("{y}_count")).chain(["replications".to_owned()]));
        let all = results.manifest.experiment.replications;
        let remark = format!("n/{all}: a mean of only n draws, the rest refused");
        plot.title = Some(plot.title.map_or(remark.clone(), |title| format!("{title} ({remark})")));
    }
    let in_bytes = |names: &[String]| results.shared_unit(names) == Some("bytes");
    (plot.x_axis.in_bytes, plot.y_axis.in_bytes) =
        (in_bytes(std::slice::from_ref(&plot.x)), in_bytes(&plot.y));
    let in_order = |key: &String| {
        let mut seen = BTreeSet::new();
        let values = results.summary.column(key).into_iter().filter(|&value| seen.insert(value));
        (key.clone(), values.map(str::to_owned).collect())
    };
    plot.order = results.summary.swept().iter().map(in_order).collect();
    let mut names: Vec<String> =
        plot.columns().cloned().chain(more.into_iter().filter(|name| has(name))).collect();
    names.sort();
    names.dedup();
    let table = results.select(&figure.table, names, &plot.filter)?;
    Ok(cubenet_plot::draw(&table, &plot).map(|drawn| drawn.with_notes(partial)).map_err(Into::into))
}

/// A note if a figure of the summary has means that leave replications out.
fn partial_means(results: &Results, plot: &PlotSpec) -> Result<Option<String>, Error> {
    let columns =
        |name: &String| [name.clone(), format!("{name}_count"), "replications".to_owned()];
    let names = plot.y.iter().chain(&plot.value).flat_map(columns).collect();
    let rows = results.select("summary", names, &plot.filter)?;
    let partial = |&row: &usize| {
        let cells = Vec::from_iter(rows.row(row));
        cells.chunks(3).any(|cells| !cells[0].is_empty() && is_partial(cells[1], cells[2]))
    };
    let points = (0..rows.rows()).filter(partial).count();
    Ok((points > 0).then(|| {
        format!(
            "at {points} of the points, the mean leaves out replications that the allocator refused"
        )
    }))
}
