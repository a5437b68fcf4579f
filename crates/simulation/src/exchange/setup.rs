//! Everything that defines one exchange.

use cubenet_routing::Router;
use cubenet_topology::Network;

use super::{CollisionModel, ExchangeError, Task};
use crate::Progress;

/// Tasks that share a network, and how their messages are counted.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Exchange<'a> {
    /// The network.
    pub network: &'a Network,
    /// The router, for schedules that do not choose their own paths.
    pub router: &'a dyn Router,
    pub(super) tasks: &'a [Task],
    /// What counts as a collision.
    pub model: CollisionModel,
    /// Task i runs i times this many clocks late.
    pub stagger: u32,
    /// Whether to route only one of each set of symmetric messages. The results are the same.
    pub symmetry: bool,
    /// Whether to work out `clocks_queued` where messages collide, which takes longer than counting.
    pub queue: bool,
    /// The most messages to route one by one.
    pub max_messages: u64,
    /// Told how far a long count has come.
    pub progress: Progress<'a>,
}

impl<'a> Exchange<'a> {
    /// The default of [`max_messages`](Self::max_messages): a few minutes' work.
    pub const MAX_MESSAGES: u64 = 1 << 30;

    /// Lock step, the `link` model, and symmetry where it is exact.
    pub fn new(
        network: &'a Network,
        router: &'a dyn Router,
        tasks: &'a [Task],
    ) -> Result<Self, ExchangeError> {
        let nodes = tasks.iter().flat_map(|task| task.sources().iter().chain(task.destinations()));
        network.processor(nodes.max().map_or(0, |node| node.0))?;
        Ok(Self {
            network,
            router,
            tasks,
            model: CollisionModel::Link,
            stagger: 0,
            symmetry: true,
            queue: true,
            max_messages: Self::MAX_MESSAGES,
            progress: &|_, _| {},
        })
    }

    /// The tasks.
    pub fn tasks(&self) -> &'a [Task] {
        self.tasks
    }

    /// The number of messages of all tasks.
    pub fn messages(&self) -> u64 {
        self.tasks.iter().map(Task::messages).fold(0, u64::saturating_add)
    }

    /// Whether the tasks are out of step.
    pub(super) fn is_staggered(&self) -> bool {
        self.stagger > 0 && self.tasks.len() > 1
    }

    /// Fails if the tasks are out of step. It is for schedules that search, and so promise no collisions.
    pub(super) fn check_in_step(&self) -> Result<(), ExchangeError> {
        let reason = "this schedule keeps all tasks clear of each other, and `stagger` would undo that: \
            remove it, or use a fixed rule such as xor";
        if self.is_staggered() {
            Err(ExchangeError::Unsupported(reason.to_owned()))
        } else {
            Ok(())
        }
    }

    /// Fails if routing this many messages is past [`max_messages`](Self::max_messages).
    pub fn check_routed(&self, messages: u64) -> Result<(), ExchangeError> {
        self.check("the rounds of this exchange have room for", messages, 1)
    }

    /// As [`check_routed`](Self::check_routed) for messages whose paths are all kept, in memory or
    /// in a trace. Their limit is a thirty-second of the other.
    pub fn check_kept(&self, messages: u64) -> Result<(), ExchangeError> {
        self.check("a plan, a stagger or a trace would keep the paths of", messages, 32)
    }

    pub(super) fn check(
        &self,
        what: &'static str,
        size: u64,
        weight: u64,
    ) -> Result<(), ExchangeError> {
        let limit = self.max_messages / weight;
        if size <= limit {
            return Ok(());
        }
        let advice = match self.tasks.iter().all(|task| task.k() == 1) {
            true => "send fewer messages, or raise max_messages",
            false => "lower k or tasks, or raise max_messages",
        };
        Err(ExchangeError::TooLarge { what, size, limit, advice })
    }
}
