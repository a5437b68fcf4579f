//! Groupings and schedules that users write without Rust.

use crate::sandbox::{Row, Sandbox, column};

const M2: &str = "kind = 'atape'\ntopology = 'hhc:m=2'\n";

fn measures(row: &Row) -> Vec<&str> {
    let names = [
        "messages",
        "hops",
        "collisions",
        "collisions_between_tasks",
        "clocks",
        "clocks_queued",
        "clocks_bound",
        "rounds",
    ];
    names.iter().map(|name| row[*name].as_str()).collect()
}

#[test]
fn a_span_of_the_cross_basis_is_a_gcs() {
    let grouping = "['gcs', { kind = 'span', generators = [1, 2, '0b1100', '0x3c', 20, 4] }]";
    let keys =
        "k = [4, 16]\ntasks = 'all'\nbusy_nodes = [5]\ndestinations = ['same', 'cross', 'paired']";
    let rows = Sandbox::new().results(&format!("{M2}grouping = {grouping}\n{keys}"));
    for (gcs, span) in rows.iter().zip(&rows[6..]) {
        assert_eq!((measures(gcs), span["group_kind"].as_str()), (measures(span), "span"));
    }
    let jobs = "kind = 'jobs'\ntopology = 'hc:n=4'\nallocator = ['block', 'span:generators=1,2,4,8']\nworkload = { kind = 'poisson', jobs = 200, load = 0.8 }";
    let rows = Sandbox::new().results(jobs);
    assert!(rows[0]["mean_wait"] == rows[1]["mean_wait"] && rows[0]["mean_wait"] != "0");
}

#[test]
fn bad_generators_are_named() {
    for (generators, problem) in
        [("1,2,3", "3 is the XOR"), ("0", "changes no bit"), ("64", "64"), ("1", "allows 1 to 2")]
    {
        let allocator = format!("span:generators={generators}");
        Sandbox::new()
            .cubenet(&["allocate", "hhc:m=2", "--allocator", &allocator, "--size", "4"])
            .expect(2)
            .says(&[problem]);
    }
}

#[test]
fn a_script_can_be_a_built_in_schedule() {
    let schedules = "['xor', 'shift', { kind = 'script', script = 'rank ^ round' }, { kind = 'script', script = '(rank + round + 1) % k', rounds = 'k - 1' }]";
    let rows = Sandbox::new()
        .results(&format!("{M2}schedule = {schedules}\n[[task]]\nk = 16\n[[task]]\nk = 8"));
    assert_eq!((measures(&rows[0]), measures(&rows[1])), (measures(&rows[2]), measures(&rows[3])));
}

#[test]
fn a_script_that_misses_or_repeats_a_pair_names_it() {
    for (script, problem) in [
        (
            "if round != 2 || rank != 1 { rank ^ round }",
            "from 5 to 7 (task 0, rank 1 to rank 3) is never sent",
        ),
        ("rank ^ (round & 1)", "from 4 to 5 (task 0, rank 0 to rank 1) is sent again in round 3"),
        ("rank + round", "ranks run from 0 to 3"),
        ("rank - round", "gives -1"),
    ] {
        let experiment = format!(
            "{M2}k = 4\nbusy_nodes = [0]\nschedule = {{ kind = 'script', script = '{script}' }}"
        );
        Sandbox::new().run(&experiment, &[]).expect(2).says(&[problem]);
    }
}

#[test]
fn a_trace_gives_the_numbers_of_the_schedule_that_wrote_it() {
    let (sandbox, tasks) =
        (Sandbox::new(), "k = 16\ntasks = 2\ncollision_model = ['link', 'node']\n");
    for schedule in ["xor", "matched", "planned"] {
        let rows = sandbox.results(&format!("{M2}{tasks}trace = true\nschedule = '{schedule}'"));
        sandbox.write("t.csv", sandbox.read(&format!("out/{}", rows[1]["trace_file"])));
        let replay = |keys: &str| {
            sandbox.results(&format!("{M2}{keys}schedule = 'trace:file=t.csv'")).pop().unwrap()
        };
        for row in [replay(tasks), replay("collision_model = 'node'\n")] {
            assert_eq!(measures(&row), measures(&rows[1]), "{schedule}");
        }
    }
    let rows =
        sandbox.results("kind = 'packets'\ntopology = 'hhc:m=2'\nschedule = 'trace:file=t.csv'");
    assert!(
        rows[0]["completion"].parse::<u32>().unwrap() > 15
            && rows[0]["note"].contains("paths of the routing")
    );
}

#[test]
fn a_trace_that_misses_or_repeats_a_pair_names_it() {
    let whole = "source,destination,start,path,remark\n0,1,0,0 1,\n1,0,0,1 0,\n";
    let sandbox = Sandbox::new();
    let run = |trace: &str, keys: &str| {
        sandbox.write("t.csv", trace).run(&format!("{M2}{keys}schedule = 'trace:file=t.csv'"), &[])
    };
    run(whole, "").expect(0).says(&["t.csv", "remark"]);
    assert_eq!(column(&sandbox.table("out/results.csv"), "clocks"), ["1"]);
    run(whole, "k = 4\n").expect(2).says(&["from 0 to 2", "never sent", "9 more"]);
    run(&format!("{whole}0,1,4,0 1,\n"), "").expect(2).says(&["from 0 to 1", "again on line 4"]);
    run(&format!("{whole}0,2,4,0 2,\n"), "k = 2\n").expect(2).says(&["line 4", "no task has"]);
    run(&whole.replace("1 0,", "1 2 0,"), "").expect(2).says(&["line 3", "no working link"]);
    run(whole, "collision_model = 'circuit'\n").expect(2).says(&["`round`"]);
}

#[test]
fn a_trace_means_the_same_in_any_order_of_rows() {
    let sandbox = Sandbox::new();
    let run = |rows: &[&str], keys: &str| {
        sandbox.write(
            "t.csv",
            format!("task,round,source,destination,start,path\n{}", rows.join("\n")),
        );
        sandbox.run(
            &format!("kind = 'atape'\ntopology = 'hc:n=2'\nschedule = 'trace:file=t.csv'\n{keys}"),
            &[],
        )
    };
    let cell = |rows: &[&str], keys: &str, name: &str| {
        run(rows, keys).expect(0);
        sandbox.table("out/results.csv")[0][name].clone()
    };
    // The two rounds overlap. Two messages wait one clock, and one of them has two hops.
    let [a, b, c, d] = ["0,0,0,1,0,0 1", "0,1,0,3,0,0 1 3", "0,0,2,3,0,2 3", "0,1,2,1,0,2 3 1"];
    for rows in [[a, b, c, d], [a, c, b, d], [d, c, b, a]] {
        assert_eq!(cell(&rows, "", "clocks_queued"), "3");
    }
    // Task 1 is the one delayed, though it comes first.
    assert_eq!(cell(&["1,0,0,3,0,0 1 3", "0,0,2,3,0,2 3"], "stagger = 5", "clocks"), "7");
    // One source and two destinations.
    assert_eq!(cell(&[a, "0,0,0,2,0,0 2"], "", "messages"), "2");
    run(&[a, "0,0,0,2,0,0 2", "0,0,0,3,1,0 1 3", c], "").expect(2).says(&["from 2 to 1"]);
    run(&["0,1,0,1,0,0 1", "0,,1,0,0,1 0"], "").expect(2).says(&["some rows have no round"]);
    run(&[], "").expect(2).says(&["no messages"]);
}
