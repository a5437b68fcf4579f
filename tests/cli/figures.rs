use crate::sandbox::Sandbox;

#[test]
fn different_networks_are_compared_by_name_and_none_is_dropped() {
    let sandbox = Sandbox::new();
    let output = sandbox
        .run("kind = 'atape'\ntopology = ['hhc:m=2', 'dual-cube:m=3', 'hc:n=6']\nk = 16", &[])
        .expect(0);
    let figure = sandbox.read("out/plots/clocks.svg");
    assert!(
        output.stderr.is_empty()
            && ["hhc:m=2", "dual-cube:m=3", "hc:n=6"].iter().all(|name| figure.contains(name))
    );
}

#[test]
fn a_wide_sweep_gets_panels_and_its_heat_map_says_what_it_shows() {
    let sandbox = Sandbox::new();
    let sweep = "router = ['dsp', 'shortest', 'gray-order']\ncollision_model = ['link', 'node', 'circuit']\ngrouping = ['block', 'gcs']";
    let output = sandbox
        .run(&format!("kind = 'atape'\ntopology = 'hhc:m=2'\nk = [8, 16]\n{sweep}"), &[])
        .expect(0);
    assert_eq!(output.stderr, "");
    assert!(sandbox.read("out/plots/collisions-by-clock.svg").contains("4 of 36"));
}

#[test]
fn filters_take_any_spelling_and_report_a_value_that_matches_nothing() {
    let sandbox = Sandbox::new();
    let plot = "[[plot]]\nx = 'k'\ny = 'hops'\nfilter = { grouping = ['GCS', 'blok'] }";
    let experiment = format!(
        "kind = 'atape'\ntopology = 'hhc:m=2'\nk = [8, 16]\ngrouping = ['block', 'gcs']\n{plot}"
    );
    sandbox.run(&experiment, &[]).expect(0).says(&["`blok`", "did you mean `block`"]);
    assert!(sandbox.path("out/plots/hops.svg").exists());
}

#[test]
fn different_networks_never_share_a_label_or_a_curve() {
    let sandbox = Sandbox::new();
    sandbox.write("a/net.txt", "0 1\n1 2\n").write("b/net.txt", "0 1\n1 2\n2 0\n");
    let rows = sandbox.results(
        "kind = 'properties'\ntopology = ['edges:file=a/net.txt', 'edges:file=b/net.txt']",
    );
    assert_ne!(rows[0]["topology"], rows[1]["topology"]);
    let networks = "topology = [{ kind = 'hhc', m = [1, 2] }, { kind = 'dual-cube', m = [3, 4] }]";
    sandbox.results(&format!(
        "kind = 'properties'\n{networks}\n[[plot]]\nx = 'topology.m'\ny = 'diameter'"
    ));
    let figure = sandbox.read("out/plots/diameter.svg");
    assert!(figure.contains(">hhc<") && figure.contains(">dual-cube<"));
}

#[test]
fn a_figure_marks_partial_means_and_gives_sizes_their_units() {
    let sandbox = Sandbox::new();
    let keys = "kind = 'collective'\ntopology = 'hc:n=3'\ncollective = 'broadcast'\nk = 4\nbytes = ['1 KiB', '4 KiB']";
    let output = sandbox.run(&format!("{keys}\nbusy_fraction = 0.25\nreplications = 8\n[[plot]]\nname = 'f'\nx = 'bytes'\ny = 'steps'"), &[]);
    assert!(output.expect(0).stdout.contains("4 KiB"));
    let served =
        sandbox.table("out/results.csv")[..8].iter().filter(|row| row["status"] == "ok").count();
    let figure = sandbox.read("out/plots/f.svg");
    assert!(figure.contains(&format!(">{served}/8<")) && figure.contains(">4 KiB<"), "{served}");
}
