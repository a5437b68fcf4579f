//! Reading a file that may be gzipped, within limits.

use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::MultiGzDecoder;

/// The most that a file may unpack to.
const MAX_BYTES: u64 = 2 << 30;
/// Logs pack by 5 to 30 times. Past this much, a file that packs far better is refused, without
/// unpacking it all to learn that it is too large.
const TRUSTED_BYTES: u64 = 32 << 20;
const MAX_RATIO: u64 = 200;

/// Counts what is read through it.
pub struct Counted<R>(R, u64);

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&count| self.1 += count as u64)
    }
}

pub enum Unpacked<R> {
    Plain(BufReader<Counted<R>>),
    Packed(Counted<Box<MultiGzDecoder<BufReader<Counted<R>>>>>),
}

impl<R: Read> Unpacked<R> {
    pub(crate) fn new(input: R) -> io::Result<Self> {
        let mut input = BufReader::new(Counted(input, 0));
        Ok(match input.fill_buf()?.starts_with(&[0x1f, 0x8b]) {
            true => Self::Packed(Counted(MultiGzDecoder::new(input).into(), 0)),
            false => Self::Plain(input),
        })
    }
}

impl<R: Read> Read for Unpacked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (count, packed, unpacked) = match self {
            Self::Plain(input) => (input.read(buffer)?, u64::MAX, input.get_ref().1),
            Self::Packed(input) => (input.read(buffer)?, input.0.get_ref().get_ref().1, input.1),
        };
        let problem = if unpacked > MAX_BYTES {
            format!("it unpacks to more than the limit of {} GiB: split it", MAX_BYTES >> 30)
        } else if unpacked > TRUSTED_BYTES && unpacked / MAX_RATIO > packed {
            format!(
                "it unpacks to more than the limit of {MAX_RATIO} times its size: if that is right, unpack it first"
            )
        } else {
            return Ok(count);
        };
        Err(io::Error::new(io::ErrorKind::InvalidData, problem))
    }
}
