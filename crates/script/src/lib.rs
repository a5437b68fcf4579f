//! Users' rules, routers, traffic patterns and schedules, in the Rhai language.
//!
//! A script has whole numbers, arrays, strings, loops and functions. It has no files, network, clock,
//! modules or output, and its operations and memory are limited.
//!
//! ```
//! use cubenet_script::Rule;
//! use cubenet_topology::Network;
//!
//! let mut ring = Rule::default();
//! ring.nodes = "6".to_owned();
//! ring.ports = vec!["(x + 1) % nodes".to_owned(), "(x + 5) % nodes".to_owned()];
//! assert_eq!(Network::new(ring.build()?).distance_profile()?.diameter(), Some(3));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod engine;
mod precedence;
mod router;
mod rule;
mod schedule;
mod traffic;

pub use engine::Parameters;
pub use router::ScriptRouter;
pub use rule::Rule;
pub use schedule::ScriptSchedule;
pub use traffic::ScriptTraffic;
