//! Storing a point's network, for pictures and the report's player.

use std::io::Write;

use cubenet_config::{PointError, Type, keys};
use cubenet_report::Scene;

use super::busy::Busy;
use crate::{Column, Outcome, Point, SCENE_COLUMN};

keys! {
    pub(super) struct PictureKey {
        /// store the first replication's network, for a picture of it
        picture: bool = "false" => Type::Bool;
    }
}

pub(super) fn column() -> Column {
    Column::text(SCENE_COLUMN, "the stored network, relative to the result folder")
}

/// Stores the network if `picture` or `trace` asks for it. `fill` adds what the kind knows.
pub(super) fn store(
    point: &Point,
    outcome: &mut Outcome,
    fill: impl FnOnce(&mut Scene),
) -> Result<(), PointError> {
    let PictureKey { picture: asked } = point.settings().read()?;
    let traced = point.settings().optional("trace")?.unwrap_or(false);
    if !(asked || traced) || point.replication() > 0 {
        return Ok(());
    }
    match Scene::of(&point.network()?) {
        Err(error) if asked => outcome.note(error),
        Err(_) => {}
        Ok(mut scene) => {
            scene.add_busy(Busy::of(point)?.all());
            fill(&mut scene);
            let (name, mut file) = point.create_file_as("networks", "json")?;
            let written = serde_json::to_writer(&mut file, &scene).map_err(Into::into);
            written
                .and_then(|()| file.flush())
                .map_err(|error| PointError::Failed(format!("cannot write {name}: {error}")))?;
            outcome.set(SCENE_COLUMN, name);
        }
    }
    Ok(())
}
