//! No default route or channel decides which network wins.

use std::fmt::Write;

use crate::sandbox::{Sandbox, column, numbers};

const SATURATION: &str = "kind = 'packets'\nfind_saturation = true\nplot = []\n";

fn with_export(topology: &str, format: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let text = sandbox.cubenet(&["export", topology, "--format", format]).expect(0).stdout;
    sandbox.write(&format!("copy.{format}"), text);
    sandbox
}

#[test]
fn an_exported_cube_comes_back_with_its_numbers() {
    for topology in ["hc:n=5", "hhc:m=2", "dual-cube:m=2"] {
        let sandbox = with_export(topology, "edges");
        let both =
            format!("topology = ['{topology}', 'copy.edges']\nrouter = 'shortest'\nplot = []");
        let rows = sandbox.results(&format!("kind = 'atape'\nk = 'all'\n{both}"));
        assert_eq!(rows[0]["collisions"], rows[1]["collisions"], "{topology}");
        let rows = sandbox.results(&format!("kind = 'packets'\nload = 1\n{both}"));
        assert_eq!(rows[0]["accepted_load"], rows[1]["accepted_load"], "{topology}");
    }
    let rows = with_export("hc:n=6", "edges")
        .results("kind = 'atape'\ntopology = 'copy.edges'\nk = 'all'");
    assert_eq!((&*rows[0]["router"], &*rows[0]["collisions"]), ("shortest", "0"));
}

#[test]
fn a_cube_with_shuffled_labels_keeps_most_of_its_load() {
    let (sandbox, mut text) = (Sandbox::new(), String::new());
    let label = |node: u64| (node * 37 + 11) % 64;
    for (node, bit) in (0..64).flat_map(|node| (0..6).map(move |bit| (node, bit))) {
        writeln!(text, "{} {}", label(node), label(node ^ 1 << bit)).unwrap();
    }
    let rows = sandbox
        .write("cube.edges", text)
        .results(&format!("{SATURATION}topology = 'cube.edges'\nvirtual_channels = 8"));
    assert_eq!(rows[0]["router"], "balanced");
    assert!(numbers(&rows, "saturation_load")[0] >= 0.75);
}

#[test]
fn an_imported_or_damaged_fat_tree_is_about_as_good_as_ours() {
    let tree = "topology = 'fat-tree:k=4,n=3'";
    let rows = with_export("fat-tree:k=4,n=3", "graphml").results(&format!(
        "{SATURATION}[[case]]\ntopology = 'copy.graphml'\n[[case]]\n{tree}\nfaulty_links = [[95, 111]]"
    ));
    assert_eq!(column(&rows, "router"), ["balanced", "nca+detours"]);
    assert!(numbers(&rows, "saturation_load").iter().all(|&load| load >= 0.6), "{rows:?}");
}

#[test]
fn one_dead_link_costs_a_torus_or_a_mesh_little() {
    let rows = Sandbox::new().results(&format!(
        "{SATURATION}topology = ['torus:k=8,n=2', 'mesh:k=8,n=2']\nrandom_faulty_links = [0, 1]"
    ));
    for loads in numbers(&rows, "saturation_load").chunks(2) {
        assert!((0.8 * loads[0]..=loads[0]).contains(&loads[1]), "{loads:?}");
    }
}

#[test]
fn a_fat_tree_takes_permutations_and_adaptive_routing_as_in_booksim() {
    let keys = "kind = 'packets'\ntopology = 'fat-tree:k=4,n=3'\ntiming = 'booksim'\nplot = []";
    let rows = Sandbox::new().results(&format!(
        "{keys}\nload = 0.57\ntraffic = ['transpose', 'bit-complement', 'permutation']\nrouting = ['oblivious', 'adaptive']"
    ));
    assert_eq!(column(&rows, "verdict"), ["stable"; 6]);
    let rows = Sandbox::new().results(&format!("{keys}\nload = 1\nrouting = 'adaptive'"));
    assert_eq!((&*rows[0]["channel_classes"], &*rows[0]["virtual_channels"]), ("1", "4"));
    assert!((numbers(&rows, "accepted_load")[0] - 0.66).abs() < 0.03);
}

#[test]
fn all_points_get_the_same_channels_even_when_resumed() {
    let sandbox = Sandbox::new();
    let channels = |more: &str| {
        let keys =
            "kind = 'packets'\nload = 0.05\nwarmup_cycles = 100\nmeasure_cycles = 100\nplot = []";
        numbers(&sandbox.results(&format!("{keys}\n{more}")), "virtual_channels")
    };
    assert_eq!(channels("topology = ['hc:n=4']"), [4.0]);
    // Valiant's two legs need 4 classes each on this HHC.
    let valiant = "[[case]]\ntopology = 'hhc:m=2'\nrouting = 'valiant'";
    assert_eq!(channels(&format!("[[case]]\ntopology = 'hc:n=4'\n{valiant}")), [8.0, 8.0]);
    let own = "[[case]]\ntopology = 'hc:n=4'\nvirtual_channels = 2";
    assert_eq!(channels(&format!("{own}\n{valiant}")), [2.0, 8.0]);
}

#[test]
fn tornado_and_neighbor_move_along_every_side() {
    let rows = Sandbox::new().results(
        "kind = 'packets'\ntopology = ['torus:k=8,n=2', 'torus:k=7,n=1']\ntraffic = ['tornado', 'neighbor']\nload = 0.1\nplot = []",
    );
    let hops = |topology: &str, traffic: &str| {
        &*rows.iter().find(|row| row["topology"] == topology && row["traffic"] == traffic).unwrap()
            ["mean_hops"]
    };
    assert_eq!(["tornado", "neighbor"].map(|traffic| hops("torus:k=8,n=2", traffic)), ["6", "2"]);
    assert_eq!(["tornado", "neighbor"].map(|traffic| hops("torus:k=7,n=1", traffic)), ["3", "1"]);
    let wrong =
        "kind = 'atape'\ntopology = 'hc:n=4'\ntraffic = { kind = 'tornado', sides = [4, 5] }";
    Sandbox::new().run(wrong, &[]).expect(2).says(&["20 processors", "16"]);
}
