//! A study together with the options of its run into a folder, and what a manifest says of it.

use std::path::{Path, PathBuf};

use cubenet_config::{InputError, sha256};
use cubenet_study::{Bytes, Error, FigureSpec, Registry, Report, RunLimits, Shard, Study};

use crate::Program;
use crate::folder::{Described, Input, Manifest};

/// How an experiment is run. None of it changes a result.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RunOptions {
    /// Runs only this share of the points, and draws no figures.
    pub shard: Option<Shard>,
    /// The most memory to use; by default what the machine has.
    pub memory: Option<Bytes>,
    /// Other result folders whose finished rows may be taken.
    pub reuse: Vec<PathBuf>,
    /// Whether to forget first what the folder has finished.
    pub fresh: bool,
    /// Whether to leave the figures to a later [`Results::plot`](crate::Results::plot).
    pub no_plots: bool,
    /// Names the code that computes the rows, plugins included. A row is reused only under the same
    /// name. By default it is a hash of the running [`Program`].
    pub build: Option<String>,
    /// Names whatever else the rows depend on, which neither their settings nor the build describe.
    /// Rows under another name are not reused, and are kept until this run has finished.
    pub context: Option<String>,
}

/// A [`Study`] that runs into a result folder.
pub struct Experiment {
    /// How it is run.
    pub options: RunOptions,
    pub(crate) study: Study,
}

impl Experiment {
    /// Takes a study, with the default options.
    pub fn new(study: Study) -> Self {
        Self { options: RunOptions::default(), study }
    }

    /// Reads a file. Each of `assignments` is a `KEY=VALUE` that overrides it.
    pub fn load(
        registry: &Registry,
        path: &Path,
        assignments: &[String],
    ) -> Result<Self, InputError> {
        Study::load(registry, path, assignments).map(Self::new)
    }

    /// What it runs.
    pub fn study(&self) -> &Study {
        &self.study
    }

    /// The key `name`, or else the file's name without its extension.
    pub fn name(&self) -> &str {
        &self.study.design().name
    }

    /// The number of combinations of settings.
    pub fn points(&self) -> u64 {
        self.study.design().sweep.points
    }

    /// The number of rows for each point.
    pub fn replications(&self) -> u64 {
        self.study.design().replications
    }

    /// The points that this run is to do: all, or those of its shard.
    pub fn own_points(&self) -> impl Iterator<Item = u64> + Send + use<> {
        self.study.points(self.options.shard)
    }

    /// `results/<name>`, with the name made safe as one file name. A shard has its own.
    pub fn default_folder(&self) -> PathBuf {
        let safe = |c: char| if c.is_alphanumeric() || "-_.".contains(c) { c } else { '-' };
        let name: String = self.name().chars().take(60).map(safe).collect();
        let name = name.trim_matches(['.', '-']);
        let name = if name.is_empty() { "experiment" } else { name };
        let shard = self
            .options
            .shard
            .map(|shard| format!("-shard-{}-of-{}", shard.index(), shard.count()));
        Path::new("results").join(format!("{name}{}", shard.unwrap_or_default()))
    }

    /// Lists the points and those that would be skipped, without simulating or writing anything.
    pub fn dry_run(&self) -> Result<Report, Error> {
        self.study.dry_run(self.limits())
    }

    pub(crate) fn limits(&self) -> RunLimits {
        let mut limits = RunLimits::default();
        (limits.shard, limits.memory) = (self.options.shard, self.options.memory);
        limits
    }

    /// The figures that it asks for; none if it leaves them to its kind.
    pub(crate) fn figures(&self) -> &[FigureSpec] {
        self.study.figures().unwrap_or_default()
    }

    /// The manifest of a run that has not begun.
    pub(crate) fn manifest(&self) -> Result<Manifest, Error> {
        let executable_sha256 = match &self.options.build {
            Some(build) => sha256(build.as_bytes()),
            None => Program::sha256()?,
        };
        Ok(Manifest { executable_sha256, ..self.description() })
    }

    /// The same without the hash of the program, which takes long and serves only a folder.
    pub(crate) fn description(&self) -> Manifest {
        let (design, outline) = (self.study.design(), self.study.outline().clone());
        let experiment = Described {
            name: design.name.clone(),
            kind: outline.kind.clone(),
            replications: design.replications,
            cases: design.sweep.to_json(),
            plots: self.figures().iter().map(FigureSpec::to_json).collect(),
            no_plots: self.study.figures().is_some_and(<[_]>::is_empty),
            source: design.source.clone(),
            overrides: design.overrides.clone(),
        };
        let plots = experiment.plots.iter().map(ToString::to_string);
        let inputs = design.files.iter().map(|file| Input {
            path: file.path.display().to_string(),
            sha256: file.sha256.clone(),
        });
        Manifest {
            fingerprint: design
                .fingerprint(plots.chain(experiment.no_plots.then(|| "no plots".to_owned()))),
            experiment,
            outline,
            inputs: inputs.collect(),
            shard: self.options.shard,
            points: self.points(),
            ..Manifest::new()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_are_reused_only_by_the_build_that_made_them() {
        let text = "kind = 'properties'\ntopology = 'hc:n=2'\nplot = []";
        let mut experiment = Experiment::new(Study::from_text(&Registry::builtin(), text).unwrap());
        let folder = tempfile::tempdir().unwrap();
        let reused = ["one", "one", "two"].map(|build| {
            experiment.options.build = Some(build.to_owned());
            experiment.run(folder.path(), &()).unwrap().reused
        });
        assert_eq!(reused, [0, 1, 0]);
    }
}
