//! Reading back the network and the trace of a point.

use std::fs::{self, File};

use cubenet_formats::trace;
use cubenet_report::{Scene, TracedExchange};
use cubenet_simulation::exchange::CollisionModel;
use cubenet_study::{Error, Filter, SCENE_COLUMN};

use crate::Results;
use crate::folder::is_inside;

/// A row whose network or trace is stored with the results.
pub(crate) struct Staged {
    pub(crate) point: usize,
    pub(crate) replication: u64,
    /// Whether it is a collective whose messages share links, and so has no clocks to show.
    pub(crate) is_routed: bool,
    /// Empty if none is stored.
    scene: String,
    /// Empty if it was not traced.
    trace: String,
    model: CollisionModel,
    /// As the results have them.
    hops: String,
}

impl Staged {
    pub(crate) fn is_traced(&self) -> bool {
        !self.trace.is_empty()
    }

    pub(crate) fn has_scene(&self) -> bool {
        !self.scene.is_empty()
    }
}

impl Results {
    /// The rows that pass a filter, and have a stored network or a trace.
    pub(crate) fn staged(&self, filter: &Filter) -> Result<Vec<Staged>, Error> {
        let names = [
            "point",
            "replication",
            SCENE_COLUMN,
            "trace_file",
            "collision_model",
            "hops",
            "transfers",
            "steps_bound",
        ];
        let table = self.select("results", names.map(str::to_owned).to_vec(), filter)?;
        let staged = |row: usize| {
            let [point, replication, scene, trace, model, hops, transfers, bound] =
                std::array::from_fn(|at| table.get(row, at).unwrap_or(""));
            let [scene, trace] = [scene, trace]
                .map(|file| if is_inside(file) { file.to_owned() } else { String::new() });
            (!scene.is_empty() || !trace.is_empty()).then_some(Staged {
                point: point.parse().ok()?,
                replication: replication.parse().ok()?,
                is_routed: !transfers.is_empty() && bound.is_empty(),
                scene,
                trace,
                model: CollisionModel::named(model).unwrap_or_default(),
                hops: if transfers.is_empty() { hops } else { transfers }.to_owned(),
            })
        };
        let mut staged: Vec<Staged> = (0..table.rows()).filter_map(staged).collect();
        // A point that draws nothing has its first row for every replication.
        staged.dedup_by(|next, first| (&next.scene, &next.trace) == (&first.scene, &first.trace));
        Ok(staged)
    }

    pub(crate) fn scene(&self, staged: &Staged) -> Result<Scene, Error> {
        let path = self.path.join(&staged.scene);
        let bytes = fs::read(&path).map_err(Error::at(&path))?;
        serde_json::from_slice(&bytes).map_err(Error::at(&path))
    }

    pub(crate) fn traffic(&self, staged: &Staged, scene: &Scene) -> Result<TracedExchange, Error> {
        let path = self.path.join(&staged.trace);
        let file = File::open(&path).map_err(Error::at(&path))?;
        let read = || -> Result<TracedExchange, Box<dyn std::error::Error>> {
            let read = trace::read_any(&scene.network()?, staged.model, file)?;
            let read = read.into_messages().ok_or("it is that of a routed collective")?;
            let hops: usize = read.trace.messages().map(|(_, path)| path.len() - 1).sum();
            if hops.to_string() != staged.hops {
                return Err(format!(
                    "it has {hops} hops, and the results have {}; run the experiment again",
                    staged.hops
                )
                .into());
            }
            Ok(TracedExchange::new(scene, read.trace, read.tasks, staged.model)?)
        };
        read().map_err(|error| Error::folder(&path, format!("cannot be shown: {error}")))
    }
}
