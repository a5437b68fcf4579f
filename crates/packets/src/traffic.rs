//! Traffic patterns: where each node sends.

use cubenet_routing::Pair;
use cubenet_topology::bits::low;
use cubenet_topology::{Network, Node};
use rustc_hash::FxHashMap;
use thiserror::Error;

/// A pattern that does not suit the network, or a script that went wrong.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[error("{0}")]
pub struct TrafficError(pub String);

/// Chooses the destination of a message.
pub trait Traffic: Send + Sync {
    /// Where `source` sends. `draw` is 64 random bits if [`is_random`](Self::is_random), otherwise 0.
    fn destination(&self, source: Node, draw: u64) -> Result<Node, TrafficError>;

    /// Whether `source` sends nothing for this draw. Its destination is then itself.
    fn is_silent(&self, _source: Node, _draw: u64) -> bool {
        false
    }

    /// Whether it looks at `draw`.
    fn is_random(&self) -> bool {
        false
    }

    /// Destinations of `source`, each with the share of the full load that it gets. Any may be left out.
    /// They let the packet engine prove an overload that is too slight to show in a short run.
    fn flows(&self, source: Node) -> Result<Vec<(Node, f64)>, TrafficError> {
        if self.is_random() || self.is_silent(source, 0) {
            return Ok(Vec::new());
        }
        Ok(vec![(self.destination(source, 0)?, 1.0)])
    }
}

/// Any pattern on a network with faults: what it would send to a dead processor is never created.
pub struct ToLiving {
    traffic: Box<dyn Traffic>,
    network: Network,
}

impl ToLiving {
    /// The pattern itself if no node is dead.
    pub fn wrap(network: &Network, traffic: Box<dyn Traffic>) -> Box<dyn Traffic> {
        if network.living_processors() == network.processors() {
            return traffic;
        }
        Box::new(Self { traffic, network: network.clone() })
    }

    fn is_dead(&self, node: Node) -> bool {
        node.0 < self.network.processors() && !self.network.is_alive(node)
    }
}

impl Traffic for ToLiving {
    fn destination(&self, source: Node, draw: u64) -> Result<Node, TrafficError> {
        let destination = self.traffic.destination(source, draw)?;
        Ok(if self.is_dead(destination) { source } else { destination })
    }

    fn is_silent(&self, source: Node, draw: u64) -> bool {
        self.traffic.is_silent(source, draw)
            || self.traffic.destination(source, draw).is_ok_and(|node| self.is_dead(node))
    }

    fn is_random(&self) -> bool {
        self.traffic.is_random()
    }

    fn flows(&self, source: Node) -> Result<Vec<(Node, f64)>, TrafficError> {
        let mut flows = self.traffic.flows(source)?;
        flows.retain(|&(destination, _)| !self.is_dead(destination));
        Ok(flows)
    }
}

/// One of `count` choices, by the high bits of a draw.
#[inline]
fn choose(draw: u64, count: u64) -> u64 {
    ((u128::from(draw) * u128::from(count)) >> 64) as u64
}

/// Any working processor, the sender included, with equal chance.
#[derive(Clone, Debug)]
pub struct Uniform {
    living: u64,
    /// For each dead processor, the working ones below it.
    gaps: Vec<u64>,
}

impl Uniform {
    /// Over the processors of a network.
    pub fn new(network: &Network) -> Self {
        let dead = network.faults().into_iter().flat_map(|faults| faults.nodes());
        let gaps = dead.zip(0..).map(|(node, earlier)| node.0 - earlier).collect();
        Self { living: network.living_processors(), gaps }
    }
}

impl Traffic for Uniform {
    fn destination(&self, _: Node, draw: u64) -> Result<Node, TrafficError> {
        let rank = choose(draw, self.living);
        Ok(Node(rank + self.gaps.partition_point(|&below| below <= rank) as u64))
    }

    fn is_random(&self) -> bool {
        true
    }
}

/// A rearrangement of the address bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BitRule {
    /// Flips them all.
    Complement,
    /// Reads them backward.
    Reverse,
    /// Swaps the two halves.
    Transpose,
    /// Rotates them left by one.
    Shuffle,
}

/// A [`BitRule`] on a network of 2^n processors.
#[derive(Clone, Copy, Debug)]
pub struct BitPattern {
    rule: BitRule,
    n: u32,
}

impl BitPattern {
    /// Fails unless the network has 2^n processors, with n even for a transpose.
    pub fn new(network: &Network, rule: BitRule) -> Result<Self, TrafficError> {
        let n = network.processor_bits();
        if n == 0
            || !network.processors().is_power_of_two()
            || rule == BitRule::Transpose && n % 2 == 1
        {
            return Err(TrafficError(
                "this pattern needs a network of 2^n processors, with n even for transpose"
                    .to_owned(),
            ));
        }
        Ok(Self { rule, n })
    }
}

impl Traffic for BitPattern {
    fn destination(&self, Node(source): Node, _: u64) -> Result<Node, TrafficError> {
        let rotated = |by: u32| source << by | source >> (self.n - by);
        let address = match self.rule {
            BitRule::Complement => !source,
            BitRule::Reverse => source.reverse_bits() >> (64 - self.n),
            BitRule::Transpose => rotated(self.n / 2),
            BitRule::Shuffle => rotated(1),
        };
        Ok(Node(address & low(self.n)))
    }
}

/// Adds an offset to each coordinate of an address, whose digits are those of a grid, the first side lowest.
#[derive(Clone, Debug)]
pub struct Offset {
    /// The length of each side, and what is added along it.
    sides: Vec<(u64, u64)>,
}

impl Offset {
    /// Just under halfway round every side, which is the worst case for shortest paths on a torus.
    pub fn tornado(network: &Network, sides: &[u64]) -> Result<Self, TrafficError> {
        Self::new(network, sides, |length| length.div_ceil(2) - 1)
    }

    /// One step along every side.
    pub fn neighbor(network: &Network, sides: &[u64]) -> Result<Self, TrafficError> {
        Self::new(network, sides, |_| 1)
    }

    fn new(network: &Network, sides: &[u64], by: fn(u64) -> u64) -> Result<Self, TrafficError> {
        let size = sides.iter().fold(1, |size: u64, &length| size.saturating_mul(length));
        if size != network.processors() {
            return Err(TrafficError(format!(
                "these `sides` hold {size} processors, and the network has {}",
                network.processors()
            )));
        }
        Ok(Self { sides: sides.iter().map(|&length| (length, by(length))).collect() })
    }
}

impl Traffic for Offset {
    fn destination(&self, Node(source): Node, _: u64) -> Result<Node, TrafficError> {
        let (mut address, mut stride) = (0, 1);
        for &(length, offset) in &self.sides {
            address += (source / stride + offset) % length * stride;
            stride *= length;
        }
        Ok(Node(address))
    }
}

/// Sends a share of all packets to some hot nodes, and the rest uniformly.
#[derive(Clone, Debug)]
pub struct Hotspot {
    hot: Vec<Node>,
    share: f64,
    all: Uniform,
}

impl Hotspot {
    /// Fails without a hot node.
    pub fn new(network: &Network, hot: Vec<Node>, share: f64) -> Result<Self, TrafficError> {
        if hot.is_empty() {
            return Err(TrafficError("a hotspot needs at least one node".to_owned()));
        }
        network
            .processor(hot.iter().max().map_or(0, |node| node.0))
            .map_err(|error| TrafficError(error.to_string()))?;
        Ok(Self { hot, share, all: Uniform::new(network) })
    }
}

impl Traffic for Hotspot {
    /// The high half of the draw chooses the node, and the low half whether it is a hot one.
    fn destination(&self, source: Node, draw: u64) -> Result<Node, TrafficError> {
        if f64::from(draw as u32) >= self.share * 2f64.powi(32) {
            return self.all.destination(source, draw);
        }
        Ok(self.hot[choose(draw, self.hot.len() as u64) as usize])
    }

    fn flows(&self, _: Node) -> Result<Vec<(Node, f64)>, TrafficError> {
        let share = self.share / self.hot.len() as f64;
        Ok(self.hot.iter().map(|&node| (node, share)).collect())
    }

    fn is_random(&self) -> bool {
        true
    }
}

/// One fixed destination for each source, by address.
#[derive(Clone, Debug)]
pub struct Fixed(pub Vec<Node>);

impl Traffic for Fixed {
    fn destination(&self, source: Node, _: u64) -> Result<Node, TrafficError> {
        self.0
            .get(source.index())
            .copied()
            .ok_or_else(|| TrafficError(format!("node {source} has no destination")))
    }
}

/// Each source chooses destinations in proportion to its row of weights.
#[derive(Clone, Debug)]
pub struct Matrix {
    /// Running sums.
    rows: Vec<Vec<f64>>,
}

impl Matrix {
    /// Fails if a row has no weight: every node sends.
    pub fn new(mut rows: Vec<Vec<f64>>) -> Result<Self, TrafficError> {
        for (node, row) in rows.iter_mut().enumerate() {
            (1..row.len()).for_each(|column| row[column] += row[column - 1]);
            if !row.last().is_some_and(|total| total.is_normal() && *total > 0.0) {
                return Err(TrafficError(format!(
                    "the row of node {node} has no weight: remove `volumes = false`, so that it stays silent"
                )));
            }
        }
        Ok(Self { rows })
    }
}

impl Traffic for Matrix {
    fn destination(&self, source: Node, draw: u64) -> Result<Node, TrafficError> {
        let row = self
            .rows
            .get(source.index())
            .ok_or_else(|| TrafficError(format!("node {source} has no row")))?;
        let point = (draw >> 12) as f64 / 2f64.powi(52) * row[row.len() - 1];
        Ok(Node(row.partition_point(|&sum| sum <= point) as u64))
    }

    fn is_random(&self) -> bool {
        true
    }
}

/// Flows in proportion to their rates. The busiest source has the full load, and the others are
/// silent for part of the time.
#[derive(Clone, Debug)]
pub struct Flows {
    /// For each source, its destinations with the running sum of their rates.
    rows: FxHashMap<Node, Vec<(Node, f64)>>,
    busiest: f64,
}

impl Flows {
    /// Fails if no rate is above 0.
    pub fn new(flows: impl IntoIterator<Item = (Pair, f64)>) -> Result<Self, TrafficError> {
        let (mut rows, mut busiest) = (FxHashMap::<Node, Vec<(Node, f64)>>::default(), 0f64);
        for (pair, rate) in flows.into_iter().filter(|&(_, rate)| rate > 0.0) {
            let row = rows.entry(pair.source).or_default();
            let sum = row.last().map_or(rate, |&(_, sum)| sum + rate);
            row.push((pair.destination, sum));
            busiest = busiest.max(sum);
        }
        if !busiest.is_normal() {
            return Err(TrafficError("no flow has a rate above 0".to_owned()));
        }
        Ok(Self { rows, busiest })
    }

    /// The sum of the rates of the busiest source. At this load, each flow has its own rate.
    pub fn busiest(&self) -> f64 {
        self.busiest
    }

    fn choose(&self, source: Node, draw: u64) -> Option<Node> {
        let (row, point) =
            (self.rows.get(&source)?, (draw >> 12) as f64 / 2f64.powi(52) * self.busiest);
        row.get(row.partition_point(|&(_, sum)| sum <= point)).map(|&(destination, _)| destination)
    }
}

impl Traffic for Flows {
    fn destination(&self, source: Node, draw: u64) -> Result<Node, TrafficError> {
        Ok(self.choose(source, draw).unwrap_or(source))
    }

    fn is_silent(&self, source: Node, draw: u64) -> bool {
        self.choose(source, draw).is_none()
    }

    fn flows(&self, source: Node) -> Result<Vec<(Node, f64)>, TrafficError> {
        let row = self.rows.get(&source).into_iter().flatten();
        let share = |before: &mut f64, &(destination, sum): &(Node, f64)| {
            Some((destination, (sum - std::mem::replace(before, sum)) / self.busiest))
        };
        Ok(row.scan(0.0, share).collect())
    }

    fn is_random(&self) -> bool {
        true
    }
}
