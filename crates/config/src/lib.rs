//! The language of experiment files: declared parameters, TOML with positions, sweeps and a schema.
//!
//! A [`Document`] is checked against a [`Catalog`] of declared plugins, and gives a [`Design`],
//! whose [`Sweep`] has the [`Settings`] of each point. Nothing here runs a plugin.
//!
//! ```
//! use cubenet_config::{About, Catalog, Design, Document, Role, Type, keys};
//!
//! keys! {
//!     struct Dice {
//!         /// the faces of each die
//!         faces: u32 = "6" => Type::at_least(2);
//!         /// how many are thrown
//!         dice: u32 => Type::at_least(1);
//!     }
//! }
//! let mut catalog = Catalog::default();
//! catalog.add(Role::Experiment, About::new("dice", "a throw of dice").with_keys::<Dice>());
//!
//! let document = Document::from_text("kind = 'dice'\ndice = { from = 1, to = 8, times = 2 }")?;
//! let sweep = Design::new(&catalog, document, &[], Vec::new())?.sweep;
//! let last: Dice = sweep.settings(sweep.points - 1).read()?;
//! assert_eq!((sweep.points, last.dice, last.faces), (4, 8, 6));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod catalog;
mod design;
mod document;
mod error;
mod expand;
mod file;
mod fingerprint;
mod keys;
mod names;
mod origin;
mod parameter;
mod range;
mod raw;
mod role;
mod scalar;
mod schema;
mod sweep;
mod value;

pub use catalog::{About, Catalog};
pub use cubenet_text::Quantity;
pub use design::{Design, PlotTables};
pub use document::Document;
pub use error::SettingError;
pub use file::InputFile;
pub use file::{sha256, sha256_of_file};
pub use keys::Keys;
pub use names::{find_name, same_name};
pub use origin::{InputError, Origin};
pub use parameter::{Parameter, Type};
pub use range::MAX_POINTS;
pub use role::Role;
pub use sweep::{Sweep, is_part};
pub use value::{FromValue, Plugin, Settings, Value};
