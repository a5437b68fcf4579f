//! A `[[plot]]` table as JSON, so that results can be redrawn without their experiment.

use serde_json::Value as Json;

use super::{FigureSpec, references};

impl FigureSpec {
    /// The keys that were given, for the manifest of a folder that has copies of the references.
    pub fn to_json(&self) -> Json {
        self.written.given(&mut |file| references::stored_name(file))
    }

    /// The same for results without a folder, whose references stay where they are.
    pub fn to_json_in_place(&self) -> Json {
        self.written.given(&mut |file| {
            std::path::absolute(&file.path).unwrap_or_default().display().to_string()
        })
    }
}
