use std::io::Write;

use crate::sandbox::{Sandbox, column, numbers};

const LOG: &str = "kind = 'jobs'\ntopology = 'hc:n=2'\nallocator = 'buddy'\nworkload = 'log.swf'\n";

fn row(number: u32, submit: &str, run: &str, allocated: i32, asked: i32) -> String {
    format!("{number} {submit} -1 {run} {allocated} 0.5 -1 {asked} -1 -1 1 1 1 -1 -1 -1 -1 -1\n")
}

/// Unsorted, with decimals, a size in field 8, and three jobs that cannot run.
fn log() -> String {
    let rows = [
        row(1, "4", "2.5", -1, 3),
        row(2, "0", "10", 4, 4),
        row(3, "1", "-1", 1, 1),
        row(4, "1", "5", 0, -1),
        row(5, "1", "5", 8, 8),
    ];
    format!("; MaxJobs: 99\n\n{}", rows.concat())
}

#[test]
fn a_log_replays_and_jobs_that_cannot_run_are_counted() {
    let sandbox = Sandbox::new();
    sandbox
        .write("log.swf", log())
        .run(&format!("{LOG}speedup = [1, 2]\njob_rows = true\nchart = true"), &[])
        .expect(0)
        .says(&["2 lack a size or a time, and 1 are too large"]);
    let rows = sandbox.table("out/results.csv");
    assert_eq!(
        (numbers(&rows, "mean_wait"), column(&rows, "jobs"), column(&rows, "completion")),
        (vec![3.0, 4.0], vec!["2"; 2], vec!["12.5"; 2])
    );
    let job = &sandbox.table("out/details/jobs.csv")[1];
    assert_eq!(
        ["job", "start", "finish", "processors", "allocated", "nodes"].map(|name| &job[name]),
        ["1", "10", "12.5", "3", "4", "0-3"]
    );
    let chart = sandbox.table("out/details/chart.csv");
    assert!(chart.iter().all(|cell| cell["job_size"]
        == if cell["time"].parse::<f64>().unwrap() < 10.0 { "4" } else { "3" }));
    assert!(sandbox.path("out/plots/chart.png").exists());
}

#[test]
fn a_log_may_be_gzipped_or_saved_by_a_spreadsheet() {
    let sandbox = Sandbox::new();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(log().as_bytes()).unwrap();
    let saved = |separator: &str| {
        format!(
            "\u{feff}My jobs\r\njob{separator}submit\r\n{}",
            log().replace(' ', separator).replace('\n', "\r\n")
        )
        .into_bytes()
    };
    for bytes in [gzip.finish().unwrap(), saved(","), saved(";"), saved("\t")] {
        assert_eq!(column(&sandbox.write("log.swf", bytes).results(LOG), "mean_wait"), ["3"]);
    }
}

#[test]
fn a_bad_log_ends_cleanly_and_names_the_line() {
    let sandbox = Sandbox::new();
    for (content, phrases) in [
        (String::new(), &["log.swf", "no jobs"][..]),
        ("; only a header\n".to_owned(), &["no jobs"]),
        (log() + "6 7 8\n", &["log.swf: line 8", "has 3"]),
        (log().replace("2.5", "2,5"), &["line 3", "`2,5`", "decimal point"]),
        (log().replace("2.5", "1e400"), &["line 3", "field 4"]),
        (row(1, "0", "5", 999, 999), &["no job can run", "1 are too large"]),
        ("not a log\n".to_owned(), &["line 1"]),
    ] {
        sandbox
            .write("log.swf", content)
            .run(LOG, &[])
            .expect(2)
            .says(phrases)
            .says(&["e.toml:4:12"]);
    }
    sandbox.write("log.swf", [0x1f, 0x8b, 8, 0, 1]).run(LOG, &[]).expect(2).says(&["log.swf"]);
}

#[test]
fn a_generated_log_replays_and_allocators_meet_the_same_jobs() {
    let sandbox = Sandbox::new();
    let written = sandbox
        .cubenet(&["workload", "hc:n=2", "poisson:jobs=50,powers_of_two=false"])
        .expect(0)
        .stdout;
    assert_eq!(column(&sandbox.write("log.swf", written).results(LOG), "jobs"), ["50"]);
    let rows = sandbox.results("kind = 'jobs'\ntopology = 'hhc:m=2'\nallocator = ['gcs', 'mss']\nworkload = { kind = 'poisson', jobs = 40, load = [0.3, 0.6] }");
    let runs = numbers(&rows, "mean_run");
    assert!(runs.iter().all(|run| (run - runs[0]).abs() < 1e-9) && runs.len() == 4);
}

#[test]
fn every_strategy_serves_every_network_from_the_command_line() {
    let sandbox = Sandbox::new();
    let names = "buddy modified-buddy extended-buddy gray modified-gray multiple-gray tree-collapsing complete-1 complete-2 weight free-list mss prime-cube";
    let list = format!("{:?}", names.split(' ').collect::<Vec<_>>());
    let rows = sandbox.results(&format!("kind = 'atape'\ntopology = ['hc:n=6', 'hhc:m=2', 'dual-cube:m=2']\ngrouping = {list}\nk = 8\nbusy_nodes = [3]\ndetails = false"));
    assert_eq!(column(&rows, "messages"), ["56"; 39]);
    let allocate = |topology, allocator| {
        sandbox.cubenet(&[
            "allocate",
            topology,
            "--allocator",
            allocator,
            "--size",
            "3",
            "--busy",
            "0,1,6",
            "--json",
        ])
    };
    assert_eq!(allocate("hc:n=4", "weight").json()["nodes"], serde_json::json!([2, 3, 10, 11]));
    allocate("hc:n=30", "tree-collapsing").expect(2).says(&["at most 24 dimensions"]);
}

#[test]
fn recognition_and_search_costs_are_the_published_ones() {
    let sandbox = Sandbox::new();
    let rows = sandbox.results("kind = 'recognition'\ntopology = 'hc:n=5'\nallocator = ['modified-gray', 'prime-cube']\ndimension = [3, 6]");
    assert_eq!(column(&rows, "recognized"), ["28", "", "40", ""]);
    let rows = sandbox.results("kind = 'search'\ntopology = 'hc:n=6'\nalgorithm = ['tree-collapsing', 'multiple-gray']\ndimension = 2\nworst_case = true");
    assert_eq!(numbers(&rows, "sequential_reads"), [15.0 * 64.0, 20.0 * 128.0]);
    assert_eq!(
        [
            column(&rows, "sequential_passes"),
            column(&rows, "rounds"),
            column(&rows, "storage_words")
        ],
        [["14", "19"], ["30", "40"], ["3", "1280"]]
    );
}
