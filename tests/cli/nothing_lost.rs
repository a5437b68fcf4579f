//! No command destroys results or inputs.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::resume::counts;
use crate::sandbox::Sandbox;

const SMALL: &str = "kind = 'atape'\ntopology = 'hhc:m=2'\nk = [8, 16]\ntrace = true\nplot = []";

fn finished() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.results(SMALL);
    sandbox
}

#[test]
fn a_run_without_any_result_leaves_the_earlier_ones_and_their_kept_rows() {
    let sandbox = finished();
    let before = sandbox.files("out");
    sandbox
        .run(SMALL, &["--fresh", "--memory", "0.1K"])
        .expect(2)
        .says(&["every row failed", "memory"]);
    sandbox
        .run(SMALL, &["--set", "seed=2", "--memory", "0.1K"])
        .expect(2)
        .says(&["every row failed"]);
    sandbox.run(SMALL, &["--fresh", "--set", "k=100"]).expect(2);
    assert!(sandbox.files("out") == before);
    assert_eq!([counts(&sandbox, &[]), counts(&sandbox, &["--fresh"])], [[0, 2], [2, 0]]);
}

#[test]
fn no_command_overwrites_an_input_or_a_folders_own_file() {
    let sandbox = finished();
    sandbox
        .write("more.toml", "[[plot]]\nname = 'p'\nx = 'k'\ny = 'hops'")
        .cubenet(&["plot", "out", "--plots", "more.toml"])
        .expect(0);
    let before = sandbox.files("");
    for target in ["out/results.csv", "out/manifest.json", "out/../out/plots/p.svg", "e.toml"] {
        sandbox.cubenet(&["report", "out", "--out", target]).expect(2).says(&["choose another"]);
    }
    sandbox
        .cubenet(&["draw", "hc:n=2", "--out", "out/plots/p.svg"])
        .expect(2)
        .says(&["result folder"]);
    let replay =
        ["run", "e.toml", "--out", "out", "--set", "schedule=trace:file=out/traces/point-0000.csv"];
    sandbox.cubenet(&replay).expect(2).says(&["is an input"]);
    assert!(sandbox.files("") == before);
    for _ in 0..2 {
        sandbox.cubenet(&["report", "out", "--out", "page.html"]).expect(0);
    }
}

#[test]
fn a_damaged_manifest_is_named() {
    let sandbox = finished();
    sandbox.write("out/manifest.json", &sandbox.read("out/manifest.json")[..200]);
    for command in [&["table", "out"][..], &["plot", "out"], &["run", "e.toml", "--out", "out"]] {
        sandbox.cubenet(command).expect(2).says(&["manifest.json", "damaged"]);
    }
}

#[test]
fn figures_can_be_left_out_and_the_outcome_read_by_a_script() {
    let sandbox = finished();
    assert!(!sandbox.path("out/plots").exists());
    let outcome =
        sandbox.run(&SMALL.replace("plot = []", ""), &["--no-plots", "--json"]).expect(0).json();
    assert!(!sandbox.path("out/plots").exists());
    assert_eq!(
        (&outcome["rows"]["ok"], &outcome["means"][1]["messages"]),
        (&2.into(), &240.into())
    );
    sandbox.cubenet(&["plot", "out"]).expect(0);
    assert!(sandbox.path("out/plots/clocks.svg").exists());
}

#[test]
fn the_memory_of_a_slurm_job_is_respected() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "e.toml",
        "kind = 'atape'\ntopology = 'hhc:m=3'\nk = 256\nschedule = 'planned'\nplot = []",
    );
    for variables in [
        &[("SLURM_MEM_PER_NODE", "6")][..],
        &[("SLURM_MEM_PER_CPU", "2"), ("SLURM_CPUS_ON_NODE", "3")],
    ] {
        let mut run = Command::new(env!("CARGO_BIN_EXE_cubenet"));
        let output = run
            .args(["run", "e.toml"])
            .envs(variables.iter().copied())
            .current_dir(sandbox.path(""))
            .output();
        assert!(String::from_utf8(output.unwrap().stderr).unwrap().contains("the limit is 6 MiB"));
    }
}

#[test]
fn slurm_gets_its_options_on_the_command_line_and_the_merge_is_no_array() {
    let sandbox = Sandbox::new();
    // This sbatch takes the array on the cluster `far`, and refuses the merge.
    for name in ["sbatch", "scancel"] {
        let script = "#!/bin/sh\necho \"$*\" >>\"$0.log\"\ncase $* in *array.sh) echo '7;far' ;; *) exit 1 ;; esac";
        fs::set_permissions(
            sandbox.write(name, script).path(name),
            fs::Permissions::from_mode(0o755),
        )
        .unwrap();
    }
    let options =
        ["--shards", "2", "--time", "5", "--sbatch=--array=%1", "--sbatch=--qos=q", "--out", "out"];
    sandbox
        .write("e.toml", SMALL)
        .cubenet(&[&["slurm", "e.toml"], &options[..]].concat())
        .expect(0);
    let path = format!("{}:{}", sandbox.path("").display(), std::env::var("PATH").unwrap());
    assert!(
        !Command::new("bash")
            .arg(sandbox.path("out/slurm/submit.sh"))
            .env("PATH", path)
            .status()
            .unwrap()
            .success()
    );
    let log = sandbox.read("sbatch.log");
    let (array, merge) = log.split_once('\n').unwrap();
    assert!(
        ["--time=5", "--array=0-1%1", "--qos=q"].iter().all(|option| array.contains(option)),
        "{array}"
    );
    assert!(
        ["--time=5", "--qos=q", "afterany:7"].iter().all(|option| merge.contains(option))
            && !merge.contains("--array")
    );
    assert_eq!(sandbox.read("scancel.log"), "--clusters=far 7\n");
}
