//! Which processor gets which rank.

use crate::sandbox::{Sandbox, numbers};

const GATHER: &str = "kind = 'collective'\ncollective = 'all-gather'\nbytes = '64 KB'\nplot = []\n";

#[test]
fn fitted_finds_the_best_known_orders() {
    let sandbox = Sandbox::new();
    let keys = "topology = 'hhc:m=2'\nalgorithm = ['recursive-doubling', 'ring', 'two-way-ring']";
    let found =
        numbers(&sandbox.results(&format!("{GATHER}{keys}\nmapping = 'fitted'")), "microseconds");
    assert!(found[0] <= 275.0 && found[1] <= 226.0 && found[2] <= 115.0, "{found:?}");
    assert_eq!(sandbox.table("out/details/mapping.csv").len(), 3 * 64);
}

#[test]
fn fitted_is_never_worse_than_given() {
    let rows = Sandbox::new().results(&format!(
        "{GATHER}topology = ['hc:n=4', 'fat-tree:k=4,n=2']\nk = [1, 2, 5, 8]\ntasks = 2\ngrouping = ['block', 'random']\nalgorithm = ['bruck', 'synthesized']\nmapping = ['given', 'fitted']"
    ));
    assert!(numbers(&rows, "seconds").chunks(2).all(|pair| pair[1] <= pair[0]));
}

#[test]
fn a_file_gives_the_order_or_says_what_is_wrong() {
    let experiment = format!(
        "{GATHER}topology = 'hc:n=3'\nk = 4\nalgorithm = 'ring'\nmapping = 'file:file=m.csv'"
    );
    // The ring 0, 1, 3, 2 has one link to each hop.
    for table in ["rank,processor\n3,2\n0,0\n1,1\n2,3\n", "processor\n0\n1\n3\n2\n"] {
        let rows = Sandbox::new().write("m.csv", table).results(&experiment);
        assert_eq!(rows[0]["microseconds"], "10.68");
    }
    for (table, problem) in [
        ("processor\n0\n1\n3\n", "lists 3 ranks"),
        ("processor\n0\n1\n3\n3\n", "3 has two ranks"),
        ("processor\n0\n1\n3\n7\n", "7 is not in the group"),
        ("rank,processor\n1,0\n2,1\n3,3\n4,2\n", "no rank 0"),
    ] {
        Sandbox::new().write("m.csv", table).run(&experiment, &[]).expect(2).says(&[problem]);
    }
}

#[test]
fn a_search_or_a_draw_leaves_the_root_where_it_is() {
    let sandbox = Sandbox::new();
    sandbox.results(
        "kind = 'collective'\ntopology = 'hc:n=4'\ncollective = ['broadcast', 'reduce']\n\
         algorithm = ['binomial', 'ring']\nmapping = ['fitted', 'random']\nplot = []\n\
         task = [{ sources = [15, 0, 1, 2, 4, 8] }]",
    );
    let mapping = sandbox.table("out/details/mapping.csv");
    let roots = mapping.iter().filter(|row| row["rank"] == "0");
    assert_eq!(Vec::from_iter(roots.map(|row| row["processor"].as_str())), ["15"; 8]);
}
