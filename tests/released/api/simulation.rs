//! `cubenet::simulation`, as released in 0.1.0.

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::{AddAssign, RangeInclusive};

use cubenet::allocation::{AllocationError, Allocator, Group, Machine, SearchCost};
use cubenet::routing::{Pair, RouteError, Router};
use cubenet::simulation::Progress;
use cubenet::simulation::conformance::{
    MAX_NODES, Violation, check_allocator, check_router, check_schedule, check_topology,
};
use cubenet::simulation::exchange::plain::{Counts, clocks_queued, count};
use cubenet::simulation::exchange::{
    CollisionModel, Collisions, Exchange, ExchangeError, Flight, Measures, Plan, Planned, Resource,
    RoundMeasures, Rounds, Schedule, Sender, Shift, Task, Timetable, Translate, Xor, XorShared,
};
use cubenet::simulation::jobs::{
    Batch, Easy, ExchangeTime, Fcfs, Floor, Job, JobId, JobRecord, JobsError, JobsReport, Poisson,
    Replay, RunTimes, Scan, Scheduler, Sizes, Sjf, Stream, Stretch, Ticks, Workload,
};
use cubenet::simulation::packets::{
    Channel, Config, Delays, Load, PacketsError, PacketsReport, Routing, Simulation, Step,
};
use cubenet::simulation::traffic::{
    BitPattern, BitRule, Fixed, Hotspot, Matrix, Traffic, TrafficError, Uniform,
};
use cubenet::simulation::verify::{
    Collision, Fault, Finding, Message, Trace, TraceError, check, each_collision,
};
use cubenet::topology::{Network, Node, Port, TopologyError};

use super::{OnlySend, OnlySync};

fn the_progress<'a>() {
    let _: fn(Progress<'a>) -> &'a (dyn Fn(u64, u64) + Sync) = |alias| alias;
}

fn the_violation() {
    implements! { Violation: Clone, Debug, Display, Eq, Error, PartialEq, Send, Sync }
}

fn the_collision_model() {
    variants! { CollisionModel: Link, HalfDuplex, Node, Circuit }
    implements! { CollisionModel: Clone, Copy, Debug, Default, Eq, PartialEq, Send, Sync }
    let _: &[CollisionModel] = CollisionModel::ALL;
    let _: fn(CollisionModel) -> &'static str = CollisionModel::name;
    let _: fn(&str) -> Option<CollisionModel> = CollisionModel::named;
}

fn the_collisions() {
    literal! { Collisions => total: u64, external: u64 }
    implements! { Collisions: AddAssign, Clone, Copy, Debug, Default, Eq, PartialEq, Send, Sync }
}

fn the_exchange<'a>() {
    fields! {
        Exchange<'a> => network: &'a Network, router: &'a dyn Router, model: CollisionModel,
            stagger: u32, symmetry: bool, queue: bool, max_messages: u64, progress: Progress<'a>
    }
    implements! { Exchange<'static>: Clone, Copy, Send, Sync }
    let _: fn(&Exchange<'a>) -> Result<u64, ExchangeError> = Exchange::clocks_bound;
    let _: fn(&Exchange<'a>, &Timetable<'_>) -> Result<Measures, ExchangeError> = Exchange::measure;
    let _: u64 = Exchange::MAX_MESSAGES;
    let _: fn(&'a Network, &'a dyn Router, &'a [Task]) -> Result<Exchange<'a>, ExchangeError> =
        Exchange::new;
    let _: fn(&Exchange<'a>) -> &'a [Task] = Exchange::tasks;
    let _: fn(&Exchange<'a>) -> u64 = Exchange::messages;
    let _: fn(&Exchange<'a>, u64) -> Result<(), ExchangeError> = Exchange::check_routed;
    let _: fn(&Exchange<'a>, u64) -> Result<(), ExchangeError> = Exchange::check_kept;
    fn trace<'a, E: From<ExchangeError>>(
        this: &Exchange<'a>,
        timetable: &Timetable<'_>,
        visit: impl FnMut(Flight, &[Port]) -> Result<(), E>,
    ) -> Result<(), E> {
        Exchange::trace::<E>(this, timetable, visit)
    }
}

fn the_exchange_error() {
    let _ = |sources: usize, destinations: usize| ExchangeError::TaskSize { sources, destinations };
    let _: fn(Node) -> ExchangeError = ExchangeError::Repeated;
    let _: fn(String) -> ExchangeError = ExchangeError::Unsupported;
    let _ = |what: &'static str, size: u64, limit: u64, advice: &'static str| {
        ExchangeError::TooLarge { what, size, limit, advice }
    };
    let _ = |sent: u64, expected: u64| ExchangeError::Incomplete { sent, expected };
    let _: fn(RouteError) -> ExchangeError = ExchangeError::Route;
    let _: fn(TopologyError) -> ExchangeError = ExchangeError::Topology;
    implements! {
        ExchangeError: Clone, Debug, Display, Eq, Error, From<RouteError>, From<TopologyError>,
            PartialEq, Send, Sync
    }
    implements! { JobsError: From<ExchangeError> }
}

fn the_flight() {
    literal! { Flight => task: u32, round: u32, pair: Pair, start: u64 }
    implements! { Flight: Clone, Copy, Debug, Eq, PartialEq, Send, Sync }
}

fn the_measures() {
    fields! {
        Measures => messages: u64, undeliverable: u64, hops: u64, collisions: u64,
            collisions_external: Option<u64>, collisions_between_tasks: u64, clocks: u64,
            clocks_queued: Option<u64>, by_round: Vec<RoundMeasures>
    }
    implements! { Measures: Clone, Debug, Default, Eq, PartialEq, Send, Sync }
    let _: fn(&Measures) -> u64 = Measures::copies;
    let _: fn(&Measures) -> &[(Resource, u64)] = Measures::by_distinct_resource;
    let _: fn(&Measures) -> Vec<(Resource, u64)> = Measures::by_resource;
}

fn the_plan() {
    implements! { Plan: Clone, Debug, Default, Eq, PartialEq, Send, Sync }
    let _: fn(&mut Plan, Flight, &[Port]) = Plan::push;
    let _: fn(&Plan) -> u64 = Plan::clocks;
    fn iter(this: &Plan) -> impl ExactSizeIterator<Item = (&Flight, &[Port])> {
        Plan::iter(this)
    }
}

fn the_planned() {
    let Planned = Planned;
    implements! { Planned: Clone, Copy, Debug, Schedule, Send, Sync }
}

fn the_resource() {
    let _: fn(Node, Node) -> Resource = Resource::Directed;
    let _: fn(Node, Node) -> Resource = Resource::Undirected;
    let _: fn(Node) -> Resource = Resource::Node;
    implements! { Resource: Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd, Send, Sync }
}

fn the_round_measures() {
    fields! {
        RoundMeasures => round: u64, rounds: u64, messages: u64, hops: u64, clocks: u64,
            clocks_queued: Option<u64>, by_clock: Vec<(u64, Collisions)>
    }
    implements! { RoundMeasures: Clone, Debug, Default, Eq, PartialEq, Send, Sync }
    let _: fn(&RoundMeasures) -> Collisions = RoundMeasures::collisions;
}

fn the_sender() {
    literal! { Sender => task: usize, rank: usize, node: Node }
    implements! { Sender: Clone, Copy, Debug, Eq, PartialEq, Send, Sync }
}

fn the_shift() {
    let Shift = Shift;
    implements! { Shift: Clone, Copy, Debug, Schedule, Send, Sync }
}

fn the_task() {
    implements! { Task: Clone, Debug, Eq, PartialEq, Send, Sync }
    let _: fn(Vec<Node>, Vec<Node>) -> Result<Task, ExchangeError> = Task::new;
    let _: fn(Vec<Node>) -> Result<Task, ExchangeError> = Task::among;
    let _: fn(&Task) -> usize = Task::k;
    let _: fn(&Task) -> &[Node] = Task::sources;
    let _: fn(&Task) -> &[Node] = Task::destinations;
    let _: fn(&Task) -> u64 = Task::messages;
}

fn the_timetable<'a>() {
    let _: fn(Box<dyn Rounds + 'a>) -> Timetable<'a> = Timetable::Rounds;
    let _: fn(Plan) -> Timetable<'a> = Timetable::Plan;
    implements! { Timetable<'static>: Sync }
}

fn the_translate() {
    let Translate = Translate;
    implements! { Translate: Clone, Copy, Debug, Schedule, Send, Sync }
}

fn the_xor() {
    let Xor = Xor;
    implements! { Xor: Clone, Copy, Debug, Schedule, Send, Sync }
}

fn the_xor_shared() {
    let XorShared = XorShared;
    implements! { XorShared: Clone, Copy, Debug, Schedule, Send, Sync }
}

fn the_counts() {
    fields! {
        Counts => messages: u64, hops: u64, collisions: u64, clocks: u64,
            by_resource: BTreeMap<Resource, u64>
    }
    implements! { Counts: Clone, Debug, Default, Eq, PartialEq, Send, Sync }
}

fn the_batch() {
    literal! {
        Batch => jobs: u64, sizes: Sizes, residence: RangeInclusive<u32>, whole_residence: bool,
            ticks: Ticks, seed: u64
    }
    implements! { Batch: Clone, Debug, Send, Sync, Workload }
}

fn the_easy() {
    implements! { Easy: Clone, Debug, Default, Scheduler, Send, Sync }
}

fn the_exchange_time<'a>() {
    implements! { ExchangeTime<'static>: Send }
    let _: fn(&'a Network, &'a dyn Router, &'a dyn Schedule, f64) -> ExchangeTime<'a> =
        ExchangeTime::new;
    let _: fn(&mut ExchangeTime<'a>, &Group, u64) -> Result<f64, JobsError> = ExchangeTime::stretch;
}

fn the_fcfs() {
    implements! { Fcfs: Clone, Debug, Default, Scheduler, Send, Sync }
}

fn the_floor<'a>() {
    let _: fn(&Floor<'a>) -> f64 = Floor::now;
    let _: for<'s> fn(&'s Floor<'a>, JobId) -> &'s Job = Floor::job;
    let _: fn(&Floor<'a>) -> u64 = Floor::free;
    let _: fn(&mut Floor<'a>, JobId) -> Result<bool, JobsError> = Floor::start;
    let _: fn(&mut Floor<'a>, JobId, Option<&Group>) -> Result<bool, JobsError> = Floor::backfill;
    let _: fn(&Floor<'a>, u64) -> bool = Floor::is_hopeless;
    let _: fn(&mut Floor<'a>, JobId) -> Result<Option<(f64, Group)>, JobsError> =
        Floor::reservation;
}

fn the_job() {
    fields! { Job => number: i64, submit: f64, run: f64, processors: u64, requested: f64 }
    implements! { Job: Clone, Copy, Debug, PartialEq, Send, Sync }
    let _: fn(i64, f64, f64, u64) -> Job = Job::new;
}

fn the_job_id() {
    implements! { JobId: Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd, Send, Sync }
}

fn the_job_record<'a>() {
    fields! {
        JobRecord<'a> => job: &'a Job, group: &'a Group, start: f64, from: f64, until: f64,
            finished: bool
    }
    implements! { JobRecord<'static>: Clone, Copy, Debug, Send, Sync }
}

fn the_jobs_error() {
    let _: fn(String) -> JobsError = JobsError::Invalid;
    let _: fn(&'static str) -> JobsError = JobsError::Scheduler;
    let _: fn(AllocationError) -> JobsError = JobsError::Allocation;
    let _: fn(ExchangeError) -> JobsError = JobsError::Exchange;
    implements! {
        JobsError: Clone, Debug, Display, Eq, Error, From<AllocationError>, PartialEq, Send, Sync
    }
}

fn the_jobs_report() {
    fields! {
        JobsReport => jobs: u64, unknown: u64, oversized: u64, completion: f64, utilization: f64,
            mean_wait: f64, max_wait: f64, mean_run: f64, mean_bounded_slowdown: f64,
            internal_fragmentation: f64, external_fragmentation: f64, attempts: u64,
            search_cost: Option<SearchCost>, migrations: u64, processors_moved: u64,
            migration_hops: Option<u64>
    }
    implements! { JobsReport: Clone, Debug, Default, PartialEq, Send, Sync }
}

fn the_poisson() {
    literal! {
        Poisson => jobs: u64, offered_processors: f64, sizes: Sizes, run_times: RunTimes,
            mean_run: f64, seed: u64
    }
    implements! { Poisson: Clone, Debug, Send, Sync, Workload }
}

fn the_replay<'a>() {
    fields! {
        Replay<'a> => speedup: f64, migration: bool, count_reads: bool,
            stretch: Option<Stretch<'a>>, progress: Progress<'a>
    }
    let _: fn(&'a Network) -> Replay<'a> = Replay::new;
    let _: fn(
        Replay<'a>,
        &Stream,
        Machine,
        &mut dyn Scheduler,
        &mut dyn FnMut(JobRecord<'_>),
    ) -> Result<JobsReport, JobsError> = Replay::run;
}

fn the_run_times() {
    variants! { RunTimes: Constant, Uniform, Exponential, Hyperexponential }
    implements! { RunTimes: Clone, Copy, Debug, Eq, PartialEq, Send, Sync }
}

fn the_scan() {
    implements! { Scan: Clone, Debug, Default, Scheduler, Send, Sync }
}

fn the_sizes() {
    implements! { Sizes: Clone, Debug, PartialEq, Send, Sync }
    let _: fn(&[f64]) -> Result<Sizes, JobsError> = Sizes::weighted;
    let _: fn(RangeInclusive<u32>, f64) -> Result<Sizes, JobsError> = Sizes::geometric;
    let _: fn(u32) -> Result<Sizes, JobsError> = Sizes::normal;
    let _: fn(u32) -> Result<Sizes, JobsError> = Sizes::decreasing;
    let _: fn(Sizes) -> Sizes = Sizes::or_between;
}

fn the_sjf() {
    implements! { Sjf: Clone, Debug, Default, Scheduler, Send, Sync }
}

fn the_stream() {
    fields! { Stream => jobs: Vec<Job>, ticks: Option<Ticks>, notes: Vec<String> }
    implements! { Stream: Clone, Debug, Default, PartialEq, Send, Sync, Workload }
    let _: u64 = Stream::MAX_JOBS;
    let _: fn(Vec<Job>) -> Stream = Stream::new;
}

fn the_stretch<'a>() {
    let _: fn(Stretch<'a>) -> &'a mut dyn FnMut(&Group, u64) -> Result<f64, JobsError> =
        |alias| alias;
}

fn the_ticks() {
    literal! { Ticks => one_allocation: bool, one_release: bool }
    implements! { Ticks: Clone, Copy, Debug, Eq, PartialEq, Send, Sync }
}

fn the_channel() {
    fields! { Channel => from: Node, port: Port, class: u16 }
    implements! { Channel: Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd, Send, Sync }
}

fn the_config() {
    fields! {
        Config => virtual_channels: Option<u16>, buffer_flits: u16, packet_flits: u16,
            delays: Delays, warmup_cycles: u32, measure_cycles: u32, drain_cycles: u32, seed: u64,
            watch: Option<Node>
    }
    implements! { Config: Clone, Debug, Default, Eq, PartialEq, Send, Sync }
}

fn the_delays() {
    literal! { Delays => routing: u32, channel: u32, switch: u32, crossbar: u32, link: u32 }
    implements! { Delays: Clone, Copy, Debug, Eq, PartialEq, Send, Sync }
}

fn the_load<'a>() {
    let _ = |traffic: &'a dyn Traffic, load: f64| Load::Steady { traffic, load };
    let _: fn(&'a [Pair]) -> Load<'a> = Load::Batch;
    implements! { Load<'static>: Clone, Copy, Send, Sync }
}

fn the_packets_error() {
    let _ = |needed: u16, given: u16| PacketsError::TooFewChannels { needed, given };
    let _: fn(String) -> PacketsError = PacketsError::Invalid;
    let _: fn(RouteError) -> PacketsError = PacketsError::Route;
    let _: fn(TrafficError) -> PacketsError = PacketsError::Traffic;
    implements! {
        PacketsError: Clone, Debug, Display, Eq, Error, From<RouteError>, From<TrafficError>,
            PartialEq, Send, Sync
    }
}

fn the_packets_report() {
    fields! {
        PacketsReport => verdict: cubenet::simulation::packets::Verdict, cycles: u32,
            last_arrival: u32, latencies: BTreeMap<u32, u64>, hops: u64, flits_offered: u64,
            flits_accepted: u64, flits_injected: u64, flits_delivered: u64, flit_hops: u64,
            link_flits: Vec<(Node, Node, u64)>, undeliverable: u64, trail: Vec<Step>
    }
    implements! { PacketsReport: Clone, Debug, Default, Eq, PartialEq, Send, Sync }
    let _: fn(&PacketsReport) -> u64 = PacketsReport::packets;
    let _: fn(&PacketsReport) -> Option<f64> = PacketsReport::mean_latency;
    let _: fn(&PacketsReport, u64) -> Option<u32> = PacketsReport::percentile;
}

fn the_routing<'a>() {
    implements! { Routing<'static>: Clone, Copy, Send, Sync }
    let _: u64 = Routing::MAX_ANALYSED;
    let _: fn(&Routing<'a>) -> Result<Option<Vec<Channel>>, PacketsError> =
        Routing::dependency_cycle;
    let _: fn(&'a Network, &'a dyn Router) -> Result<Routing<'a>, PacketsError> =
        Routing::oblivious;
    let _: fn(&'a Network) -> Result<Routing<'a>, PacketsError> = Routing::adaptive;
    let _: fn(Routing<'a>) -> Routing<'a> = Routing::valiant;
    let _: fn(Routing<'a>) -> Routing<'a> = Routing::without_discipline;
    let _: fn(&Routing<'a>) -> u16 = Routing::classes;
}

fn the_simulation<'a>() {
    fields! { Simulation<'a> => progress: Progress<'a> }
    implements! { Simulation<'static>: Send, Sync }
    let _: fn(&'a Routing<'a>, Config) -> Result<Simulation<'a>, PacketsError> = Simulation::new;
    let _: fn(&Simulation<'a>) -> u16 = Simulation::virtual_channels;
    let _: fn(&Simulation<'a>, &dyn Traffic) -> Result<Option<f64>, PacketsError> =
        Simulation::saturation_load;
    let _: fn(&Simulation<'a>, Load<'_>) -> Result<PacketsReport, PacketsError> = Simulation::run;
}

fn the_step() {
    fields! { Step => cycle: u32, node: Node, event: &'static str }
    implements! { Step: Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd, Send, Sync }
}

fn the_packets_verdict() {
    variants! { cubenet::simulation::packets::Verdict: Stable, Saturated, Deadlocked }
    implements! {
        cubenet::simulation::packets::Verdict: Clone, Copy, Debug, Default, Eq, PartialEq, Send,
            Sync
    }
    let _: fn(cubenet::simulation::packets::Verdict) -> &'static str =
        cubenet::simulation::packets::Verdict::name;
}

fn the_bit_pattern() {
    implements! { BitPattern: Clone, Copy, Debug, Send, Sync, Traffic }
    let _: fn(&Network, BitRule) -> Result<BitPattern, TrafficError> = BitPattern::new;
}

fn the_bit_rule() {
    variants! { BitRule: Complement, Reverse, Transpose, Shuffle }
    implements! { BitRule: Clone, Copy, Debug, Eq, PartialEq, Send, Sync }
}

fn the_fixed() {
    let _: fn(Vec<Node>) -> Fixed = Fixed;
    implements! { Fixed: Clone, Debug, Send, Sync, Traffic }
}

fn the_hotspot() {
    implements! { Hotspot: Clone, Debug, Send, Sync, Traffic }
    let _: fn(&Network, Vec<Node>, f64) -> Result<Hotspot, TrafficError> = Hotspot::new;
}

fn the_matrix() {
    implements! { Matrix: Clone, Debug, Send, Sync, Traffic }
    let _: fn(Vec<Vec<f64>>) -> Result<Matrix, TrafficError> = Matrix::new;
}

fn the_traffic_error() {
    let _: fn(String) -> TrafficError = TrafficError;
    implements! { TrafficError: Clone, Debug, Display, Eq, Error, PartialEq, Send, Sync }
}

fn the_uniform() {
    implements! { Uniform: Clone, Copy, Debug, Send, Sync, Traffic }
    let _: fn(&Network) -> Uniform = Uniform::new;
}

fn the_collision() {
    fields! { Collision => clock: i64, link: (Node, Node), messages: [Message; 2] }
    implements! { Collision: Clone, Copy, Debug, Eq, PartialEq, Send, Sync }
}

fn the_fault() {
    variants! {
        Fault: OffGraph, WrongEnds, NegativeStart, RepeatedPair, MissingPair, LongerPath, SelfRow
    }
    implements! { Fault: Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd, Send, Sync }
    let _: fn(Fault) -> &'static str = Fault::name;
    let _: fn(Fault) -> bool = Fault::fails;
}

fn the_finding() {
    fields! { Finding => fault: Fault, count: u64, message: Message, detail: String }
    implements! { Finding: Clone, Debug, Eq, PartialEq, Send, Sync }
}

fn the_message() {
    fields! {
        Message => line: u64, task: u64, round: u64, source: Node, destination: Node, start: i64
    }
    implements! { Message: Clone, Copy, Debug, Eq, PartialEq, Send, Sync }
}

fn the_trace() {
    implements! { Trace: Clone, Debug, Default, Send, Sync }
    let _: fn(&mut Trace, u64, u64, u64, Node, Node, i64, &[Node]) -> Result<(), TraceError> =
        Trace::push;
    fn messages(this: &Trace) -> impl Iterator<Item = (Message, Vec<Node>)> + '_ {
        Trace::messages(this)
    }
}

fn the_trace_error() {
    variants! { TraceError: Full, EmptyPath }
    let _: fn(i64) -> TraceError = TraceError::Start;
    implements! { TraceError: Clone, Debug, Display, Eq, Error, PartialEq, Send, Sync }
}

fn the_verify_verdict() {
    fields! {
        cubenet::simulation::verify::Verdict => messages: u64, hops: u64, collisions: u64,
            clocks: u64, all_shortest: Option<bool>, first_collision: Option<Collision>,
            findings: Vec<Finding>
    }
    implements! {
        cubenet::simulation::verify::Verdict: Clone, Debug, Default, Eq, PartialEq, Send, Sync
    }
    let _: fn(&cubenet::simulation::verify::Verdict) -> bool =
        cubenet::simulation::verify::Verdict::passes;
}

fn the_rounds() {
    implements! { dyn Rounds: Rounds, Sync }
    struct Least(OnlySync);
    impl Rounds for Least {
        fn count(&self) -> u64 {
            unimplemented!()
        }
        fn destination(&self, _: u64, _: Sender) -> Option<Node> {
            unimplemented!()
        }
    }
    struct Most(OnlySync);
    impl Rounds for Most {
        fn count(&self) -> u64 {
            unimplemented!()
        }
        fn destination(&self, _: u64, _: Sender) -> Option<Node> {
            unimplemented!()
        }
        fn word(&self, _: u64) -> Option<&[Port]> {
            unimplemented!()
        }
        fn is_invariant(&self, _: &[usize]) -> bool {
            unimplemented!()
        }
        fn pairs(&self, _: u64, _: &[Sender], _: &mut Vec<Pair>) {
            unimplemented!()
        }
    }
}

fn the_schedule() {
    implements! { dyn Schedule: Schedule, Send, Sync }
    struct Least;
    impl Schedule for Least {
        fn timetable<'a>(&self, _: &Exchange<'a>) -> Result<Timetable<'a>, ExchangeError> {
            unimplemented!()
        }
    }
    struct Most;
    impl Schedule for Most {
        fn timetable<'a>(&self, _: &Exchange<'a>) -> Result<Timetable<'a>, ExchangeError> {
            unimplemented!()
        }
        fn check(&self, _: &Exchange<'_>) -> Result<(), ExchangeError> {
            unimplemented!()
        }
        fn uses_router(&self) -> bool {
            unimplemented!()
        }
    }
}

fn the_scheduler() {
    implements! { dyn Scheduler: Scheduler, Send }
    struct Least(OnlySend);
    impl Scheduler for Least {
        fn arrive(&mut self, _: JobId, _: &Job) {
            unimplemented!()
        }
        fn dispatch(&mut self, _: &mut Floor<'_>) -> Result<Option<JobId>, JobsError> {
            unimplemented!()
        }
    }
}

fn the_workload() {
    implements! { dyn Workload: Workload, Send, Sync }
    struct Least;
    impl Workload for Least {
        fn stream(&self) -> Result<Stream, JobsError> {
            unimplemented!()
        }
    }
    struct Most;
    impl Workload for Most {
        fn stream(&self) -> Result<Stream, JobsError> {
            unimplemented!()
        }
        fn into_stream(self: Box<Self>) -> Result<Stream, JobsError> {
            unimplemented!()
        }
    }
}

fn the_traffic() {
    implements! { dyn Traffic: Traffic, Send, Sync }
    struct Least;
    impl Traffic for Least {
        fn destination(&self, _: Node, _: u64) -> Result<Node, TrafficError> {
            unimplemented!()
        }
    }
    struct Most;
    impl Traffic for Most {
        fn destination(&self, _: Node, _: u64) -> Result<Node, TrafficError> {
            unimplemented!()
        }
        fn is_random(&self) -> bool {
            unimplemented!()
        }
    }
}

fn functions_and_constants() {
    let _: u64 = MAX_NODES;
    let _: fn(&Network, &dyn Fn() -> Box<dyn Allocator>) -> Result<(), Violation> = check_allocator;
    let _: fn(&Network, &dyn Router) -> Result<(), Violation> = check_router;
    let _: fn(&Network, &dyn Router, &dyn Schedule) -> Result<(), Violation> = check_schedule;
    let _: fn(&Network) -> Result<(), Violation> = check_topology;
    let _: fn(&Exchange<'_>, &dyn Rounds) -> Result<u64, ExchangeError> = clocks_queued;
    let _: fn(&Exchange<'_>, &dyn Rounds, Option<u64>) -> Result<Counts, ExchangeError> = count;
    let _: fn(&Network, &Trace, CollisionModel) -> cubenet::simulation::verify::Verdict = check;
    fn call_each_collision(
        network: &Network,
        trace: &Trace,
        model: CollisionModel,
        visit: impl FnMut(Collision),
    ) {
        each_collision(network, trace, model, visit)
    }
}
