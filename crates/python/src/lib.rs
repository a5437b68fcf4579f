//! The module `cubenet._native`. It turns Python's values into cubenet's and back, and decides nothing.
//! The package in `python/cubenet` documents what users call.
#![cfg(feature = "python")]

mod errors;
mod experiments;
mod machine;
mod network;
mod plugins;
mod results;
mod scope;
mod source;
mod work;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    use super::experiments::{hosted, main, measure, run};
    #[pymodule_export]
    use super::machine::Machine;
    #[pymodule_export]
    use super::network::Network;
    #[pymodule_export]
    use super::results::Results;
}
