//! Networks given as tables, and networks with faults.

use cubenet_topology::*;

fn tabulate(
    nodes: u64,
    ports: u64,
    next: impl Fn(i64, usize) -> Option<i64> + Sync,
) -> Result<Tabulated, TopologyError> {
    Tabulated::new(nodes, ports, |node, slots| {
        slots.iter_mut().enumerate().for_each(|(port, slot)| *slot = next(node.0 as i64, port));
        Ok(())
    })
}

fn copy(original: &dyn Topology) -> Tabulated {
    tabulate(original.nodes(), original.ports().into(), |x, port| {
        Some(original.neighbor(Node(x as u64), Port(port as u16))?.0 as i64)
    })
    .unwrap()
}

#[test]
fn the_symmetry_of_the_built_in_networks_is_found_from_their_links() {
    let originals: [&dyn Topology; 4] = [
        &Hhc::perfect(2).unwrap(),
        &DualCube::new(3).unwrap(),
        &Hypercube::new(5).unwrap(),
        &Hhc::with_address_bits(8).unwrap(),
    ];
    for original in originals {
        let copy = copy(original);
        assert_eq!(copy.xor_symmetries() & original.xor_symmetries(), original.xor_symmetries());
        assert_eq!(
            (copy.cayley().is_some(), copy.links(), copy.links_across(4)),
            (original.cayley().is_some(), original.links(), original.links_across(4))
        );
        let Some((found, known)) = copy.cayley().zip(original.cayley()) else { continue };
        for (a, b) in
            (0..copy.nodes()).flat_map(|a| (0..copy.nodes()).map(move |b| (Node(a), Node(b))))
        {
            assert_eq!(
                (found.compose(a, b), found.relative(a, b)),
                (known.compose(a, b), known.relative(a, b))
            );
        }
    }
}

/// Too large for tables of products, and its group does not commute.
#[test]
fn a_large_cayley_graph_without_xor_symmetry_multiplies_by_walking() {
    let ring = Network::new(
        tabulate(6000, 2, |x, port| {
            Some((x + if (x as usize + port).is_multiple_of(2) { 1 } else { 5999 }) % 6000)
        })
        .unwrap(),
    );
    let group = ring.topology().cayley().unwrap();
    for (a, b) in [(0, 7), (10, 7), (11, 7), (5999, 4000), (3001, 3000)] {
        let product = if a % 2 == 0 { a + b } else { a + 6000 - b } % 6000;
        assert_eq!(
            (group.compose(Node(a), Node(b)), group.relative(Node(a), Node(product))),
            (Node(product), Node(b))
        );
    }
    assert_eq!(ring.metric().unwrap().distance(Node(11), Node(5000)), Some(1011));
}

#[test]
fn permutation_ports_need_not_make_a_cayley_graph() {
    // The Petersen graph's cousin GP(7, 2): every port is a permutation.
    let network = tabulate(14, 3, |x, port| {
        Some([x / 7 * 7 + (x + 1 + x / 7) % 7, x / 7 * 7 + (x + 6 - x / 7) % 7, (x + 7) % 14][port])
    });
    assert!(network.unwrap().cayley().is_none());
}

#[test]
fn a_malformed_table_names_its_fault() {
    let problem = |ports, next: fn(i64, usize) -> Option<i64>| {
        tabulate(8, ports, next).unwrap_err().to_string()
    };
    assert!(problem(1, |x, _| Some((x + 1) % 8)).contains("from node 0 to node 1 is one-way"));
    assert!(
        problem(1, |x, _| Some(7 - x).map(|next| if x == 5 { x } else { next }))
            .contains("node 5 is a self-loop")
    );
    assert!(problem(1, |x, _| Some(x + 3)).contains("node 5 leads to 8, which is out of range"));
    assert!(
        problem(2, |x, port| Some(x ^ 1 << port)).contains("reaches 4 of 8 nodes, and not node 4")
    );
    assert!(problem(2, |x, _| Some(x ^ 1)).contains("both lead to 1"));
}

#[test]
fn faults_take_links_away_and_lengthen_paths() {
    let cube = Network::new(Hypercube::new(3).unwrap());
    let faulty =
        cube.with_faults(&[Node(7)], &[]).unwrap().with_faults(&[], &[(Node(1), Node(0))]).unwrap();
    assert_eq!(
        (
            faulty.topology().links(),
            faulty.links().count(),
            faulty.topology().links_across(0),
            faulty.living_nodes()
        ),
        (8, 8, 2, 7)
    );
    let metric = faulty.metric().unwrap();
    assert_eq!([1, 7].map(|to| metric.distance(Node(0), Node(to))), [Some(3), None]);
    assert!(
        faulty.distance_profile().unwrap().is_connected()
            && !faulty.is_alive(Node(7))
            && faulty.topology().cayley().is_none()
    );
    assert!(
        cube.with_faults(&[], &[(Node(0), Node(3))]).is_err()
            && cube.with_faults(&[Node(8)], &[]).is_err()
    );
}
