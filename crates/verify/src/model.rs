//! The collision models: which resource a message claims with each hop.

/// The resource that two messages cannot share. When c messages claim one, that is c - 1 collisions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum CollisionModel {
    /// A directed link at a clock.
    #[default]
    Link,
    /// An undirected link at a clock.
    HalfDuplex,
    /// The node entered at a clock.
    Node,
    /// A directed link during a whole round.
    Circuit,
}

impl CollisionModel {
    /// Every model.
    pub const ALL: &[Self] = &[Self::Link, Self::HalfDuplex, Self::Node, Self::Circuit];

    /// The name in files and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Link => "link",
            Self::HalfDuplex => "half-duplex",
            Self::Node => "node",
            Self::Circuit => "circuit",
        }
    }

    /// The model of this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|model| model.name() == name)
    }
}
