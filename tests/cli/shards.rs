use std::fs;

use crate::resume::{LONG, counts};
use crate::sandbox::{Output, Sandbox};

const SMALL: &str = "kind = 'atape'\ntopology = 'hhc:m=2'\nk = [2, 4, 8, 100]";

fn words(sandbox: &Sandbox, line: &str) -> Output {
    sandbox.cubenet(&line.split(' ').collect::<Vec<_>>())
}

fn shards(sandbox: &Sandbox, prefix: &str, count: u32, more: &str) -> String {
    let run = |index| {
        words(sandbox, &format!("run e.toml --shard {index}/{count} --out {prefix}{index}{more}"))
            .expect(0);
        format!("{prefix}{index}")
    };
    (0..count).rev().map(run).collect::<Vec<_>>().join(" ")
}

#[test]
fn merged_shards_are_the_bytes_of_one_run_and_can_be_extended() {
    // Five shards of four points leave one empty, and one with nothing but a skipped point.
    for (experiment, count, points) in
        [(LONG.replace("= 40", "= 3"), 3, 24), (SMALL.to_owned(), 5, 4)]
    {
        let sandbox = Sandbox::new();
        let whole = words(sandbox.write("e.toml", experiment), "run e.toml --out whole").expect(0);
        let merged =
            words(&sandbox, &format!("merge {} --out out", shards(&sandbox, "s", count, "")))
                .expect(0);
        assert!(sandbox.files("out") == sandbox.files("whole"));
        assert_eq!(
            (merged.stdout, merged.stderr),
            (whole.stdout.replace("whole", "out"), whole.stderr)
        );
        assert_eq!(counts(&sandbox, &[]), [0, points]);
    }
}

#[test]
fn merge_names_every_shard_that_is_missing_repeated_foreign_or_edited() {
    let sandbox = Sandbox::new();
    sandbox.write("e.toml", SMALL);
    for (prefix, count, more) in [("s", 4, ""), ("t", 4, " --set seed=2"), ("u", 2, "")] {
        shards(&sandbox, prefix, count, more);
    }
    words(&sandbox, "run e.toml --shard 0/4 --out again").expect(0);
    words(&sandbox, "run e.toml --out whole").expect(0);
    words(&sandbox, "merge t1 s0 again s2 u1 whole absent --out out").expect(2).says(&[
        "missing: shards 1,3 of 4",
        "repeated: shard 0 is both s0 and again",
        "foreign: t1 has other settings",
        "foreign: u1 is one of 2 shards",
        "foreign: whole holds a whole run",
        "absent does not exist",
    ]);
    words(&sandbox, "merge u0 u1 --out out --of e.toml --set seed=2")
        .expect(2)
        .says(&["foreign: u0", "foreign: u1"]);
    words(&sandbox, "merge u0 u1 --out u1").expect(2).says(&["one of the sources"]);
    words(&sandbox, "plot u0").expect(2).says(&["only shard 0/2"]);
    words(&sandbox, "run e.toml --shard 2/2").expect(2).says(&["counts from 0"]);
    fs::write(
        sandbox.path("u1/results.csv"),
        sandbox.read("u1/results.csv").replace(",ok,", ",ok ,"),
    )
    .unwrap();
    words(&sandbox, "merge u0 u1 --out out")
        .expect(2)
        .says(&["results.csv has changed", "missing: shard 1 of 2"]);
    assert!(!sandbox.path("out").exists());
}

#[test]
fn more_shards_than_open_files_merge_alike() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "e.toml",
        "kind = 'atape'\ntopology = 'hc:n=2'\nk = 4\nseed = { from = 1, to = 300 }",
    );
    let registry = cubenet::Registry::builtin();
    let mut experiment =
        cubenet::experiment::Experiment::load(&registry, &sandbox.path("e.toml"), &[]).unwrap();
    experiment.run(&sandbox.path("whole"), &()).unwrap();
    let folders: Vec<_> = (0..130).map(|index| sandbox.path(&format!("s{index}"))).collect();
    for (index, folder) in folders.iter().enumerate() {
        experiment.options.shard = Some(format!("{index}/130").parse().unwrap());
        experiment.run(folder, &()).unwrap();
    }
    cubenet::experiment::Results::merge(&folders, &sandbox.path("out"), None, &registry).unwrap();
    assert!(sandbox.files("out") == sandbox.files("whole"));
}

#[test]
#[cfg(unix)]
fn job_scripts_keep_a_users_text_as_text() {
    let sandbox = Sandbox::new();
    let (file, out, name) =
        ("-a $(touch x)'.toml", "o 50% `touch x`", "topology.name=\"';touch x #\"");
    sandbox.write(file, format!("name = \"a\\ntouch x\"\n{SMALL}"));
    sandbox
        .cubenet(&[
            "slurm", "--shards", "2", "--memory", "1G", "--out", out, "--set", name, "--", file,
        ])
        .expect(0);
    for (script, task) in [("array.sh", "0"), ("array.sh", "1"), ("merge.sh", "")] {
        let mut bash = std::process::Command::new("bash");
        bash.arg(sandbox.path(&format!("{out}/slurm/{script}"))).env("SLURM_ARRAY_TASK_ID", task);
        let ended = bash.current_dir(sandbox.path("")).output().unwrap();
        assert!(ended.status.success(), "{}", String::from_utf8_lossy(&ended.stderr));
    }
    assert_eq!(sandbox.table(&format!("{out}/results.csv"))[2]["topology"], "'';touch x #");
    assert!(!sandbox.path("x").exists());
    sandbox
        .cubenet(&["slurm", "--shards", "9", "--", file])
        .expect(2)
        .says(&["more than the 4 points"]);
}

#[test]
fn a_shard_takes_its_points_from_an_earlier_run_and_never_replaces_one() {
    let sandbox = Sandbox::new();
    sandbox.write("e.toml", format!("{SMALL}\ntrace = true"));
    words(&sandbox, "run e.toml --out old --set k=[8,4]").expect(0);
    words(&sandbox, "run e.toml --out whole").expect(0);
    words(
        &sandbox,
        &format!("merge {} --out out --of e.toml", shards(&sandbox, "s", 3, " --reuse old")),
    )
    .expect(0);
    assert!(sandbox.files("out") == sandbox.files("whole"));
    assert!(sandbox.read("out/manifest.json").contains("\"points_reused\": 2"));
    words(&sandbox, "run e.toml --out whole --shard 0/2").expect(2).says(&["holds a whole run"]);
}
