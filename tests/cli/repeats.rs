//! Demands and collectives that repeat a few pairs many times.

use crate::sandbox::{Sandbox, numbers};

fn demand(entries: &str, keys: &str) -> (Sandbox, Vec<crate::sandbox::Row>) {
    let sandbox = Sandbox::new();
    let rows = sandbox.write("d.csv", format!("source,destination,count\n{entries}")).results(
        &format!("kind = 'atape'\ntopology = 'hc:n=3'\ndemand = 'd.csv'\nplot = []\n{keys}"),
    );
    (sandbox, rows)
}

#[test]
fn a_long_queue_moves_one_message_a_clock() {
    // Both paths end on the link from 1 to 3, which is busy from the first clock on. A circuit takes all its hops.
    let (_, rows) = demand("0,3,20000\n1,3,5000\n", "collision_model = ['link', 'circuit']");
    assert_eq!(numbers(&rows, "clocks_queued"), [25000.0, 45000.0]);
}

#[test]
fn hot_spots_get_the_fewest_rounds_and_a_trace_that_passes() {
    let (sandbox, rows) =
        demand("0,3,900\n5,3,600\n0,6,300\n7,2,1400\n", "schedule = 'matched'\ntrace = true");
    assert_eq!(
        ["rounds", "rounds_bound", "collisions"].map(|name| numbers(&rows, name)[0]),
        [1500.0, 1500.0, 0.0]
    );
    sandbox.cubenet(&["verify", "hc:n=3", "out/traces/point-0000.csv"]).expect(0);
}

#[test]
fn a_repeated_plan_uses_all_links_of_its_source() {
    let (_, rows) = demand("0,1,6000\n", "schedule = 'optimized'");
    let [clocks, proved] = ["clocks", "clocks_proved"].map(|name| numbers(&rows, name)[0]);
    assert!(
        numbers(&rows, "collisions") == [0.0]
            && (2000.0..=clocks).contains(&proved)
            && clocks < 2060.0,
        "{clocks}"
    );
}

#[test]
fn a_scatter_in_many_parts_keeps_the_roots_links_full() {
    let rows = Sandbox::new().results(
        "kind = 'collective'\ntopology = 'hhc:m=2'\ncollective = 'scatter'\nparts = 60\nplot = []",
    );
    assert!((1260.0..1280.0).contains(&numbers(&rows, "steps")[0]));
}
