//! The built-in subcube strategies.

use cubenet_allocation::cube::{
    ByLevels, Family, FirstFit, FreeList, MaximalSet, PrimeCube, Weight, on_network,
};
use cubenet_allocation::{AllocationError, Allocator};
use cubenet_config::About;

use crate::Registry;

pub(super) fn register(registry: &mut Registry) {
    for (family, summary) in [
        (Family::Buddy, "subcubes along the lowest d directions"),
        (Family::ModifiedBuddy, "the lowest d - 1 directions and any other"),
        (Family::ExtendedBuddy, "some lowest directions and one run of others"),
        (Family::Gray, "runs of the Gray code"),
        (Family::ModifiedGray, "directions from either end in steps of 1 or 2"),
        (Family::MultipleGray, "every subcube, as a run of one of C(n, n/2) Gray codes"),
        (Family::TreeCollapsing, "every subcube, in Chuang and Tzeng's order"),
        (Family::Complete, "every subcube, by reading its members"),
    ] {
        add(registry, About::new(family.name(), summary), move |n| FirstFit::new(family, n));
    }
    add(registry, About::new("complete-2", "every subcube, from its two halves"), ByLevels::new);
    add(
        registry,
        About::new("weight", "the free subcube with the most busy neighbours"),
        Weight::new,
    );
    add(
        registry,
        About::new("free-list", "lists of disjoint free subcubes, merged on release"),
        FreeList::new,
    );
    add(registry, About::new("mss", "best fit in the maximal set of subcubes"), MaximalSet::new);
    add(
        registry,
        About::new("prime-cube", "the subcube that overlaps the fewest maximal free ones"),
        PrimeCube::new,
    );
}

fn add<A: Allocator + 'static>(
    registry: &mut Registry,
    about: About,
    strategy: impl Fn(u32) -> Result<A, AllocationError> + Copy + Send + Sync + 'static,
) {
    registry.add::<dyn Allocator>(about, move |setup| Ok(on_network(setup.network, strategy)?));
}
