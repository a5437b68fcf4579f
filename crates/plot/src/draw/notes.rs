//! The record of what a figure leaves out.

/// Notes in the order they arose, each at most once.
#[derive(Default)]
pub(crate) struct Notes(Vec<String>);

impl Notes {
    pub fn add(&mut self, note: String) {
        if !self.0.contains(&note) {
            self.0.push(note);
        }
    }

    /// Adds "`what`: 3 `thing`s", unless the count is zero.
    pub fn count(&mut self, what: &str, count: usize, thing: &str) {
        if count > 0 {
            let plural = if count == 1 { "" } else { "s" };
            self.add(format!("{what}: {count} {thing}{plural}"));
        }
    }

    pub fn into_vec(self) -> Vec<String> {
        self.0
    }
}
