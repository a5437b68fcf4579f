//! A network's processors under one allocator.

use cubenet_topology::{Network, Node};

use crate::{AllocationError, Allocator, Group, GroupKind, MAX_GROUP, Occupancy, SearchCost};

/// Gives out and takes back processors. No processor is given twice, whatever the allocator answers.
pub struct Machine {
    occupancy: Occupancy,
    allocator: Box<dyn Allocator>,
}

impl Machine {
    /// A machine whose working processors are all free. Dead ones are busy for good.
    pub fn new(network: &Network, allocator: Box<dyn Allocator>) -> Self {
        let mut machine = Self { occupancy: Occupancy::new(network.processors()), allocator };
        let dead = network
            .faults()
            .into_iter()
            .flat_map(|faults| faults.nodes().range(..Node(network.processors())))
            .copied();
        // A network checks the addresses of its faults, so this cannot fail.
        let _ = machine.occupy(dead);
        machine
    }

    /// Which processors are free.
    pub fn occupancy(&self) -> &Occupancy {
        &self.occupancy
    }

    /// The group that [`allocate`](Self::allocate) would give, without taking it.
    pub fn find(&mut self, size: u64) -> Result<Option<Group>, AllocationError> {
        self.checked(size, |allocator, occupancy| allocator.find(occupancy, size))
    }

    /// A free group whose halves can be `k` sources and `k` destinations, without taking it.
    pub fn find_pair(&mut self, k: u64) -> Result<Option<Group>, AllocationError> {
        self.checked(k.saturating_mul(2), |allocator, occupancy| allocator.find_pair(occupancy, k))
    }

    fn checked(
        &mut self,
        size: u64,
        search: impl FnOnce(&mut dyn Allocator, &Occupancy) -> Result<Option<Group>, AllocationError>,
    ) -> Result<Option<Group>, AllocationError> {
        AllocationError::check_size(size, "the network", self.occupancy.nodes())?;
        AllocationError::check_size(size, "the limit on one group", MAX_GROUP)?;
        match search(&mut *self.allocator, &self.occupancy)? {
            Some(group) if group.size() < size => Err(AllocationError::Other(format!(
                "the allocator gave {} processors for a request of {size}",
                group.size()
            ))),
            found => Ok(found),
        }
    }

    /// Takes a group of at least `size` processors, or gives `None` if the allocator finds none.
    pub fn allocate(&mut self, size: u64) -> Result<Option<Group>, AllocationError> {
        let group = self.find(size)?;
        group.iter().try_for_each(|group| self.take(group))?;
        Ok(group)
    }

    /// Takes a given group, all of which must be free.
    pub fn take(&mut self, group: &Group) -> Result<(), AllocationError> {
        self.occupancy.take(group)?;
        self.allocator.taken(&self.occupancy, group);
        Ok(())
    }

    /// Gives back a group, all of which must be busy.
    pub fn release(&mut self, group: &Group) -> Result<(), AllocationError> {
        self.occupancy.release(group)?;
        self.allocator.released(&self.occupancy, group);
        Ok(())
    }

    /// Marks processors busy. Repeats, and processors that are busy already, do no harm.
    pub fn occupy(&mut self, nodes: impl IntoIterator<Item = Node>) -> Result<(), AllocationError> {
        let pending =
            |node: &Node| node.0 >= self.occupancy.nodes() || self.occupancy.is_free(*node);
        let mut nodes: Vec<Node> = nodes.into_iter().filter(pending).collect();
        nodes.sort_unstable();
        nodes.dedup();
        if nodes.is_empty() {
            return Ok(());
        }
        self.take(&Group::listed(GroupKind::Listed, nodes))
    }

    /// The size of the largest request that would be served now.
    pub fn largest(&mut self) -> u64 {
        self.allocator.largest(&self.occupancy)
    }

    /// See [`Allocator::takes_any`].
    pub fn takes_any(&self) -> bool {
        self.allocator.takes_any()
    }

    /// See [`Allocator::count_reads`].
    pub fn count_reads(&mut self) {
        self.allocator.count_reads();
    }

    /// See [`Allocator::search_cost`].
    pub fn search_cost(&self) -> Option<SearchCost> {
        self.allocator.search_cost()
    }

    /// Says why a request of `size` cannot be served now.
    pub fn refusal(&mut self, size: u64) -> String {
        self.refusal_for(size, "")
    }

    pub(crate) fn refusal_for(&mut self, size: u64, purpose: &str) -> String {
        let (free, nodes, largest) =
            (self.occupancy.free(), self.occupancy.nodes(), self.largest());
        format!(
            "no free group of {size} processors{purpose}: {free} of {nodes} are free, and the largest group is {largest}"
        )
    }
}
