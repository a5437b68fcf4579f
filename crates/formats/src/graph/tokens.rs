//! The words, quoted texts and marks of GML and DOT.

use cubenet_text::excerpt;

use crate::FormatError;

/// What tells the two languages apart.
pub(super) struct Syntax {
    pub(super) marks: &'static [&'static str],
    /// The beginning and the end of each kind of comment.
    pub(super) comments: &'static [(&'static str, &'static str)],
    /// Whether a backslash escapes a quote, and `<...>` is a text too.
    pub(super) has_escapes: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Word(String),
    Quoted(String),
    Mark(&'static str),
    End,
}

pub(super) struct Tokens<'a> {
    syntax: &'a Syntax,
    rest: &'a str,
    /// The next token, and its line.
    pub(super) next: Token,
    pub(super) line: u64,
    lines_read: u64,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str, syntax: &'a Syntax) -> Result<Self, FormatError> {
        let mut tokens = Self { syntax, rest: text, next: Token::End, line: 1, lines_read: 1 };
        tokens.advance()?;
        Ok(tokens)
    }

    fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        self.lines_read +=
            (taken.matches(['\n', '\r']).count() - taken.matches("\r\n").count()) as u64;
        taken
    }

    /// Gives the next token, and moves on.
    pub(super) fn advance(&mut self) -> Result<Token, FormatError> {
        let Syntax { marks, comments, has_escapes } = *self.syntax;
        loop {
            self.take(self.rest.len() - self.rest.trim_start().len());
            let Some((_, end)) = comments.iter().find(|it| self.rest.starts_with(it.0)) else {
                break;
            };
            let found = match *end {
                "\n" => self.rest.find(['\n', '\r']),
                end => self.rest.find(end).map(|at| at + end.len()),
            };
            self.take(found.unwrap_or(self.rest.len()));
        }
        self.line = self.lines_read;
        let mark = |text: &str| marks.iter().copied().find(|mark| text.starts_with(mark));
        let token = match (self.rest.chars().next(), mark(self.rest)) {
            (None, _) => Token::End,
            (_, Some(mark)) => Token::Mark(&mark[..self.take(mark.len()).len()]),
            (Some('"'), _) => Token::Quoted(self.quoted(has_escapes)?),
            (Some('<'), _) if has_escapes => Token::Quoted(self.bracketed()?),
            _ => {
                let ends = |&(at, c): &(usize, char)| {
                    let rest = &self.rest[at..];
                    c.is_whitespace()
                        || c == '"'
                        || mark(rest).is_some()
                        || comments.iter().any(|it| rest.starts_with(it.0))
                };
                let length =
                    self.rest.char_indices().find(ends).map_or(self.rest.len(), |(at, _)| at);
                Token::Word(self.take(length).to_owned())
            }
        };
        Ok(std::mem::replace(&mut self.next, token))
    }

    fn quoted(&mut self, has_escapes: bool) -> Result<String, FormatError> {
        let (mut text, mut chars) = (String::new(), self.rest.char_indices().skip(1));
        while let Some((at, c)) = chars.next() {
            match c {
                '"' => return Ok(text).inspect(|_| _ = self.take(at + 1)),
                '\\' if has_escapes => match chars.next() {
                    Some((_, c @ ('"' | '\\'))) => text.push(c),
                    Some((_, '\n' | '\r')) | None => {}
                    Some((_, c)) => text.extend(['\\', c]),
                },
                _ => text.push(c),
            }
        }
        Err(FormatError::at(self.line, "a quote is never closed"))
    }

    fn bracketed(&mut self) -> Result<String, FormatError> {
        let mut depth = 0;
        let end = self.rest.bytes().position(|byte| {
            depth += i64::from(byte == b'<') - i64::from(byte == b'>');
            depth == 0
        });
        let end = end.ok_or_else(|| FormatError::at(self.line, "a `<` is never closed"))?;
        Ok(self.take(end + 1)[1..end].to_owned())
    }

    /// Moves past a mark if it comes next.
    pub(super) fn skip(&mut self, mark: &'static str) -> Result<bool, FormatError> {
        if self.next == Token::Mark(mark) { self.advance().map(|_| true) } else { Ok(false) }
    }

    /// Moves past a word, in any letter case, if it comes next.
    pub(super) fn keyword(&mut self, keyword: &str) -> Result<bool, FormatError> {
        let is_next = matches!(&self.next, Token::Word(word) if word.eq_ignore_ascii_case(keyword));
        if is_next { self.advance().map(|_| true) } else { Ok(false) }
    }

    /// The word or quoted text that must come next.
    pub(super) fn text(&mut self, wanted: &str) -> Result<String, FormatError> {
        let (Token::Word(text) | Token::Quoted(text)) = self.next.clone() else {
            return Err(self.unexpected(wanted));
        };
        self.advance().map(|_| text)
    }

    pub(super) fn unexpected(&self, wanted: &str) -> FormatError {
        let found = match &self.next {
            Token::Word(text) | Token::Quoted(text) => format!("`{}`", excerpt(text)),
            Token::Mark(mark) => format!("`{mark}`"),
            Token::End => "the end of the file".to_owned(),
        };
        FormatError::at(self.line, format!("{wanted} should come here, and not {found}"))
    }
}
