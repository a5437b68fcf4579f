//! One model of seconds, and the baselines of an MPI user.

use crate::sandbox::{Row, Sandbox, column, numbers};

fn rows(keys: &str) -> Vec<Row> {
    Sandbox::new().results(&format!("kind = 'collective'\nplot = []\n{keys}"))
}

fn microseconds(keys: &str) -> Vec<f64> {
    numbers(&rows(keys), "microseconds")
}

#[test]
fn a_message_flows_over_its_whole_path_under_every_schedule() {
    let rows = Sandbox::new().results(
        "kind = 'atape'\ntopology = 'hhc:m=3'\nschedule = ['planned', 'optimized']\nbytes = '1 MB'\nplot = []\n[[task]]\nsources = [0]\ndestinations = [2047]",
    );
    // 15 links of 1 us, and 40 us to flow.
    assert_eq!(numbers(&rows, "seconds"), [55e-6; 2]);
}

#[test]
fn without_latency_time_is_proportional_to_bytes() {
    let rows = rows(
        "topology = 'fat-tree:k=5,n=2'\ncollective = ['all-to-all', 'all-reduce']\nalgorithm = ['mpich', 'synthesized']\nlink_latency = 0\nbytes = [1000000, 1000001, 3000000]",
    );
    for rows in rows.chunks(3) {
        let each = Vec::from_iter(
            numbers(rows, "seconds")
                .iter()
                .zip(numbers(rows, "bytes"))
                .map(|(time, bytes)| time / bytes),
        );
        assert!(each.iter().all(|one| (one / each[0] - 1.0).abs() < 1e-10), "{each:?}");
    }
}

#[test]
fn overheads_add_up_and_injection_limits_a_processor() {
    let keys = "topology = 'hc:n=2'\ncollective = 'all-gather'\nalgorithm = 'two-way-ring'\nlink_latency = 0\n[[task]]\nsources = [0, 1, 3, 2]";
    let with = |more: &str| microseconds(&format!("{more}\n{keys}"))[0];
    // Two chunks of 40 us leave in the first step, and one in the second.
    assert_eq!(
        [with(""), with("overhead = '1 us'"), with("injection_bandwidth = '25 GB/s'")],
        [80.0, 83.0, 120.0]
    );
}

#[test]
fn the_size_of_an_all_reduce_is_its_vector_but_old_traces_keep_their_chunks() {
    let sandbox = Sandbox::new();
    let keys = "topology = 'hc:n=6'\ncollective = 'all-reduce'\nalgorithm = 'binomial'\ntrace = true\nplot = []";
    let row = &sandbox.results(&format!("kind = 'collective'\n{keys}"))[0];
    assert_eq!(
        (&*row["microseconds"], &*row["buffer_bytes"], &*row["ranks"]),
        ("492", "1000000", "64")
    );
    let [algorithm, bus] =
        ["algorithm_bandwidth", "bus_bandwidth"].map(|name| row[name].parse::<f64>().unwrap());
    assert!(
        (algorithm * 492e-6 / 1e6 - 1.0).abs() < 1e-9
            && (bus / algorithm - 126.0 / 64.0).abs() < 1e-9
    );
    let time = || {
        let trace = "out/traces/point-0000.csv";
        sandbox
            .cubenet(&["convert", "hc:n=6", trace, "--format", "simgrid", "--out", "replay"])
            .expect(0)
            .stdout
    };
    assert!(time().contains(" 0.000492 seconds"));
    let setup = sandbox.read("out/traces/point-0000.json");
    sandbox.write("out/traces/point-0000.json", setup.replace("\"is_cut\":true,", ""));
    assert!(time().contains(" 0.030732 seconds"));
}

#[test]
fn the_baselines_take_their_known_times() {
    let near = |keys: &str, known: &[f64]| {
        let found = microseconds(keys);
        assert!(
            found.iter().zip(known).all(|(found, known)| (found / known - 1.0).abs() < 0.03),
            "{found:?}"
        );
    };
    near(
        "topology = 'hhc:m=2'\ncollective = 'all-to-all'\nalgorithm = 'mpich'\nbytes = ['1 KB', '4 KB', '32 KB']",
        &[18.0, 32.0, 204.0],
    );
    near(
        "topology = 'hc:n=6'\ncollective = 'broadcast'\nalgorithm = ['scatter-all-gather', 'binomial']\nbytes = '16 MB'",
        &[1644.0, 3846.0],
    );
}

#[test]
fn mpich_chooses_at_its_thresholds() {
    for (collective, k, bytes, below, above) in [
        ("broadcast", 8, 12_288, "binomial", "scatter-all-gather:doubling=true"),
        ("broadcast", 8, 524_288, "scatter-all-gather:doubling=true", "scatter-all-gather"),
        ("broadcast", 7, 524_288, "binomial", "binomial"),
        ("reduce", 9, 2_048, "binomial", "reduce-scatter-gather"),
        ("all-reduce", 9, 63, "dimension-exchange", "recursive-doubling"),
        ("all-gather", 8, 65_535, "recursive-doubling", "ring"),
        ("all-gather", 10, 8_191, "bruck", "ring"),
        ("reduce-scatter", 8, 65_535, "recursive-doubling", "pairwise"),
        ("all-to-all", 8, 256, "bruck", "scattered"),
        ("all-to-all", 7, 32_768, "scattered", "pairwise"),
    ] {
        let keys =
            format!("collective = '{collective}'\nk = {k}\nbytes = [{bytes}, {}]", bytes + 1);
        assert_eq!(
            column(&rows(&format!("topology = 'hc:n=4'\nalgorithm = 'mpich'\n{keys}")), "chosen"),
            [below, above]
        );
    }
}

#[test]
fn synthesized_keeps_up_with_mpich_and_nothing_beats_the_bound() {
    let rows = rows(
        "topology = ['hc:n=4', 'hhc:n=5', 'fat-tree:k=4,n=2', 'fat-tree:k=8,n=1']\nbytes = ['256 KB', '4 MB']\n\
         collective = ['broadcast', 'scatter', 'gather', 'reduce', 'all-gather', 'reduce-scatter', 'all-reduce', 'all-to-all']\n\
         algorithm = ['mpich', 'synthesized:effort=0.1']",
    );
    for pair in rows.chunks(2) {
        let (seconds, bound) = (numbers(pair, "seconds"), numbers(pair, "seconds_bound")[0]);
        assert!(
            bound <= seconds[0] && (bound..=1.05 * seconds[0]).contains(&seconds[1]),
            "{pair:?}"
        );
    }
    let scattered = microseconds(
        "topology = 'hhc:m=3'\nk = 16\ngrouping = 'random'\ncollective = 'broadcast'\nalgorithm = ['binomial', 'synthesized']",
    );
    let switched = microseconds(
        "topology = 'fat-tree:k=8,n=1'\ncollective = 'all-reduce'\nalgorithm = ['ring', 'synthesized']",
    );
    assert!(scattered[1] <= scattered[0] && switched[1] <= switched[0]);
}

#[test]
fn synthesized_chooses_its_parts_unless_they_are_given() {
    let rows = rows(
        "topology = 'hc:n=4'\ncollective = 'broadcast'\n[[case]]\n[[case]]\nparts = [1, 4, 16, 64]",
    );
    let seconds = numbers(&rows, "seconds");
    assert!(
        numbers(&rows, "parts")[0] > 1.0 && seconds.iter().all(|other| seconds[0] <= 1.05 * other),
        "{seconds:?}"
    );
}

#[test]
fn best_keeps_and_names_the_fastest_at_each_size() {
    let sandbox = Sandbox::new();
    sandbox.results(
        "kind = 'collective'\ntopology = 'hc:n=4'\ncollective = 'broadcast'\nbytes = ['1 KB', '10 MB']\nalgorithm = ['bruck', 'binomial', 'scatter-all-gather']\n\
         [[plot]]\nname = 'best'\nx = 'bytes'\ny = 'seconds'\nbest = 'algorithm'",
    );
    assert!(sandbox.read("out/plots/best.svg").contains("best algorithm"));
    let table =
        |more: &[&str]| sandbox.cubenet(&[&["table", "out", "--best", "algorithm"], more].concat());
    let printed = table(&["--columns", "bytes,microseconds"]).expect(0).stdout;
    let lines: Vec<&str> = printed.lines().skip(2).collect();
    assert!(
        lines.len() == 2
            && lines[0] == "| 1000 | 4.16 | binomial |"
            && lines[1].ends_with("| scatter-all-gather |"),
        "{printed}"
    );
    assert_eq!(table(&[]).expect(0).stdout.lines().count(), 4);
    assert!(!table(&["--filter", "algorithm=binomial"]).expect(0).stdout.contains("scatter"));
    sandbox.cubenet(&["table", "out", "--best", "k"]).expect(2).says(&["not swept"]);
}
