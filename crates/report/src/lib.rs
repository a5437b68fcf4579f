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

// Without drawing, a scene is only stored, and its parts are never read.
#![cfg_attr(not(feature = "draw"), allow(dead_code))]

mod error;
mod layout;
mod page;
#[cfg(feature = "draw")]
mod picture;
mod scene;
mod show;
mod tables;
mod traced;

pub use error::ReportError;
pub use page::{Heading, Page, Player};
#[cfg(feature = "draw")]
pub use picture::Picture;
pub use scene::Scene;
pub use show::Show;
pub use tables::rounded;
pub use tables::{latex, markdown};
pub use traced::TracedExchange;
