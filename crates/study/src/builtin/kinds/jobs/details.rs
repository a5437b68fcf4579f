//! A row for each job, and a chart of processors against time.

use cubenet_allocation::Group;
use cubenet_formats::format_nodes;
use cubenet_simulation::jobs::JobRecord;
use cubenet_topology::Network;

use crate::{Cell, DetailTable, Outcome};

pub(super) const JOBS: DetailTable = DetailTable::new(
    "jobs",
    &[
        "job",
        "submit",
        "start",
        "finish",
        "wait",
        "processors",
        "allocated",
        "group_kind",
        "nodes",
        "delay_suffered",
        "delay_caused",
    ],
);
pub(super) const CHART: DetailTable = DetailTable::new("chart", &["time", "processor", "job_size"]);

/// The most processors and times that the chart samples.
const ROWS: u64 = 128;
const COLUMNS: f64 = 400.0;

pub(super) struct Details<'a> {
    network: &'a Network,
    job_rows: bool,
    interference: bool,
    /// Each stay of a job: from, until, its size, and a bit for each sampled processor that it holds.
    stays: Option<Vec<(f64, f64, u64, u128)>>,
}

impl<'a> Details<'a> {
    pub(super) fn new(
        network: &'a Network,
        job_rows: bool,
        interference: bool,
        chart: bool,
    ) -> Self {
        Self { network, job_rows, interference, stays: chart.then(Vec::new) }
    }

    fn stride(&self) -> u64 {
        self.network.processors().div_ceil(ROWS)
    }

    pub(super) fn record(&mut self, record: JobRecord, outcome: &mut Outcome) {
        let JobRecord { job, group, start, from, until, finished, .. } = record;
        if self.job_rows && finished {
            let times =
                [job.number as f64, job.submit, start, until, start - job.submit].map(Cell::from);
            let rest = [
                job.processors.into(),
                group.size().into(),
                group.kind().name().into(),
                self.describe(group).into(),
                self.interference.then_some(record.delay_suffered).into(),
                self.interference.then_some(record.delay_caused).into(),
            ];
            outcome.detail(JOBS.name, [&times[..], &rest].concat());
        }
        let stride = self.stride();
        if let Some(stays) = &mut self.stays {
            let sampled = group.nodes().filter(|node| node.0 % stride == 0);
            stays.push((
                from,
                until,
                job.processors,
                sampled.fold(0, |bits, node| bits | 1 << (node.0 / stride)),
            ));
        }
    }

    /// A subcube's pattern keeps the row short however scattered its addresses are.
    fn describe(&self, group: &Group) -> String {
        let pattern =
            group.as_subcube().filter(|subcube| subcube.mask() & (subcube.mask() + 1) != 0);
        pattern.map_or_else(
            || format_nodes(group.nodes()),
            |subcube| subcube.pattern(self.network.processor_bits()),
        )
    }

    pub(super) fn finish(self, outcome: &mut Outcome) {
        let stride = self.stride();
        let Some(stays) = self.stays else { return };
        let (first, last) = stays
            .iter()
            .fold((f64::MAX, 0.0f64), |(first, last), stay| (first.min(stay.0), last.max(stay.1)));
        // A power of two, so that the charts of similar runs share their times.
        let step = ((last - first) / COLUMNS).log2().ceil().exp2();
        if !step.is_normal() {
            return;
        }
        let column = |time: f64| ((time / step).ceil() - (first / step).ceil()) as usize;
        let mut sizes = vec![[0; ROWS as usize]; column(last)];
        for (from, until, size, held) in stays {
            for sample in &mut sizes[column(from)..column(until)] {
                (0..ROWS as usize)
                    .filter(|row| held >> row & 1 == 1)
                    .for_each(|row| sample[row] = size);
            }
        }
        for (index, sample) in sizes.into_iter().enumerate() {
            let time = ((first / step).ceil() + index as f64) * step;
            for (processor, size) in
                (0..self.network.processors()).step_by(stride as usize).zip(sample)
            {
                outcome.detail(CHART.name, [time.into(), processor.into(), size.into()]);
            }
        }
    }
}
