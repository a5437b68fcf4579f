//! A kind of experiment: the plugin that turns the settings of one point into measures.

use std::sync::Arc;

use cubenet_config::{About, Role, Type, keys};

use crate::{
    Column, DetailTable, FigureSpec, Outcome, Point, PointError, Points, Registry, Settled, Summary,
};

/// Turns one point of a sweep into measures.
pub trait ExperimentKind: Send + Sync {
    /// The measures that [`run`](Self::run) may set.
    fn columns(&self) -> Vec<Column>;

    /// Runs one replication. The outcome must depend on nothing but the point.
    fn run(&self, point: &Point) -> Result<Outcome, PointError>;

    /// What [`run`](Self::run) would object to, as far as can be told at once. For `--dry-run`.
    fn check(&self, _point: &Point) -> Result<(), PointError> {
        Ok(())
    }

    /// Roughly the bytes that [`run`](Self::run) will hold at once, told at once and on this
    /// thread alone. It decides how many points run side by side.
    fn memory(&self, _point: &Point) -> Result<u64, PointError> {
        Ok(0)
    }

    /// Chooses the defaults that must be the same in all points, for them to be compared. It is called once
    /// before any point runs, and each then finds the answer in [`Point::settled`].
    fn settle(&self, _points: &Points) -> Settled {
        Settled::new()
    }

    /// The tables that [`run`](Self::run) may add rows to.
    fn details(&self) -> Vec<DetailTable> {
        Vec::new()
    }

    /// The figures for an experiment that asks for none.
    fn figures(&self, _summary: &Summary) -> Vec<FigureSpec> {
        Vec::new()
    }

    /// Adds what a reader must know to any figure of its results, such as a unit that depends on them.
    fn annotate(&self, _summary: &Summary, _figure: &mut FigureSpec) {}
}

keys! {
    struct Seed {
        /// keys every random draw
        seed: u64 = "1" => Type::at_least(0);
    }
}

impl Registry {
    /// Adds a kind of experiment. It gets the key `seed` too.
    pub fn add_experiment(
        &mut self,
        about: About,
        kind: impl ExperimentKind + 'static,
    ) -> &mut Self {
        self.push(
            Role::Experiment,
            about.with_keys::<Seed>(),
            Arc::new(kind) as Arc<dyn ExperimentKind>,
        )
    }

    /// The kind of experiment that is registered under this name.
    pub fn kind(&self, name: &str) -> Result<&Arc<dyn ExperimentKind>, PointError> {
        self.factory(Role::Experiment, name)
    }
}
