//! Measures and wraps text in the embedded font.

use std::sync::LazyLock;

use ttf_parser::Face;

/// The fallbacks are about as wide as DejaVu Sans or narrower, so the layout still holds.
pub(crate) const FAMILY: &str = "DejaVu Sans, Bitstream Vera Sans, Verdana, Arial, sans-serif";
/// Longer than any label that fits a page; bounds the work on a stray cell.
pub(crate) const MAX_CHARS: usize = 400;

static FACE: LazyLock<Face<'static>> =
    LazyLock::new(|| Face::parse(dejavu::sans::regular(), 0).expect("the embedded font is valid"));

/// Text broken into lines. Lengths are in points.
#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub lines: Vec<String>,
    pub width: f64,
    pub height: f64,
    pub splits_words: bool,
    /// Whether text beyond [`MAX_CHARS`] was dropped.
    pub shortened: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Font {
    pub size: f64,
}

impl Font {
    /// The distance between baselines.
    pub fn line(&self) -> f64 {
        1.2 * self.size
    }

    /// Ignores kerning, which almost always narrows text.
    pub fn width(&self, text: &str) -> f64 {
        let em = FACE.units_per_em();
        let advance =
            |c| FACE.glyph_index(c).and_then(|glyph| FACE.glyph_hor_advance(glyph)).unwrap_or(em);
        text.chars().map(|c| f64::from(advance(c))).sum::<f64>() * self.size / f64::from(em)
    }

    /// Breaks `text` into lines of at most `width`: after spaces and hyphens, or anywhere in a
    /// word that is too long by itself.
    pub fn wrap(&self, text: &str, width: f64) -> Block {
        let (text, shortened) = printable(text);
        let fits =
            |line: &str, more: &str| self.width(line) + self.width(more.trim_end()) <= width + 1e-6;
        let (mut lines, mut line, mut splits_words) = (Vec::new(), String::new(), false);
        for word in text.split_inclusive([' ', '-', '_', '/']) {
            let pieces: Vec<&str> = if fits("", word) {
                vec![word]
            } else {
                splits_words = true;
                word.split_inclusive(|_| true).collect()
            };
            for piece in pieces {
                if !line.is_empty() && piece != " " && !fits(&line, piece) {
                    lines.push(line.trim_end().to_owned());
                    line.clear();
                }
                line.push_str(piece);
            }
        }
        if !line.is_empty() {
            lines.push(line);
        }
        let width = lines.iter().map(|line| self.width(line)).fold(0.0, f64::max);
        Block { width, height: lines.len() as f64 * self.line(), lines, splits_words, shortened }
    }
}

pub(crate) fn has_glyph(c: char) -> bool {
    FACE.glyph_index(c).is_some()
}

/// Collapses white space as SVG does, and spells out what XML forbids or a reader could not see.
fn printable(text: &str) -> (String, bool) {
    let mut clean = String::new();
    for c in text.chars().take(MAX_CHARS) {
        let reorders = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if c.is_whitespace() {
            if !clean.is_empty() && !clean.ends_with(' ') {
                clean.push(' ');
            }
        } else if c.is_control() || reorders || matches!(c, '\u{fffe}' | '\u{ffff}') {
            clean.extend(c.escape_unicode());
        } else {
            clean.push(c);
        }
    }
    clean.truncate(clean.trim_end().len());
    let shortened = text.chars().nth(MAX_CHARS).is_some();
    if shortened {
        clean.push('…');
    }
    (clean, shortened)
}

#[cfg(test)]
mod tests {
    use super::*;

    const FONT: Font = Font { size: 8.0 };

    #[test]
    fn lines_break_between_words_first() {
        let block = FONT.wrap("share of  all\npairs", FONT.width("share of"));
        assert_eq!(block.lines, ["share of", "all pairs"]);
        assert!(!block.splits_words);
    }

    #[test]
    fn a_long_word_is_split_and_loses_nothing() {
        let word = "hypercube".repeat(5);
        let block = FONT.wrap(&word, 50.0);
        assert!(block.splits_words && block.width <= 50.0);
        assert_eq!(block.lines.concat(), word);
    }
}
