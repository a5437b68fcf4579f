//! `cubenet::routing`, as released in 0.1.0.

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::Range;

use cubenet::routing::{
    Bisection, Direction, Dsp, ECube, GrayOrder, Pair, RouteError, Router, Shortest, Stretch,
    Words, check_word, disjoint_paths, path, route_parallel,
};
use cubenet::topology::{Network, Node, Port, TopologyError};

fn the_bisection() {
    fields! { Bisection => upper: u64, lower: Option<u64> }
    implements! { Bisection: Clone, Copy, Debug, Eq, PartialEq, Send, Sync }
    let _: fn(&Network) -> Option<Bisection> = Bisection::of;
    let _: fn(Bisection) -> bool = Bisection::is_exact;
}

fn the_direction() {
    variants! { Direction: BySource, Forward, Backward, Best }
    implements! { Direction: Clone, Copy, Debug, Eq, PartialEq, Send, Sync }
}

fn the_dsp() {
    implements! { Dsp: Clone, Debug, Router, Send, Sync }
    let _: fn(&Network, Direction) -> Result<Dsp, RouteError> = Dsp::new;
}

fn the_e_cube() {
    implements! { ECube: Clone, Copy, Debug, Router, Send, Sync }
    let _: fn(&Network) -> Result<ECube, RouteError> = ECube::new;
}

fn the_gray_order() {
    implements! { GrayOrder: Clone, Copy, Debug, Router, Send, Sync }
    let _: fn(&Network) -> Result<GrayOrder, RouteError> = GrayOrder::new;
}

fn the_pair() {
    literal! { Pair => source: Node, destination: Node }
    implements! { Pair: Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd, Send, Sync }
}

fn the_route_error() {
    let _ = |router: &'static str, needs: &'static str| RouteError::WrongNetwork { router, needs };
    let _ = |from: Node, to: Node| RouteError::NoPath { from, to };
    let _ = |from: Node, to: Node| RouteError::Blocked { from, to };
    let _ = |from: Node, to: Node| RouteError::Astray { from, to };
    let _: fn(String) -> RouteError = RouteError::Other;
    let _: fn(TopologyError) -> RouteError = RouteError::Topology;
    implements! {
        RouteError: Clone, Debug, Display, Eq, Error, From<TopologyError>, PartialEq, Send, Sync
    }
}

fn the_shortest() {
    implements! { Shortest: Clone, Debug, Router, Send, Sync }
    let _: fn(&Network) -> Result<Shortest, RouteError> = Shortest::new;
}

fn the_stretch() {
    implements! { Stretch: Clone, Debug, Default, Eq, PartialEq, Send, Sync }
    let _: fn(&Network, &dyn Router) -> u64 = Stretch::routes_needed;
    let _: fn(&Network, &dyn Router) -> Result<Stretch, RouteError> = Stretch::measure;
    let _: fn(&Stretch) -> u128 = Stretch::pairs;
    let _: fn(&Stretch) -> BTreeMap<u32, u128> = Stretch::by_extra_hops;
    fn mean(this: &Stretch, value: impl Fn(f64, f64) -> f64) -> f64 {
        Stretch::mean(this, value)
    }
}

fn the_words() {
    implements! { Words: Clone, Debug, Default, Eq, PartialEq, Send, Sync }
    let _: fn(&Words) -> usize = Words::len;
    let _: fn(&Words) -> bool = Words::is_empty;
    let _: fn(&mut Words) = Words::clear;
    let _: fn(&mut Words, &[Port]) = Words::push;
    let _: fn(&mut Words, &Words) = Words::append;
    let _: fn(&Words, usize) -> Range<usize> = Words::span;
    let _: fn(&Words, usize) -> &[Port] = Words::word;
    let _: fn(&Words) -> &[Port] = Words::ports;
    fn push_with<E>(
        this: &mut Words,
        write: impl FnOnce(&mut Vec<Port>) -> Result<(), E>,
    ) -> Result<(), E> {
        Words::push_with::<E>(this, write)
    }
    fn spans(this: &Words) -> impl ExactSizeIterator<Item = Range<usize>> + '_ {
        Words::spans(this)
    }
    fn iter(this: &Words) -> impl ExactSizeIterator<Item = &[Port]> {
        Words::iter(this)
    }
}

fn the_router() {
    implements! { dyn Router: Router, Send, Sync }
    struct Least;
    impl Router for Least {
        fn route(&self, _: Node, _: Node, _: &mut Vec<Port>) -> Result<(), RouteError> {
            unimplemented!()
        }
    }
    struct Most;
    impl Router for Most {
        fn route(&self, _: Node, _: Node, _: &mut Vec<Port>) -> Result<(), RouteError> {
            unimplemented!()
        }
        fn route_batch(&self, _: &[Pair], _: &mut Words) -> Result<(), RouteError> {
            unimplemented!()
        }
        fn xor_symmetries(&self) -> u64 {
            unimplemented!()
        }
    }
}

fn functions_and_constants() {
    let _: fn(&Network, Pair, &[Port]) -> Result<Vec<Node>, RouteError> = check_word;
    let _: fn(&Network, Node, Node) -> Result<Vec<Vec<Node>>, RouteError> = disjoint_paths;
    let _: fn(&Network, &dyn Router, Node, Node) -> Result<Vec<Node>, RouteError> = path;
    let _: fn(&Network, &dyn Router, &[Pair]) -> Result<Words, RouteError> = route_parallel;
}
