//! Tables as LaTeX and Markdown.

use cubenet_table::Table;

/// Letters that pdflatex sets in its default font encoding.
const ACCENTED: &str =
    "àáâãäåæçèéêëìíîïñòóôõöøùúûüýÿßÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝœŒšŠžŽčČćĆłŁńŃřŘśŚźŹżŻ–—‘’“”…°";
#[rustfmt::skip]
const MATHS: [(char, &str); 31] = [
    ('±', "pm"), ('×', "times"), ('≤', "leq"), ('≥', "geq"), ('≈', "approx"), ('→', "to"), ('·', "cdot"),
    ('α', "alpha"), ('β', "beta"), ('γ', "gamma"), ('δ', "delta"), ('ε', "epsilon"), ('η', "eta"),
    ('θ', "theta"), ('κ', "kappa"), ('λ', "lambda"), ('μ', "mu"), ('µ', "mu"), ('ν', "nu"), ('π', "pi"),
    ('ρ', "rho"), ('σ', "sigma"), ('τ', "tau"), ('φ', "phi"), ('χ', "chi"), ('ω', "omega"),
    ('Γ', "Gamma"), ('Δ', "Delta"), ('Θ', "Theta"), ('Σ', "Sigma"), ('Ω', "Omega"),
];

/// A fraction cut to `digits` significant digits, but never before the decimal point. Whole
/// numbers and text stay as they are.
pub fn rounded(cell: &str, digits: u8) -> String {
    match cell.parse::<f64>() {
        Ok(number) if cell.contains('.') && number.to_string() == cell => {
            let decimals = (f64::from(digits) - 1.0 - number.abs().log10().floor()).max(0.0);
            let short = format!("{number:.*}", decimals as usize);
            if short.len() < cell.len() { short } else { cell.to_owned() }
        }
        _ => cell.to_owned(),
    }
}

/// Whether a cell is a number, perhaps with a margin, and a remark such as `(2 of 5)`.
fn is_number(cell: &str) -> bool {
    let (number, remark) = cell.split_once(" (").unwrap_or((cell, ""));
    remark.chars().all(|c| c.is_ascii_digit() || " oft().".contains(c))
        && number.split(" ± ").all(|part| part.parse::<f64>().is_ok_and(f64::is_finite))
}

pub(crate) fn holds_numbers(table: &Table, column: usize) -> bool {
    let mut cells = (0..table.rows()).map(|row| table.text(row, column));
    cells.all(|cell| cell.is_empty() || is_number(cell))
}

/// The header and then the rows.
fn lines<'a>(table: &'a Table, escape: impl Fn(&'a str) -> String) -> Vec<Vec<String>> {
    let header = table.columns().iter().map(|name| escape(name)).collect();
    let rows = (0..table.rows()).map(|row| table.row(row).map(&escape).collect());
    [header].into_iter().chain(rows).collect()
}

/// A `tabular` for `\usepackage{booktabs}`. A character that pdflatex lacks becomes its code point.
pub fn latex(table: &Table) -> String {
    let align = |column| if holds_numbers(table, column) { 'r' } else { 'l' };
    let columns: String = (0..table.columns().len()).map(align).collect();
    let mut text = format!("\\begin{{tabular}}{{{columns}}}\n\\toprule\n");
    for (index, cells) in lines(table, latex_cell).into_iter().enumerate() {
        text += &format!("{} \\\\\n", cells.join(" & "));
        if index == 0 {
            text += "\\midrule\n";
        }
    }
    text + "\\bottomrule\n\\end{tabular}\n"
}

fn latex_cell(cell: &str) -> String {
    if cell.is_empty() {
        return "--".to_owned();
    }
    if is_number(cell) && !cell.contains(['e', 'E']) {
        return cell.replace('-', "$-$").replace('±', "$\\pm$");
    }
    let mut text = String::new();
    let mut chars = cell.chars().peekable();
    while let Some(c) = chars.next() {
        let maths = MATHS.iter().find(|(symbol, _)| *symbol == c);
        match (c, maths) {
            (_, Some((_, name))) => text += &format!("$\\{name}$"),
            ('&' | '%' | '$' | '#' | '_' | '{' | '}', _) => text += &format!("\\{c}"),
            ('\\', _) => text += "\\textbackslash{}",
            ('~', _) => text += "\\textasciitilde{}",
            ('^', _) => text += "\\textasciicircum{}",
            ('<', _) => text += "\\textless{}",
            ('>', _) => text += "\\textgreater{}",
            ('|', _) => text += "\\textbar{}",
            ('"', _) => text += "\\texttt{\\char34}",
            // These would be read as an argument of the line break before them, or join a ligature.
            ('[' | '*' | '(', _) if text.is_empty() => text += &format!("{{{c}}}"),
            ('`', _) => text += "\\textasciigrave{}",
            ('-' | '\'', _) if chars.peek() == Some(&c) => text += &format!("{c}{{}}"),
            _ if c.is_whitespace() => text.push(' '),
            _ if c.is_ascii_graphic() || ACCENTED.contains(c) => text.push(c),
            _ => text += &format!("{{[}}U+{:04X}]", u32::from(c)),
        }
    }
    text
}

/// A table in GitHub's Markdown.
pub fn markdown(table: &Table) -> String {
    let align = |column| if holds_numbers(table, column) { "---:" } else { "---" }.to_owned();
    let mut lines = lines(table, markdown_cell);
    lines.insert(1, (0..table.columns().len()).map(align).collect());
    lines.iter().map(|cells| format!("| {} |\n", cells.join(" | "))).collect()
}

fn markdown_cell(cell: &str) -> String {
    let escape = |c: char| match c {
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '&' => "&amp;".to_owned(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => format!("\\{c}"),
        _ if c.is_control() => " ".to_owned(),
        _ => c.to_string(),
    };
    cell.chars().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_keeps_whole_digits_and_text() {
        let cells =
            ["0.123456", "12345.678", "1099511627776", "0.5", "1.10", "0.99999", "-0.000012345"];
        let expected = ["0.123", "12346", "1099511627776", "0.5", "1.10", "1.000", "-0.0000123"];
        assert_eq!(cells.map(|cell| rounded(cell, 3)), expected);
    }

    #[test]
    fn markup_stays_text() {
        let mut table = Table::new(vec!["a_b".into(), "n".into()]);
        table.push_text(&["[<i>&50%|α漢--", "-1.5 ± 0.2"]).unwrap();
        table.push_text(&["x\ny", ""]).unwrap();
        let expected = r"\begin{tabular}{lr}
\toprule
a\_b & n \\
\midrule
{[}\textless{}i\textgreater{}\&50\%\textbar{}$\alpha${[}U+6F22]-{}- & $-$1.5 $\pm$ 0.2 \\
x y & -- \\
\bottomrule
\end{tabular}
";
        assert_eq!(latex(&table), expected);
        let expected = r"| a\_b | n |
| --- | ---: |
| \[&lt;i&gt;&amp;50%\|α漢-- | -1.5 ± 0.2 |
| x y |  |
";
        assert_eq!(markdown(&table), expected);
    }
}
