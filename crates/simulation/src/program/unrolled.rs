//! One run of a program as transfers between processors.

use cubenet_routing::path;
use cubenet_topology::Node;
use rustc_hash::FxHashMap;

use super::{Phase, Program, RankGrid, Work};
use crate::Progress;
use crate::collective::{CollectiveError, Goal, Problem, Transfer, TransferList, Transfers};
use crate::timing::{Course, Elapsed, Stage};

/// What one run sends and computes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Unrolled {
    /// A transfer's `task` is the index of its size.
    pub transfers: Transfers,
    /// In bytes.
    pub sizes: Vec<f64>,
    /// One for each phase.
    pub stages: Vec<Stage>,
    /// For each phase, the algorithm that was chosen from several.
    pub chosen: Vec<Option<String>>,
}

impl Unrolled {
    /// The size of a transfer.
    pub fn bytes(&self, index: usize) -> f64 {
        self.transfers.chunks(index).len() as f64
            * self.sizes[self.transfers.get(index).task as usize]
    }

    /// The phase of a transfer.
    pub fn phase_of(&self, index: usize) -> usize {
        self.stages.partition_point(|stage| stage.step <= self.transfers.get(index).step) - 1
    }

    pub(super) fn time(&self, program: &Program, repeat: u64, progress: Progress) -> Vec<Elapsed> {
        let bytes = |size: u32| self.sizes.get(size as usize).copied().unwrap_or(1.0);
        let course =
            Course { transfers: &self.transfers, bytes: &bytes, stages: &self.stages, repeat };
        program.hardware.run(program.network, &course, progress)
    }
}

/// The transfers so far.
struct Builder {
    list: TransferList,
    sizes: Vec<f64>,
    indices: FxHashMap<u64, u32>,
    /// The first step of this phase, and the step by which all transfers are due.
    first: u32,
    end: u32,
}

impl Builder {
    /// The transfer's step counts from the beginning of the phase.
    fn push(
        &mut self,
        mut transfer: Transfer,
        via: &[Node],
        bytes: f64,
    ) -> Result<(), CollectiveError> {
        transfer.task = *self.indices.entry(bytes.to_bits()).or_insert_with(|| {
            self.sizes.push(bytes);
            self.sizes.len() as u32 - 1
        });
        let too_many =
            || CollectiveError::Unsupported("the program has more than 2^32 steps".to_owned());
        self.end = self
            .end
            .max(u32::try_from(u64::from(self.first) + transfer.due()).map_err(|_| too_many())?);
        transfer.step += self.first;
        Ok(self.list.push(transfer, via, [0])?)
    }
}

impl Program<'_> {
    /// For groups that list their processors by rank.
    pub fn unroll(&self, groups: &[Vec<Node>]) -> Result<Unrolled, CollectiveError> {
        let (sizes, indices) = Default::default();
        let mut builder =
            Builder { list: TransferList::routed(), sizes, indices, first: 0, end: 0 };
        let (mut stages, mut chosen) = (Vec::new(), Vec::new());
        for phase in self.phases {
            builder.first = builder.end;
            let own = groups
                .iter()
                .enumerate()
                .filter(|(task, _)| phase.task.is_none_or(|own| own == *task));
            let mut stage = Stage { step: builder.first, computing: Vec::new() };
            chosen.push(self.add(
                phase,
                &Vec::from_iter(own.map(|(_, group)| group)),
                &mut stage,
                &mut builder,
            )?);
            stages.push(stage);
        }
        let transfers = builder.list.finish();
        let events =
            transfers.iter().len() + stages.len() * groups.iter().map(Vec::len).sum::<usize>();
        if (events as u64).saturating_mul(self.repeat) > Self::MAX_EVENTS {
            let most = Self::MAX_EVENTS / events as u64;
            let problem = format!(
                "one run has {events} transfers and phases of ranks, so `repeat` may be at most {most}"
            );
            return Err(CollectiveError::Unsupported(problem));
        }
        Ok(Unrolled { transfers, sizes: builder.sizes, stages, chosen })
    }

    /// Gives the algorithm that was chosen, if one was.
    fn add(
        &self,
        phase: &Phase,
        groups: &[&Vec<Node>],
        stage: &mut Stage,
        builder: &mut Builder,
    ) -> Result<Option<String>, CollectiveError> {
        let grid = |group: &[Node]| self.grid.clone().unwrap_or(RankGrid(vec![group.len()]));
        let along = phase
            .along
            .clone()
            .unwrap_or_else(|| (0..self.grid.as_ref().map_or(1, |it| it.0.len())).collect());
        let mut send = |from: Node, to: Node, bytes: f64| {
            let path = path(self.network, self.router, from, to)?;
            builder.push(Transfer::new(0, from, to), &path[1..path.len() - 1], bytes)
        };
        match &phase.work {
            Work::Compute(seconds) => {
                stage.computing = groups
                    .iter()
                    .flat_map(|group| group.iter().copied().zip(seconds.iter().copied().cycle()))
                    .collect();
            }
            Work::Matrix(messages) => {
                for (group, message) in
                    groups.iter().flat_map(|group| messages.iter().map(move |it| (group, it)))
                {
                    send(group[message.from as usize], group[message.to as usize], message.bytes)?;
                }
            }
            &Work::Halo { bytes, is_periodic } => {
                for group in groups {
                    let grid = grid(group);
                    for (rank, &side) in
                        (0..group.len()).flat_map(|rank| along.iter().map(move |side| (rank, side)))
                    {
                        grid.neighbors(rank, side, is_periodic)
                            .try_for_each(|to| send(group[rank], group[to], bytes as f64))?;
                    }
                }
            }
            &Work::Collective { collective, ref algorithm, bytes, parts } => {
                let mut tasks = Vec::new();
                for group in groups {
                    tasks.extend(
                        grid(group)
                            .lines(&along)
                            .map(|line| line.into_iter().map(|rank| group[rank]).collect()),
                    );
                }
                let goal = Goal::new(self.network, collective, tasks, parts.unwrap_or(1))?;
                let mut problem =
                    Problem::new(self.network, self.router, &goal, self.hardware, bytes);
                problem.chooses_parts = parts.is_none();
                algorithm.check(&problem)?;
                let solution = algorithm.solve(&problem)?;
                problem.check(&solution)?;
                let (own, transfers) = (solution.of(&problem), solution.transfers(&problem)?);
                for (index, &transfer) in transfers.iter().enumerate() {
                    let via = Vec::from_iter(transfers.links(index).skip(1).map(|(node, _)| node));
                    builder.push(
                        transfer,
                        &via,
                        transfers.chunks(index).len() as f64 * own.part_bytes(transfer.task),
                    )?;
                }
                return Ok(solution.chosen().map(str::to_owned));
            }
        }
        Ok(None)
    }
}
