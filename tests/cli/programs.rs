//! Programs of phases, their matrices and their rank files.

use crate::sandbox::{Sandbox, column, numbers};

/// With these speeds a kilobyte takes a microsecond on a link, and a hop takes another.
const PROGRAM: &str =
    "kind = 'program'\nplot = []\nlink_bandwidth = '1 GB/s'\nlink_latency = '1 us'\n";

fn microseconds(keys: &str) -> Vec<f64> {
    numbers(&Sandbox::new().results(&format!("{PROGRAM}{keys}")), "microseconds")
}

#[test]
fn a_transpose_on_the_hypercube_has_its_closed_form() {
    // Each line is a 3-cube. No two messages of an XOR step share a link, and the 7 offsets have 12 bits.
    let keys = "topology = 'hc:n=6'\ngrid = [8, 8]\nalgorithm = 'pairwise'\nrepeat = [1, 5]\n\
                phase = [{ collective = 'all-to-all', along = 0, bytes = '10 KB' },\n\
                { compute = '40 us' }, { collective = 'all-to-all', along = 1, bytes = '10 KB' }]";
    let once = 2.0 * (7.0 * 10.0 + 12.0) + 40.0;
    assert_eq!(microseconds(keys), [once, 5.0 * once]);
}

#[test]
fn a_halo_on_the_hypercube_has_its_closed_form() {
    // Round a side of two, both neighbours are one rank, and two messages share its link.
    let cube = "topology = 'hc:n=4'\ngrid = [2, 2, 2, 2]\nrepeat = 3\n[[phase]]\nhalo = '10 KB'";
    assert_eq!(microseconds(cube), [3.0 * 11.0]);
    assert_eq!(microseconds(&format!("{cube}\nperiodic = true")), [3.0 * 21.0]);
    // A Gray code gives every neighbour a link of its own.
    let rings = "topology = 'hc:n=6'\ngrid = [8, 8]\nmapping = 'fitted'\n\
                 [[phase]]\nhalo = '10 KB'\nperiodic = true";
    assert_eq!(microseconds(rings), [11.0]);
}

#[test]
fn a_collective_is_a_program_of_one_phase() {
    let keys = "topology = ['hhc:m=2', 'fat-tree:k=4,n=2']\nk = [7, 8]\ntasks = 2\nbytes = '30 KB'\n\
                grouping = 'random'\nalgorithm = ['mpich', 'synthesized']\nplot = []\n";
    for name in ["all-gather", "all-reduce", "broadcast", "all-to-all"] {
        let [alone, phase] = ["kind = 'collective'", "kind = 'program'\n[[phase]]"]
            .map(|kind| Sandbox::new().results(&format!("{keys}{kind}\ncollective = '{name}'")));
        assert_eq!(column(&alone, "seconds"), column(&phase, "seconds"), "{name}");
    }
}

#[test]
fn a_slow_rank_delays_only_those_that_depend_on_it() {
    let sandbox = Sandbox::new();
    let rows = sandbox.results(&format!(
        "{PROGRAM}topology = 'hc:n=2'\ngrid = [2, 2]\nrepeat = 2\n\
         phase = [{{ compute = ['90 us', '10 us', '10 us', '10 us'] }}, {{ halo = '1 KB', along = 0 }}]"
    ));
    assert_eq!(numbers(&rows, "microseconds"), [2.0 * 92.0]);
    // Rank 1 waits 80 us in each run, and the other line never waits.
    let halo = &sandbox.table("out/details/phases.csv")[1..];
    assert_eq!(numbers(halo, "max_seconds"), [164e-6]);
    assert_eq!(numbers(halo, "seconds"), [(164.0 + 3.0 * 4.0) / 4.0 / 1e6]);
}

#[test]
fn programs_that_share_a_link_slow_each_other() {
    let keys = "topology = 'mesh:k=4,n=1'\nphase = [{ halo = '10 KB' }]\n";
    assert_eq!(microseconds(&format!("{keys}task = [{{ sources = [0, 2] }}]")), [12.0]);
    let both = "task = [{ sources = [0, 2] }, { sources = [1, 3] }]";
    assert_eq!(microseconds(&format!("{keys}{both}")), [22.0]);
}

const MATRIX: &str = "topology = 'hc:n=2'\nk = 4\n[[phase]]\nmatrix = 'm.csv'";

#[test]
fn the_three_forms_of_a_matrix_agree() {
    for text in [
        "7,0,0,5000\n0,0,0,0\n0,0,0,0\n0,2000,0,0\n",
        ",0,1,2,3\n0,0,0,0,5e3\n1,0,0,0,0\n2,0,0,0,0\n3,0,2000.0,0,0\n",
        "0 3 4990.000\n0 3 10.000\n3 1 2000.000\n",
        "0 3 4000\n3 1 2000\n0 3 1000\n0 0 9\n",
        "bytes;from;to\r\n5 KB;0;3\r\n2000;3;1\r\n",
        "# POINT TO POINT\nE\t0\t3\t4000 bytes\t2 msgs sent\t0,2\nI\t0\t3\t1000 bytes\t1 msgs sent\n\
         # OSC\nR\t1\t3\t2000 bytes\t1 msgs sent\n# COLLECTIVES\nC\t0\t3\t1000 bytes\t1 msgs sent\n",
    ] {
        let rows = Sandbox::new().write("m.csv", text).results(&format!("{PROGRAM}{MATRIX}"));
        let found = ["sent_bytes", "hop_bytes", "microseconds"].map(|name| numbers(&rows, name)[0]);
        assert_eq!(found, [7000.0, 12000.0, 7.0], "{text}");
    }
}

#[test]
fn a_matrix_gives_the_number_of_ranks_without_its_labels() {
    let sandbox = Sandbox::new();
    sandbox.write("m.csv", ",0,1,2,3\n0,0,9,0,5\n1,0,0,0,0\n2,0,4,0,0\n3,0,0,0,0\n");
    let rows =
        sandbox.results("kind = 'program'\ntopology = 'hc:n=3'\nphase = [{ matrix = 'm.csv' }]");
    assert_eq!(["ranks", "sent_bytes"].map(|name| numbers(&rows, name)[0]), [4.0, 18.0]);
    assert!(sandbox.path("out/plots/phases.svg").exists());
}

#[test]
fn bad_input_names_its_line_and_what_would_work() {
    for (text, phrases) in [
        ("0,1,1,1\n1,0,1,1\n1,1,0,1,1\n1,1,1,0\n", ["line 3", "4"]),
        ("0,1,1,1\n1,0,-1,1\n1,1,0,1\n1,1,1,0\n", ["line 2", "-1"]),
        ("", ["m.csv", "no row"]),
        ("from,to,MB\n0,1,5\n", ["line 1", "`bytes`"]),
        ("from,to,count,bytes\n0,1,9,5\n", ["line 1", "give the total"]),
        ("from;to;bytes\n0;1;800\n1;2;1.500\n", ["line 3", "1500"]),
        ("0 1 5\n1 4 5\n", ["line 2", "from 0 to 3"]),
    ] {
        let experiment = format!("{PROGRAM}{MATRIX}");
        Sandbox::new().write("m.csv", text).run(&experiment, &[]).expect(2).says(&phrases);
    }
    for (keys, phrases) in [
        ("k = 8\ngrid = [2, 3]\n[[phase]]\nhalo = 8", ["grid = [2, 3]", "multiply to 8"]),
        ("grid = [2, 4]\n[[phase]]\nhalo = 8\nalong = 2", ["along = 2", "from 0 to 1"]),
        ("[[phase]]\nhalo = '-8 KB'", ["halo = '-8 KB'", "halo"]),
        ("[[phase]]\nhalo = [8, 16]", ["has a list of values", "[[case]]"]),
        ("[[phase]]\nhalo = 8\ncompute = '1 us'", ["halo = 8", "of its own"]),
        ("[[phase]]\ncompute = ['1 us', '2 us']", ["compute = [", "each of the 8 ranks"]),
    ] {
        let experiment = format!("{PROGRAM}topology = 'hc:n=3'\n{keys}");
        Sandbox::new().run(&experiment, &[]).expect(2).says(&phrases);
    }
}

#[test]
fn a_shuffled_stencil_gets_back_one_hop_for_each_byte() {
    let shuffled = |rank: u32| (rank * rank * 2 + rank * 37 + 11) % 64;
    let both = |rank: u32| [rank / 8 * 8 + (rank + 1) % 8, (rank + 8) % 64].map(|to| (rank, to));
    let line = |(from, to)| format!("{} {} 1000\n", shuffled(from), shuffled(to));
    let rows = Sandbox::new().write("m.csv", String::from_iter((0..64).flat_map(both).map(line))).results(&format!(
        "{PROGRAM}topology = ['torus:k=8,n=2', 'hc:n=6']\nmapping = 'fitted:objective=hop-bytes'\n\
         [[phase]]\nmatrix = 'm.csv'"
    ));
    assert_eq!(numbers(&rows, "mean_hops"), [1.0, 1.0]);
}

#[test]
fn a_mapping_becomes_a_rank_file() {
    let sandbox = Sandbox::new();
    sandbox.write("hosts", "a\na\nb\nb\n").results(&format!(
        "{PROGRAM}topology = 'hc:n=2'\ntask = [{{ sources = [3, 0, 2] }}]\n[[phase]]\nhalo = 8"
    ));
    for (arguments, text) in [
        (&[][..], "rank 0=+n3 slot=0\nrank 1=+n0 slot=0\nrank 2=+n2 slot=0\n"),
        (&["--hosts", "hosts"], "rank 0=b slot=0\nrank 1=a slot=0\nrank 2=b slot=1\n"),
        (&["--hosts", "hosts", "--format", "slurm"], "b\na\nb\n"),
    ] {
        let output = sandbox.cubenet(&[&["rankfile", "out"], arguments].concat()).expect(0);
        assert_eq!(output.stdout, text);
    }
}
