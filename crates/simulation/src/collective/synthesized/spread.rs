//! Any collective on any tasks and any network, with no use of symmetry.
//!
//! The method is ours. An attempt costs one run of [`pulling`], after one of [`Trees`] if there are relays or
//! slow links. Attempts differ in their seed and in the shape of the trees, and the best is kept.

use super::region::{Piece, Region};
use super::trees::Trees;
use super::{Search, hops, pulling};
use crate::collective::{Action, CollectiveError, Goal, Transfer, TransferList, Transfers};

/// The most pieces times links for which trees are grown: about a minute's work.
const MAX_TREE_WORK: u64 = 1 << 29;

/// How shallow the trees of successive attempts are, and which share of the highest load makes a link dear.
const HASTE: [f64; 3] = [0.5, 1.0, 0.1];
const DEAR: [f64; 4] = [0.8, 0.5, 1.5, 0.3];

pub(super) fn solve(search: &Search) -> Result<Transfers, CollectiveError> {
    let (goal, region) = (search.problem.goal, Region::around(search.problem, search.spans)?);
    let has_relays = region.tasks.iter().any(|ranks| ranks.len() < region.nodes.len());
    let needs_trees = has_relays || search.spans.longest > 1;
    let chunks: usize =
        goal.tasks().iter().map(|ranks| goal.collective().chunks(ranks.len())).sum();
    let work = chunks as u64 * u64::from(goal.parts()) * region.links.len().max(1) as u64;
    if needs_trees && work > MAX_TREE_WORK {
        return Err(CollectiveError::Unsupported(format!(
            "{chunks} chunks and their parts, times the {} links near the ranks, are past the synthesizer's \
             limit of {MAX_TREE_WORK}: lower k, tasks or parts",
            region.links.len()
        )));
    }

    let (pieces, bound) = (pieces(goal, &region), search.bound()?);
    let progress = search.problem.progress;
    let least = if needs_trees && work < MAX_TREE_WORK / 256 { 3 } else { 1 };
    let spread =
        search.best_of(least, work * if needs_trees { 6 } else { 2 }, (bound, 1), |attempt| {
            let (haste, dear) =
                (HASTE[attempt as usize % HASTE.len()], DEAR[attempt as usize % DEAR.len()]);
            let trees = needs_trees.then(|| {
                Trees::balanced(&region, &pieces, bound.max(1) as f64, dear, haste, progress)
            });
            pulling::spread(&region, &pieces, trees.as_deref(), attempt, progress)
        });

    let mut list = TransferList::over_single_links();
    for (hop, action) in hops::of_collective(goal.collective(), &spread) {
        let (piece, link) = (&pieces[hop.piece as usize], &region.links[hop.link as usize]);
        let (from, to) =
            if action == Action::Add { (link.to, link.from) } else { (link.from, link.to) };
        let mut transfer =
            Transfer::new(hop.step, region.nodes[from as usize], region.nodes[to as usize]);
        (transfer.task, transfer.part, transfer.action, transfer.span) =
            (piece.task, piece.part, action, hop.span);
        list.push(transfer, &[], [piece.chunk])?;
    }
    Ok(list.finish())
}

/// A sum is spread from the rank that it belongs to, and that is later run backward.
fn pieces<'a>(goal: &Goal, region: &'a Region) -> Vec<Piece<'a>> {
    let (collective, mut pieces) = (goal.collective(), Vec::new());
    for (task, ranks) in (0..).zip(&region.tasks) {
        let k = ranks.len();
        for chunk in 0..collective.chunks(k) {
            let (source, targets) = match collective.adds() {
                true => (chunk, 0..k),
                false => (collective.before(k, chunk).start, collective.after(k, chunk)),
            };
            let (chunk, source, targets) = (chunk as u32, ranks[source], &ranks[targets]);
            pieces.extend((0..goal.parts()).map(|part| Piece {
                task,
                chunk,
                part,
                source,
                targets,
            }));
        }
    }
    pieces
}
