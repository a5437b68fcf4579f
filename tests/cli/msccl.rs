//! Schedules for msccl-tools, run as `msccl ncclize` lays them out and as MSCCL executes them.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::sandbox::{Output, Sandbox};

fn convert(topology: &str, keys: &str) -> (Sandbox, Output) {
    let sandbox = Sandbox::new();
    sandbox.results(&format!("topology = '{topology}'\ntrace = true\nplot = []\n{keys}"));
    let output = again(&sandbox, topology);
    (sandbox, output)
}

fn again(sandbox: &Sandbox, topology: &str) -> Output {
    sandbox.cubenet(&[
        "convert",
        topology,
        "out/traces/point-0000.csv",
        "--format",
        "msccl",
        "--out",
        "a.json",
    ])
}

fn numbers(list: &Value) -> Vec<u64> {
    list.as_array()
        .map_or_else(Vec::new, |list| list.iter().map(|it| it.as_u64().unwrap()).collect())
}

/// A buffer and an offset in it. An address that is both an input and an output is worked on in the input.
fn place(program: &Value, gpu: u64, address: u64) -> (&'static str, u64) {
    let within = |map: &'static str| {
        Some((
            map,
            numbers(&program[map][gpu.to_string()]).iter().position(|&it| it == address)? as u64,
        ))
    };
    within("input_map").or_else(|| within("output_map")).unwrap_or(("scratch", address))
}

/// Panics unless every GPU ends with the right terms, and the loader's rule on sizes holds.
fn execute(program: &Value) {
    let chunks = program["collective"]["chunks"].as_array().unwrap();
    let (mut memory, mut sums) = (BTreeMap::new(), BTreeMap::<u64, Vec<usize>>::new());
    for (term, chunk) in chunks.iter().enumerate() {
        let (gpu, address) = (numbers(&chunk["pre"])[0], chunk["addr"].as_u64().unwrap());
        memory.insert((gpu, place(program, gpu, address)), vec![term]);
        sums.entry(address).or_default().push(term);
    }
    for step in program["steps"].as_array().unwrap() {
        let before = memory.clone();
        for send in step["sends"].as_array().unwrap().iter().map(numbers) {
            let [address, from, to] = send[..] else { panic!() };
            assert_eq!(program["topology"]["links"][to as usize][from as usize], 1);
            let (source, target) = (place(program, from, address), place(program, to, address));
            let mut terms = before[&(from, source)].clone();
            // A receive into data is `rrc`, which adds the receiver's own buffer at the sender's place.
            if memory.contains_key(&(to, target)) {
                terms.extend(&memory[&(to, source)]);
            }
            terms.sort_unstable();
            memory.insert((to, target), terms);
        }
    }
    for chunk in chunks {
        let address = chunk["addr"].as_u64().unwrap();
        for gpu in numbers(&chunk["post"]) {
            assert_eq!(memory[&(gpu, place(program, gpu, address))], sums[&address]);
        }
    }
    let gpus = program["collective"]["nodes"].as_u64().unwrap() as usize;
    let sizes = |map: &str, name: &str| {
        let times = if program["collective"]["runtime_name"] == name { gpus } else { 1 };
        Vec::from_iter(
            program[map].as_object().unwrap().values().map(|list| numbers(list).len() * times),
        )
    };
    let sizes = [sizes("input_map", "allgather"), sizes("output_map", "reduce_scatter")].concat();
    assert!(sizes.iter().all(|&size| size == sizes[0]));
}

#[test]
fn a_converted_schedule_gives_the_right_data() {
    for (keys, runtime_name) in [
        ("collective = 'reduce-scatter'", "reduce_scatter"),
        ("collective = 'reduce'", "custom"),
        ("collective = 'broadcast'\nk = 3\ngrouping = 'random'", "custom"),
        ("collective = 'broadcast'\nalgorithm = 'mpich'", "custom"),
        (
            "collective = 'all-gather'\nalgorithm = 'bruck'\nparts = 2\nmapping = 'random'",
            "allgather",
        ),
        ("collective = 'all-to-all'\nk = 3\ntasks = 2", "custom"),
        ("k = 8", "alltoall"),
    ] {
        let kind = if keys.starts_with("collective") { "collective" } else { "atape" };
        let (sandbox, output) = convert("hc:n=3", &format!("kind = '{kind}'\n{keys}"));
        output.expect(0);
        let program: Value = serde_json::from_str(&sandbox.read("a.json")).unwrap();
        assert_eq!(program["collective"]["runtime_name"], runtime_name);
        execute(&program);
    }
}

#[test]
fn what_would_be_wrong_or_would_not_load_is_refused() {
    for (topology, keys, reason) in [
        ("hc:n=2", "collective = 'all-reduce'", "a reduce-scatter and an all-gather"),
        ("hc:n=2", "collective = 'reduce'\n[[task]]\nsources = [0, 3]", "adds at every node"),
        ("fat-tree:k=4,n=1", "collective = 'all-gather'", "switches"),
        ("hc:n=2", "collective = 'scatter'", "one size"),
        ("hc:n=3", "collective = 'all-gather'\nk = 4", "one size"),
        ("hc:n=1", "collective = 'broadcast'\nparts = 72", "limit is 71"),
        ("torus:k=40,n=1", "collective = 'all-to-all'", "limit is 256"),
    ] {
        let (sandbox, output) = convert(topology, &format!("kind = 'collective'\n{keys}"));
        output.expect(2).says(&[reason]);
        assert!(!sandbox.path("a.json").exists());
    }
}

#[test]
fn an_edited_program_is_not_replaced() {
    let (sandbox, output) = convert("hc:n=2", "kind = 'collective'\ncollective = 'all-gather'");
    output.expect(0);
    again(&sandbox, "hc:n=2").expect(0);
    let edited = sandbox.read("a.json").replace("all-gather on", "mine on");
    again(sandbox.write("a.json", &edited), "hc:n=2").expect(2).says(&["edited"]);
    assert_eq!(sandbox.read("a.json"), edited);
}
