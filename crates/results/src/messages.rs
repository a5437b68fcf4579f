//! The table that routing papers print: each message of a traced exchange, with its round and its path.

use std::path::Path;

use cubenet_config::{InputError, find_name};
use cubenet_formats::trace::TraceSetup;
use cubenet_routing::{Direction, Dsp, path};
use cubenet_study::{Columns, Error};
use cubenet_table::Table;
use cubenet_topology::{Hhc, Network, Node};

use crate::select::{push, unknown};
use crate::{Results, Sheet};

pub(crate) const MESSAGES: &str = "messages";
const COLUMNS: [&str; 8] =
    ["point", "replication", "task", "round", "source", "destination", "direction", "path"];

/// For each path, the direction of dSPordering that gives it, if one does. Where both do, the rule that explains
/// all paths decides.
fn directions(fields: &[u32], paths: &[Vec<Node>]) -> Option<Vec<&'static str>> {
    let &[alpha, beta] = fields else { return None };
    let hhc = Hhc::with_address_bits(alpha.checked_add(beta)?).ok()?;
    let network = Network::new(hhc);
    let router = |direction| Dsp::new(&network, direction).ok();
    let routers = [router(Direction::Forward)?, router(Direction::Backward)?];
    let gives = |nodes: &Vec<Node>, side: usize| {
        path(&network, &routers[side], nodes[0], nodes[nodes.len() - 1])
            .is_ok_and(|own| own == *nodes)
    };
    let by_source = |nodes: &Vec<Node>| {
        let mu = hhc.alpha(nodes[0] ^ nodes[nodes.len() - 1].0);
        usize::from(mu >> hhc.beta(nodes[0]) & 1 == 0)
    };
    type Rule<'a> = &'a dyn Fn(&Vec<Node>) -> usize;
    let rules: [Rule; 3] = [&by_source, &|_| 0, &|_| 1];
    let rule = rules
        .into_iter()
        .find(|rule| paths.iter().all(|it| gives(it, rule(it))))
        .unwrap_or(&by_source);
    let name = |nodes| [rule(nodes), 1 - rule(nodes)].into_iter().find(|&side| gives(nodes, side));
    Some(
        paths
            .iter()
            .map(|nodes| name(nodes).map_or("", |side| ["forward", "backward"][side]))
            .collect(),
    )
}

impl Results {
    pub(crate) fn messages(&self, sheet: &Sheet) -> Result<Table, Error> {
        if sheet.across.is_some() || !sheet.derived.is_empty() || sheet.derived.best.is_some() {
            return Err(InputError::new(
                "the table `messages` takes only --columns, --filter and --addresses",
            )
            .into());
        }
        let (own, mut others): (Vec<_>, Vec<_>) =
            sheet.filter.iter().cloned().partition(|it| COLUMNS[2..].contains(&it.0.as_str()));
        let known = Columns::of(self.outline(), "results").map_err(unknown)?;
        others.iter_mut().try_for_each(|(name, _)| known.resolve(name)).map_err(unknown)?;
        self.summary.respell(&mut others);
        let place = |name: &str| {
            find_name(name, COLUMNS.into_iter()).map_err(|advice| {
                unknown((format!("the table `messages` has no column `{name}`"), advice))
            })
        };
        let mut rows = Vec::new();
        for staged in self.staged(&others)?.iter().filter(|it| it.is_traced()) {
            let names = [staged.point.to_string(), staged.replication.to_string()];
            rows.extend(
                self.messages_of(&staged.trace, sheet.in_binary)?
                    .into_iter()
                    .map(|row| [&names[..], &row].concat()),
            );
        }
        for (name, values) in &own {
            let at = place(name)?;
            rows.retain(|row| values.contains(&row[at]));
        }
        let Some(first) = rows.first() else {
            let error = InputError::new("no traced message passes the filter");
            return Err(error.help("run the experiment with `trace = true`").into());
        };
        let is_shown = |&at: &usize| at >= 3 || rows.iter().any(|row| row[at] != first[at]);
        let places: Vec<usize> = match &sheet.columns[..] {
            [] => (0..COLUMNS.len()).filter(is_shown).collect(),
            named => named.iter().map(|name| place(name)).collect::<Result<_, _>>()?,
        };
        let mut table = Table::new(places.iter().map(|&at| COLUMNS[at].to_owned()).collect());
        rows.iter().try_for_each(|row| {
            push(&mut table, &Vec::from_iter(places.iter().map(|&at| &row[at])))
        })?;
        Ok(table)
    }

    /// The cells of each message of one trace, from `task` on.
    fn messages_of(&self, name: &str, in_binary: bool) -> Result<Vec<[String; 6]>, Error> {
        let (trace, damaged) =
            (self.table(name)?, |problem: &str| Error::folder(&self.path.join(name), problem));
        let [Some(task), Some(round), Some(nodes)] =
            ["task", "round", "path"].map(|it| trace.place(it))
        else {
            return Err(damaged(
                "is not the trace of an exchange, so it has no rounds of messages",
            ));
        };
        let read = |row| trace.text(row, nodes).split(' ').map(|it| it.parse().map(Node)).collect();
        let paths: Result<Vec<Vec<Node>>, _> = (0..trace.rows()).map(read).collect();
        let paths = paths.map_err(|_| damaged("has a path that is no list of addresses"))?;
        let beside = Path::new(name).with_extension(TraceSetup::EXTENSION);
        let setup =
            self.file(&beside.to_string_lossy()).ok().and_then(|it| TraceSetup::read(it).ok());
        let fields = setup.unwrap_or_default().fields;
        if in_binary && fields.is_empty() {
            return Err(damaged(
                "was written without the fields of its addresses; run the experiment again",
            ));
        }
        let address =
            |node: &Node| if in_binary { node.in_fields(&fields) } else { node.to_string() };
        let directions = directions(&fields, &paths).unwrap_or_default();
        let cells = |(row, path): (usize, &Vec<Node>)| {
            [
                trace.text(row, task).to_owned(),
                trace.text(row, round).to_owned(),
                address(&path[0]),
                address(&path[path.len() - 1]),
                directions.get(row).copied().unwrap_or_default().to_owned(),
                Vec::from_iter(path.iter().map(address)).join(" → "),
            ]
        };
        Ok(paths.iter().enumerate().map(cells).collect())
    }
}
