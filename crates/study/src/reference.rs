//! The reference page and the JSON Schema, both written from what the plugins declare.

use cubenet_config::{About, Parameter, Role};

use crate::{FigureSpec, Registry};

impl Registry {
    /// A schema (draft 7) for editors. It knows the usual spellings; cubenet itself takes more.
    pub fn json_schema(&self) -> serde_json::Value {
        self.catalog.json_schema(&FigureSpec::parameters())
    }

    /// Every plugin, key and column, in Markdown. What several plugins share is said once.
    pub fn reference(&self) -> String {
        let mut text = INTRODUCTION.to_owned();
        for &role in Role::ALL.iter().filter(|&&role| role != Role::Experiment) {
            let all = Vec::from_iter(self.entries(role));
            text.push_str(&format!("\n## {role}\n\n"));
            text.extend(all.iter().map(|about| format!("- `{}`: {}\n", about.name, about.summary)));
            text.extend(
                by_owners(&all, |about| keys(&about.parameters))
                    .iter()
                    .map(|it| it.with_owners("Keys", &all)),
            );
        }
        let kinds = Vec::from_iter(self.entries(Role::Experiment));
        let columns = |about: &About| {
            let columns = self.kind(about.name).map(|kind| kind.columns()).unwrap_or_default();
            Vec::from_iter(
                columns
                    .iter()
                    .map(|column| format!("- `{}`: {}\n", column.name, column.meaning.help)),
            )
        };
        let parts = [
            ("Keys", by_owners(&kinds, |about| keys(&about.parameters))),
            ("Columns", by_owners(&kinds, columns)),
        ];
        let each = || {
            parts.iter().flat_map(|(what, groups)| groups.iter().map(move |group| (*what, group)))
        };
        text += "\n## Shared by several experiments\n";
        text.extend(
            each()
                .filter(|(_, group)| group.owners.len() > 1)
                .map(|(what, group)| group.with_owners(what, &kinds)),
        );
        for about in &kinds {
            text +=
                &format!("\n## experiment `{}`\n\nIt measures {}.\n", about.name, about.summary);
            let own = each().filter(|(_, group)| group.owners == [about.name]);
            text.extend(own.map(|(what, group)| {
                format!("\nIts own {}:\n\n{}", what.to_lowercase(), group.lines)
            }));
            let details = self.kind(about.name).map(|kind| kind.details()).unwrap_or_default();
            text.extend(details.iter().map(|table| {
                format!("\n`details/{}.csv`: {}.\n", table.name, table.columns.join(", "))
            }));
        }
        format!("{text}\n## `[[plot]]`\n\n{}", keys(&FigureSpec::parameters()).concat())
    }
}

const INTRODUCTION: &str = "# Reference\n\nThis page lists every plugin, key and column. A key is followed by its default, if it has \
    one, and by what it takes.\nWhat several share is said once. To see all keys of one plugin together, run `cubenet list NAME`. `cubenet list --markdown` writes this page.\n";

/// Shorter words for what a key takes.
const BRIEF: [(&str, &str); 6] = [
    ("a whole number", "integer"),
    ("a number", "number"),
    ("a list, each item", "list of"),
    ("a list of", "list of"),
    ("the path of a file", "file"),
    ("one of ", ""),
];

/// The lines that exactly these plugins have.
struct Group {
    owners: Vec<&'static str>,
    lines: String,
}

impl Group {
    fn with_owners(&self, what: &str, all: &[&About]) -> String {
        let owners = match self.owners.len() > 2 && self.owners.len() == all.len() {
            true => "all".to_owned(),
            false => format!("`{}`", self.owners.join("`, `")),
        };
        format!("\n{what} of {owners}:\n\n{}", self.lines)
    }
}

fn by_owners(all: &[&About], lines: impl Fn(&About) -> Vec<String>) -> Vec<Group> {
    let (lines, mut groups) =
        (Vec::from_iter(all.iter().map(|about| lines(about))), Vec::<Group>::new());
    for (about, line) in
        all.iter().zip(&lines).flat_map(|(about, own)| own.iter().map(move |line| (about, line)))
    {
        let owners = Vec::from_iter(
            all.iter().zip(&lines).filter(|(_, own)| own.contains(line)).map(|(it, _)| it.name),
        );
        match groups.iter_mut().find(|group| group.owners == owners) {
            _ if owners[0] != about.name => {}
            Some(group) => group.lines += line,
            None => groups.push(Group { owners, lines: line.clone() }),
        }
    }
    groups
}

fn keys(parameters: &[Parameter]) -> Vec<String> {
    let line = |(name, parameter): (String, &Parameter)| {
        let default = parameter.default.map_or(String::new(), |default| format!(" = {default}"));
        // A default of true or false says what the key takes.
        let takes = Some(parameter.takes.to_string())
            .filter(|_| !matches!(parameter.default, Some("true" | "false")));
        let takes = takes.map(|takes| {
            let brief = |text: String, (long, short)| text.replace(long, short);
            let takes = BRIEF
                .into_iter()
                .fold(takes.split(", as in ").next().unwrap_or_default().to_owned(), brief);
            format!(" ({takes}{})", if parameter.required { ", required" } else { "" })
        });
        format!("- `{name}`{default}{}: {}\n", takes.unwrap_or_default(), parameter.summary)
    };
    parameters.iter().flat_map(Parameter::with_inner_keys).map(line).collect()
}
