//! Jobs that slow each other, against calculations by hand and a plain recomputation.

use std::collections::BTreeMap;

use cubenet_allocation::{
    Aligned, AllocationError, Allocator, Group, GroupKind, Machine, Occupancy, RandomGroups,
};
use cubenet_routing::{ECube, Router, Shortest, path};
use cubenet_simulation::jobs::*;
use cubenet_topology::{FatTree, Grid, Hypercube, Network, Node};
use proptest::prelude::*;

use crate::timing::plain_rates;
use crate::{dsp, hhc, seeded};

#[derive(Clone, Debug)]
struct Stay {
    job: Job,
    nodes: Vec<Node>,
    from: f64,
    until: f64,
    finished: bool,
    suffered: f64,
    caused: f64,
}

const PHASES: u32 = 2;

/// Run times alone are those of the log.
fn replay(
    network: &Network,
    router: &dyn Router,
    allocator: Box<dyn Allocator>,
    jobs: Vec<Job>,
    share: f64,
    migration: bool,
) -> (JobsReport, Vec<Stay>) {
    let (loads, mut stays) = (LinkLoads::new(network, router), Vec::new());
    let mut replay = Replay::new(network);
    (replay.interference, replay.migration) =
        (Some(Interference::new(&loads, share, PHASES)), migration);
    let mut observe = |record: JobRecord| {
        let JobRecord {
            job,
            from,
            until,
            finished,
            delay_suffered: suffered,
            delay_caused: caused,
            ..
        } = record;
        let nodes = record.group.nodes().take(job.processors as usize).collect();
        stays.push(Stay { job: *job, nodes, from, until, finished, suffered, caused });
    };
    let report = replay.run(
        &Stream::new(jobs),
        Machine::new(network, allocator),
        &mut Easy::default(),
        &mut observe,
    );
    stays.sort_by_key(|stay| stay.job.number);
    (report.unwrap(), stays)
}

/// On a line, gives out the outermost free pair, so that all jobs cross the middle link.
struct Outermost;

impl Allocator for Outermost {
    fn find(&mut self, occupancy: &Occupancy, _: u64) -> Result<Option<Group>, AllocationError> {
        let free: Vec<Node> = occupancy.free_nodes().collect();
        Ok((free.len() > 1)
            .then(|| Group::listed(GroupKind::Listed, vec![free[0], free[free.len() - 1]])))
    }
}

fn on_one_link(runs: &[f64], share: f64) -> Vec<(f64, f64, f64)> {
    let line = Network::new(Grid::mesh(&[6]).unwrap());
    let jobs = (0..).zip(runs).map(|(number, &run)| Job::new(number, 0.0, run, 2)).collect();
    let (_, stays) =
        replay(&line, &Shortest::new(&line).unwrap(), Box::new(Outermost), jobs, share, false);
    let round = |time: f64| (time * 1e9).round() / 1e9;
    stays.iter().map(|stay| (round(stay.until), round(stay.suffered), round(stay.caused))).collect()
}

#[test]
fn two_and_three_jobs_on_one_link_share_it_equally() {
    assert_eq!(on_one_link(&[10.0], 1.0), [(10.0, 0.0, 0.0)]);
    // Both run at half speed until the short one ends.
    assert_eq!(on_one_link(&[10.0, 30.0], 1.0), [(20.0, 10.0, 10.0), (40.0, 10.0, 10.0)]);
    // Both exchange from 7.5 on. The short one's last exchange then takes 5 in place of 2.5.
    assert_eq!(on_one_link(&[10.0, 30.0], 0.5), [(12.5, 2.5, 2.5), (32.5, 2.5, 2.5)]);
    // The short one has ended before the other first exchanges.
    assert_eq!(on_one_link(&[10.0, 50.0], 0.5), [(10.0, 0.0, 0.0), (50.0, 0.0, 0.0)]);
    // A third each until 30, half each until 50, and then the last is alone.
    assert_eq!(
        on_one_link(&[10.0, 20.0, 30.0], 1.0),
        [(30.0, 20.0, 20.0), (50.0, 30.0, 30.0), (60.0, 30.0, 30.0)]
    );
}

fn any_jobs(largest: u64) -> impl Strategy<Value = Vec<Job>> {
    prop::collection::vec((0..40u8, 0..30u8, 1..=largest), 1..25).prop_map(|jobs| {
        (0..)
            .zip(jobs)
            .map(|(number, (submit, run, size))| Job::new(number, submit.into(), run.into(), size))
            .collect()
    })
}

/// The time alone that each job gets through in its stays, with all rates worked out afresh in each interval.
fn plain_progress(
    network: &Network,
    router: &dyn Router,
    stays: &[Stay],
    share: f64,
) -> BTreeMap<i64, f64> {
    let uses = |stay: &Stay| {
        let mut loads: BTreeMap<(Node, Node), f64> = BTreeMap::new();
        for (&from, &to) in
            stay.nodes.iter().flat_map(|from| stay.nodes.iter().map(move |to| (from, to)))
        {
            path(network, router, from, to)
                .unwrap()
                .windows(2)
                .for_each(|hop| *loads.entry((hop[0], hop[1])).or_default() += 1.0);
        }
        let busiest = loads.values().copied().fold(0.0, f64::max);
        Vec::from_iter(loads.into_iter().map(|(link, load)| (link, load / busiest)))
    };
    let all_uses: Vec<_> = stays.iter().map(uses).collect();
    let mut times: Vec<f64> = stays.iter().flat_map(|stay| [stay.from, stay.until]).collect();
    times.sort_by(f64::total_cmp);
    let mut progress = BTreeMap::new();
    for pair in times.windows(2).filter(|pair| pair[0] < pair[1]) {
        let running: Vec<usize> = (0..stays.len())
            .filter(|&at| stays[at].from <= pair[0] && pair[1] <= stays[at].until)
            .collect();
        let mut now = pair[0];
        while now < pair[1] - 1e-12 {
            // Whether a job is exchanging, and its time alone until that changes.
            let state = |at: usize, progress: &BTreeMap<i64, f64>| {
                let (job, done) =
                    (stays[at].job, progress.get(&stays[at].job.number).unwrap_or(&0.0));
                let phase = job.run / f64::from(PHASES);
                let (within, computing) = ((done + 1e-10) % phase, (1.0 - share) * phase);
                (
                    within >= computing,
                    1e-10 - within + if within >= computing { phase } else { computing },
                )
            };
            let (sending, silent): (Vec<usize>, Vec<usize>) =
                running.iter().partition(|&&at| !all_uses[at].is_empty() && state(at, &progress).0);
            let rates = plain_rates(
                |_| 1.0,
                &Vec::from_iter(sending.iter().map(|&at| all_uses[at].clone())),
            );
            let rates: Vec<_> = sending
                .into_iter()
                .zip(rates)
                .chain(silent.into_iter().map(|at| (at, 1.0)))
                .collect();
            let step = rates
                .iter()
                .map(|&(at, rate)| state(at, &progress).1 / rate)
                .fold(pair[1] - now, f64::min);
            for (at, rate) in rates {
                *progress.entry(stays[at].job.number).or_default() += step * rate;
            }
            now += step;
        }
    }
    progress
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn subcubes_of_a_hypercube_never_slow_each_other(jobs in any_jobs(16)) {
        let cube = Network::new(Hypercube::new(5).unwrap());
        let (report, _) = replay(&cube, &ECube::new(&cube).unwrap(), Box::new(Aligned::block(&cube)), jobs, 1.0, false);
        prop_assert_eq!((report.jobs_slowed, report.mean_delay), (0, 0.0));
    }

    #[test]
    fn each_job_ends_when_the_plain_form_has_done_its_work(
        jobs in any_jobs(14),
        which in 0..4usize,
        (is_random, migration, share) in (any::<bool>(), any::<bool>(), 1..=4u8),
    ) {
        let faulty = hhc(2).with_faults(&[Node(9)], &[(Node(0), Node(1))]).unwrap();
        let network = [hhc(2), hhc(3), faulty, Network::new(FatTree::new(4, 2).unwrap())][which].clone();
        let router: Box<dyn Router> = if which < 2 { Box::new(dsp(&network)) } else { Box::new(Shortest::new(&network).unwrap()) };
        let allocator: Box<dyn Allocator> = if is_random { Box::new(RandomGroups::new(1)) } else { Box::new(Aligned::block(&network)) };
        let share = f64::from(share) / 4.0;
        let (report, stays) = replay(&network, &*router, allocator, jobs, share, migration);
        let progress = plain_progress(&network, &*router, &stays, share);
        for Stay { job, .. } in stays.iter().filter(|stay| stay.finished) {
            prop_assert!((progress.get(&job.number).unwrap_or(&0.0) - job.run).abs() < 1e-6, "{job:?}: {progress:?}");
        }
        let total = |part: fn(&Stay) -> f64| stays.iter().map(part).sum::<f64>() / report.jobs as f64;
        prop_assert!((total(|stay| stay.suffered) - report.mean_delay).abs() < 1e-6);
        prop_assert!((total(|stay| stay.caused) - report.mean_delay).abs() < 1e-6);
        prop_assert!((total(|stay| stay.until - stay.from) - report.mean_run).abs() < 1e-6);
    }
}
