use std::fs;

use crate::sandbox::{Sandbox, column};

const SWEEP: &str =
    "kind = 'atape'\ntopology = 'hhc:m=2'\nk = [8, 16]\ngrouping = ['block', 'gcs']\n";

#[test]
fn figures_come_back_from_the_folder_alone_with_the_same_bytes() {
    let plots = "trace = true
        [[plot]]\nx = 'k'\ny = 'clocks'\nx_min = 0.5\npreset = ['acm-single', 'greyscale']
        reference = { file = 'paper.csv', x = 'Size' }
        [[plot]]\nkind = 'network'\nshow = 'load'\nroute = [0, 3]\nfilter = { k = 16, grouping = 'gcs' }";
    for plots in ["", plots] {
        let sandbox = Sandbox::new();
        sandbox
            .write("paper.csv", "size;clocks\r\n8;30\r\n16;70\r\n")
            .results(&format!("{SWEEP}{plots}"));
        let before = sandbox.files("out");
        fs::rename(sandbox.path("out"), sandbox.path("moved")).unwrap();
        fs::remove_dir_all(sandbox.path("moved/plots")).unwrap();
        fs::remove_dir_all(sandbox.path("moved/.cubenet")).unwrap();
        ["e.toml", "paper.csv"]
            .iter()
            .for_each(|name| fs::remove_file(sandbox.path(name)).unwrap());
        sandbox.cubenet(&["plot", "moved"]).expect(0);
        assert!(sandbox.files("moved") == before);
        assert_eq!(sandbox.read("moved/plots/clocks.svg").contains("paper"), !plots.is_empty());
    }
}

#[test]
fn new_plots_and_presets_need_no_simulation() {
    let sandbox = Sandbox::new();
    sandbox.results(SWEEP);
    sandbox.write("p.toml", "[[plot]]\nx = 'k'\ny = 'hops'");
    sandbox.cubenet(&["plot", "out", "--plots", "p.toml", "--preset", "ieee-double"]).expect(0);
    assert!(sandbox.read("out/plots/hops.svg").contains("width=\"514.07pt\""));
    assert!(sandbox.path("out/plots/clocks.pdf").exists());
    sandbox.cubenet(&["plot", "out", "--preset", "slides"]).expect(0);
    assert!(sandbox.read("out/plots/hops.svg").contains("width=\"720pt\""));
    sandbox.write("p.toml", "[[plot]]\nx = 'k'\ny = 'hopz'");
    sandbox.cubenet(&["plot", "out", "--plots", "p.toml"]).expect(2).says(&[
        "p.toml:3:5",
        "`hops`",
        "clocks_queued",
    ]);
    sandbox.cubenet(&["plot", "."]).expect(2).says(&["not a folder of cubenet's results"]);
}

#[test]
fn folders_are_joined_and_told_apart_by_what_differs() {
    let sandbox = Sandbox::new();
    sandbox.write("e.toml", SWEEP);
    for (folder, change) in [("a", "router=dsp"), ("b", "router=shortest"), ("c", "router=dsp")] {
        sandbox
            .cubenet(&["run", "e.toml", "--out", folder, "--set", change, "--set", "trace=true"])
            .expect(0);
    }
    sandbox.cubenet(&["plot", "a", "b", "--out", "both"]).expect(0);
    let [a, b, both] = ["a", "b", "both"].map(|name| sandbox.table(&format!("{name}/results.csv")));
    assert_eq!(column(&both, "clocks"), [column(&a, "clocks"), column(&b, "clocks")].concat());
    assert_eq!(column(&both, "point"), ["0", "1", "2", "3", "4", "5", "6", "7"]);
    assert_eq!(
        sandbox.read(&format!("both/{}", both[7]["trace_file"])),
        sandbox.read("b/traces/point-0003.csv")
    );
    assert_eq!(sandbox.table("both/details/by_round.csv").last().unwrap()["router"], "shortest");
    assert!(sandbox.read("both/plots/collisions.svg").contains(">shortest<"));
    sandbox.cubenet(&["plot", "a", "c", "--out", "both"]).expect(0);
    assert!(sandbox.read("both/plots/collisions.svg").contains(">c<"));
    sandbox.cubenet(&["report", "both"]).expect(0);
    sandbox.cubenet(&["plot", "a", "b", "--out", "a"]).expect(2).says(&["one of the sources"]);
}

#[test]
fn a_faulty_plot_table_stops_the_run_before_it_starts() {
    let sandbox = Sandbox::new();
    sandbox.write("comma.csv", "k;hops\n8;1\n16;2,5\n").write("other.csv", "k,time\n8,1\n");
    sandbox.write("twice.csv", "k,hops\n8,1\n8,2\n");
    for (plot, words) in [
        (
            "x = 'k'\ny = 'hops'\nreference = { file = 'twice.csv' }",
            "line 3: this row has the same `k` as line 2",
        ),
        (
            "x = 'k'\ny = 'hops'\nreference = { file = 'comma.csv' }",
            "line 3: `hops` cannot be `2,5`",
        ),
        ("x = 'k'\ny = 'hops'\nreference = { file = 'other.csv' }", "names no column `hops`"),
        ("x = 'k'\ny = 'hops'\nbin_width = 2", "only for distributions"),
        ("x = 'k'\ny = 'hops'\nmark = { verdict = 'x' }", "no column `verdict`"),
        ("x = 'k'", "`y` is missing"),
        ("kind = 'network'\nx = 'k'", "`x` has no meaning in a network plot"),
        ("kind = 'space-time'", "`trace = true`"),
    ] {
        sandbox.run(&format!("{SWEEP}[[plot]]\n{plot}"), &[]).expect(2).says(&["e.toml:", words]);
        assert!(!sandbox.path("out").exists());
    }
}

#[test]
fn a_saturated_load_is_marked_in_the_default_figure() {
    let sandbox = Sandbox::new();
    let rows =
        sandbox.results("kind = 'packets'\ntopology = 'hhc:m=1'\nload = [0.1, 1]\npicture = true");
    assert_eq!(column(&rows, "verdict"), ["stable", "saturated"]);
    assert!(sandbox.read("out/plots/latency.svg").contains("saturated"));
    assert!(sandbox.read("out/plots/network-point-1.svg").contains("flits a cycle"));
}
