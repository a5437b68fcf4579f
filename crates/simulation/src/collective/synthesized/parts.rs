//! Into how many parts to split a chunk. More parts use more links at once and shorten each wait for a
//! whole chunk, but each pays its own latencies.
//!
//! The method is ours: a guess from the usual square-root rule of pipelining, then doubling or halving
//! while that helps. From a guess of 8 it tries 16, and 4 only if 16 is no faster. It costs O(1) schedules.

use crate::collective::{CollectiveError, Problem, Solution};

const MAX_PARTS: u64 = 256;
/// The share of the time that more parts must promise to save before they are tried.
const LEAST_GAIN: f64 = 0.02;
/// The most other numbers that are tried after the first guess.
const MAX_PROBES: usize = 4;

/// The fastest schedule that a climb from a guess finds, and `whole` if none is faster. `solve` makes a
/// timed schedule of so many parts, which are at most `most`.
pub(super) fn fastest(
    problem: &Problem,
    whole: Solution,
    most: u64,
    solve: impl Fn(u16) -> Result<Solution, CollectiveError>,
) -> Result<Solution, CollectiveError> {
    let most = most.min(MAX_PARTS) as u16;
    let Some(guess) = guess(problem, &whole, most) else { return Ok(whole) };
    // A number of parts that passes a limit is no candidate.
    let probe = |parts: u16| match solve(parts) {
        Err(CollectiveError::Unsupported(_) | CollectiveError::TooLarge(_)) => Ok(None),
        solution => solution.map(Some),
    };
    let Some(mut best) = probe(guess)? else { return Ok(whole) };
    let (mut parts, mut probes) = (guess, 0..MAX_PROBES);
    for change in [|parts| parts * 2, |parts| parts / 2] as [fn(u16) -> u16; 2] {
        while (2..=most).contains(&change(parts)) && probes.next().is_some() {
            match probe(change(parts))?.filter(|other| other.seconds < best.seconds) {
                Some(faster) => (best, parts) = (faster, change(parts)),
                None => break,
            }
        }
        if parts != guess {
            break;
        }
    }
    Ok(if best.seconds < whole.seconds { best } else { whole })
}

/// The time of one part is that of its bytes at the tightest cut, of its latencies, and of waiting. With p
/// parts the waiting falls to a p-th, and the cut pays p times its latencies. The guess minimises the sum.
fn guess(problem: &Problem, whole: &Solution, most: u16) -> Option<u16> {
    let (seconds, flowing) = (whole.seconds?, problem.flowing_seconds());
    let fastest = problem.hardware.fastest(problem.network);
    let latency = problem.hardware.hop_seconds(fastest, 0.0);
    let chunks_at_cut = flowing * fastest.bandwidth() / problem.part_bytes(0);
    let waiting = seconds - flowing - whole.kept(problem).0.steps() as f64 * latency;
    if most < 2 || flowing == 0.0 || waiting <= 0.0 {
        return None;
    }
    let each_part = chunks_at_cut * latency;
    // A single chunk uses all links of the cut only in a multiple of their number.
    let links = (1.0 / chunks_at_cut).round().max(1.0);
    let parts =
        (((waiting / each_part).sqrt() / links).round().max(1.0) * links).clamp(2.0, most.into());
    let gain = waiting * (1.0 - 1.0 / parts) - each_part * (parts - 1.0);
    (gain > LEAST_GAIN * seconds).then_some(parts as u16)
}
