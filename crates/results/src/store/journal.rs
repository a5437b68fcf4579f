//! A file that only grows, in frames that can each be told from a torn one.
//!
//! A frame is the length of its payload, its key, its flags, the payload, and a checksum of all that.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::{Duration, Instant};

pub(super) const KEY_BYTES: usize = 32;
const HEAD_BYTES: usize = 8 + KEY_BYTES + 1;
/// The bytes that are read at once.
const WINDOW: u64 = 1 << 15;
const SUM_BYTES: usize = 4;
/// A killed process loses nothing that it wrote. This bounds what a crashed machine loses.
const SYNC_EVERY: Duration = Duration::from_secs(2);

/// The flag of a frame that only its own process sees. It hides no earlier one from later processes.
pub(super) const TRANSIENT: u8 = 0x80;

pub(super) type Key = [u8; KEY_BYTES];

/// Where the latest frame of a key is.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    offset: u64,
    length: u64,
    pub(super) flags: u8,
}

pub(super) struct Journal {
    file: File,
    index: HashMap<Key, Entry>,
    /// The end of the whole frames: now, and when the file was opened.
    end: u64,
    first_end: u64,
    synced: Instant,
    /// Bytes of the file from an offset. Rows are read in nearly the order in which they were written.
    window: (u64, Vec<u8>),
    /// Whether the file's cursor is at `end`.
    is_at_end: bool,
}

impl Journal {
    /// Opens a journal to add to it, and drops whatever follows its last whole frame.
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        let file =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        let journal = Self::scan(file)?;
        journal.file.set_len(journal.end)?;
        Ok(journal)
    }

    /// Indexes the frames, up to the first that is torn or damaged.
    pub(super) fn scan(file: File) -> io::Result<Self> {
        let (size, mut input) = (file.metadata()?.len(), BufReader::with_capacity(1 << 16, &file));
        let (mut index, mut end, mut chunk) = (HashMap::new(), 0, vec![0; 1 << 16]);
        while let Some(room) = (size - end).checked_sub((HEAD_BYTES + SUM_BYTES) as u64) {
            let (mut length, mut key, mut flags, mut sum) =
                ([0; 8], [0; KEY_BYTES], [0], [0; SUM_BYTES]);
            let mut hasher = crc32fast::Hasher::new();
            for field in [&mut length[..], &mut key, &mut flags] {
                input.read_exact(field)?;
                hasher.update(field);
            }
            let length = u64::from_le_bytes(length);
            if length > room {
                break;
            }
            for done in (0..length).step_by(chunk.len()) {
                let part = &mut chunk[..(length - done).min(1 << 16) as usize];
                input.read_exact(part)?;
                hasher.update(part);
            }
            input.read_exact(&mut sum)?;
            if hasher.finalize().to_le_bytes() != sum {
                break;
            }
            let offset = end + HEAD_BYTES as u64;
            if flags[0] & TRANSIENT == 0 {
                index.insert(key, Entry { offset, length, flags: flags[0] });
            }
            end = offset + length + SUM_BYTES as u64;
        }
        Ok(Self {
            file,
            index,
            end,
            first_end: end,
            synced: Instant::now(),
            window: (0, Vec::new()),
            is_at_end: false,
        })
    }

    pub(super) fn entry(&self, key: &Key) -> Option<Entry> {
        self.index.get(key).copied()
    }

    /// In the order of the file.
    pub(super) fn entries(&self) -> Vec<(Key, Entry)> {
        let mut entries: Vec<_> = self.index.iter().map(|(key, entry)| (*key, *entry)).collect();
        entries.sort_unstable_by_key(|(_, entry)| entry.offset);
        entries
    }

    /// Whether an earlier process wrote the frame.
    pub(super) fn is_old(&self, entry: Entry) -> bool {
        entry.offset < self.first_end
    }

    /// Makes all frames so far count as an earlier process's.
    pub(super) fn age(&mut self) {
        self.first_end = self.end;
    }

    pub(super) fn read(&mut self, entry: Entry) -> io::Result<Vec<u8>> {
        let (start, bytes) = &mut self.window;
        if entry.offset < *start || entry.offset + entry.length > *start + bytes.len() as u64 {
            self.is_at_end = false;
            *start = entry.offset.saturating_sub(WINDOW / 8);
            let end = (entry.offset + entry.length.max(WINDOW)).min(self.end);
            let mut fresh = vec![0; (end - *start) as usize];
            bytes.clear();
            self.file.seek(SeekFrom::Start(*start))?;
            self.file.read_exact(&mut fresh)?;
            *bytes = fresh;
        }
        Ok(bytes[(entry.offset - *start) as usize..][..entry.length as usize].to_vec())
    }

    /// A frame that cannot be written whole is overwritten by the next, or dropped on opening.
    pub(super) fn append(&mut self, key: Key, flags: u8, payload: &[u8]) -> io::Result<()> {
        let length = payload.len() as u64;
        let mut frame = [&length.to_le_bytes()[..], &key, &[flags], payload].concat();
        frame.extend(crc32fast::hash(&frame).to_le_bytes());
        if !std::mem::take(&mut self.is_at_end) {
            self.file.seek(SeekFrom::Start(self.end))?;
        }
        self.file.write_all(&frame)?;
        self.is_at_end = true;
        self.index.insert(key, Entry { offset: self.end + HEAD_BYTES as u64, length, flags });
        self.end += frame.len() as u64;
        if self.synced.elapsed() > SYNC_EVERY { self.sync() } else { Ok(()) }
    }

    pub(super) fn sync(&mut self) -> io::Result<()> {
        let synced = self.file.sync_data();
        self.synced = Instant::now();
        synced
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_or_a_changed_byte_costs_only_the_frames_from_there_on() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("rows");
        let mut journal = Journal::open(&path).unwrap();
        let mut ends = Vec::new();
        for row in 0..3 {
            journal.append([row; KEY_BYTES], row, &vec![row; 5 * usize::from(row)]).unwrap();
            ends.push(journal.end as usize);
        }
        let whole = std::fs::read(&path).unwrap();
        for at in 0..whole.len() {
            let mut changed = whole.clone();
            changed[at] ^= 0x40;
            for damaged in [&whole[..at], &changed, &[&whole[..at], &[0; 99]].concat()] {
                std::fs::write(&path, damaged).unwrap();
                Journal::open(&path).unwrap().append([9; KEY_BYTES], 0, b"new").unwrap();
                let mut journal = Journal::open(&path).unwrap();
                let read: Vec<_> = journal
                    .entries()
                    .into_iter()
                    .map(|(_, entry)| journal.read(entry).unwrap())
                    .collect();
                let kept =
                    (0..3u8).filter(|&row| damaged.starts_with(&whole[..ends[usize::from(row)]]));
                let expected: Vec<_> = kept
                    .map(|row| vec![row; 5 * usize::from(row)])
                    .chain([b"new".to_vec()])
                    .collect();
                assert_eq!(read, expected, "{at}");
            }
        }
    }
}
