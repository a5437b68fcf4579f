//! A program that uses every public item of `cubenet`. It passes by compiling, and is never run.
//!
//! Each type has a function that pins its traits, fields, variants and methods. Each trait is
//! implemented by `Least`, with only the required methods, and by `Most`, with all of them.

#![allow(dead_code, clippy::type_complexity, clippy::too_many_arguments)]

use std::cell::Cell;
use std::marker::PhantomData;
use std::sync::MutexGuard;

/// The type has these traits.
macro_rules! implements {
    ($type:ty: $($bound:path),+) => {{
        fn check<T: ?Sized $(+ $bound)+>() {}
        check::<$type>();
    }};
}

/// The struct has these public fields, of exactly these types, and may have more.
macro_rules! fields {
    ($type:ty => $($field:tt: $holds:ty),+) => {
        let _ = |value: &$type| {
            $(let _: std::marker::PhantomData<$holds> = super::type_of(&value.$field);)+
        };
    };
}

/// The struct has these fields and no others, so that a literal builds it.
macro_rules! literal {
    ($name:ident $(<$($life:lifetime),+>)? => $($field:ident: $holds:ty),+) => {
        fields! { $name $(<$($life),+>)? => $($field: $holds),+ }
        let _ = |$($field: $holds),+| $name { $($field),+ };
    };
}

/// The enum has these variants without data, and may have more.
macro_rules! variants {
    ($type:ty: $($variant:ident),+) => {
        $(let _ = |value: &$type| matches!(value, <$type>::$variant);)+
    };
}

mod allocation;
mod experiment;
mod facade;
mod formats;
mod plot;
mod report;
mod routing;
mod simulation;
mod topology;

/// Fields that keep an implementation from being `Sync` or `Send`, so that no trait gains either
/// as a bound.
type OnlySend = PhantomData<Cell<()>>;
type OnlySync = PhantomData<MutexGuard<'static, ()>>;

fn type_of<T>(_: &T) -> PhantomData<T> {
    PhantomData
}
