//! What a network was loaded from, kept so that it stays the same whatever happens to its files.

use std::collections::BTreeMap;
use std::fs;

use cubenet::experiment::{InputFile, Plugin};
use cubenet_config::sha256;
use pyo3::prelude::*;

use crate::errors::bad_input;

/// The keys of a topology, with the files that they name.
#[derive(Clone, IntoPyObject)]
pub(crate) struct Source {
    /// As JSON. Each file is a key of `files`.
    keys: String,
    files: BTreeMap<String, Vec<u8>>,
}

impl Source {
    /// Call it after the network has been built, so that a file that changed meanwhile is noticed.
    pub(crate) fn of(plugin: &Plugin) -> PyResult<Self> {
        let mut inputs: Vec<(String, InputFile)> = Vec::new();
        let mut keys = plugin.settings.given(&mut |file| {
            let name = format!("{}/{}", file.sha256, file.name());
            inputs.push((name.clone(), file.clone()));
            name
        });
        keys["kind"] = plugin.name.as_str().into();
        keys["name"] = plugin.label.as_str().into();
        // The keys are also its identity, which must not depend on their order.
        keys.as_object_mut().into_iter().for_each(|keys| keys.sort_keys());
        let read = |(name, file): (String, InputFile)| match fs::read(&file.path) {
            Ok(bytes) if sha256(&bytes) == file.sha256 => Ok((name, bytes)),
            _ => Err(bad_input(format!("{} changed while it was being read", file.path.display()))),
        };
        Ok(Self {
            keys: keys.to_string(),
            files: inputs.into_iter().map(read).collect::<PyResult<_>>()?,
        })
    }

    /// Equal for two sources only if their networks are.
    pub(crate) fn identity(&self) -> &str {
        &self.keys
    }
}
