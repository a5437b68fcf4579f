//! The built-in mappings of ranks to processors.

use cubenet_config::{About, InputFile, Type, keys};
use cubenet_formats::mapping;
use cubenet_simulation::mapping::{Fitted, Given, Listed, Mapping, Objective, Shuffled};
use serde::Deserialize;

use crate::Registry;

keys! {
    struct FittedKeys {
        /// what the search makes least
        objective: Aim = "seconds" => Type::choice::<Aim>();
    }

    struct FileKeys {
        /// a table with the columns rank and processor
        file: InputFile => Type::File;
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Aim {
    Seconds,
    HopBytes,
}

pub(super) fn register(registry: &mut Registry) {
    registry
        .add::<dyn Mapping>(About::new("given", "the order of the group"), |_| Ok(Box::new(Given)))
        .add::<dyn Mapping>(About::new("random", "a drawn order"), |setup| {
            Ok(Box::new(Shuffled(setup.seed())))
        });
    let about = About::new("fitted", "the result of a search, never worse than given");
    registry.add::<dyn Mapping>(about.with_keys::<FittedKeys>(), |setup| {
        Ok(Box::new(Fitted(match setup.settings.read::<FittedKeys>()?.objective {
            Aim::Seconds => Objective::Seconds,
            Aim::HopBytes => Objective::HopBytes,
        })))
    });
    let about = About::new("file", "the order in a table of yours");
    registry.add::<dyn Mapping>(about.with_keys::<FileKeys>(), |setup| {
        let FileKeys { file } = setup.settings.read()?;
        let (nodes, notes) = file.read(|input| mapping::read(setup.network, input))?;
        notes.iter().for_each(|note| setup.note(format!("{}: {note}", file.name())));
        Ok(Box::new(Listed(nodes)))
    });
}
