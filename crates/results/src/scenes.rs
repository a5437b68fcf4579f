//! Reading back the network and the trace of a point.

use std::fs::{self, File};

use cubenet_formats::trace;
use cubenet_report::{Scene, TracedExchange};
use cubenet_simulation::exchange::CollisionModel;
use cubenet_study::{Error, Filter, SCENE_COLUMN};

use crate::Results;
use crate::folder::is_inside;

/// A point whose network is stored with the results.
pub(crate) struct Staged {
    pub(crate) point: usize,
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
}

impl Results {
    /// The points that pass a filter and can be pictured.
    pub(crate) fn staged(&self, filter: &Filter) -> Result<Vec<Staged>, Error> {
        let names = [
            "point",
            SCENE_COLUMN,
            "trace_file",
            "collision_model",
            "hops",
            "transfers",
            "steps",
            "steps_bound",
        ]
        .map(str::to_owned);
        let filter = [filter, &[("replication".to_owned(), vec!["0".to_owned()])]].concat();
        let table = self.select("results", names.to_vec(), &filter)?;
        let staged = |row: usize| {
            let [point, scene, trace, model, hops, transfers, steps, bound] =
                std::array::from_fn(|at| table.get(row, at).unwrap_or(""));
            // A collective whose steps have no bound is routed, and so has no clocks to show.
            let (trace, hops) = if steps.is_empty() {
                (trace, hops)
            } else {
                (if bound.is_empty() { "" } else { trace }, transfers)
            };
            (is_inside(scene) && (trace.is_empty() || is_inside(trace))).then_some(Staged {
                point: point.parse().ok()?,
                scene: scene.to_owned(),
                trace: trace.to_owned(),
                model: CollisionModel::named(model).unwrap_or_default(),
                hops: hops.to_owned(),
            })
        };
        Ok((0..table.rows()).filter_map(staged).collect())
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
