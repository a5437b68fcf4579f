//! Matching names as people type them. An unknown name gets the nearest by edit distance as advice.

fn folded(name: &str) -> impl Iterator<Item = char> + '_ {
    name.trim().chars().map(|c| if c == '_' { '-' } else { c.to_ascii_lowercase() })
}

/// Whether two names differ only in letter case, or in `_` for `-`.
pub fn same_name(a: &str, b: &str) -> bool {
    folded(a).eq(folded(b))
}

/// The place of `name` among `known`, or advice that suggests the nearest and lists them all.
pub fn find_name<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Result<usize, String> {
    let known: Vec<&str> = known.collect();
    if let Some(index) = known.iter().position(|candidate| same_name(candidate, name)) {
        return Ok(index);
    }
    if known.is_empty() {
        return Err("there are none to choose from here".to_owned());
    }
    let typed: String = folded(name).take(100).collect();
    let distance =
        |candidate: &str| strsim::osa_distance(&typed, &folded(candidate).collect::<String>());
    let near = known
        .iter()
        .min_by_key(|candidate| distance(candidate))
        .filter(|nearest| distance(nearest) <= typed.len().div_ceil(3));
    let longer = || {
        known.iter().find(|candidate| {
            typed.len() > 2 && folded(candidate).collect::<String>().starts_with(&typed)
        })
    };
    Err(match near.or_else(longer) {
        Some(nearest) => format!("did you mean `{nearest}`? The choices are {}", known.join(", ")),
        None => format!("the choices are {}", known.join(", ")),
    })
}
