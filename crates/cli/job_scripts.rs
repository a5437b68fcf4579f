//! The shell scripts that run an experiment as a Slurm job array and merge its shards.

use std::ffi::OsStr;
use std::path::PathBuf;

use crate::experiment::Bytes;

use crate::failure::Failure;

/// One experiment on a cluster.
pub(crate) struct Job<'a> {
    pub(crate) name: &'a str,
    pub(crate) program: PathBuf,
    /// What `file` and the paths in `changes` are relative to.
    pub(crate) directory: PathBuf,
    pub(crate) file: PathBuf,
    pub(crate) changes: Vec<String>,
    pub(crate) folder: PathBuf,
    pub(crate) shards: u64,
    pub(crate) cpus: u16,
    pub(crate) memory: Option<Bytes>,
    /// Options that are safe in a `#SBATCH` line, and those that may not be.
    pub(crate) directives: Vec<String>,
    pub(crate) sbatch: Vec<String>,
}

/// One word for the shell, whatever it holds.
pub(crate) fn quote(text: impl AsRef<OsStr>) -> Result<String, Failure> {
    let text = text.as_ref();
    let quoted = text.to_str().and_then(|text| shlex::try_quote(text).ok());
    // sbatch refuses a script with a carriage return, even in quotes.
    let quoted = quoted.filter(|text| !text.contains(['\r', '\n'])).map(String::from);
    quoted.ok_or_else(|| {
        Failure::Bad(format!("{text:?} cannot stand in a job script: it must be one line of UTF-8"))
    })
}

/// Each word quoted, after a space and `prefix`.
fn words(prefix: &str, words: &[String]) -> Result<String, Failure> {
    words.iter().map(|word| Ok(format!(" {prefix}{}", quote(word)?))).collect()
}

impl Job<'_> {
    /// The name and the text of each script.
    pub(crate) fn scripts(&self) -> Result<[(&'static str, String); 3], Failure> {
        let Self { shards, cpus, .. } = self;
        let (program, folder, last) = (quote(&self.program)?, quote(&self.folder)?, shards - 1);
        let megabytes = self.memory.map(|memory| memory.0.div_ceil(1 << 20));
        let memory = megabytes.map_or(String::new(), |size| format!(" --memory {size}M"));
        let (directory, file, changes) =
            (quote(&self.directory)?, quote(&self.file)?, words("--set=", &self.changes)?);
        let array = format!(
            "{}#SBATCH --array=0-{last}\n\
             # A shard computes only what neither it nor the merged results have finished.\n\
             set -eu\n\
             cd {directory}\n\
             exec {program} run --shard \"$SLURM_ARRAY_TASK_ID/{shards}\" --jobs {cpus}{memory} \\\n    \
             --out {folder}/shards/\"$SLURM_ARRAY_TASK_ID\" \\\n    \
             --reuse {folder}{changes} -- {file}\n",
            self.header("", megabytes),
        );
        let merge = format!(
            "{}# Naming the experiment keeps old shards from passing for those that failed to run.\n\
             set -eu\n\
             cd {directory}\n\
             exec {program} merge {folder}/shards/{{0..{last}}} \\\n    \
             --out {folder} --of={file}{changes}\n",
            self.header("-merge", megabytes),
        );
        // Slurm reads `%` anywhere in the path of a log as a pattern, and drops backslashes.
        let logs = format!("{}/slurm/logs", self.folder.display()).replace('%', "%%");
        if logs.contains('\\') {
            return Err(Failure::bad(
                "Slurm cannot write logs to a path with a backslash: choose another --out",
            ));
        }
        let logs = quote(logs)?;
        let [for_array, for_merge] = self.own_options().map(|options| words("", &options));
        let (for_array, for_merge) = (for_array?, for_merge?);
        let submit = format!(
            r#"#!/usr/bin/env bash
# Submits the shards, and a merge that waits for them. After a failure, run this again.
set -eu
cd {folder}/slurm
mkdir -p logs
# An SBATCH_* variable overrides a script's #SBATCH line, but not the command line.
submit() {{
    local script=$1 options
    shift
    mapfile -t options < <(sed -n 's/ #.*//; s/^#SBATCH//p' "$script" | xargs printf '%s\n')
    env -u SBATCH_ARRAY_INX sbatch --parsable "${{options[@]}}" "$@" "$script"
}}
reply=$(submit array.sh{for_array} --output={logs}/shard-%A-%a.log)
array=${{reply%%;*}}
cluster=
[[ $reply != *';'* ]] || cluster=--clusters=${{reply#*;}}
# The merge runs even if a shard fails, and then names it.
merge=$(submit merge.sh{for_merge} --output={logs}/merge-%j.log \
    --dependency="afterany:$array" ${{cluster:+"$cluster"}}) || {{
    scancel ${{cluster:+"$cluster"}} "$array"
    exit 1
}}
echo "Submitted the array $array and the merge ${{merge%%;*}}"
"#
        );
        Ok([("array.sh", array), ("merge.sh", merge), ("submit.sh", submit)])
    }

    /// The user's options for the shards, and for the merge, which is no array.
    fn own_options(&self) -> [Vec<String>; 2] {
        let (mut options, mut for_array, mut for_merge) =
            (self.sbatch.iter(), Vec::new(), Vec::new());
        while let Some(option) = options.next() {
            let indices = match option.as_str() {
                "--array" | "-a" => options.next().map(String::as_str),
                other => other.strip_prefix("--array=").or(other.strip_prefix("-a")),
            };
            match indices {
                // `%10` alone only limits how many shards run at once.
                Some(limit) if limit.starts_with('%') => {
                    for_array.push(format!("--array=0-{}{limit}", self.shards - 1))
                }
                Some(indices) => for_array.push(format!("--array={indices}")),
                None => [&mut for_array, &mut for_merge]
                    .into_iter()
                    .for_each(|list| list.push(option.clone())),
            }
        }
        [for_array, for_merge]
    }

    fn header(&self, suffix: &str, megabytes: Option<u64>) -> String {
        let safe = |c: char| if c.is_ascii_alphanumeric() { c } else { '-' };
        let name: String = self.name.chars().take(40).map(safe).collect();
        let own = [
            format!("--job-name=cubenet-{name}{suffix}"),
            format!("--cpus-per-task={}", self.cpus),
        ];
        let memory = megabytes.map(|size| format!("--mem={size}M"));
        let options = own.iter().chain(&memory).chain(&self.directives);
        format!(
            "#!/usr/bin/env bash\n{}",
            options.map(|option| format!("#SBATCH {option}\n")).collect::<String>()
        )
    }
}
