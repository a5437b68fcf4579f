//! The processor of each rank, as a point of a program or a collective placed them.

use cubenet_config::InputError;
use cubenet_study::Error;

use crate::Results;

const TABLE: &str = "mapping";

impl Results {
    /// The processors by rank, in the first replication. `point` may be left out if there is only one.
    pub fn mapping(&self, point: Option<u64>) -> Result<Vec<u64>, Error> {
        let points = self.summary.points();
        let point = point.or((points == 1).then_some(0)).ok_or_else(|| {
            InputError::new(format!("there are {points} points")).help(
                "choose one with --point; `cubenet table DIR --columns point,mapping` lists them",
            )
        })?;
        if point >= points as u64 {
            return Err(InputError::new(format!("there is no point {point}"))
                .help(format!("the points run from 0 to {}", points - 1))
                .into());
        }
        let none = || {
            InputError::new(format!("point {point} has no mapping"))
                .help("a program has one, and so has a collective with the key `mapping`")
        };
        if self.outline().header(TABLE).is_empty() {
            return Err(none().into());
        }
        let rows = self.select(
            TABLE,
            vec!["processor".to_owned()],
            &[("point".to_owned(), vec![point.to_string()])],
        )?;
        let processors: Option<Vec<u64>> =
            (0..rows.rows()).map(|row| rows.text(row, 0).parse().ok()).collect();
        Ok(processors.filter(|processors| !processors.is_empty()).ok_or_else(none)?)
    }
}
