//! A schedule that a user gives as a script. The script names the destination of each source in each round.

use cubenet_simulation::exchange::{
    Exchange, ExchangeError, RoundTable, Schedule, Sender, Task, Timetable,
};
use cubenet_topology::Network;
use rhai::Engine;

use crate::engine::{Parameters, Script, compile_on};
use cubenet_text::FormatError;

/// Asks a script for the rank of the destination that a source sends to in a round, or `()` if it
/// idles. The script gets the `round`, the source's `rank`, and its `task` and that task's `k`.
pub struct ScriptSchedule {
    engine: Engine,
    partner: Script<4>,
    rounds: Script<1>,
}

impl ScriptSchedule {
    /// Compiles the script, and a second one that gives the number of `rounds` of a task from its `k`.
    pub fn new(
        network: &Network,
        source: &str,
        rounds: &str,
        parameters: &Parameters,
    ) -> Result<Self, FormatError> {
        let (engine, partner) =
            compile_on(network, source, ["round", "rank", "task", "k"], parameters)?;
        let (_, rounds) = compile_on(network, rounds, ["k"], parameters)?;
        Ok(Self { engine, partner, rounds })
    }

    /// The number of rounds of each task.
    fn rounds(&self, exchange: &Exchange) -> Result<Vec<u64>, ExchangeError> {
        let mut scope = self.rounds.scope();
        let of_task = |task: &Task| {
            let failed = |problem: String| {
                ExchangeError::Other(format!("`rounds` failed at k = {}: {problem}", task.k()))
            };
            let answer =
                self.rounds.run(&self.engine, &mut scope, [task.k() as i64]).map_err(failed)?;
            answer
                .and_then(|count| count.try_into().ok())
                .ok_or_else(|| failed("it must give a whole number from 0".to_owned()))
        };
        exchange.tasks().iter().map(of_task).collect()
    }
}

impl Schedule for ScriptSchedule {
    fn timetable<'a>(&self, exchange: &Exchange<'a>) -> Result<Timetable<'a>, ExchangeError> {
        let (rounds, mut scope) = (self.rounds(exchange)?, self.partner.scope());
        let partner = |round: u64, Sender { task, rank, .. }: Sender| {
            if round >= rounds[task] {
                return Ok(None);
            }
            let failed = |problem: String| {
                ExchangeError::Other(format!(
                    "the schedule's script failed in round {round}, at rank {rank} of task {task}: {problem}"
                ))
            };
            let inputs =
                [round as i64, rank as i64, task as i64, exchange.tasks()[task].k() as i64];
            let answer = self.partner.run(&self.engine, &mut scope, inputs).map_err(failed)?;
            let as_rank = |rank: i64| {
                rank.try_into().map_err(|_| {
                    failed(format!("it gives {rank}, and ranks count from 0; give () to idle"))
                })
            };
            answer.map(as_rank).transpose()
        };
        let table = RoundTable::new(exchange, rounds.iter().copied().max().unwrap_or(0), partner)?;
        Ok(Timetable::Rounds(Box::new(table)))
    }
}
