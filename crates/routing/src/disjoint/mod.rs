//! Paths that share no node but a common end, so that one fault cuts at most one of them.
//!
//! All four problems become [one](core): paths between two sets. The [flow] gives the most paths, the least
//! total length, and the cut that stops any more. The [search] makes the longest path short, and touches only
//! the nodes near the paths, so it suits a network of any size.

mod connectivity;
mod core;
mod diameters;
mod flow;
mod guide;
mod search;

use cubenet_topology::{Network, Node};

pub use self::connectivity::{Cut, link_connectivity, node_connectivity};
use self::core::Core;
pub use self::core::Ends;
pub use self::diameters::{Diameters, Extreme};
use self::search::Search;
use crate::RouteError;

/// What is made least.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Minimize {
    /// The sum of the lengths.
    Total,
    /// The length of the longest path.
    Longest,
}

/// The paths that were found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DisjointPaths {
    /// Each with both its ends. They are in the order of the list of ends, and shortest first if there is none.
    pub paths: Vec<Vec<Node>>,
    /// The number that was asked for.
    pub wanted: usize,
    /// No set of as many paths has a shorter longest one.
    pub longest_bound: Option<u32>,
    /// Whether no set of as many paths has fewer hops in all.
    pub is_least_total: bool,
    /// If there are too few paths, nodes that every path must pass, unless it is a single link between two
    /// common ends. `None` also where pairwise paths are too few although no cut is that small.
    pub cut: Option<Vec<Node>>,
}

impl DisjointPaths {
    /// The hops of the longest path.
    pub fn longest(&self) -> Option<u32> {
        self.paths.iter().map(|path| path.len() as u32 - 1).max()
    }

    /// The hops of all paths.
    pub fn hops(&self) -> usize {
        self.paths.iter().map(|path| path.len() - 1).sum()
    }
}

/// As many of the paths as there are. Pairwise paths, and those of a network too large for a flow, always come
/// from the search.
///
/// Fails if an end is listed twice, or if the search finds too few paths where no flow can decide.
pub fn disjoint_paths(
    network: &Network,
    ends: &Ends,
    minimize: Minimize,
) -> Result<DisjointPaths, RouteError> {
    let mut core = Core::new(network, ends)?;
    let (wanted, can_flow) = (core.wanted, flow::suits(network));
    let mut cut = core.cut_at_ends();
    let search = |core: &Core, below| Search::new(core).map(|it| it.shortest(below));
    let by_flow = minimize == Minimize::Total && can_flow && !core.is_pairwise;
    let (mut paths, mut bound) = if by_flow { (None, 0) } else { search(&core, None)? };
    if paths.is_none() && can_flow {
        let flow = flow::least_total(&core);
        if flow.paths.len() < core.needed {
            cut = Some(flow.cut);
        }
        if !core.is_pairwise {
            core.needed = flow.paths.len();
            let longest = flow.paths.iter().map(|path| path.len() as u32 - 1).max().unwrap_or(0);
            (paths, bound) = match by_flow {
                true => (None, Search::new(&core)?.bound()),
                false => search(&core, Some(longest))?,
            };
            paths = paths.or(Some(flow.paths));
        }
    }
    let paths =
        match paths {
            Some(paths) => core.whole_paths(paths),
            None if core.is_pairwise => Vec::new(),
            None => return Err(RouteError::Other(
                "the search found too few paths, and the network is too large for a flow to decide"
                    .to_owned(),
            )),
        };
    let cut = cut.filter(|_| paths.len() < wanted).map(|cut| core.whole_cut(cut));
    let longest_bound = (!paths.is_empty()).then(|| core.whole_length(bound));
    Ok(DisjointPaths { paths, wanted, longest_bound, is_least_total: by_flow, cut })
}
