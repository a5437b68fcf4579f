//! What is written reads back, however it was saved in between.

use cubenet_formats::trace::{self, AnyTrace};
use cubenet_formats::{format_nodes, parse_nodes, swf};
use cubenet_routing::ECube;
use cubenet_simulation::exchange::{Exchange, Schedule, Task, Xor};
use cubenet_topology::{Hypercube, Network, Node};
use cubenet_verify::{CollisionModel, check};

fn cube() -> Network {
    Network::new(Hypercube::new(3).unwrap())
}

/// As it is, as Windows saves it, and as UTF-16.
fn savings(text: &str) -> [Vec<u8>; 3] {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let wide = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    [text.into(), windows.into(), wide]
}

#[test]
fn a_trace_reads_back_with_every_hop() {
    let network = cube();
    let (router, tasks) =
        (ECube::new(&network).unwrap(), [Task::among((0..8).map(Node).collect()).unwrap()]);
    let (exchange, mut text) = (Exchange::new(&network, &router, &tasks).unwrap(), Vec::new());
    trace::write(&exchange, &Xor.timetable(&exchange).unwrap(), &mut text).unwrap();
    for bytes in savings(&String::from_utf8(text).unwrap()) {
        let read = trace::read_any(&network, CollisionModel::Link, &bytes[..]).unwrap();
        let AnyTrace::Exchange(file) = read else { panic!("it is an exchange") };
        let report = check(&network, &file.trace, CollisionModel::Link);
        // Each of 8 nodes has 3 others at distance 1, 3 at distance 2, and 1 at distance 3.
        assert_eq!((report.messages, report.hops, report.collisions), (56, 96, 0));
    }
}

#[test]
fn a_list_of_nodes_keeps_its_order() {
    let nodes = [5, 0, 1, 2, 3, 7].map(Node);
    assert_eq!(format_nodes(nodes), "5,0-3,7");
    assert_eq!(parse_nodes(&cube(), "0b101, 0-3 7").unwrap(), nodes);
    assert!(parse_nodes(&cube(), "8").is_err());
}

#[test]
fn a_log_gives_its_jobs_or_names_the_line() {
    let job = "1 10 0 30 4 -1 -1 4 60 -1 1 1 1 1 1 1 -1 -1\n";
    for bytes in savings(&format!("; a comment\n{job}")) {
        let job = &swf::read(&bytes[..]).unwrap().jobs[0];
        assert_eq!((job.submit, job.run, job.processors, job.requested), (10.0, 30.0, 4, 60.0));
    }
    let error = swf::read(format!("{job}{}", job.replace("30", "x")).as_bytes()).unwrap_err();
    assert!(error.to_string().starts_with("line 2"), "{error}");
}
