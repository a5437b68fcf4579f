//! The plugins that a file may name, each with the keys that it declares. What they do is not here.

use std::sync::Arc;

use crate::names::{find_name, same_name};
use crate::origin::Origin;
use crate::raw::{Entry, Shape};
use crate::{InputError, Keys, Parameter, Role};

/// What users are told of a plugin, and what they may set.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct About {
    /// The name in files, in `kebab-case`.
    pub name: &'static str,
    /// One line.
    pub summary: &'static str,
    /// Its keys.
    pub parameters: Vec<Parameter>,
    /// A bare path with one of these extensions means this plugin, with the path as its `file`.
    /// `*` stands for any that no other plugin reads.
    pub extensions: &'static [&'static str],
}

impl About {
    /// A plugin with no parameters yet.
    pub fn new(name: &'static str, summary: &'static str) -> Self {
        Self { name, summary, parameters: Vec::new(), extensions: &[] }
    }

    /// Sets the [`extensions`](Self::extensions).
    pub fn reads(self, extensions: &'static [&'static str]) -> Self {
        Self { extensions, ..self }
    }

    /// Adds the parameters that [`keys!`](crate::keys) has declared.
    pub fn with_keys<K: Keys>(mut self) -> Self {
        self.parameters.extend(K::parameters());
        self
    }
}

/// Declared plugins by role, in the order in which they were added.
#[derive(Clone, Debug, Default)]
pub struct Catalog {
    entries: Vec<(Role, Arc<About>)>,
    /// How many of the first entries give way to a later one of their name.
    replaceable: usize,
}

impl Catalog {
    /// Lets later plugins replace those that have been added so far.
    pub fn mark_replaceable(&mut self) {
        self.replaceable = self.entries.len();
    }

    /// Declares a plugin.
    pub fn add(&mut self, role: Role, about: About) {
        let mut earlier = self.entries[..self.replaceable].iter();
        if let Some(at) = earlier.position(|old| old.0 == role && same_name(old.1.name, about.name))
        {
            self.entries.remove(at);
            self.replaceable -= 1;
        }
        self.entries.push((role, Arc::new(about)));
    }

    /// The plugins of a role, in the order in which they were added.
    pub fn entries(&self, role: Role) -> impl Iterator<Item = &About> {
        self.entries.iter().filter(move |entry| entry.0 == role).map(|entry| &*entry.1)
    }

    /// Fails if two plugins of one role have the same name.
    pub fn check(&self) -> Result<(), InputError> {
        for (index, (role, about)) in self.entries.iter().enumerate() {
            if self.entries[..index]
                .iter()
                .any(|(other, earlier)| other == role && same_name(earlier.name, about.name))
            {
                return Err(InputError::new(format!(
                    "the {role} `{}` is registered twice",
                    about.name
                )));
            }
        }
        Ok(())
    }

    /// The entry of a name as typed, or advice.
    pub(crate) fn find(&self, role: Role, name: &str) -> Result<&About, String> {
        let entries: Vec<&About> = self.entries(role).collect();
        find_name(name, entries.iter().map(|about| about.name)).map(|index| entries[index])
    }

    /// The plugin that reads a file of this name, which may also end in `.gz`.
    pub(crate) fn reader_of(&self, role: Role, path: &str) -> Option<&About> {
        let path = path.to_ascii_lowercase();
        let (_, extension) = path.trim_end_matches(".gz").rsplit_once('.').unwrap_or_default();
        let reader =
            |wanted| self.entries(role).filter(|about| about.extensions.contains(&wanted)).last();
        reader(extension).or_else(|| reader("*").filter(|_| extension != "toml"))
    }

    /// What to say of a file that is no TOML, unless its name claims so or the role reads no other files.
    pub(crate) fn unknown_format(
        &self,
        role: Role,
        path: &str,
        origin: &Origin,
    ) -> Option<InputError> {
        let readers =
            Vec::from_iter(self.entries(role).filter(|about| !about.extensions.is_empty()));
        let first = readers.first().filter(|_| !path.to_ascii_lowercase().contains(".toml"))?.name;
        let formats = Vec::from_iter(
            readers.iter().map(|about| format!("{} (.{})", about.name, about.extensions[0])),
        );
        let advice =
            format!("name one of the formats {}, as in {first}:file={path}", formats.join(", "));
        Some(origin.error(format!("the name of `{path}` does not tell its format")).help(advice))
    }

    pub(crate) fn advice(&self, role: Role) -> String {
        format!(
            "the choices are {}",
            self.entries(role).map(|about| about.name).collect::<Vec<_>>().join(", ")
        )
    }

    /// Removes the key `kind` from a table, and looks it up.
    pub(crate) fn take_kind(
        &self,
        role: Role,
        entries: &mut Vec<Entry>,
        table: &Origin,
    ) -> Result<&About, InputError> {
        let Some(Entry { value, .. }) = Entry::take(entries, "kind") else {
            let misspelt =
                entries.iter().find(|entry| strsim::osa_distance(&entry.key, "kind") <= 1);
            return Err(match misspelt {
                Some(entry) => entry
                    .origin
                    .error(format!("unknown key `{}`", entry.key))
                    .help("did you mean `kind`?"),
                None => table
                    .error(format!("`kind` is missing from this {role}"))
                    .help(self.advice(role)),
            });
        };
        let name = if let Shape::Text(name) = &value.shape { name.as_str() } else { "" };
        self.find(role, name).map_err(|advice| {
            value.origin.error(format!("{} is not a known {role}", value.describe())).help(advice)
        })
    }
}
