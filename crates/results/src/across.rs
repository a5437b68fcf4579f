//! Putting the values of one column side by side.

use std::collections::HashMap;

use cubenet_config::InputError;
use cubenet_study::Error;
use cubenet_table::Table;

use crate::select::push;

/// The most columns of measures side by side.
const MAX_SPREAD: usize = 100;

/// Gives each value of the column `across` its own copy of the measures. `hidden` says what
/// else tells rows apart.
pub(crate) fn spread(
    table: &Table,
    across: &str,
    is_setting: impl Fn(&str) -> bool,
    hidden: &[String],
) -> Result<Table, Error> {
    let names = table.columns();
    let others = (0..names.len()).filter(|&at| names[at] != across);
    let (keys, measures): (Vec<usize>, Vec<usize>) = others.partition(|&at| is_setting(&names[at]));
    let place = names.iter().position(|name| name == across).unwrap_or(0);
    let cells = |row: usize, places: &[usize]| -> Vec<String> {
        places.iter().map(|&at| table.text(row, at).to_owned()).collect()
    };
    let (mut lines, mut values, mut found) =
        (Numbering::default(), Numbering::default(), HashMap::new());
    for row in 0..table.rows() {
        let spot = (lines.number(cells(row, &keys)), values.number(cells(row, &[place])));
        if found.insert(spot, row).is_some() {
            let error = InputError::new(format!("two rows would share a cell across `{across}`"));
            let advice = ["show or filter every swept parameter that tells them apart".to_owned()];
            return Err(error.help([hidden, &advice].concat().join("; ")).into());
        }
    }
    if values.order.len() * measures.len() > MAX_SPREAD || measures.is_empty() {
        let problem =
            format!("spreading `{across}` needs from 1 to {MAX_SPREAD} columns of measures");
        return Err(InputError::new(problem).into());
    }
    let heading = |value: &str, measure: usize| {
        let value = if value.parse::<f64>().is_ok() {
            format!("{across} = {value}")
        } else {
            value.to_owned()
        };
        if measures.len() == 1 { value } else { format!("{}, {value}", names[measure]) }
    };
    let spread = measures
        .iter()
        .flat_map(|&at| values.order.iter().map(move |value| heading(&value[0], at)));
    let mut wide = Table::new(keys.iter().map(|&at| names[at].clone()).chain(spread).collect());
    for (line, mut row) in lines.order.into_iter().enumerate() {
        for (&measure, value) in
            measures.iter().flat_map(|at| (0..values.order.len()).map(move |value| (at, value)))
        {
            let cell = found.get(&(line, value)).map(|&source| table.text(source, measure));
            row.push(cell.unwrap_or("").to_owned());
        }
        push(&mut wide, &row)?;
    }
    Ok(wide)
}

/// Numbers rows of cells by their first appearance.
#[derive(Default)]
struct Numbering {
    order: Vec<Vec<String>>,
    numbers: HashMap<Vec<String>, usize>,
}

impl Numbering {
    fn number(&mut self, cells: Vec<String>) -> usize {
        *self.numbers.entry(cells).or_insert_with_key(|cells| {
            self.order.push(cells.clone());
            self.order.len() - 1
        })
    }
}
