//! From the `[[phase]]` tables to the phases of a program.

use cubenet_config::{InputFile, Plugin, Quantity, Role, Settings, Type, keys};
use cubenet_formats::rank_bytes::{self, RankBytesFile};
use cubenet_formats::trace::Timing;
use cubenet_simulation::collective::Collective;
use cubenet_simulation::mapping::RankBytes;
use cubenet_simulation::program::{Phase, Work};
use cubenet_topology::Network;

use crate::{Outcome, Point, PointError};

keys! {
    pub(super) struct PhaseTable {
        /// the time that every rank computes, or a list with that of each rank
        compute: Option<Vec<f64>> => Type::list(Type::Quantity(Quantity::Time));
        /// or a collective among the ranks that differ only along some sides
        collective: Option<String> => Type::Choice(Collective::ALL.iter().map(|entry| entry.0).collect());
        /// or the bytes that each rank sends to both its neighbours along some sides
        halo: Option<u64> => Type::Quantity(Quantity::Bytes);
        /// or a file with the bytes from rank to rank
        matrix: Option<InputFile> => Type::File;
        /// those sides of the grid, counted from 0; by default all
        along: Option<Vec<usize>> => Type::list(Type::Integer(0, 63));
        /// of the collective; by default the experiment's
        bytes: Option<u64> => Type::Quantity(Quantity::Bytes);
        /// likewise
        algorithm: Option<String> => Type::Plugin(Role::Algorithm);
        /// the parts that each of its chunks is split into
        parts: Option<u16> => Type::Integer(1, 4096);
        /// whether the halo wraps round
        periodic: Option<bool> => Type::Bool;
        /// whether the columns of the matrix send, as the answers to it do
        transpose: Option<bool> => Type::Bool;
        /// the one task that has this phase, counted from 0; by default all have it
        task: Option<usize> => Type::Integer(0, 1 << 22);
    }
}

/// Each kind of phase, with the keys that it takes besides `task`.
const KINDS: [(&str, &[&str]); 4] = [
    ("compute", &[]),
    ("collective", &["along", "bytes", "algorithm", "parts"]),
    ("halo", &["along", "periodic"]),
    ("matrix", &["transpose"]),
];

/// One table, with its place in the list.
pub(super) struct Table<'a> {
    index: usize,
    settings: &'a Settings,
    keys: PhaseTable,
    pub(super) kind: &'static str,
}

impl<'a> Table<'a> {
    pub(super) fn all(point: &'a Point) -> Result<Vec<Self>, PointError> {
        let tables: Vec<&Settings> = point.settings().get("phase")?;
        if tables.is_empty() {
            return Err(PointError::skipped("a program needs a [[phase]]").about("phase"));
        }
        let read = |(index, settings): (usize, &'a Settings)| {
            let found = KINDS.iter().find(|(kind, _)| settings.is_given(kind));
            let table = Self {
                index,
                settings,
                keys: settings.read()?,
                kind: found.map_or("", |kind| kind.0),
            };
            let mut given =
                settings.iter().map(|(key, _)| key).filter(|key| settings.is_given(key));
            let Some((kind, own)) = found else {
                return table.fail(
                    given.next().unwrap_or("compute"),
                    "give it one of `compute`, `collective`, `halo` and `matrix`",
                );
            };
            match given.find(|key| !own.contains(key) && ![kind, "task"].contains(key)) {
                Some(key) => table.fail(key, format!("`{key}` does not go with `{kind}`: remove it, or give it a [[phase]] of its own")),
                None => Ok(table),
            }
        };
        tables.into_iter().enumerate().map(read).collect()
    }

    fn fail<T>(&self, key: &str, problem: impl std::fmt::Display) -> Result<T, PointError> {
        Err(PointError::skipped(format!("phase {}: {problem}", self.index))
            .about(&format!("phase.{}.{key}", self.index)))
    }

    /// Its matrix, if it has one.
    pub(super) fn matrix(&self, ranks: Option<u64>) -> Result<Option<RankBytesFile>, PointError> {
        let read = |file: &InputFile| file.read(|input| rank_bytes::read(input, ranks));
        self.keys.matrix.as_ref().map(read).transpose().or_else(|error| self.fail("matrix", error))
    }

    /// Whether it takes the experiment's key of this name.
    pub(super) fn inherits(&self, key: &str) -> bool {
        self.kind == "collective" && !self.settings.is_given(key)
    }

    /// What results call it.
    pub(super) fn name(&self) -> &str {
        self.keys.collective.as_deref().unwrap_or(self.kind)
    }

    /// `sizes` are those of the tasks, and `sides` the number of the grid's.
    pub(super) fn phase(
        &self,
        point: &Point,
        network: &Network,
        sizes: &[usize],
        sides: usize,
        outcome: &mut Outcome,
    ) -> Result<Phase, PointError> {
        let keys = &self.keys;
        let sizes = match keys.task {
            Some(task) if task >= sizes.len() => {
                return self.fail(
                    "task",
                    format!("there is no task {task}: they run from 0 to {}", sizes.len() - 1),
                );
            }
            Some(task) => &sizes[task..=task],
            None => sizes,
        };
        let (least, mut along) = (sizes.iter().copied().min().unwrap_or(0), keys.along.clone());
        along.iter_mut().for_each(|along| along.sort_unstable());
        if along.as_ref().is_some_and(|it| {
            it.is_empty() || it.iter().any(|&side| side >= sides) || !it.is_sorted_by(|a, b| a < b)
        }) {
            return self.fail(
                "along",
                format!(
                    "the sides of the `grid` run from 0 to {}: name each at most once",
                    sides - 1
                ),
            );
        }
        let work = if let Some(seconds) = &keys.compute {
            if let Some(k) = sizes.iter().find(|&&k| ![1, k].contains(&seconds.len())) {
                return self.fail(
                    "compute",
                    format!(
                        "it lists {} times: give one, or one for each of the {k} ranks",
                        seconds.len()
                    ),
                );
            }
            Work::Compute(seconds.clone())
        } else if let Some(bytes) = keys.halo {
            Work::Halo { bytes, is_periodic: keys.periodic.unwrap_or(false) }
        } else if let Some((file, RankBytesFile { mut messages, notes, .. })) =
            keys.matrix.as_ref().zip(self.matrix(Some(least as u64))?)
        {
            notes.iter().for_each(|note| outcome.note(format!("{}: {note}", file.name())));
            if keys.transpose == Some(true) {
                messages
                    .iter_mut()
                    .for_each(|it| *it = RankBytes { from: it.to, to: it.from, ..*it });
            }
            Work::Matrix(messages)
        } else {
            let plugin: &Plugin = self
                .settings
                .optional("algorithm")?
                .map_or_else(|| point.settings().get("algorithm"), Ok)?;
            let bytes = keys.bytes.unwrap_or(point.settings().read::<Timing>()?.size());
            if keys.parts.is_some_and(|parts| u64::from(parts) > bytes) {
                return self.fail("parts", "a chunk has fewer bytes than parts");
            }
            let collective = Collective::named(self.name()).unwrap_or(Collective::AllToAll);
            Work::Collective {
                collective,
                algorithm: point.build_plugin(plugin, network)?,
                bytes,
                parts: keys.parts,
            }
        };
        Ok(Phase { work, along, task: keys.task })
    }
}
