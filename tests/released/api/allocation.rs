//! `cubenet::allocation`, as released in 0.1.0.

use std::collections::BTreeSet;
use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::{Add, ControlFlow, RangeInclusive};

use cubenet::allocation::cube::{
    ByLevels, Family, FirstFit, FreeList, GrayCode, MaximalSet, PrimeCube, Weight, WeightScore,
    gray_codes, masks_by_rotation, masks_by_trees, on_network, tree_collapsing_masks,
};
use cubenet::allocation::parallel::{Algorithm, MAX_N, Search, assign_leaders};
use cubenet::allocation::{
    Aligned, AllocationError, Allocator, BusyUnit, ExtraGcs, Group, GroupKind, MAX_GROUP, Machine,
    Occupancy, RandomGroups, SearchCost, Stage, Subcube, cross_basis, cross_masks, draw_busy,
    random_words, recognized, subcube_count,
};
use cubenet::topology::bits::Subspace;
use cubenet::topology::{Hhc, Network, Node, TopologyError};

use super::OnlySend;

fn the_aligned() {
    implements! { Aligned: Allocator, Clone, Debug, Send, Sync }
    let _: fn(&Network) -> Aligned = Aligned::block;
    let _: fn(&Network) -> Result<Aligned, AllocationError> = Aligned::gcd;
    let _: fn(&Network) -> Result<Aligned, AllocationError> = Aligned::gcs;
}

fn the_allocation_error() {
    let _ =
        |allocator: &'static str, needs: String| AllocationError::WrongNetwork { allocator, needs };
    let _ = |size: u64, bound: &'static str, max: u64| AllocationError::Size { size, bound, max };
    let _ = |fraction: String, limit: u64| AllocationError::TooManyBusy { fraction, limit };
    let _: fn(Node) -> AllocationError = AllocationError::Busy;
    let _: fn(Node) -> AllocationError = AllocationError::Free;
    let _: fn(String) -> AllocationError = AllocationError::Other;
    let _: fn(TopologyError) -> AllocationError = AllocationError::Topology;
    implements! {
        AllocationError: Clone, Debug, Display, Eq, Error, From<TopologyError>, PartialEq, Send,
            Sync
    }
}

fn the_busy_unit() {
    variants! { BusyUnit: Node, Cluster }
    implements! { BusyUnit: Clone, Copy, Debug, Eq, PartialEq, Send, Sync }
}

fn the_extra_gcs() {
    implements! { ExtraGcs: Allocator, Clone, Debug, Send, Sync }
    let _: u32 = ExtraGcs::MAX_M;
    let _: fn(&Network) -> Result<ExtraGcs, AllocationError> = ExtraGcs::new;
    let _: fn(ExtraGcs, RangeInclusive<Stage>) -> ExtraGcs = ExtraGcs::limited_to;
}

fn the_group() {
    implements! { Group: Clone, Debug, Eq, PartialEq, Send, Sync }
    let _: fn(Subcube) -> Group = Group::subcube;
    let _: fn(GroupKind, Node, &[u64], u32) -> Group = Group::coset;
    let _: fn(GroupKind, Vec<Node>) -> Group = Group::listed;
    let _: fn(&Group) -> GroupKind = Group::kind;
    let _: fn(&Group) -> u64 = Group::size;
    let _: fn(&Group) -> Option<Subcube> = Group::as_subcube;
    let _: fn(&Group) -> Option<u64> = Group::next_generator;
    fn nodes(this: &Group) -> impl Iterator<Item = Node> + Clone + '_ {
        Group::nodes(this)
    }
}

fn the_group_kind() {
    variants! { GroupKind: Subcube, Gcd, Gcs, Flat, Leftover, Random, Listed }
    implements! {
        GroupKind: Clone, Copy, Debug, Display, Eq, Hash, Ord, PartialEq, PartialOrd, Send, Sync
    }
    let _: fn(GroupKind) -> &'static str = GroupKind::name;
}

fn the_machine() {
    implements! { Machine: Send }
    let _: fn(&Network, Box<dyn Allocator>) -> Machine = Machine::new;
    let _: fn(&Machine) -> &Occupancy = Machine::occupancy;
    let _: fn(&mut Machine, u64) -> Result<Option<Group>, AllocationError> = Machine::find;
    let _: fn(&mut Machine, u64) -> Result<Option<Group>, AllocationError> = Machine::allocate;
    let _: fn(&mut Machine, &Group) -> Result<(), AllocationError> = Machine::take;
    let _: fn(&mut Machine, &Group) -> Result<(), AllocationError> = Machine::release;
    let _: fn(&mut Machine) -> u64 = Machine::largest;
    let _: fn(&mut Machine) = Machine::count_reads;
    let _: fn(&Machine) -> Option<SearchCost> = Machine::search_cost;
    let _: fn(&mut Machine, u64) -> String = Machine::refusal;
    fn occupy(
        this: &mut Machine,
        nodes: impl IntoIterator<Item = Node>,
    ) -> Result<(), AllocationError> {
        Machine::occupy(this, nodes)
    }
}

fn the_occupancy() {
    implements! { Occupancy: Clone, Debug, Eq, PartialEq, Send, Sync }
    let _: fn(u64) -> Occupancy = Occupancy::new;
    let _: fn(&Occupancy) -> u64 = Occupancy::nodes;
    let _: fn(&Occupancy) -> u64 = Occupancy::free;
    let _: fn(&Occupancy, Node) -> bool = Occupancy::is_free;
    let _: fn(&Occupancy, Subcube) -> bool = Occupancy::is_subcube_free;
    let _: fn(&Occupancy, Subcube) -> u64 = Occupancy::free_within;
    let _: fn(&Occupancy) -> Option<&[u64]> = Occupancy::bitmap;
    let _: fn(&Occupancy) -> Box<dyn Iterator<Item = Node> + '_> = Occupancy::free_nodes;
    let _: fn(&mut Occupancy, &Group) -> Result<(), AllocationError> = Occupancy::take;
    let _: fn(&mut Occupancy, &Group) -> Result<(), AllocationError> = Occupancy::release;
}

fn the_random_groups() {
    implements! { RandomGroups: Allocator, Clone, Debug, Send, Sync }
    let _: fn(u64) -> RandomGroups = RandomGroups::new;
    let _: fn(&mut RandomGroups, &Occupancy, u64) -> Option<Vec<Node>> = RandomGroups::draw;
}

fn the_search_cost() {
    fields! { SearchCost => reads: u64, further_passes: u64 }
    implements! {
        SearchCost: Add<Output = SearchCost>, Clone, Copy, Debug, Default, Eq, PartialEq, Send, Sync
    }
}

fn the_stage() {
    variants! { Stage: Aligned, Flat, Leftover }
    implements! { Stage: Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd, Send, Sync }
}

fn the_subcube() {
    implements! { Subcube: Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd, Send, Sync }
    let _: fn(u64, u64) -> Subcube = Subcube::new;
    let _: fn(Hhc, u64) -> Subcube = Subcube::cluster;
    let _: fn(Subcube) -> u64 = Subcube::mask;
    let _: fn(Subcube) -> u64 = Subcube::base;
    let _: fn(Subcube) -> u32 = Subcube::dimension;
    let _: fn(Subcube) -> u64 = Subcube::size;
    let _: fn(Subcube, Subcube) -> bool = Subcube::overlaps;
    let _: fn(Subcube, u32) -> String = Subcube::pattern;
    fn nodes(this: Subcube) -> impl Iterator<Item = Node> + Clone {
        Subcube::nodes(this)
    }
}

fn the_by_levels() {
    implements! { ByLevels: Allocator, Clone, Debug, Send, Sync }
    let _: u32 = ByLevels::MAX_N;
    let _: fn(u32) -> Result<ByLevels, AllocationError> = ByLevels::new;
}

fn the_family() {
    variants! {
        Family: Buddy, ModifiedBuddy, ExtendedBuddy, Gray, ModifiedGray, MultipleGray,
            TreeCollapsing, Complete
    }
    implements! { Family: Clone, Copy, Debug, Eq, PartialEq, Send, Sync }
    let _: &[Family] = Family::ALL;
    let _: fn(Family) -> &'static str = Family::name;
    let _: fn(Family) -> u32 = Family::max_n;
    let _: fn(Family, u32, u32) -> Vec<Subcube> = Family::candidates;
    fn visit<B>(
        this: Family,
        n: u32,
        d: u32,
        visit: impl FnMut(Subcube, u64) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        Family::visit::<B>(this, n, d, visit)
    }
}

fn the_first_fit() {
    implements! { FirstFit: Allocator, Clone, Debug, Send, Sync }
    let _: fn(Family, u32) -> Result<FirstFit, AllocationError> = FirstFit::new;
}

fn the_free_list() {
    implements! { FreeList: Allocator, Clone, Debug, Send, Sync }
    let _: u32 = FreeList::MAX_N;
    let _: fn(u32) -> Result<FreeList, AllocationError> = FreeList::new;
}

fn the_gray_code() {
    implements! { GrayCode: Clone, Debug, Eq, PartialEq, Send, Sync }
    let _: fn(u32) -> GrayCode = GrayCode::standard;
    let _: fn(&GrayCode) -> &[u32] = GrayCode::directions;
    let _: fn(&GrayCode, u64) -> u64 = GrayCode::address;
    let _: fn(&GrayCode, u64) -> u64 = GrayCode::rank;
    fn windows(this: &GrayCode, d: u32) -> impl Iterator<Item = Subcube> + '_ {
        GrayCode::windows(this, d)
    }
}

fn the_maximal_set() {
    implements! { MaximalSet: Allocator, Clone, Debug, Send, Sync }
    let _: u32 = MaximalSet::MAX_N;
    let _: fn(u32) -> Result<MaximalSet, AllocationError> = MaximalSet::new;
    let _: for<'s> fn(&'s mut MaximalSet, &Occupancy) -> Result<&'s [Subcube], AllocationError> =
        MaximalSet::partition;
}

fn the_prime_cube() {
    implements! { PrimeCube: Allocator, Clone, Debug, Send, Sync }
    let _: u32 = PrimeCube::MAX_N;
    let _: fn(u32) -> Result<PrimeCube, AllocationError> = PrimeCube::new;
    let _: for<'s> fn(&'s mut PrimeCube, &Occupancy) -> &'s [Subcube] = PrimeCube::primes;
}

fn the_weight() {
    implements! { Weight: Allocator, Clone, Debug, Send, Sync }
    let _: u32 = Weight::MAX_N;
    let _: fn(u32) -> Result<Weight, AllocationError> = Weight::new;
    let _: fn(&mut Weight, &Occupancy, u32) -> Option<WeightScore> = Weight::best;
}

fn the_weight_score() {
    implements! { WeightScore: Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd, Send, Sync }
    let _: fn(&WeightScore) -> Subcube = WeightScore::subcube;
    let _: fn(&WeightScore) -> u32 = WeightScore::total;
}

fn the_algorithm() {
    variants! {
        Algorithm: Buddy, Gray, ModifiedGray, MultipleGray, TreeCollapsing, Complete1, Complete2,
            Weight
    }
    let _: fn(u32) -> Algorithm = Algorithm::Distributed;
    implements! { Algorithm: Clone, Copy, Debug, Eq, PartialEq, Send, Sync }
    let _: fn(Algorithm) -> Option<Family> = Algorithm::family;
    let _: fn(Algorithm, u32) -> Result<Box<dyn Allocator>, AllocationError> =
        Algorithm::sequential;
    let _: fn(Algorithm, &Occupancy, u32) -> Result<Search, AllocationError> = Algorithm::search;
    let _: fn(Algorithm, &Occupancy, u32) -> Result<Search, AllocationError> =
        Algorithm::search_all;
}

fn the_search() {
    fields! {
        Search => found: Option<Subcube>, reported: BTreeSet<Subcube>, rounds: u64, messages: u64,
            reads: u64, steps: u64, max_load: u64
    }
    implements! { Search: Clone, Debug, Default, Eq, PartialEq, Send, Sync }
}

fn the_allocator() {
    implements! { dyn Allocator: Allocator, Send }
    struct Least(OnlySend);
    impl Allocator for Least {
        fn find(&mut self, _: &Occupancy, _: u64) -> Result<Option<Group>, AllocationError> {
            unimplemented!()
        }
    }
    struct Most(OnlySend);
    impl Allocator for Most {
        fn find(&mut self, _: &Occupancy, _: u64) -> Result<Option<Group>, AllocationError> {
            unimplemented!()
        }
        fn taken(&mut self, _: &Occupancy, _: &Group) {
            unimplemented!()
        }
        fn released(&mut self, _: &Occupancy, _: &Group) {
            unimplemented!()
        }
        fn count_reads(&mut self) {
            unimplemented!()
        }
        fn search_cost(&self) -> Option<SearchCost> {
            unimplemented!()
        }
        fn largest(&mut self, _: &Occupancy) -> u64 {
            unimplemented!()
        }
    }
}

fn functions_and_constants() {
    let _: u64 = MAX_GROUP;
    let _: fn(Hhc) -> Vec<u64> = cross_basis;
    let _: fn(Hhc) -> Subspace = cross_masks;
    let _: fn(&Network, f64, BusyUnit, u64) -> Result<Vec<Node>, AllocationError> = draw_busy;
    let _: fn(&Network, Box<dyn Allocator>, u32) -> Result<u64, AllocationError> = recognized;
    let _: fn(u32, u32) -> u64 = subcube_count;
    let _: fn(u32, u32) -> Vec<u64> = masks_by_rotation;
    let _: fn(u32, u32) -> Vec<u64> = masks_by_trees;
    let _: fn(u32, u32) -> Vec<u64> = tree_collapsing_masks;
    let _: u32 = MAX_N;
    let _: fn(&[Subcube]) -> Option<Vec<Node>> = assign_leaders;
    fn call_random_words(seed: u64) -> impl Iterator<Item = u64> {
        random_words(seed)
    }
    fn call_gray_codes(n: u32) -> impl Iterator<Item = GrayCode> {
        gray_codes(n)
    }
    fn call_on_network<A: Allocator + 'static>(
        network: &Network,
        strategy: impl Fn(u32) -> Result<A, AllocationError> + Send + 'static,
    ) -> Result<Box<dyn Allocator>, AllocationError> {
        on_network::<A>(network, strategy)
    }
}
