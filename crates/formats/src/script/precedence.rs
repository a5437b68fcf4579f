//! Refusing the expressions that Rhai reads otherwise than C, Rust and Python do.
//!
//! In Rhai a shift binds tighter than arithmetic, and `|` as tightly as `^`. So `1 << m + 1` would
//! quietly build another network than its author meant.

/// What has been seen in the present operand, at one depth of brackets.
#[derive(Clone, Copy, Default)]
struct Seen {
    shift: bool,
    arithmetic: bool,
    or: bool,
}

pub(super) fn check(source: &str) -> Result<(), String> {
    let (mut outer, mut seen, mut rest, mut after_value) =
        (Vec::new(), Seen::default(), source, false);
    while let Some(first) = rest.chars().next() {
        let until = |end: &str| {
            rest[2.min(rest.len())..].find(end).map_or(rest.len(), |at| at + 2 + end.len())
        };
        let length = match rest.get(..2).unwrap_or("") {
            "//" => until("\n"),
            "/*" => until("*/"),
            _ if first == '"' => rest[1..].find('"').map_or(rest.len(), |at| at + 2),
            "<<" | ">>" | "||" | "&&" | "**" => 2,
            _ => first.len_utf8(),
        };
        let token;
        (token, rest) = rest.split_at(length);
        match token {
            "(" | "[" | "{" => outer.push(std::mem::take(&mut seen)),
            ")" | "]" | "}" => seen = outer.pop().unwrap_or_default(),
            "<<" | ">>" => seen.shift = true,
            "+" | "-" | "*" | "/" | "%" => seen.arithmetic |= after_value,
            "^" if seen.or => {
                return Err(
                    "put parentheses around `|` or `^`, since languages differ on which goes first"
                        .to_owned(),
                );
            }
            "|" | "^" | "&" => seen = Seen { or: seen.or || token == "|", ..Seen::default() },
            ";" | "," | "=" | "<" | ">" | "." | "||" | "&&" => seen = Seen::default(),
            _ => {}
        }
        if token == "}" {
            seen = Seen::default();
        }
        if seen.shift && seen.arithmetic {
            return Err("put parentheses around the shift or the arithmetic beside it, since languages differ on which goes first".to_owned());
        }
        after_value = if first.is_whitespace() {
            after_value
        } else {
            first.is_alphanumeric() || "_)]".contains(first)
        };
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::check;

    #[test]
    fn only_expressions_that_languages_read_differently_are_refused() {
        for differs in ["1 << m + 1", "a * 2 >> 1", "x | 1 ^ 2", "x | y & 3 ^ 2", "f(1 << (a) - 1)"]
        {
            assert!(check(differs).is_err(), "{differs}");
        }
        for same in [
            "x ^ 1 << m",
            "1 << (m + 1)",
            "(1 << m) - 1",
            "x ^ 1 | 2",
            "-1 << 2",
            "let a = x + 1; a << 2",
            "x + 1 & 1 << m",
            "1 << 2 // a + b",
        ] {
            assert_eq!(check(same), Ok(()), "{same}");
        }
    }
}
