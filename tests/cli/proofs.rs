use crate::model_tasks::MODEL_TASKS;
use crate::sandbox::{Row, Sandbox, column, numbers};

const M2: &str = "kind = 'atape'\ntopology = 'hhc:m=2'\n";
/// A shard draws no figures.
const QUICK: [&str; 2] = ["--shard", "0/1"];

fn rows(sandbox: &Sandbox, experiment: &str) -> Vec<Row> {
    sandbox.run(experiment, &QUICK).expect(0);
    sandbox.table("out/results.csv")
}

/// The row's clocks and bound, which `verify` must confirm.
fn verified(sandbox: &Sandbox, row: &Row) -> (u64, u64) {
    let [trace, certificate] =
        ["trace_file", "certificate_file"].map(|key| format!("out/{}", row[key]));
    let model = &row["collision_model"];
    let arguments = [
        "verify",
        &row["topology"],
        &trace,
        "--certificate",
        &certificate,
        "--collision-model",
        model,
        "--json",
    ];
    let verdict = sandbox.cubenet(&arguments).expect(0).json();
    for key in ["messages", "clocks", "clocks_proved"] {
        assert_eq!(verdict[key].to_string(), row[key], "{key}");
    }
    (row["clocks"].parse().unwrap(), row["clocks_proved"].parse().unwrap())
}

#[test]
fn plans_and_proofs_match_an_independent_model() {
    let mut product = 1.0;
    for task in MODEL_TASKS {
        let sandbox = Sandbox::new();
        let row = &rows(&sandbox, &task.experiment("schedule = 'optimized'\ntrace = true"))[0];
        let (clocks, proved) = verified(&sandbox, row);
        assert!(clocks <= task.clocks + 1, "{}: {clocks}", task.name);
        if task.m == 4 {
            // The model's bound of 22 holds only near the two clusters. In the whole network, split
            // messages fit into 20 clocks, so no certificate proves more.
            assert_eq!(proved, 20);
        } else {
            assert!(proved + 1 >= task.proved, "{}: {proved}", task.name);
        }
        product *= 1.0 + row["gap"].parse::<f64>().unwrap();
    }
    assert!(product.powf(1.0 / MODEL_TASKS.len() as f64) <= 1.08);
}

#[test]
fn any_schedule_can_have_the_same_bound() {
    let (sandbox, keys) = (Sandbox::new(), "k = 16\nschedule = ['xor', 'planned', 'optimized']");
    assert_eq!(column(&rows(&sandbox, &format!("{M2}{keys}")), "clocks_proved"), ["", "", "14"]);
    let proved = rows(&sandbox, &format!("{M2}{keys}\nprove = true"));
    assert_eq!(numbers(&proved, "clocks_proved"), [14.0; 3]);
    assert_eq!(numbers(&proved, "gap")[1], numbers(&proved, "clocks")[1] / 14.0 - 1.0);
    // dsp loses the messages of a dead link, and would seem to beat a bound that counts them.
    let lossy = rows(
        &sandbox,
        &format!("{M2}k = 2\nrouter = 'dsp'\nfaulty_links = [[0, 1]]\nprove = true"),
    );
    assert_eq!(column(&lossy, "clocks_proved"), [""]);
}

#[test]
fn the_bytes_repeat_on_any_number_of_threads() {
    let experiment = format!(
        "{M2}k = 12\ngrouping = ['random', 'least-load']\ndestinations = 'paired'\ntasks = 2\nschedule = 'optimized:effort=0.1'\ntrace = true"
    );
    let [one, two] = ["1", "2"].map(|jobs| {
        let sandbox = Sandbox::new();
        sandbox.run(&experiment, &["--jobs", jobs, QUICK[0], QUICK[1]]).expect(0);
        sandbox.files("out")
    });
    assert!(one == two && one.keys().any(|name| name.starts_with("certificates")));
}

#[test]
fn patterns_and_uneven_demands_are_planned_and_proved() {
    let sandbox = Sandbox::new();
    let keys =
        "schedule = 'optimized'\ntrace = true\ncollision_model = ['link', 'half-duplex', 'node']";
    for row in rows(&sandbox, &format!("{M2}{keys}\ntraffic = 'bit-complement'")) {
        assert_eq!(row["messages"], "64");
        verified(&sandbox, &row);
    }
    // On a square, 6 messages to a neighbour take 4 clocks: 4 go straight, and 2 the long way round.
    sandbox.write("d.csv", "Source;Destination;Count\r\n0;1;5\r\n2;2;7\r\n0;1;1\r\n3;0;0\r\n");
    let found =
        rows(&sandbox, &format!("kind = 'atape'\ntopology = 'hc:n=2'\n{keys}\ndemand = 'd.csv'"));
    assert_eq!(verified(&sandbox, &found[0]), (4, 4));
    assert!(found[0]["note"].contains("from a node to itself: 7"));
    for (file, problem) in [
        ("source,destination,count\n0,64,1", "line 2: destination"),
        ("source,destination,count\n0,1,1.5", "line 2: count"),
        ("source,destination,count\n0,1,9999999999", "at most 4194304 messages"),
        ("source,destination,weight\n0,1,3", "no column is named `count`"),
    ] {
        sandbox
            .write("d.csv", file)
            .run(&format!("{M2}demand = 'd.csv'"), &[])
            .expect(2)
            .says(&[problem]);
    }
}

#[test]
fn a_bad_certificate_is_refused_with_its_line() {
    let sandbox = Sandbox::new();
    sandbox.write("t.csv", "source,destination,start,path\n0,1,0,0 1\n");
    for (row, problem) in [
        ("0,2,-1", "`-1` is negative"),
        ("0,3,1", "no link from 0 to 3"),
        ("0,1,2", "listed twice"),
        ("0,2,0.5", "not a whole number"),
    ] {
        sandbox.write("c.csv", format!("from,to,weight\n0,1,1\n{row}\n"));
        let output = sandbox.cubenet(&["verify", "hc:n=2", "t.csv", "--certificate", "c.csv"]);
        output.expect(2).says(&["c.csv: line 3", problem]);
    }
    sandbox
        .write("t.csv", "task,round,source,destination,start,path\n0,0,0,1,0,0 1\n1,1,0,1,0,0 1\n");
    sandbox.write("c.csv", "from,to,weight\n0,1,1\n");
    let arguments =
        ["verify", "hc:n=1", "t.csv", "--certificate", "c.csv", "--collision-model", "circuit"];
    sandbox.cubenet(&arguments).expect(2).says(&["rounds overlap"]);
}

#[test]
fn least_load_serves_requests_and_job_streams() {
    let sandbox = Sandbox::new();
    let arguments = [
        "allocate",
        "hhc:m=2",
        "--allocator",
        "least-load",
        "--size",
        "4",
        "--busy",
        "0-2",
        "--json",
    ];
    let nodes: Vec<u64> =
        serde_json::from_value(sandbox.cubenet(&arguments).expect(0).json()["nodes"].clone())
            .unwrap();
    assert!(nodes.len() == 4 && nodes.iter().all(|&node| node > 2));
    // Both take any free processors, so their jobs wait alike.
    let jobs = "kind = 'jobs'\ntopology = 'hhc:m=2'\nallocator = ['least-load', 'random']\nworkload = { kind = 'poisson', load = 0.8, jobs = 60 }";
    let ends = numbers(&rows(&sandbox, jobs), "completion");
    assert!(ends[0] > 0.0 && ends[0] == ends[1]);
}
