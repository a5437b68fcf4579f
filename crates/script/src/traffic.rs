//! A traffic pattern that a user gives as a script. The script names the destination of each packet.

use std::sync::OnceLock;

use cubenet_packets::traffic::{Traffic, TrafficError};
use cubenet_topology::{MAX_TABLE_NODES, Network, Node};
use rhai::Engine;

use crate::engine::{Parameters, Script, address, compile_on};
use cubenet_text::FormatError;

/// Asks a script for a destination. It gets the source `x`, and 63 `random` bits.
pub struct ScriptTraffic {
    engine: Engine,
    script: Script<2>,
    network: Network,
    random: bool,
    /// By source, if the script draws nothing.
    answers: Vec<OnceLock<Option<i64>>>,
}

impl ScriptTraffic {
    /// Compiles the script.
    pub fn new(
        network: &Network,
        source: &str,
        parameters: &Parameters,
    ) -> Result<Self, FormatError> {
        let (engine, script) = compile_on(network, source, ["x", "random"], parameters)?;
        let random = source.contains("random");
        let kept = Some(network.processors()).filter(|&all| !random && all <= MAX_TABLE_NODES);
        let answers = vec![OnceLock::new(); kept.unwrap_or(0) as usize];
        Ok(Self { engine, script, network: network.clone(), random, answers })
    }

    fn ask(&self, source: Node, draw: u64) -> Result<Option<i64>, String> {
        let kept = self.answers.get(source.index());
        if let Some(&answer) = kept.and_then(OnceLock::get) {
            return Ok(answer);
        }
        let inputs = [source.0 as i64, (draw >> 1) as i64];
        let answer = self.script.run(&self.engine, &mut self.script.scope(), inputs)?;
        Ok(kept.map_or(answer, |kept| *kept.get_or_init(|| answer)))
    }
}

impl Traffic for ScriptTraffic {
    fn destination(&self, source: Node, draw: u64) -> Result<Node, TrafficError> {
        let failed = |problem: String| {
            TrafficError(format!("the traffic script failed at node {source}: {problem}"))
        };
        match self.ask(source, draw).map_err(failed)? {
            None => Ok(source),
            Some(answer) => address(&self.network, Some(answer))
                .filter(|node| node.0 < self.network.processors())
                .ok_or_else(|| {
                    failed(format!(
                        "it gives {answer}, and addresses run from 0 to {}",
                        self.network.processors() - 1
                    ))
                }),
        }
    }

    fn is_silent(&self, source: Node, draw: u64) -> bool {
        self.ask(source, draw) == Ok(None)
    }

    fn is_random(&self) -> bool {
        self.random
    }
}
