//! From a `[[plot]]` table to a checked figure.

use cubenet_plot::{Axis, PlotError, PlotKind, PlotSpec, Preset};
use cubenet_report::{Picture, Show};
use cubenet_topology::Node;

use super::keys::{AXIS_KEYS, KINDS, LEGENDS, SCALES, applies, chosen};
use super::pictures::OF_POINT;
use super::references;
use crate::folder::Manifest;
use crate::input::Origin;
use crate::results::{Columns, SCENE_COLUMN};
use crate::{FromValue, InputError, PointError, Settings, Value};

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
    /// Set for a picture of a point's network or schedule, which takes only the filter, the labels
    /// and the style from `plot`.
    pub(crate) show: Option<Show>,
    pub(super) route: Option<(Node, Node)>,
    /// Whether saturated and deadlocked rows are marked without being asked for.
    pub(super) marks_verdicts: bool,
    /// What reading it passed over.
    pub(super) notes: Vec<String>,
    /// The table as it was written.
    pub(super) written: Settings,
}

impl FigureSpec {
    /// A figure of `y` against `x` from a table.
    pub fn new(name: &str, table: &str, kind: PlotKind, x: &str, y: &[&str]) -> Self {
        Self {
            name: name.to_owned(),
            table: table.to_owned(),
            plot: PlotSpec::new(kind, x, y.iter().map(|&column| column.to_owned()).collect()),
            show: None,
            route: None,
            marks_verdicts: true,
            notes: Vec::new(),
            written: Settings::default(),
        }
    }

    /// A picture of each point whose network is stored.
    pub(crate) fn picture(name: &str, show: Show) -> Self {
        Self { show: Some(show), ..Self::new(name, "results", PlotKind::Line, "point", &["point"]) }
    }

    pub(super) fn as_picture(&self) -> Option<Picture> {
        let (mut picture, plot) = (Picture::default(), self.plot.clone());
        (picture.show, picture.title, picture.style) = (self.show?, plot.title, plot.style);
        (picture.x_axis, picture.value_axis) = (plot.x_axis, plot.value_axis);
        Some(picture)
    }

    /// Reads and checks the tables, so that a wrong column is found before the simulation starts.
    pub(crate) fn read_all(
        list: &Value,
        origin: &Origin,
        manifest: &Manifest,
    ) -> Result<Vec<Self>, InputError> {
        let mut figures: Vec<Self> = Vec::new();
        for settings in Vec::<&Settings>::from_value(list).unwrap_or_default() {
            let anywhere = settings.iter().find_map(|(key, _)| settings.origin(key));
            let at = |key: &str| settings.origin(key).or(anywhere).unwrap_or(origin);
            let mut figure = Self::read(settings)
                .map_err(|error| at(error.key().unwrap_or("kind")).error(&error))?;
            figure.resolve_columns(manifest, &at)?;
            references::read(&mut figure, &manifest.parameters)?;
            figure.check(manifest, &at)?;
            if !settings.is_given("name") {
                figure.name = figure.default_name();
            }
            let name = &figure.name;
            let plain = name.chars().all(|c| c.is_alphanumeric() || "-_. ".contains(c));
            if !plain || name.is_empty() || name.len() > 100 || name.starts_with('.') {
                return Err(at("name")
                    .error(format!("`{name}` cannot name a file"))
                    .help("use letters, digits, - and _"));
            }
            if name.to_lowercase().contains(OF_POINT) {
                return Err(at("name").error(format!(
                    "names with `{OF_POINT}` are kept for pictures of several points"
                )));
            }
            while figures.iter().any(|earlier| earlier.name.eq_ignore_ascii_case(&figure.name)) {
                if settings.is_given("name") {
                    return Err(at("name").error(format!("two plots are called `{}`", figure.name)));
                }
                figure.name = format!("{}-{}", figure.name, figures.len() + 1);
            }
            figures.push(figure);
        }
        Ok(figures)
    }

    fn default_name(&self) -> String {
        let plot = &self.plot;
        match self.show {
            Some(Show::SpaceTime) => "space-time".to_owned(),
            Some(_) => "network".to_owned(),
            None if plot.kind == PlotKind::Distribution => plot.x.clone(),
            None => plot.value.iter().chain(&plot.y).next().cloned().unwrap_or_default(),
        }
    }

    fn read(settings: &Settings) -> Result<Self, PointError> {
        let fail = |key: &str, problem: String| PointError::skipped(problem).about(key);
        let list = |key: &str| settings.optional::<Vec<String>>(key).map(Option::unwrap_or_default);
        let by_column = |key: &str| -> Result<Vec<(String, Vec<String>)>, PointError> {
            let Some(table) = settings.optional::<&Settings>(key)? else { return Ok(Vec::new()) };
            table.iter().map(|(column, _)| Ok((column.to_owned(), table.get(column)?))).collect()
        };
        let kind: &str = settings.get("kind")?;
        if let Some((key, _)) =
            settings.iter().find(|(key, _)| settings.is_given(key) && !applies(key, kind))
        {
            return Err(fail(key, format!("`{key}` has no meaning in a {kind} plot: remove it")));
        }
        let name = settings.optional("name")?.unwrap_or_default();
        let mut figure = match chosen(KINDS, kind).flatten() {
            Some(kind) => Self::new(name, settings.get("table")?, kind, settings.get("x")?, &[]),
            None => {
                let show = settings.optional("show")?.unwrap_or(kind);
                Self::picture(name, chosen(Show::ALL, show).unwrap_or_default())
            }
        };
        let plot = &mut figure.plot;
        if figure.show.is_none() {
            plot.y = if kind == "distribution" { list("y")? } else { settings.get("y")? };
        }
        (plot.y_names, plot.series, plot.panel) =
            (list("y_names")?, list("series")?, list("panel")?);
        (plot.value, plot.title) = (settings.optional("value")?, settings.optional("title")?);
        plot.cumulative = settings.optional("cumulative")?.unwrap_or(false);
        (plot.bin_width, plot.filter) = (settings.optional("bin_width")?, by_column("filter")?);
        for (old, new) in
            settings.optional::<&Settings>("rename")?.iter().flat_map(|table| table.iter())
        {
            plot.rename.push((old.to_owned(), new.to_string()));
        }
        let mut marks = by_column("mark")?;
        (plot.mark, figure.marks_verdicts) = (marks.pop(), !settings.is_given("mark"));
        if !marks.is_empty() {
            return Err(fail("mark", "`mark` takes one column".to_owned()));
        }

        let style = &mut plot.style;
        list("preset")?
            .iter()
            .filter_map(|name| chosen(Preset::ALL, name))
            .for_each(|preset| style.apply(preset));
        let points = |key: &str| settings.optional::<f64>(key).map(|inches| Some(72.0 * inches?));
        (style.width_pt, style.height_pt) =
            (points("width")?.unwrap_or(style.width_pt), points("height")?);
        style.font_pt = settings.optional("font_size")?.unwrap_or(style.font_pt);
        style.legend = chosen(LEGENDS, settings.get("legend")?).unwrap_or_default();
        let axes: [&mut Axis; 3] = [&mut plot.x_axis, &mut plot.y_axis, &mut plot.value_axis];
        for (axis, [label, scale, min, max]) in axes.into_iter().zip(AXIS_KEYS) {
            axis.label = settings.optional(label)?;
            axis.scale = chosen(SCALES, settings.get(scale)?).unwrap_or_default();
            (axis.min, axis.max) = (settings.optional(min)?, settings.optional(max)?);
            if axis.min.zip(axis.max).is_some_and(|(low, high)| low >= high) {
                return Err(fail(min, format!("`{min}` must be below `{max}`")));
            }
        }
        if let Some(ends) = settings.optional::<&str>("route")? {
            let ends: Vec<_> =
                ends.split([' ', ',']).filter(|end| !end.is_empty()).map(str::parse).collect();
            let [Ok(source), Ok(destination)] = ends[..] else {
                return Err(fail(
                    "route",
                    "`route` takes two decimal addresses, as in [0, 13]".to_owned(),
                ));
            };
            figure.route = Some((Node(source), Node(destination)));
        }
        Ok(Self { written: settings.clone(), ..figure })
    }

    /// Respells the table and the columns as the results spell them.
    fn resolve_columns<'a>(
        &mut self,
        manifest: &Manifest,
        at: &dyn Fn(&str) -> &'a Origin,
    ) -> Result<(), InputError> {
        let unknown =
            |key| move |(problem, advice): (String, String)| at(key).error(problem).help(advice);
        let columns = Columns::of(manifest, &self.table).map_err(unknown("table"))?;
        self.table.clone_from(&columns.table);
        let plot = &mut self.plot;
        let lists = [("y", &mut plot.y), ("series", &mut plot.series), ("panel", &mut plot.panel)];
        let listed =
            lists.into_iter().flat_map(|(key, list)| list.iter_mut().map(move |name| (key, name)));
        [("x", &mut plot.x)]
            .into_iter()
            .chain(plot.value.iter_mut().map(|name| ("value", name)))
            .chain(listed)
            .chain(plot.filter.iter_mut().map(|(name, _)| ("filter", name)))
            .chain(plot.mark.iter_mut().map(|(name, _)| ("mark", name)))
            .try_for_each(|(key, name)| columns.resolve(name).map_err(unknown(key)))
    }

    fn check<'a>(
        &self,
        manifest: &Manifest,
        at: &dyn Fn(&str) -> &'a Origin,
    ) -> Result<(), InputError> {
        let stores = manifest
            .tables
            .get("results")
            .is_some_and(|names| names.iter().any(|name| name == SCENE_COLUMN));
        if self.show.is_some() && !stores {
            let problem =
                format!("a `{}` experiment stores no network to draw", manifest.experiment.kind);
            return Err(at("kind").error(problem).help("`cubenet draw` pictures any network"));
        }
        let named: Vec<String> = self.plot.columns().cloned().collect();
        self.plot.check(&named).map_err(|error| match error {
            PlotError::InvalidSetting { setting, ref reason, .. } => {
                match setting.strip_suffix("_axis") {
                    Some(axis) => {
                        let keys = ["min", "max"].map(|end| format!("{axis}_{end}"));
                        let key =
                            keys.iter().find(|key| self.written.is_given(key)).unwrap_or(&keys[0]);
                        at(key).error(format!("the {axis} axis {reason}"))
                    }
                    None => at(setting).error(&error),
                }
            }
            _ => at("y").error(&error),
        })
    }

    /// Fails unless the keys that `is_set` finds true somewhere make the run store what it needs.
    pub(crate) fn check_stored(
        &self,
        is_set: impl Fn(&str) -> bool,
        kind: &str,
    ) -> Result<(), InputError> {
        let traced = self.route.is_some()
            || matches!(self.show, Some(Show::Collisions | Show::SpaceTime))
            || self.show == Some(Show::Load) && kind == "atape";
        let key = if traced { "trace" } else { "picture" };
        if self.show.is_none() || is_set("trace") || is_set(key) {
            return Ok(());
        }
        let error = InputError::new(format!("this figure needs an experiment with `{key} = true`"));
        Err(self.written.origin("kind").into_iter().fold(error, InputError::or_at))
    }
}
