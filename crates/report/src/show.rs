//! What a picture of a network is about.

/// The subject of a picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Show {
    /// The network with its groups, busy processors and faults.
    #[default]
    Groups,
    /// The same, with the load of each link.
    Load,
    /// The same, with the collisions on each link.
    Collisions,
    /// Each hop of each message, as nodes against time.
    SpaceTime,
}

impl Show {
    /// Every subject with its name.
    pub const ALL: &[(&str, Self)] = &[
        ("groups", Self::Groups),
        ("load", Self::Load),
        ("collisions", Self::Collisions),
        ("space-time", Self::SpaceTime),
    ];
}
