//! The module `cubenet._native`. It turns Python's values into cubenet's and back, and decides nothing.
//! The package in `python/cubenet` documents what users call.
#![cfg(feature = "python")]

mod errors;
mod experiments;
mod machine;
mod network;
mod plugins;
mod scope;
mod work;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    use super::experiments::{command, draw, hosted, main, measure, read_table, run, table_names};
    #[pymodule_export]
    use super::machine::Machine;
    #[pymodule_export]
    use super::network::Network;
}
