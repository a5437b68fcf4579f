//! `cubenet list`: prints the plugins and their keys, the reference page or the schema.

use std::io::Write;

use crate::experiment::{Parameter, Registry, Role};
use serde_json::{Value, json};

use super::print_json;
use crate::failure::Failure;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Only this plugin, such as packets, or this role, such as router
    #[arg(conflicts_with_all = ["json", "markdown", "schema"])]
    name: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Print the reference page, which also has each experiment's columns
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    /// Print a JSON Schema of experiment and topology files, for editors
    #[arg(long, conflicts_with_all = ["json", "markdown"])]
    schema: bool,
}

impl Arguments {
    pub(crate) fn run(self, registry: &Registry, out: &mut dyn Write) -> Result<(), Failure> {
        if self.json {
            return Ok(print_json(out, &to_json(registry))?);
        }
        if self.schema {
            return Ok(print_json(out, &registry.json_schema())?);
        }
        if self.markdown {
            return Ok(write!(out, "{}", registry.reference())?);
        }
        let wanted = self.name.map(|name| name.to_lowercase().replace('_', "-"));
        let chosen = |role: Role| {
            let is_wanted = |name| {
                wanted.as_deref().is_none_or(|wanted| wanted == name || wanted == role.name())
            };
            (role, registry.entries(role).filter(|about| is_wanted(about.name)).collect::<Vec<_>>())
        };
        let roles: Vec<_> = Role::ALL
            .iter()
            .copied()
            .map(chosen)
            .filter(|(_, entries)| !entries.is_empty())
            .collect();
        if let Some(name) = wanted.as_ref().filter(|_| roles.is_empty()) {
            return Err(Failure::Bad(format!(
                "nothing is called `{name}`; `cubenet list` shows every name"
            )));
        }
        for (role, entries) in roles {
            writeln!(out, "{role}")?;
            for about in entries {
                writeln!(out, "  {:16} {}", about.name, about.summary)?;
                print_parameters(out, &about.parameters)?;
            }
            writeln!(out)?;
        }
        Ok(())
    }
}

fn print_parameters(out: &mut dyn Write, parameters: &[Parameter]) -> Result<(), Failure> {
    for (name, Parameter { takes, summary, default, required, .. }) in
        parameters.iter().flat_map(Parameter::with_inner_keys)
    {
        let otherwise = if *required { "; required" } else { "" };
        let default =
            default.map_or(otherwise.to_owned(), |default| format!("; default {default}"));
        writeln!(out, "      {name:20} {summary} ({takes}{default})")?;
    }
    Ok(())
}

fn to_json(registry: &Registry) -> Value {
    let parameter = |parameter: &Parameter| {
        let Parameter { name, takes, summary, default, required, .. } = parameter;
        json!({ "name": name, "takes": takes.to_string(), "summary": summary, "default": default, "required": required })
    };
    let plugins = |role: Role| {
        let entries = registry.entries(role);
        entries
            .map(|about| json!({ "name": about.name, "summary": about.summary, "parameters": about.parameters.iter().map(parameter).collect::<Value>() }))
            .collect::<Value>()
    };
    Role::ALL.iter().map(|&role| (role.name(), plugins(role))).collect()
}
