//! What people look at: pictures of networks and schedules, tables for papers, and the HTML report.
//!
//! The crate does no IO. Collisions in a picture are those that the trace checker finds.
//!
//! ```
//! use cubenet_report::{Picture, Scene};
//! use cubenet_topology::{Hhc, Network, Node};
//!
//! let mut scene = Scene::of(&Network::new(Hhc::perfect(2)?))?;
//! scene.add_group("mine", [Node(0), Node(1)]);
//! assert!(Picture::default().draw(&scene, None)?.svg().contains("mine"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod layout;
mod network;
mod page;
mod picture;
mod scene;
mod space_time;
mod tables;
mod traffic;

pub use error::ReportError;
pub use page::{Page, Player};
pub use picture::{Picture, Show};
pub use scene::Scene;
pub use tables::{latex, markdown, rounded};
pub use traffic::Traffic;
