//! Reading back the network and the trace of a point.

use std::io::BufReader;

use cubenet_formats::trace::{self, AnyTrace};
use cubenet_report::{Player, Scene, TracedExchange};
use cubenet_study::{Content, Error, Filter};
use cubenet_verify::CollisionModel;

use crate::Results;
use crate::folder::is_inside;

type Shown<T> = Result<T, Box<dyn std::error::Error>>;

/// A row whose network or trace is stored with the results.
pub(crate) struct Staged {
    pub(crate) point: usize,
    pub(crate) replication: u64,
    /// Empty if none is stored.
    scene: String,
    /// Empty if it was not traced.
    pub(crate) trace: String,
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

    fn check_hops(&self, hops: usize) -> Shown<()> {
        match hops.to_string() == self.hops {
            true => Ok(()),
            false => Err(format!(
                "it has {hops} hops, and the results have {}; run the experiment again",
                self.hops
            )
            .into()),
        }
    }

    fn in_lock_step(&self, scene: &Scene, read: AnyTrace) -> Shown<Option<TracedExchange>> {
        let Some(read) = read.into_messages() else { return Ok(None) };
        self.check_hops(read.trace.messages().map(|(_, path)| path.len() - 1).sum())?;
        Ok(Some(TracedExchange::new(scene, read.trace, read.tasks, self.model)?))
    }
}

impl Results {
    /// The rows that pass a filter, and have a stored network or a trace.
    pub(crate) fn staged(&self, filter: &Filter) -> Result<Vec<Staged>, Error> {
        let outline = self.outline();
        let scene = outline.find(|it| it.content == Content::Scene);
        let trace = outline.find(|it| matches!(it.content, Content::Trace { .. }));
        let (hops, model) = match trace.map(|name| &outline.meaning(name).content) {
            Some(Content::Trace { hops, model }) => (Some(hops), model.as_ref()),
            _ => (None, None),
        };
        let own = [scene, trace, model, hops].map(|name| name.cloned().unwrap_or_default());
        let names = ["point", "replication"].map(str::to_owned).into_iter().chain(own);
        let table = self.select("results", names.collect(), filter)?;
        let staged = |row: usize| {
            let [point, replication, scene, trace, model, hops] =
                std::array::from_fn(|at| table.text(row, at));
            let [scene, trace] = [scene, trace]
                .map(|file| if is_inside(file) { file.to_owned() } else { String::new() });
            (!scene.is_empty() || !trace.is_empty()).then_some(Staged {
                point: point.parse().ok()?,
                replication: replication.parse().ok()?,
                scene,
                trace,
                model: CollisionModel::named(model).unwrap_or_default(),
                hops: hops.to_owned(),
            })
        };
        let mut staged: Vec<Staged> = (0..table.rows()).filter_map(staged).collect();
        // A point that draws nothing has its first row for every replication.
        staged.dedup_by(|next, first| (&next.scene, &next.trace) == (&first.scene, &first.trace));
        Ok(staged)
    }

    pub(crate) fn scene(&self, staged: &Staged) -> Result<Scene, Error> {
        let file = BufReader::new(self.file(&staged.scene)?);
        serde_json::from_reader(file).map_err(Error::at(&self.path.join(&staged.scene)))
    }

    /// `None` for a collective whose messages share links, and so have no clocks to show.
    #[cfg(feature = "draw")]
    pub(crate) fn traffic(
        &self,
        staged: &Staged,
        scene: &Scene,
    ) -> Result<Option<TracedExchange>, Error> {
        self.with_trace(staged, scene, |read| staged.in_lock_step(scene, read))
    }

    pub(crate) fn playable(
        &self,
        staged: &Staged,
        scene: &Scene,
        name: &str,
        in_binary: bool,
    ) -> Result<Player, Error> {
        self.with_trace(staged, scene, |read| match read {
            AnyTrace::Collective(transfers, _) => {
                staged.check_hops(transfers.iter().len())?;
                Ok(Player::of_collective(name, scene, &transfers, in_binary)?)
            }
            read => {
                let traffic = staged.in_lock_step(scene, read)?.ok_or("it has no clocks")?;
                Ok(Player::new(name, scene, &traffic, in_binary)?)
            }
        })
    }

    fn with_trace<T>(
        &self,
        staged: &Staged,
        scene: &Scene,
        then: impl FnOnce(AnyTrace) -> Shown<T>,
    ) -> Result<T, Error> {
        let (path, file) = (self.path.join(&staged.trace), self.file(&staged.trace)?);
        let read = || then(trace::read_any(&scene.network()?, staged.model, file)?);
        read().map_err(|error| Error::folder(&path, format!("cannot be shown: {error}")))
    }
}
