//! Refusing the expressions that Rhai reads otherwise than C, Rust and Python do.
//!
//! In Rhai a shift binds tighter than arithmetic, a sign tighter than `**`, `|` and `^` as tightly as
//! `||`, and `&` as `&&`. So `1 << m + 1` would quietly build another network than its author meant.

/// What has been seen at one depth of brackets, since the last operator that ends its reach.
#[derive(Clone, Copy, Default)]
struct Seen {
    shift: bool,
    arithmetic: bool,
    /// A sign before the present operand.
    sign: bool,
    or: bool,
    /// `|` or `^`, and `&&` and `||`. These reach past comparisons.
    bitwise: bool,
    and_also: bool,
    or_else: bool,
}

/// The words after which a `-` is a sign.
const KEYWORDS: [&str; 8] = ["return", "if", "in", "while", "until", "switch", "break", "throw"];

fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn refuse(what: &str) -> Result<(), String> {
    Err(format!("put parentheses around {what}, since languages differ on which goes first"))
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
            "<<" | ">>" | "||" | "&&" | "**" | "==" | "!=" | "<=" | ">=" | ".." => 2,
            _ if is_letter(first) => rest.find(|c| !is_letter(c)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        let token;
        (token, rest) = rest.split_at(length);
        let logic = Seen {
            bitwise: seen.bitwise,
            and_also: seen.and_also,
            or_else: seen.or_else,
            ..Seen::default()
        };
        match token {
            "(" | "[" | "{" => outer.push(std::mem::take(&mut seen)),
            ")" | "]" | "}" => seen = outer.pop().unwrap_or_default(),
            "<<" | ">>" => (seen.shift, seen.sign) = (true, false),
            "**" if seen.sign => return refuse("the power or its negative base"),
            "-" if !after_value => seen.sign = true,
            "+" | "-" | "*" | "/" | "%" | "**" if after_value => {
                (seen.arithmetic, seen.sign) = (true, false)
            }
            "^" if seen.or => return refuse("`|` or `^`"),
            "^" if seen.or_else => return refuse("`||` or `^`"),
            "|" | "^" => seen = Seen { or: seen.or || token == "|", bitwise: true, ..logic },
            "&" => seen = Seen { or: seen.or, ..logic },
            "&&" => seen = Seen { and_also: true, ..logic },
            "||" => seen = Seen { or_else: true, ..Seen::default() },
            "<" | ">" | "<=" | ">=" | "==" | "!=" | ".." => seen = logic,
            ";" | "," | "=" => seen = Seen::default(),
            _ => {}
        }
        if seen.bitwise && seen.and_also {
            return refuse("`&&` or the `|` or `^` beside it");
        }
        if token == "}" {
            seen = Seen::default();
        }
        if seen.shift && seen.arithmetic {
            return refuse("the shift or the arithmetic beside it");
        }
        if !first.is_whitespace() && !token.starts_with("//") && !token.starts_with("/*") {
            after_value = (is_letter(first) || ")]".contains(first)) && !KEYWORDS.contains(&token);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::check;

    #[test]
    fn only_expressions_that_languages_read_differently_are_refused() {
        for differs in [
            "1 << m + 1",
            "a * 2 >> 1",
            "x | 1 ^ 2",
            "x | y & 3 ^ 2",
            "f(1 << (a) - 1)",
            "1 << 2 ** 3",
            "-2 ** 2",
            "3 * -(x) ** 2",
            "false && false | true",
            "a | b == c && d",
            "a || b ^ c",
            "1 << 2 /* c */ + 1",
            "1 << x.popcount() + 1",
            "return -a ** 2",
        ] {
            assert!(check(differs).is_err(), "{differs}");
        }
        for same in [
            "x ^ 1 << m",
            "1 << (m + 1)",
            "(1 << m) - 1",
            "x ^ 1 | 2",
            "-1 << 2",
            "1 - 2 ** 2",
            "(-2) ** 2",
            "-x + 2 ** 2",
            "a && (b | c)",
            "(x ^ 1) == 0 && a",
            "if a && b { x ^ 1 } else { x | 2 }",
            "let a = x + 1; a << 2",
            "x + 1 & 1 << m",
            "1 << 2 // a + b",
        ] {
            assert_eq!(check(same), Ok(()), "{same}");
        }
    }
}
