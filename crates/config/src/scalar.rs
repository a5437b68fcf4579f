//! Checking one written value against its declared type.

use crate::names::{find_name, same_name};
use crate::raw::{Raw, Shape};
use crate::{InputError, Quantity, Type, Value};

pub(crate) fn wrong_type(key: &str, takes: &Type, raw: &Raw) -> InputError {
    raw.origin.error(format!("`{key}` cannot be {}", raw.describe())).help(format!("write {takes}"))
}

/// Text counts too, because shorthands and `--set` have nothing else.
pub(crate) fn real(raw: &Raw) -> Option<f64> {
    let number = match &raw.shape {
        Shape::Integer(number) => *number as f64,
        Shape::Real(number) => *number,
        Shape::Text(text) => text.trim().parse().ok()?,
        _ => return None,
    };
    // Adding zero turns -0 into 0.
    number.is_finite().then_some(number + 0.0)
}

pub(crate) fn integer(raw: &Raw) -> Option<i64> {
    let exact = match &raw.shape {
        Shape::Integer(number) => Some(*number),
        Shape::Text(text) => text.trim().parse().ok(),
        _ => None,
    };
    exact.or_else(|| {
        real(raw)
            .filter(|number| number.fract() == 0.0 && number.abs() <= 2f64.powi(53))
            .map(|number| number as i64)
    })
}

pub(crate) fn text(raw: &Raw) -> Option<String> {
    match &raw.shape {
        Shape::Text(text) => Some(text.clone()),
        Shape::Integer(number) => Some(number.to_string()),
        Shape::Real(number) => Some(number.to_string()),
        Shape::Bool(flag) => Some(flag.to_string()),
        _ => None,
    }
}

pub(crate) fn check(key: &str, takes: &Type, raw: &Raw) -> Result<Value, InputError> {
    let is = |name: &str| text(raw).is_some_and(|text| same_name(&text, name));
    let value = match takes {
        Type::Bool => (is("true") || is("false")).then(|| Value::Bool(is("true"))),
        Type::Integer(min, max) => {
            integer(raw).filter(|number| (min..=max).contains(&number)).map(Value::Integer)
        }
        Type::Real(min, max) => {
            real(raw).filter(|number| (min..=max).contains(&number)).map(Value::Real)
        }
        Type::Quantity(quantity) => {
            text(raw).and_then(|text| quantity.parse(&text)).map(|number| {
                if *quantity == Quantity::Bytes {
                    Value::Integer(number as i64)
                } else {
                    Value::Real(number)
                }
            })
        }
        Type::CountOrAll if is("all") => Some(Value::Text("all".into())),
        Type::CountOrAll => integer(raw).filter(|&count| count >= 1).map(Value::Integer),
        Type::Choice(names) => {
            let found = text(raw).map(|name| find_name(&name, names.iter().copied())).transpose();
            let unknown = |advice| wrong_type(key, takes, raw).help(advice);
            found.map_err(unknown)?.map(|index| Value::Text(names[index].into()))
        }
        Type::Text => text(raw).map(|text| Value::Text(text.into())),
        Type::Nodes => Some(Value::Text(nodes(key, raw)?.into())),
        _ => None,
    };
    value.ok_or_else(|| wrong_type(key, takes, raw))
}

/// Addresses stay text until there is a network to read them on.
fn nodes(key: &str, raw: &Raw) -> Result<String, InputError> {
    let item = |item: &Raw| match &item.shape {
        Shape::Text(text) => Ok(text.clone()),
        Shape::Integer(address) if *address >= 0 => Ok(address.to_string()),
        _ => Err(wrong_type(key, &Type::Nodes, item)
            .help("write whole addresses such as [0, 3, \"8-15\"], and alpha.beta in quotes")),
    };
    match &raw.shape {
        Shape::List(items) => Ok(items.iter().map(item).collect::<Result<Vec<_>, _>>()?.join(" ")),
        _ => item(raw),
    }
}
