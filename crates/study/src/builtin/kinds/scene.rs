//! Storing a point's network, for pictures and the report's player.

use std::io::Write;

use cubenet_config::{Type, keys};
use cubenet_report::{Player, Scene};

use super::busy::Busy;
use crate::{Column, Content, DetailTable, Outcome, Point, PointError};

keys! {
    pub(super) struct PictureKey {
        /// store the first replication's network, for a picture of it
        picture: bool = "false" => Type::Bool;
    }
}

/// The tasks of a point that is pictured or traced.
pub(super) const GROUPS: DetailTable =
    DetailTable::new("groups", &["task", "group_kind", "sources", "destinations"]);

pub(super) const SCENE_COLUMN: &str = "network_file";

/// `hops` and `model` are as in [`Content::Trace`].
pub(super) fn trace_column(hops: &str, model: Option<&str>) -> Column {
    let content = Content::Trace { hops: hops.to_owned(), model: model.map(str::to_owned) };
    Column::of(content, "trace_file", "the trace, relative to the result folder")
}

pub(super) fn column() -> Column {
    Column::of(Content::Scene, SCENE_COLUMN, "the stored network, relative to the result folder")
}

/// A picture shows the first replication, and the report's player any that is traced.
pub(super) fn is_wanted(point: &Point) -> Result<bool, PointError> {
    let (PictureKey { picture }, traced) =
        (point.settings().read()?, point.settings().optional("trace")?.unwrap_or(false));
    Ok((picture || traced) && point.replication() == 0
        || traced && point.topology()?.nodes() <= Player::MAX_NODES)
}

/// Stores the network if `picture` or `trace` asks for it. `fill` adds what the kind knows.
pub(super) fn store(
    point: &Point,
    outcome: &mut Outcome,
    fill: impl FnOnce(&mut Scene),
) -> Result<(), PointError> {
    let PictureKey { picture: asked } = point.settings().read()?;
    if !is_wanted(point)? {
        return Ok(());
    }
    match Scene::of(&point.network()?) {
        Err(error) if asked => outcome.note(error),
        Err(_) => {}
        Ok(mut scene) => {
            scene.add_busy(Busy::of(point)?.all());
            scene.set_kinds(outcome.details(GROUPS.name).map(|row| row[1].to_string()).collect());
            fill(&mut scene);
            let (name, mut file) = point.create_file("networks", "json")?;
            let written = serde_json::to_writer(&mut file, &scene).map_err(Into::into);
            written
                .and_then(|()| file.flush())
                .map_err(|error| PointError::Failed(format!("cannot write {name}: {error}")))?;
            outcome.set(SCENE_COLUMN, name);
        }
    }
    Ok(())
}
