//! A JSON Schema of experiment and topology files, written from the declared parameters.

use serde_json::{Map, Value, json};

use crate::{About, Catalog, Parameter, Role, Type};

impl Catalog {
    /// A schema (draft 7) for editors. It knows the usual spellings; cubenet itself takes more.
    pub fn json_schema(&self, plot_keys: &[Parameter]) -> Value {
        let mut definitions = Map::new();
        for &role in Role::ALL.iter().filter(|&&role| role != Role::Experiment) {
            let names: Vec<&str> = self.entries(role).map(|about| about.name).collect();
            let tables = self
                .entries(role)
                .map(|about| (about.name, table_of_kind(about, Map::new(), true)));
            definitions.insert(format!("{role}-table"), by_kind(tables.collect()));
            // A string that is no name may be a shorthand or a path.
            let text = json!({ "anyOf": [{ "enum": names }, { "type": "string", "pattern": "[:./\\\\]" }] });
            definitions.insert(
                role.to_string(),
                by_type("object", reference(format!("{role}-table")), text),
            );
        }
        definitions.insert(
            "range".to_owned(),
            object(
                ["from", "to", "step", "times"]
                    .map(|key| (key.to_owned(), json!({ "type": ["number", "string"] })))
                    .into_iter()
                    .collect(),
                vec!["from", "to"],
            ),
        );
        definitions.insert("plot".to_owned(), table(plot_keys));
        let experiments = self.entries(Role::Experiment).map(|about| {
            let mut case = properties(&about.parameters);
            case.insert("name".to_owned(), json!({ "type": "string" }));
            // A case may set one key of a plugin, as in `"topology.m"`.
            let mut case = object(case, Vec::new());
            case["patternProperties"] = json!({ "[.]": true });
            let extra = json!({
                "name": { "type": "string" },
                "replications": { "type": "integer", "minimum": 1 },
                "case": { "type": "array", "items": case },
                "plot": { "type": "array", "items": reference("plot".to_owned()) },
            });
            // A required key may be given by every case instead.
            (
                about.name,
                table_of_kind(about, extra.as_object().cloned().unwrap_or_default(), false),
            )
        });
        let topologies = self
            .entries(Role::Topology)
            .map(|about| (about.name, reference("topology-table".to_owned())));
        let plots = Map::from_iter([(
            "plot".to_owned(),
            json!({ "type": "array", "items": reference("plot".to_owned()) }),
        )]);
        json!({
            "$schema": "http://json-schema.org/draft-07/schema#",
            "title": "cubenet experiment or topology",
            "if": { "required": ["plot"], "not": { "required": ["kind"] }, "maxProperties": 1 },
            "then": object(plots, Vec::new()),
            "else": by_kind(experiments.chain(topologies).collect()),
            "definitions": definitions,
        })
    }
}

/// An editor then reports the errors of the table that `kind` names, and not those of all the others.
fn by_kind(tables: Vec<(&str, Value)>) -> Value {
    let names: Vec<&str> = tables.iter().map(|(name, _)| *name).collect();
    let case = |(name, table)| json!({ "if": { "required": ["kind"], "properties": { "kind": { "const": name } } }, "then": table });
    json!({
        "type": "object",
        "required": ["kind"],
        "properties": { "kind": { "enum": names } },
        "allOf": tables.into_iter().map(case).collect::<Value>(),
    })
}

fn by_type(name: &str, of_type: Value, otherwise: Value) -> Value {
    json!({ "if": { "type": name }, "then": of_type, "else": otherwise })
}

fn reference(name: String) -> Value {
    json!({ "$ref": format!("#/definitions/{name}") })
}

fn object(properties: Map<String, Value>, required: Vec<&str>) -> Value {
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}

fn required(parameters: &[Parameter]) -> impl Iterator<Item = &str> {
    parameters.iter().filter(|parameter| parameter.required).map(|parameter| parameter.name)
}

fn table(parameters: &[Parameter]) -> Value {
    object(properties(parameters), required(parameters).collect())
}

fn table_of_kind(about: &About, mut keys: Map<String, Value>, with_required: bool) -> Value {
    keys.insert("kind".to_owned(), json!({ "const": about.name, "description": about.summary }));
    keys.extend(properties(&about.parameters));
    object(keys, required(&about.parameters).filter(|_| with_required).chain(["kind"]).collect())
}

fn properties(parameters: &[Parameter]) -> Map<String, Value> {
    let property = |parameter: &Parameter| {
        let default =
            parameter.default.map(|default| format!(" (default {default})")).unwrap_or_default();
        let description = format!("{}{default}", parameter.summary);
        (
            parameter.name.to_owned(),
            json!({ "description": description, "allOf": [swept(&parameter.takes)] }),
        )
    };
    parameters.iter().map(property).collect()
}

/// One value, or a sweep of them.
fn swept(takes: &Type) -> Value {
    let one = match takes.is_numeric() {
        true => by_type("object", reference("range".to_owned()), single(takes)),
        false => single(takes),
    };
    match takes {
        Type::Nodes | Type::List(_) => one,
        _ => by_type("array", json!({ "items": one }), one.clone()),
    }
}

fn single(takes: &Type) -> Value {
    match takes {
        Type::Bool => json!({ "type": "boolean" }),
        Type::Integer(min, max) => json!({ "type": "integer", "minimum": min, "maximum": max }),
        Type::Real(min, max) => json!({ "type": "number", "minimum": min, "maximum": max }),
        Type::CountOrAll => {
            json!({ "anyOf": [{ "type": "integer", "minimum": 1 }, { "const": "all" }] })
        }
        Type::Quantity(_) => json!({ "type": ["number", "string"] }),
        Type::Choice(names) => json!({ "enum": names }),
        Type::Text => json!({ "type": ["string", "number", "boolean"] }),
        Type::File => json!({ "type": "string" }),
        Type::Nodes => {
            json!({ "type": ["array", "string", "integer"], "items": { "type": ["string", "integer"] } })
        }
        Type::List(item) => by_type("array", json!({ "items": single(item) }), single(item)),
        Type::Table(parameters) => table(parameters),
        Type::Map(value) => {
            json!({ "type": "object", "additionalProperties": swept(value) })
        }
        Type::Plugin(role) => reference(role.to_string()),
    }
}
