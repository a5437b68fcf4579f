//! The plugins under the conformance kit.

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
