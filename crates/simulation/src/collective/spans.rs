//! How many steps a hop takes, in a schedule whose step is a hop over the fastest link.

use cubenet_topology::Node;

use super::Problem;
use super::steps::Spans;
use crate::timing::LinkSpeed;

/// Past this ratio of a slow hop to a fast one, the schedule would hardly change.
const MAX_SPAN: f64 = 256.0;

impl Spans {
    /// The rules that round down and up, as far as they differ from each other and from [`EVEN`](Self::EVEN).
    pub(super) fn uneven(problem: &Problem) -> Vec<Self> {
        let speeds = problem.hardware.speeds(problem.network);
        let hops =
            speeds.iter().map(|&speed| problem.hardware.hop_seconds(speed, problem.part_bytes(0)));
        let step = hops.fold(f64::INFINITY, f64::min);
        let rules =
            [Self::EVEN, Self { step, ..Self::EVEN }, Self { step, rounds_up: true, ..Self::EVEN }];
        let spans =
            |rule: &Self| Vec::from_iter(speeds.iter().map(|&speed| rule.at(problem, speed)));
        let new = rules.windows(2).filter(|pair| spans(&pair[0]) != spans(&pair[1]));
        new.map(|pair| Self { longest: spans(&pair[1]).into_iter().max().unwrap_or(1), ..pair[1] })
            .collect()
    }

    pub(super) fn of(&self, problem: &Problem, link: (Node, Node)) -> u16 {
        if self.longest == 1 {
            1
        } else {
            self.at(problem, problem.hardware.link(problem.network, link))
        }
    }

    fn at(&self, problem: &Problem, speed: LinkSpeed) -> u16 {
        let ratio =
            (problem.hardware.hop_seconds(speed, problem.part_bytes(0)) / self.step).min(MAX_SPAN);
        if self.rounds_up { (ratio - 1e-9).ceil() } else { (ratio + 1e-9).floor() }.max(1.0) as u16
    }
}
