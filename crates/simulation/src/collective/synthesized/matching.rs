//! Gives each free link into a node a different piece, so that as few links as possible idle.
//!
//! This is bipartite matching by augmenting paths (Kuhn, 1955). If link a has taken piece 1 and could also
//! bring 2, a link b that offers only 1 moves a over to 2. It costs O(links² × offers of all links).

/// A piece that a link could bring. The more urgent is the greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Offer {
    pub(super) urgency: u32,
    pub(super) piece: u32,
}

/// A maximum matching by augmenting paths. It keeps its buffers between calls.
#[derive(Default)]
pub(super) struct Matching {
    /// What each link could bring. The caller fills it.
    pub(super) offers: Vec<Vec<Offer>>,
    /// The pieces that are taken, each with its link.
    taken: Vec<(u32, usize)>,
    order: Vec<usize>,
    is_seen: Vec<bool>,
}

impl Matching {
    /// Empties the offers of so many links.
    pub(super) fn reset(&mut self, links: usize) {
        self.offers.resize_with(links, Vec::new);
        self.offers.iter_mut().for_each(Vec::clear);
    }

    /// Pieces with their links. The link with the fewest offers chooses first.
    pub(super) fn solve(&mut self) -> &[(u32, usize)] {
        self.taken.clear();
        self.order.clear();
        self.order.extend((0..self.offers.len()).filter(|&link| !self.offers[link].is_empty()));
        self.order.sort_by_key(|&link| self.offers[link].len());
        for place in 0..self.order.len() {
            self.is_seen.clear();
            self.is_seen.resize(self.taken.len(), false);
            self.serve(self.order[place], 0);
        }
        &self.taken
    }

    /// Finds a piece for a link, if need be by moving other links to other pieces.
    fn serve(&mut self, link: usize, depth: u32) -> bool {
        let holder = |taken: &[(u32, usize)], offer: &Offer| {
            taken.iter().position(|pair| pair.0 == offer.piece)
        };
        let mut best: Option<Offer> = None;
        for offer in &self.offers[link] {
            if best.is_none_or(|best| offer.urgency > best.urgency)
                && holder(&self.taken, offer).is_none()
            {
                best = Some(*offer);
            }
        }
        if let Some(offer) = best {
            self.taken.push((offer.piece, link));
            return true;
        }
        // The limit keeps the stack small at a node with thousands of links.
        for place in 0..if depth < 64 { self.offers[link].len() } else { 0 } {
            if let Some(at) = holder(&self.taken, &self.offers[link][place])
                && !std::mem::replace(&mut self.is_seen[at], true)
                && self.serve(self.taken[at].1, depth + 1)
            {
                self.taken[at].1 = link;
                return true;
            }
        }
        false
    }
}
