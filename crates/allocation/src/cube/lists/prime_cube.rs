//! The prime cube strategy, after Wang and Yang.
//!
//! The procedure is our reconstruction from their abstract. It finds a free subcube whenever there is one.
//! With node 0 of the 2-cube busy, the prime cubes are `1*` and `*1`. A request for one gets 1 or 2, since
//! 3 would break both. It costs O(candidates × prime cubes), plus listing those anew after each change.

use std::rc::Rc;

use cubenet_topology::Node;
use cubenet_topology::bits::deposit;
use rustc_hash::FxHashMap;

use crate::cube::{ascending_masks, check_dimension, requested_dimension};
use crate::{AllocationError, Allocator, Group, Occupancy, SearchCost, Subcube};

/// Keeps the *prime* cubes, the free subcubes that no larger one holds. From the smallest that fit,
/// it takes the subcube that overlaps the fewest prime cubes.
#[derive(Clone, Debug)]
pub struct PrimeCube {
    n: u32,
    /// `None` after a change.
    primes: Option<Vec<Subcube>>,
    cost: Option<SearchCost>,
}

impl PrimeCube {
    /// The largest cube: there can be nearly 3^n / n prime cubes.
    pub const MAX_N: u32 = 12;

    /// For the n-cube.
    pub fn new(n: u32) -> Result<Self, AllocationError> {
        check_dimension("prime-cube", n, Self::MAX_N)?;
        Ok(Self { n, primes: None, cost: None })
    }

    /// The prime cubes, ascending.
    pub fn primes(&mut self, occupancy: &Occupancy) -> &[Subcube] {
        self.primes.get_or_insert_with(|| {
            let free: Vec<bool> =
                (0..1 << self.n).map(|address| occupancy.is_free(Node(address))).collect();
            let mut reads = 0;
            let primes = primes_of(&free, &mut FxHashMap::default(), &mut reads).to_vec();
            self.cost.iter_mut().for_each(|cost| cost.reads += reads);
            primes
        })
    }
}

/// A prime cube spans the top direction if it is prime where both halves are free. Otherwise it is
/// prime in one half, and not among those.
fn primes_of(
    free: &[bool],
    known: &mut FxHashMap<Vec<bool>, Rc<[Subcube]>>,
    reads: &mut u64,
) -> Rc<[Subcube]> {
    *reads += free.len() as u64;
    if !free.contains(&!free[0]) {
        return free[0].then(|| Subcube::new(free.len() as u64 - 1, 0)).into_iter().collect();
    }
    if let Some(primes) = known.get(free) {
        return primes.clone();
    }
    let top = free.len() as u64 / 2;
    let (lower, upper) = free.split_at(top as usize);
    let both =
        primes_of(&lower.iter().zip(upper).map(|(a, b)| a & b).collect::<Vec<_>>(), known, reads);
    let mut primes: Vec<Subcube> =
        both.iter().map(|prime| Subcube::new(prime.mask() | top, prime.base())).collect();
    for (half, offset) in [(lower, 0), (upper, top)] {
        let own = primes_of(half, known, reads);
        primes.extend(
            own.iter()
                .filter(|prime| both.binary_search(prime).is_err())
                .map(|prime| Subcube::new(prime.mask(), prime.base() | offset)),
        );
    }
    primes.sort_unstable();
    known.entry(free.to_vec()).or_insert(primes.into()).clone()
}

impl Allocator for PrimeCube {
    fn find(&mut self, occupancy: &Occupancy, size: u64) -> Result<Option<Group>, AllocationError> {
        let d = requested_dimension(self.n, size)?;
        if occupancy.free() < 1 << d {
            return Ok(None);
        }
        let primes = self.primes(occupancy);
        let smallest =
            primes.iter().map(|prime| prime.dimension()).filter(|&dimension| dimension >= d).min();
        let (mut best, mut examined) = (None::<(usize, Subcube)>, primes.len());
        'primes: for &prime in primes.iter().filter(|prime| Some(prime.dimension()) == smallest) {
            let others: Vec<Subcube> = primes
                .iter()
                .copied()
                .filter(|&other| other != prime && other.overlaps(prime))
                .collect();
            examined += primes.len();
            for mask in
                ascending_masks(prime.dimension(), d).map(|mask| deposit(mask, prime.mask()))
            {
                for part in Subcube::new(prime.mask() & !mask, prime.base())
                    .nodes()
                    .map(|base| Subcube::new(mask, base.0))
                {
                    let overlaps = others.iter().filter(|&&other| other.overlaps(part)).count();
                    examined += others.len();
                    best = best
                        .into_iter()
                        .chain([(overlaps, part)])
                        .min_by_key(|&(overlaps, _)| overlaps);
                    if overlaps == 0 {
                        break 'primes;
                    }
                }
            }
        }
        self.cost.iter_mut().for_each(|cost| cost.reads += examined as u64);
        Ok(best.map(|(_, part)| Group::subcube(part)))
    }

    fn taken(&mut self, _: &Occupancy, _: &Group) {
        self.primes = None;
    }

    fn released(&mut self, _: &Occupancy, _: &Group) {
        self.primes = None;
    }

    fn count_reads(&mut self) {
        self.cost.get_or_insert_default();
    }

    fn search_cost(&self) -> Option<SearchCost> {
        self.cost
    }
}
