//! Settings as typed structs. [`keys!`](crate::keys) declares a struct and its parameters together,
//! so that a key's name, default and meaning are each written once, and serde fills the struct.

use serde::de::value::{Error, MapDeserializer, UnitDeserializer};
use serde::de::{self, DeserializeOwned, Visitor};
use serde_json::Value as Json;

use crate::{Parameter, SettingError, Settings, Type, Value};

/// A struct whose fields are declared parameters.
pub trait Keys: DeserializeOwned {
    /// One for each field, in order.
    fn parameters() -> Vec<Parameter>;
}

/// Declares a struct of [`Keys`]. The crate that uses it needs serde with the feature `derive`.
///
/// Each field has its summary as a doc comment, then its Rust type, its default if it has one, and
/// the values that it takes. A key without a default is required unless its type is an `Option`.
///
/// ```
/// use cubenet_config::{Keys, Type, keys};
///
/// keys! {
///     struct Grid {
///         /// the nodes along each side
///         side: u32 => Type::Integer(3, 4096);
///         /// whether the rows wrap round
///         wrap: bool = "true" => Type::Bool;
///     }
/// }
///
/// let [side, wrap] = &Grid::parameters()[..] else { unreachable!() };
/// assert!(side.required && wrap.default == Some("true"));
/// ```
#[macro_export]
macro_rules! keys {
    ($($(#[$meta:meta])* $visibility:vis struct $name:ident {$(
        $(#[doc = $summary:literal])+
        $key:ident: $type:ty $(= $default:literal)? => $takes:expr;
    )*})+) => {$(
        $(#[$meta])*
        #[derive(::serde::Deserialize)]
        // Plugins and nodes are read through their key's name, and not from the field.
        #[allow(dead_code, missing_docs)]
        $visibility struct $name {
            $($visibility $key: $type,)*
        }

        impl $crate::Keys for $name {
            fn parameters() -> Vec<$crate::Parameter> {
                vec![$($crate::Parameter::of_field::<$type>(
                    stringify!($key),
                    $takes,
                    None $(.or(Some($default)))?,
                    concat!($($summary),+).trim_start(),
                ),)*]
            }
        }
    )+};
}

impl Parameter {
    #[doc(hidden)]
    pub fn of_field<T: DeserializeOwned>(
        name: &'static str,
        takes: Type,
        default: Option<&'static str>,
        summary: &'static str,
    ) -> Self {
        let may_be_absent = T::deserialize(UnitDeserializer::<Error>::new()).is_ok();
        Self { name, takes, summary, default, required: default.is_none() && !may_be_absent }
    }
}

impl Settings {
    /// Fills a struct from the keys that it names, and passes over the others.
    ///
    /// A choice can fill an enum, and a file an [`InputFile`](crate::InputFile). A plugin gives its
    /// label, and a list of nodes its text.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, SettingError> {
        T::deserialize(Fields(self)).map_err(|error| {
            SettingError::Failed(format!("a plugin cannot read the keys that it declared: {error}"))
        })
    }
}

/// Hands serde only the keys that a struct names, since a sweep reads each struct for every point.
struct Fields<'a>(&'a Settings);

impl<'de> de::Deserializer<'de> for Fields<'_> {
    type Error = serde_json::Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Self::Error> {
        table(self.0).deserialize_any(visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Self::Error> {
        let named = self.0.iter().filter(|(key, _)| names.contains(key));
        visitor.visit_map(MapDeserializer::new(named.map(|(key, value)| (key, field(value)))))
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

fn table(settings: &Settings) -> Json {
    settings.iter().map(|(key, value)| (key, field(value))).collect()
}

fn field(value: &Value) -> Json {
    match value {
        Value::File(file) => file.parts(),
        Value::List(items) => items.iter().map(field).collect(),
        Value::Table(settings) => table(settings),
        Value::Plugin(plugin) => plugin.label.as_str().into(),
        _ => value.to_json(),
    }
}

impl Type {
    /// A choice among the variants of an enum, as serde names them.
    pub fn choice<T: DeserializeOwned>() -> Self {
        let mut names: &[&str] = &[];
        let _ = T::deserialize(VariantNames(&mut names));
        Self::Choice(names.to_vec())
    }
}

/// A derived `Deserialize` lists its variants when it asks for one. This keeps the list.
struct VariantNames<'a>(&'a mut &'static [&'static str]);

impl<'de> de::Deserializer<'de> for VariantNames<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        Err(de::Error::custom("only the names are wanted"))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        *self.0 = variants;
        self.deserialize_any(visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}
