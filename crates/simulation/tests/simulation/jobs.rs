use cubenet_allocation::cube::{Family, FirstFit, FreeList};
use cubenet_allocation::{Allocator, ExtraGcs, Group, GroupKind, Machine};
use cubenet_simulation::exchange::Xor;
use cubenet_simulation::jobs::*;
use cubenet_topology::{Hypercube, Network, Node};
use proptest::prelude::*;

use crate::{dsp, hhc, seeded};

fn cube(n: u32) -> Network {
    Network::new(Hypercube::new(n).unwrap())
}

fn machine(family: Family, n: u32) -> Machine {
    Machine::new(&cube(n), Box::new(FirstFit::new(family, n).unwrap()))
}

/// From (submit, run, processors).
fn stream(jobs: &[(u32, u32, u64)]) -> Stream {
    Stream::new(
        (0..)
            .zip(jobs)
            .map(|(number, &(submit, run, size))| Job::new(number, submit.into(), run.into(), size))
            .collect(),
    )
}

/// The start of each job, under buddy on the 2-cube.
fn starts(jobs: &Stream, scheduler: &mut dyn Scheduler, migration: bool) -> (Vec<f64>, JobsReport) {
    let (network, mut starts) = (cube(2), vec![-1.0; jobs.jobs.len()]);
    let mut replay = Replay::new(&network);
    replay.migration = migration;
    let report = replay
        .run(jobs, machine(Family::Buddy, 2), scheduler, &mut |record| {
            starts[record.job.number as usize] = record.start
        })
        .unwrap();
    (starts, report)
}

#[test]
fn each_scheduler_starts_jobs_when_it_should() {
    let jobs = stream(&[(0, 10, 2), (1, 30, 4), (2, 20, 1), (3, 7, 1), (4, 5, 4)]);
    assert_eq!(starts(&jobs, &mut Fcfs::default(), false).0, [0.0, 10.0, 40.0, 40.0, 60.0]);
    // Job 3 ends just as the head's reservation begins. Job 2 would delay it.
    assert_eq!(starts(&jobs, &mut Easy::default(), false).0, [0.0, 10.0, 40.0, 3.0, 60.0]);
    assert_eq!(starts(&jobs, &mut Sjf::default(), false).0, [0.0, 27.0, 2.0, 3.0, 22.0]);
    // Job 4 came after the turn of its size began.
    assert_eq!(starts(&jobs, &mut Scan::default(), false).0, [0.0, 10.0, 40.0, 40.0, 60.0]);
    let jobs = stream(&[(0, 10, 4), (1, 10, 4), (2, 10, 2), (3, 10, 4), (4, 10, 2), (5, 10, 1)]);
    assert_eq!(starts(&jobs, &mut Scan::default(), false).0, [0.0, 10.0, 20.0, 40.0, 30.0, 20.0]);
}

#[test]
fn easy_backfills_a_long_job_clear_of_the_reservation() {
    // Nodes 0 and 3 are free at time 5. The head reserves 0 and 1, so the long job must take 3.
    let jobs = stream(&[(0, 5, 1), (0, 10, 1), (0, 50, 1), (6, 10, 2), (7, 99, 1), (8, 99, 1)]);
    assert_eq!(starts(&jobs, &mut Easy::default(), false).0, [0.0, 0.0, 0.0, 10.0, 7.0, 20.0]);
}

#[test]
fn the_measures_of_a_small_stream_are_those_worked_by_hand() {
    // From time 10 nodes 1 and 3 are free, but the pair waits until 20. It runs until 24.
    let mut jobs = stream(&[
        (0, 20, 1),
        (0, 10, 1),
        (0, 20, 1),
        (0, 4, 2),
        (0, 0, 3),
        (5, 1, 9),
        (5, 1, 0),
        (6, 6, 3),
    ]);
    jobs.jobs[4].submit = 20.0;
    jobs.jobs[7].submit = 20.0;
    let (begun, report) = starts(&jobs, &mut Fcfs::default(), false);
    assert_eq!(begun, [0.0, 0.0, 0.0, 20.0, 24.0, -1.0, -1.0, 24.0]);
    assert_eq!((report.jobs, report.oversized, report.unknown, report.completion), (6, 1, 1, 30.0));
    assert_eq!(
        (report.utilization, report.internal_fragmentation, report.external_fragmentation),
        (82.0 / 120.0, 6.0 / 82.0, 20.0 / 120.0)
    );
    assert_eq!(
        (report.mean_wait, report.max_wait, report.mean_bounded_slowdown),
        (28.0 / 6.0, 20.0, 7.4 / 6.0)
    );

    // The pair takes nodes 0 and 1, and the two that ran on 0 and 2 move to 2 and 3.
    let (begun, report) = starts(&jobs, &mut Fcfs::default(), true);
    assert_eq!(
        (begun[3], report.migrations, report.processors_moved, report.migration_hops),
        (10.0, 1, 2, Some(2))
    );
}

#[test]
fn poisson_arrivals_offer_the_load_asked_for() {
    for run_times in
        [RunTimes::Constant, RunTimes::Uniform, RunTimes::Exponential, RunTimes::Hyperexponential]
    {
        let sizes = Sizes::geometric(1..=4, 0.5).unwrap().or_between();
        let jobs = Poisson {
            jobs: 200_000,
            most_jobs: 0,
            offered_processors: 12.0,
            sizes,
            run_times,
            mean_run: 50.0,
            seed: 1,
        }
        .stream()
        .unwrap()
        .jobs;
        let work: f64 = jobs.iter().map(|job| job.run * job.processors as f64).sum();
        assert!((work / jobs[199_999].submit / 12.0 - 1.0).abs() < 0.04, "{run_times:?}");
        assert!(jobs.iter().all(|job| (2..=16).contains(&job.processors)));
    }
}

#[test]
fn a_jobs_time_follows_its_groups_clocks() {
    let network = hhc(3);
    let router = dsp(&network);
    let mut times = ExchangeTime::by_cost(ExchangeCost::clocks(&network, &router, &Xor), None, 0.5);
    let gcs = Machine::new(&network, Box::new(ExtraGcs::new(&network).unwrap()))
        .find(32)
        .unwrap()
        .unwrap();
    assert_eq!(times.stretch(&gcs, 32), Ok(1.0));
    let block = Group::listed(GroupKind::Listed, (64..96).map(Node).collect());
    assert_eq!(times.stretch(&block, 32), Ok(1.0 + 0.5 * (240.0 / 310.0 - 1.0)));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_job_runs_once_on_processors_of_its_own(
        jobs in prop::collection::vec((0..60u32, 0..25u32, 1..=16u64), 1..40), scheduler in 0..4usize, lists: bool, migration: bool,
    ) {
        let (network, jobs, mut stays) = (cube(4), stream(&jobs), Vec::new());
        let schedulers: [Box<dyn Scheduler>; 4] = [Box::new(Fcfs::default()), Box::new(Easy::default()), Box::new(Sjf::default()), Box::new(Scan::default())];
        let allocator: Box<dyn Allocator> = if lists { Box::new(FreeList::new(4).unwrap()) } else { Box::new(FirstFit::new(Family::Gray, 4).unwrap()) };
        let mut replay = Replay::new(&network);
        replay.migration = migration;
        let mut finished = Vec::new();
        replay.run(&jobs, Machine::new(&network, allocator), &mut *schedulers.into_iter().nth(scheduler).unwrap(), &mut |record| {
            stays.push((record.from, record.until, record.group.nodes().fold(0u16, |bits, node| bits | 1 << node.0)));
            assert!(record.start >= record.job.submit && record.group.size() >= record.job.processors);
            finished.extend(record.finished.then_some((record.job.number, record.until - record.start)));
        }).unwrap();
        finished.sort_by_key(|entry| entry.0);
        prop_assert_eq!(finished, jobs.jobs.iter().map(|job| (job.number, job.run)).collect::<Vec<_>>());
        for (index, a) in stays.iter().enumerate() {
            prop_assert!(stays[..index].iter().all(|b| a.2 & b.2 == 0 || a.1 <= b.0 || b.1 <= a.0));
        }
    }
}

/// The starts under EASY as the textbook has it, where only the number of free processors counts.
fn textbook_easy(jobs: &[(u32, u32, u64)], processors: u64) -> Vec<f64> {
    let mut starts: Vec<Option<u32>> = vec![None; jobs.len()];
    for now in 0.. {
        let free_at = |starts: &[Option<u32>], time: u32| {
            let holds = |(job, start): (&(u32, u32, u64), &Option<u32>)| {
                (start.is_some_and(|start| start + job.1 > time)).then_some(job.2)
            };
            processors - jobs.iter().zip(starts).filter_map(holds).sum::<u64>()
        };
        let mut head: Option<(u32, u64)> = None;
        for (index, &(submit, run, size)) in jobs.iter().enumerate() {
            if submit > now || starts[index].is_some() {
                continue;
            }
            let delays = head.is_some_and(|(due, needs)| {
                now + run > due && free_at(&starts, due) < needs + size
            });
            if size <= free_at(&starts, now) && !delays {
                starts[index] = Some(now);
            } else if head.is_none() {
                head = (now..).find(|&time| free_at(&starts, time) >= size).map(|due| (due, size));
            }
        }
        if starts.iter().all(Option::is_some) {
            break;
        }
    }
    starts.into_iter().flatten().map(f64::from).collect()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn easy_on_any_processors_is_the_textbooks(mut jobs in prop::collection::vec((0..40u32, 1..30u32, 1..9u64), 1..60)) {
        jobs.sort_by_key(|job| job.0);
        let (network, mut found) = (cube(3), Vec::new());
        let machine = Machine::new(&network, Box::new(cubenet_allocation::RandomGroups::new(1)));
        let mut observe = |record: JobRecord| found.push((record.job.number, record.start));
        Replay::new(&network).run(&stream(&jobs), machine, &mut Easy::default(), &mut observe).unwrap();
        found.sort_by_key(|&(number, _)| number);
        prop_assert_eq!(found.iter().map(|&(_, start)| start).collect::<Vec<_>>(), textbook_easy(&jobs, 8));
    }
}
