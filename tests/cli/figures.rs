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
