//! A buffer of many words, end to end, so that routing a batch allocates nothing for each message.

use std::ops::Range;

use cubenet_topology::Port;

/// A list of words, stored end to end.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Words {
    ports: Vec<Port>,
    ends: Vec<usize>,
}

impl Words {
    /// The number of words.
    #[inline]
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there are no words.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// Removes all words and keeps the memory.
    pub fn clear(&mut self) {
        self.ports.clear();
        self.ends.clear();
    }

    /// Appends a word.
    #[inline]
    pub fn push(&mut self, word: &[Port]) {
        self.ports.extend_from_slice(word);
        self.ends.push(self.ports.len());
    }

    /// Appends the word that `write` adds to the end of the buffer, or nothing if it fails.
    #[inline]
    pub fn push_with<E>(
        &mut self,
        write: impl FnOnce(&mut Vec<Port>) -> Result<(), E>,
    ) -> Result<(), E> {
        let start = self.ports.len();
        write(&mut self.ports).inspect_err(|_| self.ports.truncate(start))?;
        self.ends.push(self.ports.len());
        Ok(())
    }

    /// Appends the words that lie end to end in `ports`, given where each ends.
    #[inline]
    pub(crate) fn extend(&mut self, ports: &[Port], ends: &[usize]) {
        let offset = self.ports.len();
        self.ports.extend_from_slice(ports);
        self.ends.extend(ends.iter().map(|end| end + offset));
    }

    /// Appends all of `other`.
    pub fn append(&mut self, other: &Words) {
        self.extend(&other.ports, &other.ends);
    }

    /// Where word `index` lies in [`ports`](Self::ports); empty past the last word.
    #[inline]
    pub fn span(&self, index: usize) -> Range<usize> {
        let Some(&end) = self.ends.get(index) else { return 0..0 };
        index.checked_sub(1).map_or(0, |before| self.ends[before])..end
    }

    /// Where each word lies in [`ports`](Self::ports).
    #[inline]
    pub fn spans(&self) -> impl ExactSizeIterator<Item = Range<usize>> + '_ {
        let mut start = 0;
        self.ends.iter().map(move |&end| std::mem::replace(&mut start, end)..end)
    }

    /// Word `index`; empty past the last word.
    #[inline]
    pub fn word(&self, index: usize) -> &[Port] {
        &self.ports[self.span(index)]
    }

    /// The words in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[Port]> {
        self.spans().map(|span| &self.ports[span])
    }

    /// The ports of all words, end to end.
    #[inline]
    pub fn ports(&self) -> &[Port] {
        &self.ports
    }
}
