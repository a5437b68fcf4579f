use serde_json::json;

use crate::sandbox::{Output, Sandbox, column};

fn allocate(allocator: &str, size: &str, busy: &str) -> Output {
    Sandbox::new().cubenet(&[
        "allocate",
        "hhc:m=2",
        "--allocator",
        allocator,
        "--size",
        size,
        "--busy",
        busy,
        "--json",
    ])
}

#[test]
fn extra_gcs_falls_back_from_aligned_groups_to_flats_to_leftovers() {
    assert_eq!(
        allocate("extra-gcs", "8", "0").json(),
        json!({ "nodes": [4, 5, 6, 7, 8, 9, 10, 11], "kind": "gcd" })
    );
    // Clusters 0 and 5 differ by a cross mask; clusters 0 and 1 do not.
    assert_eq!(
        allocate("extra-gcs", "8", "4-19,24-63").json(),
        json!({ "nodes": [0, 1, 2, 3, 20, 21, 22, 23], "kind": "flat" })
    );
    assert_eq!(
        allocate("extra-gcs", "8", "8-63").json(),
        json!({ "nodes": [0, 1, 2, 3, 4, 5, 6, 7], "kind": "leftover" })
    );
    assert_eq!(
        allocate("extra-gcs", "5", "4,7-63").json(),
        json!({ "nodes": [0, 1, 2, 3, 5], "kind": "leftover" })
    );
    let text = Sandbox::new()
        .cubenet(&["allocate", "hhc:m=2", "--allocator", "gcs", "--size", "8"])
        .stdout;
    assert!(text.ends_with("\n0-3,12-15\n"), "{text}");
}

#[test]
fn a_refusal_says_what_is_free_and_the_largest_group() {
    let refused = allocate("extra-gcs:up_to=flat", "8", "8-63")
        .expect(1)
        .says(&["8 of 64 are free", "largest group is 4"]);
    assert_eq!(refused.json(), json!({ "nodes": null, "kind": null, "free": 8, "largest": 4 }));
    allocate("extra-gcs", "9", "7-63").expect(1).says(&["7 of 64 are free", "largest group is 7"]);
    allocate("gcs", "65", "").expect(2).says(&["1 to 64"]);
    allocate("gcs", "4", "9-3").expect(2).says(&["--busy", "backward"]);
}

#[test]
fn a_planned_exchange_on_leftovers_passes_verify() {
    let sandbox = Sandbox::new();
    let settings = "grouping = 'extra-gcs'\ndestinations = 'allocated'\nschedule = 'planned'\nbusy_fraction = 0.5\ntrace = true";
    let rows = sandbox.results(&format!(
        "kind = 'atape'\ntopology = 'hhc:m=3'\n{settings}\n[[task]]\nk = 21\n[[task]]\nk = 8"
    ));
    assert_eq!(
        (column(&rows, "messages"), column(&rows, "collisions"), column(&rows, "router")),
        (vec!["505"], vec!["0"], vec![""])
    );
    let verdict = sandbox
        .cubenet(&["verify", "hhc:m=3", &format!("out/{}", rows[0]["trace_file"]), "--json"])
        .expect(0)
        .json();
    assert_eq!(
        (verdict["clocks"].to_string(), &verdict["all_shortest"]),
        (rows[0]["clocks"].clone(), &json!(true))
    );
}
