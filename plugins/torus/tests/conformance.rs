//! The plugins under the conformance kit.

use cubenet::Registry;
use cubenet::experiment::{About, Role};
use cubenet::simulation::conformance::{
    check_allocator, check_router, check_schedule, check_topology,
};
use cubenet::topology::Network;
use cubenet_torus::{FarthestFirst, Squares, Torus, Xy};

#[test]
fn the_plugins_keep_their_promises() {
    for torus in [3, 4, 7].map(|side| Torus { side }) {
        let network = Network::new(torus);
        assert_eq!(check_topology(&network), Ok(()));
        assert_eq!(check_router(&network, &Xy(torus)), Ok(()));
        assert_eq!(check_allocator(&network, &|| Box::new(Squares(torus))), Ok(()));
        assert_eq!(check_schedule(&network, &Xy(torus), &FarthestFirst), Ok(()));
    }
}

#[test]
fn a_plugin_takes_the_place_of_a_built_in_of_its_name() {
    let mut registry = Registry::builtin();
    let grid = |_: &_| Ok(Network::new(Torus { side: 3 }));
    registry.add_topology(About::new("hc", "not a hypercube"), grid);
    registry.check().unwrap();
    let plugin = registry.parse(Role::Topology, "hc").unwrap();
    assert_eq!(registry.network(&plugin).unwrap().nodes(), 9);

    registry.add_topology(About::new("hc", "a second of the user's own"), grid);
    assert!(registry.check().unwrap_err().to_string().contains("registered twice"));
}
