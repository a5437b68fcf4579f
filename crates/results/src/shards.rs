//! Checking that some folders are all the shards of one experiment, and nothing else.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use cubenet_config::{InputError, sha256_of_file};
use cubenet_formats::format_nodes;
use cubenet_study::Error;
use cubenet_topology::Node;

use crate::folder::{Folder, Manifest, Timings, Types};
use crate::results::refuse_as_output;

/// The most problems listed.
const MAX_PROBLEMS: usize = 30;

pub(crate) struct Shards {
    /// Of the whole, as yet without files.
    pub(crate) manifest: Manifest,
    /// In order of their number, each with its files.
    pub(crate) folders: Vec<(PathBuf, Vec<String>)>,
}

/// What the shards of one run share: the experiment, the program, and their number.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Family(String, String, u64);

/// What is needed of every shard's manifest. The whole of one can be large.
struct Found<'a> {
    path: &'a Path,
    index: u64,
    family: Family,
    files: Vec<String>,
    counts: [u64; 3],
    timings: Timings,
    types: Types,
}

impl Shards {
    pub(crate) fn open(
        paths: &[PathBuf],
        out: &Path,
        expected: Option<&Manifest>,
    ) -> Result<Self, Error> {
        let (mut found, mut problems) = (Vec::new(), Vec::new());
        for path in paths {
            refuse_as_output(path, out)?;
            match Found::read(path) {
                Ok(shard) => found.push(shard),
                Err(problem) => problems.push(problem),
            }
        }
        let expected = expected.map(|wanted| (&*wanted.fingerprint, &*wanted.executable_sha256));
        let mut votes: HashMap<&Family, usize> = HashMap::new();
        found.iter().for_each(|shard| *votes.entry(&shard.family).or_default() += 1);
        let eligible = found.iter().rev().filter(|shard| {
            expected.is_none_or(|wanted| (&*shard.family.0, &*shard.family.1) == wanted)
        });
        let chosen = eligible
            .max_by_key(|shard| votes[&shard.family])
            .map(|shard| (shard.path, shard.family.clone()));

        let mut by_index: BTreeMap<u64, Found> = BTreeMap::new();
        for shard in found {
            let (path, index) = (shard.path.display(), shard.index);
            if let Some(difference) = shard.family.difference(chosen.as_ref()) {
                problems.push(format!("foreign: {path} {difference}"));
            } else if let Some(first) = by_index.get(&index) {
                problems.push(format!(
                    "repeated: shard {index} is both {} and {path}",
                    first.path.display()
                ));
            } else {
                by_index.insert(index, shard);
            }
        }
        if let Some((_, Family(.., count))) = chosen {
            let missing =
                format_nodes((0..count).filter(|index| !by_index.contains_key(index)).map(Node));
            if !missing.is_empty() {
                let plural = if count - by_index.len() as u64 > 1 { "s" } else { "" };
                problems.insert(0, format!("missing: shard{plural} {missing} of {count}"));
            }
        }
        match by_index.first_key_value().filter(|_| problems.is_empty()) {
            Some((_, first)) => {
                Ok(Self::join(Folder::finished(first.path)?, by_index.into_values()))
            }
            None => {
                let more = problems.len().saturating_sub(MAX_PROBLEMS);
                problems.truncate(MAX_PROBLEMS);
                problems.extend((more > 0).then(|| format!("and {more} more")));
                Err(InputError::new(format!(
                    "the shards cannot be merged\n{}",
                    problems.join("\n")
                ))
                .into())
            }
        }
    }

    fn join<'a>(first: Manifest, shards: impl Iterator<Item = Found<'a>>) -> Self {
        let (files, sha256, timings) = (Vec::new(), BTreeMap::new(), Timings::default());
        let mut manifest = Manifest { shard: None, files, sha256, timings, ..first };
        let (mut folders, mut counts) = (Vec::new(), [0u64; 3]);
        for shard in shards {
            counts = std::array::from_fn(|at| counts[at].saturating_add(shard.counts[at]));
            manifest.timings.simulation_seconds += shard.timings.simulation_seconds;
            manifest.timings.total_seconds += shard.timings.total_seconds;
            for (table, types) in shard.types {
                let all = manifest.types.entry(table).or_insert_with(|| types.clone());
                all.iter_mut().zip(types).for_each(|(all, own)| *all = all.with(own));
            }
            folders.push((shard.path.to_owned(), shard.files));
        }
        [manifest.points_computed, manifest.points_reused, manifest.negative_verdicts] = counts;
        Self { manifest, folders }
    }
}

impl<'a> Found<'a> {
    fn read(path: &'a Path) -> Result<Self, String> {
        let manifest = Folder::finished(path).map_err(|error| format!("unusable: {error}"))?;
        let Some((index, count)) = manifest.shard.map(|shard| (shard.index(), shard.count()))
        else {
            return Err(format!("foreign: {} holds a whole run, not a shard", path.display()));
        };
        for name in &manifest.files {
            let file = path.join(name);
            let hash = sha256_of_file(&file)
                .map_err(|error| format!("unusable: {}: {error}", file.display()))?;
            if manifest.sha256.get(name) != Some(&hash) {
                return Err(format!(
                    "unusable: {} has changed since shard {index} wrote it",
                    file.display()
                ));
            }
        }
        Ok(Self {
            path,
            index,
            family: Family(manifest.fingerprint, manifest.executable_sha256, count),
            files: manifest.files,
            counts: [manifest.points_computed, manifest.points_reused, manifest.negative_verdicts],
            timings: manifest.timings,
            types: manifest.types,
        })
    }
}

impl Family {
    fn difference(&self, chosen: Option<&(&Path, Family)>) -> Option<String> {
        let Some((path, chosen)) = chosen else {
            return Some(
                "is not of the experiment as it is now, or was run by another build; run it again"
                    .to_owned(),
            );
        };
        let difference = if self.0 != chosen.0 {
            "has other settings, input files or plots than".to_owned()
        } else if self.1 != chosen.1 {
            "was run by another build of the program than".to_owned()
        } else if self.2 != chosen.2 {
            format!("is one of {} shards, not of {} like", self.2, chosen.2)
        } else {
            return None;
        };
        Some(format!("{difference} {}", path.display()))
    }
}
