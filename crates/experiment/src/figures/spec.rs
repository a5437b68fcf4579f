//! `[[plot]]` tables.

use cubenet_plot::{Axis, PlotKind, PlotSpec, Scale};

use crate::input::{Origin, find_name};
use crate::run::Tables;
use crate::{FromValue, InputError, Parameter, PointError, Settings, Type, Value};

const KINDS: [(&str, PlotKind); 3] =
    [("line", PlotKind::Line), ("bars", PlotKind::Bars), ("heat-map", PlotKind::HeatMap)];
const SCALES: [(&str, Scale); 5] = [
    ("auto", Scale::Auto),
    ("linear", Scale::Linear),
    ("log", Scale::Log),
    ("powers-of-two", Scale::PowersOfTwo),
    ("log-with-zero", Scale::LogWithZero),
];
const AXIS_KEYS: [[&str; 4]; 3] = [
    ["x_label", "x_scale", "x_min", "x_max"],
    ["y_label", "y_scale", "y_min", "y_max"],
    ["value_label", "value_scale", "value_min", "value_max"],
];

/// One figure of an experiment.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FigureSpec {
    /// The name of its files under `plots/`.
    pub name: String,
    /// `summary`, `results`, or the name of a detail table.
    pub table: String,
    /// What to draw. Swept parameters that it does not mention become series or panels.
    pub plot: PlotSpec,
}

fn choice<T>(options: &[(&'static str, T)]) -> Type {
    Type::Choice(options.iter().map(|option| option.0).collect())
}

fn chosen<T: Copy + Default>(options: &[(&str, T)], name: &str) -> T {
    options.iter().find(|option| option.0 == name).map_or_else(T::default, |option| option.1)
}

impl FigureSpec {
    /// A figure of `y` against `x` from a table.
    pub fn new(name: &str, table: &str, kind: PlotKind, x: &str, y: &[&str]) -> Self {
        let plot = PlotSpec::new(kind, x, y.iter().map(|&column| column.to_owned()).collect());
        Self { name: name.to_owned(), table: table.to_owned(), plot }
    }

    /// The keys of a `[[plot]]` table.
    pub fn parameters() -> Vec<Parameter> {
        let (texts, number) = (|| Type::list(Type::Text), || Type::Real(f64::MIN, f64::MAX));
        let mut keys = vec![
            Parameter::optional(
                "name",
                Type::Text,
                "the name of its files; by default the first y column",
            ),
            Parameter::defaulted("kind", choice(&KINDS), "line", "the kind of figure"),
            Parameter::defaulted(
                "table",
                Type::Text,
                "summary",
                "summary, results, or a table under details/",
            ),
            Parameter::required("x", Type::Text, "the column along the horizontal axis"),
            Parameter::required(
                "y",
                texts(),
                "the columns to draw; in a heat map, the vertical axis",
            ),
            Parameter::optional("y_names", texts(), "the legend's text for each y column"),
            Parameter::optional("value", Type::Text, "the column that colours a heat map"),
            Parameter::optional("series", texts(), "the columns that tell curves or bars apart"),
            Parameter::optional("panel", texts(), "the columns that tell panels apart"),
            Parameter::optional(
                "filter",
                Type::Map(Box::new(texts())),
                "for each column, the values to keep",
            ),
            Parameter::optional("title", Type::Text, "a title above the figure"),
            Parameter::defaulted("width", Type::Real(1.0, 20.0), "3.5", "in inches"),
            Parameter::optional(
                "height",
                Type::Real(1.0, 20.0),
                "in inches; by default what the panels need",
            ),
        ];
        for [label, scale, min, max] in AXIS_KEYS {
            keys.extend([
                Parameter::optional(label, Type::Text, "the label of the axis"),
                Parameter::defaulted(
                    scale,
                    choice(&SCALES),
                    "auto",
                    "how values are spread along it",
                ),
                Parameter::optional(min, number(), "the lowest value shown"),
                Parameter::optional(max, number(), "the highest value shown"),
            ]);
        }
        keys
    }

    /// Reads and checks the tables, so that a wrong column is found before the simulation starts.
    pub(crate) fn read_all(
        list: &Value,
        origin: &Origin,
        tables: &Tables,
    ) -> Result<Vec<(Value, Self)>, InputError> {
        let mut figures: Vec<(Value, Self)> = Vec::new();
        for settings in Vec::<&Settings>::from_value(list).unwrap_or_default() {
            let at = |key: &str| settings.origin(key).or(settings.origin("y")).unwrap_or(origin);
            let mut figure = Self::read(settings).map_err(|error| origin.error(error))?;
            for [_, _, min, max] in AXIS_KEYS {
                if let (Ok(low), Ok(high)) = (settings.get::<f64>(min), settings.get::<f64>(max))
                    && low >= high
                {
                    return Err(at(min).error(format!("`{min}` must be below `{max}`")));
                }
            }
            figure.resolve_columns(tables, &at)?;
            if !settings.is_given("name") {
                figure.name = figure
                    .plot
                    .value
                    .iter()
                    .chain(&figure.plot.y)
                    .next()
                    .cloned()
                    .unwrap_or_default();
            }
            let name = &figure.name;
            let plain = name.chars().all(|c| c.is_alphanumeric() || "-_. ".contains(c));
            if !plain || name.is_empty() || name.len() > 100 || name.starts_with('.') {
                return Err(at("name")
                    .error(format!("`{name}` cannot name a file"))
                    .help("use letters, digits, - and _"));
            }
            if figures.iter().any(|(_, earlier)| earlier.name.eq_ignore_ascii_case(name)) {
                if settings.is_given("name") {
                    return Err(at("name").error(format!("two plots are called `{name}`")));
                }
                figure.name = format!("{name}-{}", figures.len() + 1);
            }
            figures.push((Value::Table(settings.clone().into()), figure));
        }
        Ok(figures)
    }

    fn read(settings: &Settings) -> Result<Self, PointError> {
        let list = |key: &str| settings.optional::<Vec<String>>(key).map(Option::unwrap_or_default);
        let mut plot = PlotSpec::new(
            chosen(&KINDS, settings.get("kind")?),
            settings.get::<&str>("x")?,
            list("y")?,
        );
        (plot.y_names, plot.series, plot.panel) =
            (list("y_names")?, list("series")?, list("panel")?);
        (plot.value, plot.title) = (settings.optional("value")?, settings.optional("title")?);
        if let Some(filter) = settings.optional::<&Settings>("filter")? {
            plot.filter = filter
                .iter()
                .map(|(column, _)| Ok((column.to_owned(), filter.get(column)?)))
                .collect::<Result<_, PointError>>()?;
        }
        plot.style.width_pt = 72.0 * settings.get::<f64>("width")?;
        plot.style.height_pt = settings.optional::<f64>("height")?.map(|inches| 72.0 * inches);
        let axes: [&mut Axis; 3] = [&mut plot.x_axis, &mut plot.y_axis, &mut plot.value_axis];
        for (axis, [label, scale, min, max]) in axes.into_iter().zip(AXIS_KEYS) {
            (axis.label, axis.scale) =
                (settings.optional(label)?, chosen(&SCALES, settings.get(scale)?));
            (axis.min, axis.max) = (settings.optional(min)?, settings.optional(max)?);
        }
        Ok(Self {
            name: settings.optional("name")?.unwrap_or_default(),
            table: settings.get("table")?,
            plot,
        })
    }

    /// Respells the table and the columns as the results spell them.
    fn resolve_columns<'a>(
        &mut self,
        tables: &Tables,
        at: &dyn Fn(&str) -> &'a Origin,
    ) -> Result<(), InputError> {
        let names: Vec<&str> = ["summary", "results"]
            .into_iter()
            .chain(tables.details.iter().map(|table| table.name))
            .collect();
        let unknown =
            |advice| at("table").error(format!("there is no table `{}`", self.table)).help(advice);
        let index = find_name(&self.table, names.iter().copied()).map_err(unknown)?;
        self.table = names[index].to_owned();
        let mut columns = match index {
            0 => tables
                .summary_header()
                .iter()
                .map(|name| name.strip_suffix("_mean").unwrap_or(name).to_owned())
                .collect(),
            1 => tables.results_header(),
            _ => tables.detail_header(&tables.details[index - 2]),
        };
        columns.extend(
            tables
                .parameters
                .iter()
                .filter(|name| !columns.contains(name))
                .cloned()
                .collect::<Vec<_>>(),
        );
        // These can be named, but would crowd the list that an error shows.
        let is_statistic = |name: &&String| {
            index == 0 && ["_count", "_low", "_high"].iter().any(|suffix| name.ends_with(suffix))
        };
        let offered: Vec<&String> = columns.iter().filter(|name| !is_statistic(name)).collect();
        let plot = &mut self.plot;
        let lists = [("y", &mut plot.y), ("series", &mut plot.series), ("panel", &mut plot.panel)];
        let listed =
            lists.into_iter().flat_map(|(key, list)| list.iter_mut().map(move |name| (key, name)));
        let filtered = plot.filter.iter_mut().map(|(name, _)| ("filter", name));
        for (key, name) in [("x", &mut plot.x)]
            .into_iter()
            .chain(plot.value.iter_mut().map(|name| ("value", name)))
            .chain(listed)
            .chain(filtered)
        {
            if !columns.contains(name) {
                let typed = name.strip_suffix("_mean").filter(|_| index == 0).unwrap_or(name);
                let unknown = |advice| {
                    at(key)
                        .error(format!("the table `{}` has no column `{name}`", self.table))
                        .help(advice)
                };
                *name = offered[find_name(typed, offered.iter().map(|column| column.as_str()))
                    .map_err(unknown)?]
                .clone();
            }
        }
        plot.check(&columns).map_err(|error| at("y").error(error))
    }
}
