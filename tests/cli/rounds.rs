use crate::model_tasks::MODEL_TASKS;
use crate::sandbox::{Sandbox, column, numbers, shipped};

const M3: &str = "kind = 'atape'\ntopology = 'hhc:m=3'\n";
/// A shard draws no figures.
const QUICK: [&str; 2] = ["--shard", "0/1"];

#[test]
fn matched_needs_no_more_rounds_than_an_independent_model() {
    for task in MODEL_TASKS {
        let (Some(rounds), sandbox) = (task.rounds, Sandbox::new()) else { continue };
        sandbox.run(&task.experiment("schedule = 'matched'\ntrace = true"), &QUICK).expect(0);
        let row = &sandbox.table("out/results.csv")[0];
        let (topology, trace) = (format!("hhc:m={}", task.m), format!("out/{}", row["trace_file"]));
        let verdict = sandbox
            .cubenet(&["verify", &topology, &trace, "--one-port", "--json"])
            .expect(0)
            .json();
        for key in ["rounds", "clocks", "messages"] {
            assert_eq!(verdict[key].to_string(), row[key], "{key} of {}", task.name);
        }
        let (found, bound): (u64, u64) =
            (row["rounds"].parse().unwrap(), row["rounds_bound"].parse().unwrap());
        assert!(bound <= found && found <= rounds, "{}: {row:?}", task.name);
    }
}

#[test]
fn the_main_experiment_puts_leftovers_to_work_without_collisions() {
    let sandbox = Sandbox::new();
    let sets = ["--set", "replications=2", "--set", "busy_fraction=0.9", "--out", "out"];
    sandbox
        .cubenet(&[&["run", &shipped("experiments/leftovers.toml")], &sets[..]].concat())
        .expect(0);
    let rows = sandbox.table("out/results.csv");
    for row in &rows {
        let used: u64 = row["processors_used"].parse().unwrap();
        // 26 clusters of 8 are free, which is room for 6 tasks of 16 to 16.
        match row["grouping"].as_str() {
            "extra-gcs" | "random" => assert_eq!(used, 192),
            _ if row["destinations"] == "paired" => assert_eq!(used, 0),
            _ => assert!(used < 192),
        }
        assert!(row["schedule"] != "matched" || used == 0 || row["collisions"] == "0");
    }
    assert!(
        rows.iter()
            .any(|row| row["schedule"] == "xor" && !["", "0"].contains(&&*row["collisions"]))
    );
}

#[test]
fn paired_leftovers_need_about_k_rounds() {
    let sandbox = Sandbox::new();
    let keys = "grouping = 'extra-gcs'\ndestinations = 'paired'\nschedule = 'matched'\nk = [8, 16, 32]\nbusy_fraction = 0.9\nbusy_unit = 'cluster'\nreplications = 12";
    sandbox.run(&format!("{M3}{keys}"), &QUICK).expect(0);
    let summary = sandbox.table("out/summary.csv");
    assert_eq!(numbers(&summary, "processors_used_mean"), [16.0, 32.0, 64.0]);
    for (k, rounds) in [8.0, 16.0, 32.0].into_iter().zip(numbers(&summary, "rounds_mean")) {
        assert!((k..=1.05 * k).contains(&rounds), "{rounds} rounds for k = {k}");
    }
}

#[test]
fn paired_tasks_that_fill_a_machine_need_k_rounds() {
    let sandbox = Sandbox::new();
    let keys = "grouping = 'extra-gcs'\ndestinations = 'paired'\nschedule = 'matched'\nk = [8, 16]\ntasks = 'all'\nbusy_fraction = [0.3, 0.7]\nbusy_unit = 'cluster'";
    sandbox.run(&format!("{M3}{keys}"), &QUICK).expect(0);
    let rows = sandbox.table("out/results.csv");
    assert_eq!(column(&rows, "rounds"), column(&rows, "k"));
}

#[test]
fn a_given_router_is_the_only_path_of_matched() {
    let rows = Sandbox::new().results(&format!("{M3}k = 16\nschedule = 'matched'\nrouter = 'gray-order'\n[[case]]\n[[case]]\nschedule = 'xor'"));
    assert_eq!(column(&rows, "router"), ["gray-order"; 2]);
    assert_eq!((&rows[0]["hops"], rows[0]["collisions"].as_str()), (&rows[1]["hops"], "0"));
}

#[test]
fn a_refusal_of_all_tasks_counts_as_none_in_the_means() {
    let sandbox = Sandbox::new();
    let keys = "grouping = ['gcs', 'extra-gcs']\nk = 32\ntasks = 'all'\nbusy_fraction = 0.75\nbusy_unit = 'cluster'\nreplications = 16";
    let output = sandbox.run(&format!("{M3}{keys}"), &QUICK).expect(0);
    assert!(output.stdout.contains("tasks_served") && output.stdout.contains("processors_used"));
    let (rows, summary) = (sandbox.table("out/results.csv"), sandbox.table("out/summary.csv"));
    let served: f64 = numbers(&rows[..16], "tasks_served").iter().sum();
    assert!(column(&rows[..16], "status").contains(&"refused") && served > 0.0);
    assert_eq!(numbers(&summary, "tasks_served_mean"), [served / 16.0, 16.0]);
    assert_eq!(numbers(&summary, "processors_used_mean"), [2.0 * served, 512.0]);
    assert_eq!(summary[1]["group_kind"], "flat+gcs+leftover");
}

#[test]
fn a_refusal_names_its_side_and_the_free_processors() {
    let rows = Sandbox::new().results("kind = 'atape'\ntopology = 'hhc:m=2'\nk = [16, 32]\nbusy_nodes = '16-60'\ndestinations = ['allocated', 'random', 'cross', 'paired']");
    let sides = [
        "destinations:",
        "destinations:",
        "destinations of",
        "together",
        "sources:",
        "sources:",
        "sources:",
        "together",
    ];
    for (row, side) in rows.iter().zip(sides) {
        assert!(row["reason"].contains(side) && row["reason"].contains("19 of 64"), "{row:?}");
        assert_eq!(row["tasks_served"], "");
    }
}

#[test]
fn one_port_finds_overlaps_and_double_messages() {
    let check = |rows: &str| {
        let sandbox = Sandbox::new();
        sandbox.write("t.csv", format!("task,round,source,destination,start,path\n{rows}"));
        sandbox.cubenet(&["verify", "hc:n=3", "t.csv"]).expect(0);
        sandbox.cubenet(&["verify", "hc:n=3", "t.csv", "--one-port", "--json"])
    };
    assert_eq!(
        check("a,0,0,3,0,0 1 3\nb,0,3,0,1,3 2 0\nc,5,0,1,3,0 1\n").expect(0).json()["rounds"],
        2
    );
    for (rows, kind) in [
        ("a,0,0,3,0,0 1 3\nb,1,4,5,1,4 5\n", "rounds_overlap"),
        ("a,1,0,1,0,0 1\nb,0,4,5,7,4 5\n", "rounds_overlap"),
        ("a,0,0,1,0,0 1\nb,0,0,2,0,0 2\n", "sends_twice"),
        ("a,0,1,0,0,1 0\nb,0,2,0,0,2 0\n", "receives_twice"),
    ] {
        assert_eq!(check(rows).expect(1).json()["findings"][0]["kind"], kind);
    }
    check("a,,0,1,0,0 1\n").expect(2).says(&["--one-port", "`round`"]);
}
