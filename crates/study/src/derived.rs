//! Columns that a figure or a table works out from the rows of a study: formulas, and differences from a
//! baseline. Both are taken for each replication first, so that their means get intervals of their own.

use exmex::{Express, FlatEx};

use crate::{Columns, Content, Meaning, Outline, Unknown};

/// Formulas are short, and the parser's time grows fast with their length.
const MAX_FORMULA: usize = 400;

/// What to work out before drawing or printing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Derived {
    /// The name of each new column, with its formula. It may use the columns before it.
    pub compute: Vec<(String, String)>,
    /// A swept key and one of its values. Each measure becomes its difference from the row that has this
    /// value, and agrees in the other settings and in its replication.
    pub baseline: Option<(String, String)>,
    /// A swept key. Of the points that differ only in it, the one with the least of a measure is kept.
    pub best: Option<String>,
}

/// Arithmetic on the columns of a row.
pub struct Formula {
    expression: FlatEx<f64>,
    /// The columns that it uses, as the results spell them.
    pub columns: Vec<String>,
}

impl Formula {
    /// Its value for those of its columns, unless that is infinite or undefined.
    pub fn value(&self, columns: &[f64]) -> Option<f64> {
        self.expression.eval(columns).ok().filter(|value| value.is_finite())
    }

    /// Every name is put in braces, so that one with a dot, or one that begins like a function, is a column.
    fn parse(text: &str) -> Result<FlatEx<f64>, String> {
        if text.len() > MAX_FORMULA {
            return Err(format!("it is longer than {MAX_FORMULA} characters"));
        }
        let is_in_word = |letter: char| letter.is_alphanumeric() || "_.".contains(letter);
        let (mut words, mut rest) = (Vec::new(), text.trim_start());
        while let Some(first) = rest.chars().next() {
            let end = |from: usize| {
                rest[from..].find(|letter| !is_in_word(letter)).map_or(rest.len(), |at| from + at)
            };
            let length = match (first, end(0)) {
                ('{', _) => rest.find('}').map_or(rest.len(), |at| at + 1),
                ('0'..='9', length)
                    if rest[..length].ends_with(['e', 'E'])
                        && rest[length..].starts_with(['+', '-']) =>
                {
                    end(length + 1)
                }
                (_, length) => length.max(first.len_utf8()),
            };
            let word = &rest[..length];
            rest = rest[length..].trim_start();
            words.push(match word.parse::<f64>() {
                Ok(number) if first.is_ascii_digit() => number.to_string(),
                _ if first.is_alphabetic() && !rest.starts_with('(') => format!("{{{word}}}"),
                _ => word.to_owned(),
            });
        }
        if (0..words.len()).any(|at| words[at] == "^" && is_unclear_base(&words[..at])) {
            return Err(
                "`-a^b` and `a^b^c` each have two readings, so they need brackets".to_owned()
            );
        }
        exmex::parse(&words.join(" ")).map_err(|_| fault(&words))
    }
}

/// What is wrong with the words of a formula that the parser has refused.
fn fault(words: &[String]) -> String {
    let count = |bracket: &str| words.iter().filter(|word| *word == bracket).count();
    let is_function = |name: &str| {
        ["(1)", "(1, 1)"].iter().any(|it| exmex::parse::<f64>(&format!("{name}{it}")).is_ok())
    };
    let is_unknown = |word: &&String| match word.starts_with(char::is_alphabetic) {
        true => !is_function(word),
        false => {
            !word.starts_with('{') && word.parse::<f64>().is_err() && !"+-*/^(),".contains(*word)
        }
    };
    match (words.iter().find(is_unknown), words.last()) {
        (_, None) => "it is empty".to_owned(),
        (Some(word), _) => format!("`{word}` is no column, number, operator or function"),
        _ if count("(") != count(")") => "its brackets do not match".to_owned(),
        (_, Some(last)) if "+-*/^,".contains(last) => {
            format!("a value must follow the last `{last}`")
        }
        _ => "values and operators must take turns".to_owned(),
    }
}

/// Whether the operand that ends these words follows a sign or a power. The parser would take those first,
/// unlike mathematics.
fn is_unclear_base(mut before: &[String]) -> bool {
    let mut depth = 0;
    while let Some((last, rest)) = before.split_last() {
        (depth, before) = (depth + i32::from(last == ")") - i32::from(last == "("), rest);
        if depth <= 0 && !rest.last().is_some_and(|name| name.starts_with(char::is_alphabetic)) {
            break;
        }
    }
    match before {
        [.., power] if power == "^" => true,
        [sign] => sign == "-",
        [.., operator, sign] => sign == "-" && "+-*/^(,".contains(operator.as_str()),
        [] => false,
    }
}

impl Derived {
    /// Whether the cells stay as they are.
    pub fn is_empty(&self) -> bool {
        self.compute.is_empty() && self.baseline.is_none()
    }

    /// Checks the names and the formulas, and gives the outline with the new columns.
    pub fn check(
        &mut self,
        outline: &Outline,
        table: &str,
    ) -> Result<(Outline, Vec<Formula>), Unknown> {
        let (mut outline, mut formulas) = (outline.clone(), Vec::new());
        if !self.is_empty()
            && !["summary", "results"].contains(&Columns::of(&outline, table)?.table.as_str())
        {
            let problem = format!("`compute` and `baseline` do not work on the table `{table}`");
            return Err((problem, "use the table summary or results".to_owned()));
        }
        let baseline = self.baseline.iter_mut().map(|(key, _)| (key, "baseline"));
        for (key, what) in baseline.chain(self.best.iter_mut().map(|key| (key, "best"))) {
            Columns::of(&outline, "summary")?.resolve(key)?;
            if !outline.swept.contains(key) {
                return Err((
                    format!("`{key}` is not swept, so it has no {what}"),
                    format!("the swept keys are: {}", outline.swept.join(", ")),
                ));
            }
        }
        for (name, text) in &self.compute {
            let known = Columns::of(&outline, "results")?;
            let is_taken = known.names.contains(name)
                || Columns::of(&outline, "summary")?.names.contains(name);
            if is_taken || name.is_empty() || name.ends_with("_mean") {
                return Err((
                    format!("`{name}` cannot name a new column"),
                    "choose another name".to_owned(),
                ));
            }
            let expression = Formula::parse(text).map_err(|cause| {
                let advice = "write columns, numbers, + - * / ^, brackets and functions, as in 100 * (clocks / clocks_bound - 1)";
                (format!("the formula of `{name}` cannot be read: {cause}"), advice.to_owned())
            })?;
            let mut columns = expression.var_names().to_vec();
            columns.iter_mut().try_for_each(|column| known.resolve(column))?;
            let qualifier = columns.iter().find_map(|used| outline.meaning(used).qualifier.clone());
            outline.add_measure(name, Meaning { qualifier, ..Meaning::of(Content::Number, text) });
            formulas.push(Formula { expression, columns });
        }
        Ok((outline, formulas))
    }
}

#[cfg(test)]
mod tests {
    use exmex::Express;

    use super::Formula;

    #[test]
    fn a_formula_is_read_as_in_mathematics_or_not_at_all() {
        for (text, value) in [
            ("1 - x^2", -8.0),
            ("-(x^2)", -9.0),
            ("(-x)^2", 9.0),
            ("2.5e-1 * x", 0.75),
            ("log2(x+1)^2", 4.0),
            ("2^-x", 0.125),
            ("12 / x / 2 - 1 - 1", 0.0),
        ] {
            assert_eq!(Formula::parse(text).unwrap().eval(&[3.0]).unwrap(), value, "{text}");
        }
        for text in ["-x^2", "exp(-x^2)", "2^x^2", "2 * -(x)^2", "-sqrt(x)^2"] {
            assert!(Formula::parse(text).is_err(), "{text}");
        }
        for (text, cause) in [
            ("x +", "last `+`"),
            ("(x", "brackets"),
            ("root(x)", "`root`"),
            ("x % 2", "`%`"),
            ("x y", "turns"),
        ] {
            assert!(Formula::parse(text).unwrap_err().contains(cause), "{text}");
        }
    }
}
