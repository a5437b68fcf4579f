//! The four ways to name a plugin: `dsp`, `hhc:m=3`, `{ kind = "hhc", m = 3 }` and `hhc.toml`.

use std::collections::HashSet;

use serde::Serialize;

use super::{Axis, Expander, choose};
use crate::raw::{Entry, Raw, Shape};
use crate::{Catalog, Document, InputError, Origin, Plugin, Role, Settings, Type, scalar};

/// A longer shorthand gives way to the name of the file that it came from.
const MAX_LABEL: usize = 40;

/// A plugin's table, however it was written.
struct Written {
    entries: Vec<Entry>,
    origin: Origin,
    file_stem: Option<String>,
    /// The hash of its TOML file.
    file: Option<String>,
    /// Whether it was written as the path of its data, which then labels it.
    is_data: bool,
}

impl Catalog {
    /// Reads a plugin as it is written on a command line: a name, a shorthand or a TOML file.
    pub fn parse(&self, role: Role, text: &str) -> Result<Plugin, InputError> {
        self.one(role, &Raw::text(text, &Origin::argument(text)))
    }

    /// Reads a plugin from a struct or a map with its keys, `kind` among them.
    pub fn parse_values(&self, role: Role, values: &impl Serialize) -> Result<Plugin, InputError> {
        let Document { entries, origin, .. } = Document::from_values(values)?;
        self.one(role, &Raw { shape: Shape::Table(entries), origin })
    }

    fn one(&self, role: Role, raw: &Raw) -> Result<Plugin, InputError> {
        let only = <[Plugin; 1]>::try_from(Expander::new(self).plugins(role, raw)?);
        only.map(|[plugin]| plugin)
            .map_err(|_| raw.origin.error("this holds a sweep, which only an experiment can run"))
    }
}

impl Expander<'_> {
    /// The plugin that `raw` names, once for each combination of its swept parameters.
    pub(crate) fn plugins(&mut self, role: Role, raw: &Raw) -> Result<Vec<Plugin>, InputError> {
        let Written { mut entries, origin, file_stem, file, is_data } = self.written(role, raw)?;
        let about = self.catalog.take_kind(role, &mut entries, &origin)?;
        let axes = self.axes(&entries, &about.parameters, &["kind"], &origin)?;
        let plugin = |index| {
            let settings = choose(&axes, index);
            let shorthand = shorthand(about.name, &settings);
            let name = settings.value("name").map(ToString::to_string);
            let family = name.clone().or(file_stem.clone()).unwrap_or(about.name.to_owned());
            let label = name
                .or(file_stem.clone().filter(|_| is_data || shorthand.len() > MAX_LABEL))
                .unwrap_or(shorthand);
            Plugin { name: about.name.to_owned(), settings, label, family, file: file.clone() }
        };
        let mut plugins: Vec<Plugin> =
            (0..Axis::combinations(&axes, &origin)?).map(plugin).collect();
        if plugins.iter().map(|plugin| &plugin.label).collect::<HashSet<_>>().len() < plugins.len()
        {
            for Plugin { settings, label, .. } in &mut plugins {
                let swept = axes.iter().filter(|axis| axis.values.len() > 1);
                let values = swept.filter_map(|axis| {
                    let text = settings.value(&axis.key)?.to_string();
                    // A table of parameters names its values itself.
                    let inner = text.strip_prefix('{').and_then(|text| text.strip_suffix('}'));
                    Some(inner.map_or_else(|| format!("{}={text}", axis.key), str::to_owned))
                });
                *label = format!("{label} ({})", values.collect::<Vec<_>>().join(", "));
            }
        }
        Ok(plugins)
    }

    fn written(&mut self, role: Role, raw: &Raw) -> Result<Written, InputError> {
        let inline = |entries| Written {
            entries,
            origin: raw.origin.clone(),
            file_stem: None,
            file: None,
            is_data: false,
        };
        let text = match &raw.shape {
            Shape::Table(entries) => return Ok(inline(entries.clone())),
            Shape::Amended(base, changes) => {
                let mut written = self.written(role, base)?;
                changes.iter().for_each(|change| change.clone().set_in(&mut written.entries));
                return Ok(written);
            }
            Shape::Text(text) => text.trim(),
            _ => {
                return Err(scalar::wrong_type(role.name(), &Type::Plugin(role), raw)
                    .help(self.catalog.advice(role)));
            }
        };
        let entry = |key: &str, value: &str| Entry {
            key: key.trim().to_owned(),
            origin: raw.origin.clone(),
            value: Raw::text(value.trim(), &raw.origin),
        };
        let (name, parameters) = text.split_once(':').unwrap_or((text, ""));
        let path = raw.origin.resolve(text);
        if self.catalog.find(role, name).is_err()
            && (name.contains(['/', '\\', '.']) || path.is_file())
        {
            if let Some(reader) = self.catalog.reader_of(role, text) {
                let file_stem = path.file_name().map(|name| name.display().to_string());
                return Ok(Written {
                    file_stem,
                    is_data: true,
                    ..inline(vec![entry("kind", reader.name), entry("file", text)])
                });
            }
            let Document { entries, origin, file } = Document::read(&path).map_err(|error| {
                let unknown =
                    self.catalog.unknown_format(role, text, &raw.origin).filter(|_| path.is_file());
                unknown.unwrap_or_else(|| error.or_at(&raw.origin))
            })?;
            self.files.extend(file.clone());
            return Ok(Written {
                entries,
                origin,
                file_stem: path.file_stem().map(|stem| stem.display().to_string()),
                file: file.map(|file| file.sha256),
                is_data: false,
            });
        }
        // A part without `=` goes on with the list before it, as in `span:generators=1,2,4`.
        let mut parts: Vec<String> = Vec::new();
        for part in parameters.split(',').filter(|part| !part.trim().is_empty()) {
            match parts.last_mut().filter(|_| !part.contains('=')) {
                Some(list) => *list = format!("{list},{part}"),
                None => parts.push(part.to_owned()),
            }
        }
        let mut entries = vec![entry("kind", name)];
        for part in &parts {
            let malformed = || {
                raw.origin
                    .error(format!("`{part}` is not KEY=VALUE"))
                    .help("a shorthand looks like hhc:m=3")
            };
            let (key, value) = part.split_once('=').ok_or_else(malformed)?;
            entries.push(entry(key, value));
        }
        Ok(inline(entries))
    }
}

fn shorthand(name: &str, settings: &Settings) -> String {
    let given = settings.iter().filter(|(key, _)| settings.is_given(key));
    let parameters: Vec<String> = given.map(|(key, value)| format!("{key}={value}")).collect();
    if parameters.is_empty() { name.to_owned() } else { format!("{name}:{}", parameters.join(",")) }
}
