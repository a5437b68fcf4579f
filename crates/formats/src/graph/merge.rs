//! From the links that a file lists to one link for each pair of neighbours.

use cubenet_text::excerpt;
use cubenet_topology::OwnSpeed;

use super::attributes::LinkFacts;
use super::links::{Link, Links};
use crate::FormatError;

pub(super) struct Merged {
    /// Lower end first.
    pub(super) ends: [u32; 2],
    pub(super) speed: OwnSpeed,
    /// Those of its first mention.
    pub(super) facts: u32,
}

fn pair(link: &Link) -> [u32; 2] {
    [link.ends[0].min(link.ends[1]), link.ends[0].max(link.ends[1])]
}

/// The mentions of one pair: those that begin at its lower end, and the others.
fn directions(mentions: &[Link]) -> [&[Link]; 2] {
    mentions.split_at(mentions.partition_point(|link| link.ends[0] < link.ends[1])).into()
}

/// Parallel links as one: their bandwidths add up, and it has the highest of their latencies.
fn together(parallel: &[Link], facts: &[LinkFacts]) -> OwnSpeed {
    let mut speed = OwnSpeed { bandwidth: 0.0, lanes: 0, latency: None };
    for own in parallel.iter().map(|link| facts[link.facts as usize]) {
        speed.bandwidth += own.bandwidth.unwrap_or(0.0);
        speed.lanes =
            speed.lanes.saturating_add(own.lanes.unwrap_or(own.bandwidth.is_none().into()));
        speed.latency = own.latency.into_iter().chain(speed.latency).reduce(f64::max);
    }
    speed
}

impl Links {
    /// In ascending order. `labels` has the label of each end.
    pub(super) fn merged(
        &mut self,
        labels: &[String],
        simplify: bool,
    ) -> Result<Vec<Merged>, FormatError> {
        let mut links = std::mem::take(&mut self.links);
        links.sort_by_key(|link| (pair(link), link.ends));
        let pairs = || links.chunk_by(|a, b| pair(a) == pair(b));
        let is_loop = |mentions: &&[Link]| mentions[0].ends[0] == mentions[0].ends[1];
        let is_mirrored =
            |mentions: &[Link]| directions(mentions).iter().all(|side| !side.is_empty());
        let mirrored =
            pairs().find(|mentions| is_mirrored(mentions)).map(|mentions| mentions[0].line);
        let all_are_mirrored = pairs().filter(|it| !is_loop(it)).all(is_mirrored);
        let mut merged = Vec::new();
        for mentions in pairs() {
            let Link { ends, line, facts, .. } = mentions[0];
            let [from, to] = ends.map(|end| move || excerpt(&labels[end as usize]));
            // In a format with ids, an undirected link stands for itself, whichever end it names first.
            let stands_alone =
                self.has_ids && !all_are_mirrored && !mentions.iter().any(|it| it.directed);
            let mut sides = if stands_alone { [mentions, &[]] } else { directions(mentions) };
            sides.sort_by_key(|side| std::cmp::Reverse(side.len()));
            let mut fault = |line: u64, problem: String, remedy: &str| {
                self.note(remedy, line);
                let problem = format!("{problem}: with `simplify = true`, {remedy}");
                if simplify { Ok(()) } else { Err(FormatError::at(line, problem)) }
            };
            if is_loop(&mentions) {
                fault(line, format!("node {} has a self-loop", from()), "self-loops are dropped")?;
                continue;
            }
            if let [first, second, ..] = sides[0] {
                let place = if first.line > 0 {
                    format!("on line {} too", first.line)
                } else {
                    "listed twice".to_owned()
                };
                let problem = format!("the link from {} to {} is {place}", from(), to());
                fault(
                    second.line,
                    problem,
                    "parallel links are merged, and their bandwidths add up",
                )?;
            }
            if sides[1].is_empty() && !stands_alone && (mentions[0].directed || mirrored.is_some())
            {
                let others =
                    if mentions[0].directed { "" } else { ", while others are listed both ways" };
                let problem = format!("the link from {} to {} is one-way{others}", from(), to());
                fault(line, problem, "one-way links are read as two-way")?;
            }
            let [mut speed, back] = sides.map(|side| together(side, &self.attributes.links));
            if speed == OwnSpeed::default() && !sides[1].is_empty() {
                speed = back;
            }
            let is_stated =
                sides[1].iter().any(|link| link.facts > 0) && back != OwnSpeed::default();
            if is_stated && back != speed || speed.bandwidth_or(1.0) == 0.0 {
                let problem = format!(
                    "the link between {} and {} needs one speed above 0 for both ways",
                    from(),
                    to()
                );
                self.attributes.doubt_at(line, &problem);
            }
            merged.push(Merged { ends: pair(&mentions[0]), speed, facts });
        }
        Ok(merged)
    }
}
