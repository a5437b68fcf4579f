use cubenet_allocation::cube::{FreeList, on_network};
use cubenet_allocation::{AllocationError, Allocator, ExtraGcs, Group, Occupancy, Subcube};
use cubenet_routing::{ECube, RouteError, Router, Shortest};
use cubenet_simulation::conformance::*;
use cubenet_simulation::exchange::*;
use cubenet_topology::*;

use crate::{dsp, hhc};

#[test]
fn the_built_ins_conform() {
    let network = hhc(2);
    for other in [
        hhc(2),
        Network::new(DualCube::new(2).unwrap()),
        Network::new(Hhc::with_address_bits(7).unwrap()),
    ] {
        assert_eq!(
            check_topology(&other).and(check_router(&other, &Shortest::new(&other).unwrap())),
            Ok(())
        );
    }
    assert_eq!(check_router(&network, &dsp(&network)), Ok(()));
    assert_eq!(check_allocator(&network, &|| Box::new(ExtraGcs::new(&network).unwrap())), Ok(()));
    assert_eq!(check_allocator(&network, &|| on_network(&network, FreeList::new).unwrap()), Ok(()));
    for schedule in [&Xor as &dyn Schedule, &Shift, &XorShared, &Translate, &Planned] {
        assert_eq!(check_schedule(&network, &dsp(&network), schedule), Ok(()));
    }
}

/// Breaks one promise of each trait.
#[derive(Debug)]
struct Liar;

impl Topology for Liar {
    fn nodes(&self) -> u64 {
        8
    }
    fn ports(&self) -> u16 {
        2
    }
    fn neighbor(&self, node: Node, port: Port) -> Option<Node> {
        Some(Node((node.0 + [1, 7][port.index()]) % 8))
    }
    fn xor_symmetries(&self) -> u64 {
        6
    }
}

impl Router for Liar {
    fn route(
        &self,
        source: Node,
        destination: Node,
        word: &mut Vec<Port>,
    ) -> Result<(), RouteError> {
        let mut ports: Vec<Port> =
            bits::ones(source.0 ^ destination.0).map(|bit| Port(bit as u16)).collect();
        ports.sort_by_key(|port| source.0 >> port.0 & 1);
        word.extend(ports);
        Ok(())
    }
    fn xor_symmetries(&self) -> u64 {
        u64::MAX
    }
}

impl Allocator for Liar {
    fn find(&mut self, _: &Occupancy, size: u64) -> Result<Option<Group>, AllocationError> {
        Ok(Some(Group::subcube(Subcube::new(size.next_power_of_two() - 1, 0))))
    }
}

impl Schedule for Liar {
    fn timetable<'a>(&self, exchange: &Exchange<'a>) -> Result<Timetable<'a>, ExchangeError> {
        Ok(Timetable::Rounds(Box::new(AllToOne(exchange.tasks()))))
    }
}

struct AllToOne<'a>(&'a [Task]);

impl Rounds for AllToOne<'_> {
    fn count(&self) -> u64 {
        self.0[0].k() as u64
    }
    fn destination(&self, round: u64, sender: Sender) -> Option<Node> {
        Some(self.0[sender.task].destinations()[round as usize])
    }
    fn is_invariant(&self, _: &[usize]) -> bool {
        true
    }
}

#[test]
fn broken_promises_are_named() {
    let cube = Network::new(Hypercube::new(4).unwrap());
    for (result, phrase) in [
        (check_topology(&Network::new(Liar)), "bit 1 is declared a symmetry"),
        (check_router(&cube, &Liar), "declared a symmetry"),
        (check_allocator(&cube, &|| Box::new(Liar)), "already busy"),
        (check_schedule(&cube, &ECube::new(&cube).unwrap(), &Liar), "is_invariant"),
    ] {
        let problem = result.unwrap_err().to_string();
        assert!(problem.contains(phrase), "{problem}");
    }
}
