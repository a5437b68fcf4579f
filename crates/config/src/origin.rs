//! Where a value was written, and errors that show the place.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

#[derive(Debug)]
struct Source {
    name: String,
    text: String,
    /// What paths in the text are relative to.
    folder: PathBuf,
}

/// Where something was written: a part of a file or of a command-line argument.
#[derive(Clone, Debug)]
pub struct Origin {
    source: Arc<Source>,
    span: Range<usize>,
}

impl Origin {
    pub(crate) fn file(path: &Path, text: String) -> Self {
        let folder = path.parent().unwrap_or(Path::new("")).to_owned();
        Self {
            span: 0..0,
            source: Arc::new(Source { name: path.display().to_string(), text, folder }),
        }
    }

    pub(crate) fn argument(text: &str) -> Self {
        let source = Source {
            name: "command line".to_owned(),
            text: text.to_owned(),
            folder: PathBuf::new(),
        };
        Self { span: 0..text.len(), source: Arc::new(source) }
    }

    /// Another part of the same source.
    pub(crate) fn at(&self, span: Range<usize>) -> Self {
        Self { source: self.source.clone(), span }
    }

    pub(crate) fn source_text(&self) -> &str {
        &self.source.text
    }

    pub(crate) fn resolve(&self, path: &str) -> PathBuf {
        let exact = self.source.folder.join(path);
        // A file written on Windows has backslashes in its paths.
        if exact.exists() { exact } else { self.source.folder.join(path.replace('\\', "/")) }
    }

    /// An error that shows this place.
    pub fn error(&self, message: impl ToString) -> InputError {
        InputError { message: message.to_string(), help: None, origin: Some(self.clone()) }
    }
}

/// Bad input. Its `Display` shows the file, line and column, the line itself, and what would work.
#[derive(Clone, Debug)]
pub struct InputError {
    message: String,
    help: Option<String>,
    origin: Option<Origin>,
}

impl InputError {
    /// An error with no place to point at.
    pub fn new(message: impl ToString) -> Self {
        Self { message: message.to_string(), help: None, origin: None }
    }

    /// Adds what would work.
    pub fn help(self, help: impl ToString) -> Self {
        Self { help: Some(help.to_string()), ..self }
    }

    /// Points at `origin` if it has no place yet.
    pub fn or_at(self, origin: &Origin) -> Self {
        Self { origin: self.origin.or_else(|| Some(origin.clone())), ..self }
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let snippet = self.origin.as_ref().map(|Origin { source, span }| {
            let span = source.text.floor_char_boundary(span.start)
                ..source.text.ceil_char_boundary(span.end);
            Snippet::source(&source.text)
                .path(&source.name)
                .annotation(AnnotationKind::Primary.span(span))
        });
        let help = self.help.as_ref().map(|help| Level::HELP.message(help));
        let report =
            Level::ERROR.no_name().primary_title(&self.message).elements(snippet).elements(help);
        f.write_str(Renderer::plain().render(&[report]).trim_end())
    }
}

impl std::error::Error for InputError {}
