//! Small traces, whose faults can be seen by eye.

use cubenet_topology::{Hypercube, Network, Node};
use cubenet_verify::collective::{Collective, Goal, Replayed, Transfer, TransferList};
use cubenet_verify::{CollisionModel, Trace, Verdict, check};

fn square() -> Network {
    Network::new(Hypercube::new(2).unwrap())
}

/// A start and a path.
type Sent<'a> = (i64, &'a [u64]);

/// Each message is a task of its own.
fn failure(messages: &[Sent], model: CollisionModel) -> Option<String> {
    let mut trace = Trace::default();
    for (task, &(start, path)) in (0..).zip(messages) {
        let path: Vec<Node> = path.iter().copied().map(Node).collect();
        trace.push(task + 2, task, 0, path[0], path[path.len() - 1], start, &path).unwrap();
    }
    Verdict { report: check(&square(), &trace, model), tasks: &[], model, clocks_proved: None }
        .failure()
}

#[test]
fn each_model_has_its_own_collisions() {
    use CollisionModel::{Circuit, HalfDuplex, Link, Node};
    let cases: [(&[Sent], _); 4] = [
        (&[(0, &[0, 1, 3]), (1, &[1, 3])], [true, true, true, true]),
        (&[(0, &[0, 1]), (0, &[1, 0])], [false, true, false, false]),
        (&[(0, &[1, 3]), (0, &[2, 3])], [false, false, true, false]),
        (&[(0, &[0, 1, 3]), (0, &[1, 3])], [false, false, false, true]),
    ];
    for (messages, collides) in cases {
        let found = [Link, HalfDuplex, Node, Circuit].map(|model| failure(messages, model));
        assert_eq!(
            found,
            collides.map(|it| it.then(|| "collisions: 1".to_owned())),
            "{messages:?}"
        );
    }
}

#[test]
fn a_faulty_path_fails_and_a_long_one_does_not() {
    let failure = |start, path| failure(&[(start, path)], CollisionModel::Link);
    assert_eq!(failure(0, &[0, 3]).unwrap(), "off graph: 1");
    assert_eq!(failure(-1, &[0, 1]).unwrap(), "negative start: 1");
    assert_eq!(failure(0, &[0, 2, 3, 1]), None);
}

#[test]
fn a_chunk_must_arrive_before_it_is_passed_on() {
    let network = square();
    let goal =
        Goal::new(&network, Collective::Broadcast, vec![[0, 1, 3].map(Node).to_vec()], 1).unwrap();
    for (step, first) in [(1, None), (0, Some("sent_too_early"))] {
        let mut list = TransferList::over_single_links();
        list.push(Transfer::new(0, Node(0), Node(1)), &[], [0]).unwrap();
        list.push(Transfer::new(step, Node(1), Node(3)), &[], [0]).unwrap();
        let verdict = Replayed::new(&network, &goal, &list.finish()).json();
        assert_eq!(verdict["findings"][0]["kind"].as_str(), first);
    }
}
