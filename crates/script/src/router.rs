//! A router that a user gives as a script. The script names the next node, and is called for each hop.

use cubenet_routing::{RouteError, Router};
use cubenet_topology::{Network, Node, Port};
use rhai::Engine;

use crate::engine::{Parameters, Script, address, compile_on};
use cubenet_text::FormatError;

/// The longest path that a script may take, however large the network.
const MAX_HOPS: u64 = 10_000;

/// Asks a script for the next node. It gets the present node `x`, the `source`, the `destination`,
/// and the `hops` made so far. It drops the message by giving `()`.
pub struct ScriptRouter {
    engine: Engine,
    script: Script<4>,
    /// A script that takes a dead link has not gone wrong. Its message is not delivered.
    intact: Network,
}

impl ScriptRouter {
    /// Compiles the script.
    pub fn new(
        network: &Network,
        source: &str,
        parameters: &Parameters,
    ) -> Result<Self, FormatError> {
        let (engine, script) =
            compile_on(network, source, ["x", "source", "destination", "hops"], parameters)?;
        Ok(Self { engine, script, intact: network.intact().clone() })
    }
}

impl Router for ScriptRouter {
    fn route(
        &self,
        source: Node,
        destination: Node,
        word: &mut Vec<Port>,
    ) -> Result<(), RouteError> {
        let (mut scope, mut at, limit) =
            (self.script.scope(), source, MAX_HOPS.min(4 * self.intact.nodes().min(MAX_HOPS)));
        let failed = |at: Node, problem: String| {
            RouteError::Other(format!(
                "the router's script failed at node {at}, going from {source} to {destination}: {problem}"
            ))
        };
        for hops in 0.. {
            if at == destination {
                break;
            }
            if hops == limit {
                return Err(failed(
                    at,
                    format!("it has not arrived after {limit} hops: does it go round in circles?"),
                ));
            }
            let answer = self
                .script
                .run(
                    &self.engine,
                    &mut scope,
                    [at.0, source.0, destination.0, hops].map(|value| value as i64),
                )
                .map_err(|problem| failed(at, problem))?;
            let answer = answer.ok_or(RouteError::Dropped { from: source, to: destination })?;
            let step = address(&self.intact, Some(answer))
                .and_then(|next| Some((self.intact.port_to(at, next)?, next)));
            let (port, next) = step.ok_or_else(|| {
                let neighbors: Vec<String> =
                    self.intact.neighbors(at).take(12).map(|(_, next)| next.to_string()).collect();
                failed(
                    at,
                    format!(
                        "it gives {answer}, which is not a neighbour ({})",
                        neighbors.join(", ")
                    ),
                )
            })?;
            word.push(port);
            at = next;
        }
        Ok(())
    }
}
