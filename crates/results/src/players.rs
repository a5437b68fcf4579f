//! Which traced rows the report can play, and why not the others.

use std::collections::BTreeMap;

use cubenet_config::InputError;
use cubenet_report::{Page, Player};
use cubenet_study::Error;

use crate::Results;
use crate::scenes::Staged;

const MAX_PLAYERS: usize = 100;
const MAX_PLAYER_BYTES: usize = 20 << 20;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Obstacle {
    TooLarge,
    NotStored,
    NoRoom,
}

impl Obstacle {
    fn reason(self) -> String {
        match self {
            Self::TooLarge => format!("the network has more than {} nodes", Player::MAX_NODES),
            Self::NotStored => format!(
                "no network is stored for the replication, as none is past {} nodes or by an older version",
                Player::MAX_NODES
            ),
            Self::NoRoom => "the page would get too large; choose points with --point".to_owned(),
        }
    }
}

impl Results {
    /// Adds a player for each traced replication of the points `played`, or with none of all points.
    pub(crate) fn add_players(
        &self,
        played: &[u64],
        in_binary: bool,
        page: &mut Page,
    ) -> Result<(), Error> {
        let mut staged = self.staged(&[])?;
        staged.retain(|one| {
            one.is_traced() && (played.is_empty() || played.contains(&(one.point as u64)))
        });
        // Every point gets a player before any gets a second.
        staged.sort_by_key(|one| (one.replication, one.point));
        let (mut players, mut obstacles, mut bytes) = (BTreeMap::new(), Vec::new(), 0);
        for one in &staged {
            let has_room = bytes <= MAX_PLAYER_BYTES && players.len() < MAX_PLAYERS;
            let earlier = obstacles
                .iter()
                .find(|&&(point, _)| point == one.point)
                .map(|&(_, obstacle)| obstacle);
            match earlier.map_or_else(
                || self.player(one, has_room, in_binary),
                |obstacle| Ok(Err(obstacle)),
            )? {
                Ok(player) => {
                    bytes += player.bytes();
                    players.insert((one.point, one.replication), player);
                }
                Err(obstacle) => obstacles.push((one.point, obstacle)),
            }
        }
        if let Some(&point) =
            played.iter().find(|&&point| players.keys().all(|key| key.0 as u64 != point))
        {
            let obstacle = obstacles.iter().find(|obstacle| obstacle.0 as u64 == point);
            return Err(self.unplayable(point, obstacle.map(|obstacle| obstacle.1)).into());
        }
        obstacles.sort_by_key(|&(_, obstacle)| obstacle);
        let note = |alike: &[(usize, Obstacle)]| {
            format!("traced rows with no player, because {}: {}", alike[0].1.reason(), alike.len())
        };
        page.notes.extend(obstacles.chunk_by(|a, b| a.1 == b.1).map(note));
        page.players = players.into_values().collect();
        Ok(())
    }

    fn player(
        &self,
        one: &Staged,
        has_room: bool,
        in_binary: bool,
    ) -> Result<Result<Player, Obstacle>, Error> {
        if !has_room {
            return Ok(Err(Obstacle::NoRoom));
        }
        if !one.has_scene() {
            return Ok(Err(if one.replication == 0 {
                Obstacle::TooLarge
            } else {
                Obstacle::NotStored
            }));
        }
        let scene = self.scene(one)?;
        if scene.nodes() > Player::MAX_NODES {
            return Ok(Err(Obstacle::TooLarge));
        }
        let replication = (self.manifest.experiment.replications > 1)
            .then(|| format!("replication {}", one.replication));
        let settings = Some(self.summary.describe(one.point)).filter(|text| !text.is_empty());
        let parts = [format!("point {}", one.point)].into_iter().chain(settings).chain(replication);
        self.playable(one, &scene, &Vec::from_iter(parts).join(", "), in_binary).map(Ok)
    }

    fn unplayable(&self, point: u64, obstacle: Option<Obstacle>) -> InputError {
        let (points, status) =
            (self.summary.points() as u64, self.summary.text(point as usize, "status"));
        match obstacle {
            Some(obstacle) => InputError::new(format!(
                "point {point} cannot be played, because {}",
                obstacle.reason()
            )),
            None if point >= points => InputError::new(format!("there is no point {point}"))
                .help(format!("the points run from 0 to {}", points - 1)),
            None if !status.contains("ok") => InputError::new(format!(
                "point {point} has no trace to play, because it was {status}"
            )),
            None => InputError::new(format!("point {point} has no trace to play"))
                .help("run the experiment with `trace = true`"),
        }
    }
}
