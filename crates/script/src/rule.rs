//! Topologies given as an expression for each port.

use cubenet_topology::Tabulated;

use crate::engine::{MAX_OPERATIONS, Parameters, Script, engine};
use cubenet_text::FormatError;

/// The operations that all ports of all nodes may take together: a few minutes at the worst.
const TOTAL_OPERATIONS: u64 = 1 << 32;

/// A network as scripts. A port's script gets the address `x` and the port's number `p`, and gives
/// the neighbour, or `()` where there is none.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Rule {
    /// Gives the number of nodes.
    pub nodes: String,
    /// A script for each port or, with `degree`, one for all.
    pub ports: Vec<String>,
    /// Gives the number of ports.
    pub degree: Option<String>,
    /// Gives the same number for the members of a cluster.
    pub cluster: Option<String>,
    /// Numbers that all the scripts can use.
    pub parameters: Parameters,
}

impl Rule {
    /// Evaluates every port of every node, once, and checks the result.
    pub fn build(&self) -> Result<Tabulated, FormatError> {
        let mut engine = engine(MAX_OPERATIONS);
        let count = |what: &str, source: &str| {
            let script = Script::compile(&engine, source, [], &self.parameters)?;
            let number = script
                .run(&engine, &mut script.scope(), [])
                .map_err(|problem| FormatError::Invalid(format!("`{what}` failed: {problem}")))?;
            number.and_then(|number| u64::try_from(number).ok()).ok_or_else(|| {
                FormatError::Invalid(format!("`{what}` must give a positive number"))
            })
        };
        let nodes = count("nodes", &self.nodes)?;
        let ports = match (&self.degree, self.ports.len()) {
            (None, listed) => listed as u64,
            (Some(degree), 1) => count("degree", degree)?,
            _ => {
                return Err(FormatError::Invalid(
                    "with `degree`, give one expression in `x` and `p` for all ports".to_owned(),
                ));
            }
        };
        Tabulated::check_size(nodes, ports).map_err(FormatError::invalid)?;
        engine.set_max_operations((TOTAL_OPERATIONS / (nodes * ports)).min(MAX_OPERATIONS));

        let mut constants = self.parameters.clone();
        constants.insert(0, ("nodes".to_owned(), nodes as i64));
        let scripts: Vec<Script<2>> = self
            .ports
            .iter()
            .map(|source| Script::compile(&engine, source, ["x", "p"], &constants))
            .collect::<Result<_, _>>()?;
        let table = Tabulated::new(nodes, ports, |node, slots| {
            let mut scope = scripts[0].scope();
            for ((port, slot), script) in (0..).zip(slots).zip(scripts.iter().cycle()) {
                let failed =
                    |problem| format!("the rule of port {port} failed at node {node}: {problem}");
                *slot = script.run(&engine, &mut scope, [node.0 as i64, port]).map_err(failed)?;
            }
            Ok::<_, Box<dyn std::error::Error + Send + Sync>>(())
        })
        .map_err(FormatError::invalid)?;
        let Some(source) = &self.cluster else { return Ok(table) };
        let script = Script::compile(&engine, source, ["x"], &constants)?;
        let mut scope = script.scope();
        let cluster = |node: i64| {
            let found = script
                .run(&engine, &mut scope, [node])
                .and_then(|it| it.ok_or("it gave no number".to_owned()));
            found.map_err(|problem| {
                FormatError::Invalid(format!("`cluster` failed at node {node}: {problem}"))
            })
        };
        Ok(table.with_clusters(
            Some((0..nodes as i64).map(cluster).collect::<Result<_, _>>()?),
            |_, _| None,
        ))
    }
}
