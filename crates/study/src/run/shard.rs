//! One share of an experiment's points.

use std::fmt;
use std::str::FromStr;

use cubenet_config::{InputError, MAX_POINTS};
use serde::{Deserialize, Serialize};

/// Share number `index`, from 0, of `count`. It is written `index/count`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    /// Its number, from 0.
    pub fn index(self) -> u64 {
        self.index
    }

    /// The number of shards.
    pub fn count(self) -> u64 {
        self.count
    }

    /// The number of the shard, of `count`, that runs a point.
    ///
    /// Points are dealt in turn, and each round of dealing starts one shard later. Without that,
    /// 8 shards of a sweep over 8 sizes would give all the largest points to one.
    pub fn owner(point: u64, count: u64) -> u64 {
        let count = count.max(1);
        (point % count + point / count) % count
    }
}

impl FromStr for Shard {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let numbers =
            text.split_once('/').map(|(index, count)| (index.trim().parse(), count.trim().parse()));
        match numbers {
            Some((Ok(index), Ok(count))) if index < count && count <= MAX_POINTS => {
                Ok(Self { index, count })
            }
            _ => Err(InputError::new(format!(
                "write I/N, where I counts from 0 and N is at most {MAX_POINTS}: the three shards are 0/3, 1/3 and 2/3"
            ))),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl TryFrom<String> for Shard {
    type Error = InputError;

    fn try_from(text: String) -> Result<Self, InputError> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}
