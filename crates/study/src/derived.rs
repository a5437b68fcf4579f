//! Columns that a figure or a table works out from the rows of a study: formulas, and differences from a
//! baseline. Both are taken for each replication first, so that their means get intervals of their own.

use exmex::{Express, FlatEx};

use crate::{Columns, Outline, Unknown};

/// Formulas are short, and the parser's time grows fast with their length.
const MAX_FORMULA: usize = 400;

/// What to work out before drawing or printing.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Derived {
    /// The name of each new column, with its formula. It may use the columns before it.
    pub compute: Vec<(String, String)>,
    /// A swept key and one of its values. Each measure becomes its difference from the row that has this
    /// value, and agrees in the other settings and in its replication.
    pub baseline: Option<(String, String)>,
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
        let (mut braced, mut rest) = (String::new(), text);
        while let Some(first) = rest.chars().next() {
            let length = match first {
                '{' => rest.find('}').map_or(rest.len(), |at| at + 1),
                _ => rest
                    .find(|letter| !is_in_word(letter))
                    .unwrap_or(rest.len())
                    .max(first.len_utf8()),
            };
            let word;
            (word, rest) = rest.split_at(length);
            match word.parse::<f64>() {
                Ok(number) if first.is_ascii_digit() => braced += &number.to_string(),
                _ if first.is_alphabetic() && !rest.trim_start().starts_with('(') => {
                    braced += &format!("{{{word}}}")
                }
                _ => braced += word,
            }
        }
        exmex::parse(&braced).map_err(|error| error.to_string())
    }
}

impl Derived {
    /// Whether the rows stay as they are.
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
        if let Some((key, _)) = &mut self.baseline {
            Columns::of(&outline, "summary")?.resolve(key)?;
            if !outline.swept.contains(key) {
                return Err((
                    format!("`{key}` is not swept, so it has no baseline"),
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
            formulas.push(Formula { expression, columns });
            outline.add_measure(name);
        }
        Ok((outline, formulas))
    }
}
