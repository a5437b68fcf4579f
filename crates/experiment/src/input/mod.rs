//! Checking what a user wrote against declared [`Parameter`]s, with positions kept for errors.

mod expand;
mod file;
mod names;
mod origin;
mod parameter;
mod plugins;
mod range;
mod raw;
mod scalar;
mod value;

pub(crate) use expand::{Axis, Expander, MAX_POINTS, check_rows, choose};
pub use file::InputFile;
pub(crate) use file::{sha256, sha256_of_file};
pub(crate) use names::{find_name, same_name};
pub use origin::InputError;
pub(crate) use origin::Origin;
pub use parameter::{Parameter, Type};
pub(crate) use range::least_count;
pub(crate) use raw::{Entry, Raw, Shape};
pub use value::{FromValue, Plugin, Settings, Value};
