//! Compiling and running a script in a Rhai engine that has only what a script may use.

use cubenet_text::{FormatError, excerpt};
use cubenet_topology::{Network, Node, Port};
use rhai::packages::{
    ArithmeticPackage, BasicArrayPackage, BasicIteratorPackage, BitFieldPackage, LogicPackage,
    Package,
};
use rhai::{AST, Dynamic, Engine, EvalAltResult, Scope};

use crate::precedence;

/// The most operations of one evaluation.
pub(crate) const MAX_OPERATIONS: u64 = 100_000;
const MAX_SOURCE_BYTES: usize = 1 << 16;

/// Named whole numbers that a script can use.
pub type Parameters = Vec<(String, i64)>;

pub(crate) fn engine(operations: u64) -> Engine {
    let mut engine = Engine::new_raw();
    // Not the core package: it has `sleep`.
    ArithmeticPackage::new().register_into_engine(&mut engine);
    LogicPackage::new().register_into_engine(&mut engine);
    BitFieldPackage::new().register_into_engine(&mut engine);
    BasicIteratorPackage::new().register_into_engine(&mut engine);
    BasicArrayPackage::new().register_into_engine(&mut engine);
    engine
        .set_max_operations(operations)
        .set_max_call_levels(32)
        .set_max_expr_depths(64, 64)
        .set_max_string_size(1024)
        .set_max_array_size(4096)
        .set_max_map_size(256)
        .set_max_variables(256)
        .set_strict_variables(true)
        .disable_symbol("eval")
        // Rhai's own shifts drop bits, and turn round for a negative count. Ours replace them only
        // if operators are looked up like functions.
        .set_fast_operators(false)
        .register_fn("<<", shift_left)
        .register_fn(">>", shift_right)
        .register_fn("<<=", |x: &mut i64, by: i64| shift_left(*x, by).map(|shifted| *x = shifted))
        .register_fn(">>=", |x: &mut i64, by: i64| shift_right(*x, by).map(|shifted| *x = shifted))
        .register_fn("popcount", |x: i64| i64::from(x.count_ones()))
        .register_fn("lowest_bit", |x: i64| if x == 0 { -1 } else { i64::from(x.trailing_zeros()) })
        .register_fn("highest_bit", |x: i64| (x as u64).checked_ilog2().map_or(-1, i64::from));
    engine
}

fn shift_left(x: i64, by: i64) -> Result<i64, Box<EvalAltResult>> {
    let shifted = (0..64).contains(&by).then(|| x << by).filter(|shifted| shifted >> by == x);
    shifted.ok_or_else(|| format!("{x} << {by} overflows, or shifts by a negative count").into())
}

fn shift_right(x: i64, by: i64) -> Result<i64, Box<EvalAltResult>> {
    (0..64)
        .contains(&by)
        .then(|| x >> by)
        .ok_or_else(|| format!("{x} >> {by} must shift by 0 to 63").into())
}

/// An engine whose scripts can ask about a network. A missing link or path is `()`.
fn engine_on(network: &Network) -> Engine {
    let (mut engine, links, working) = (engine(MAX_OPERATIONS), network.clone(), network.clone());
    let node = |network: &Network, address: i64| network.node(address.try_into().ok()?).ok();
    engine.register_fn("neighbor", move |x: i64, port: i64| {
        let next = node(&links, x)
            .zip(port.try_into().ok())
            .and_then(|(x, port)| links.neighbor(x, Port(port)));
        next.map_or(Dynamic::UNIT, |next| Dynamic::from_int(next.0 as i64))
    });
    engine.register_fn("works", move |a: i64, b: i64| {
        node(&working, a)
            .zip(node(&working, b))
            .is_some_and(|(a, b)| working.port_to(a, b).is_some())
    });
    for (name, network) in [("distance", network), ("intact_distance", network.intact())] {
        let network = network.clone();
        engine.register_fn(name, move |a: i64, b: i64| -> Result<Dynamic, Box<EvalAltResult>> {
            let metric = network.metric().map_err(|error| error.to_string())?;
            let ends = node(&network, a).zip(node(&network, b));
            let distance = ends.and_then(|(a, b)| metric.distance(a, b));
            Ok(distance.map_or(Dynamic::UNIT, |hops| Dynamic::from_int(hops.into())))
        });
    }
    engine
}

/// A compiled script, and the names of the values that each evaluation is given.
pub(crate) struct Script<const N: usize> {
    ast: AST,
    inputs: [&'static str; N],
    constants: Scope<'static>,
}

impl<const N: usize> Script<N> {
    pub(crate) fn compile(
        engine: &Engine,
        source: &str,
        inputs: [&'static str; N],
        constants: &[(String, i64)],
    ) -> Result<Self, FormatError> {
        let invalid = |problem: String| {
            FormatError::Invalid(format!("in `{}`: {problem}", excerpt(source.trim())))
        };
        if source.len() > MAX_SOURCE_BYTES {
            return Err(invalid(format!("a script may be at most {MAX_SOURCE_BYTES} bytes long")));
        }
        let mut scope = Scope::new();
        for (name, value) in constants {
            if inputs.contains(&name.as_str()) || scope.contains(name) {
                return Err(invalid(format!(
                    "`{name}` cannot name a parameter: the script has it already"
                )));
            }
            scope.push_constant(name.as_str(), *value);
        }
        let mut script = Self { ast: AST::empty(), inputs, constants: scope };
        script.ast = engine.compile_with_scope(&script.scope(), source).map_err(|error| {
            let names: Vec<&str> =
                inputs.into_iter().chain(constants.iter().map(|(name, _)| name.as_str())).collect();
            invalid(format!(
                "{error}; the script can use {}",
                if names.is_empty() { "numbers".to_owned() } else { names.join(", ") }
            ))
        })?;
        precedence::check(source).map_err(invalid)?;
        Ok(script)
    }

    /// Room for the inputs, which [`run`](Self::run) can reuse.
    pub(crate) fn scope(&self) -> Scope<'static> {
        let mut scope = self.constants.clone();
        self.inputs.iter().for_each(|&name| {
            scope.push(name, 0i64);
        });
        scope
    }

    /// The number that the script gives, or `None` for `()`.
    pub(crate) fn run(
        &self,
        engine: &Engine,
        scope: &mut Scope,
        values: [i64; N],
    ) -> Result<Option<i64>, String> {
        scope.rewind(self.constants.len() + N);
        for (name, value) in self.inputs.into_iter().zip(values) {
            scope.get_mut(name).into_iter().for_each(|slot| *slot = Dynamic::from_int(value));
        }
        match engine.eval_ast_with_scope::<Dynamic>(scope, &self.ast) {
            Ok(value) if value.is_unit() => Ok(None),
            Ok(value) => value
                .as_int()
                .map(Some)
                .map_err(|kind| format!("it gives a value of type {kind}, not a whole number")),
            Err(error)
                if matches!(error.unwrap_inner(), EvalAltResult::ErrorTooManyOperations(_)) =>
            {
                Err(format!(
                    "it passed the limit of {} operations: does it loop for ever?",
                    engine.max_operations()
                ))
            }
            Err(error) => Err(error.to_string()),
        }
    }
}

/// Compiles a script that can ask about a network, and knows its `nodes`, `processors` and `ports`.
pub(crate) fn compile_on<const N: usize>(
    network: &Network,
    source: &str,
    inputs: [&'static str; N],
    parameters: &Parameters,
) -> Result<(Engine, Script<N>), FormatError> {
    let facts = [("nodes", network.nodes() as i64), ("ports", network.ports().into())];
    let facts = facts.into_iter().map(|(name, value)| (name.to_owned(), value));
    // A script that has a parameter of this name keeps it.
    let processors = ("processors".to_owned(), network.processors() as i64);
    let facts =
        facts.chain(Some(processors).filter(|fact| parameters.iter().all(|own| own.0 != fact.0)));
    let constants: Parameters = facts.chain(parameters.iter().cloned()).collect();
    let engine = engine_on(network);
    let script = Script::compile(&engine, source, inputs, &constants)?;
    Ok((engine, script))
}

pub(crate) fn address(network: &Network, answer: Option<i64>) -> Option<Node> {
    network.node(answer?.try_into().ok()?).ok()
}
