//! From a `[[plot]]` table to a checked figure.

use cubenet_config::{InputError, Origin, PlotTables, Settings};
use cubenet_plot::{PlotError, PlotKind, Preset};
use cubenet_report::Show;
use cubenet_topology::Node;

use super::keys::{KINDS, LEGENDS, PlotKeys, SCALES, applies, chosen};
use super::{FigureSpec, OF_POINT, references};
use crate::{Columns, Content, Outline, PointError};

impl FigureSpec {
    /// Reads and checks the tables, so that a wrong column is found before the simulation starts.
    pub fn read_all(plots: &PlotTables, outline: &Outline) -> Result<Vec<Self>, InputError> {
        let (mut figures, origin) = (Vec::<Self>::new(), &plots.origin);
        for settings in &plots.tables {
            let anywhere = settings.iter().find_map(|(key, _)| settings.origin(key));
            let at = |key: &str| settings.origin(key).or(anywhere).unwrap_or(origin);
            let mut figure = Self::read(settings)
                .map_err(|error| at(error.key().unwrap_or("kind")).error(&error))?;
            let key = ["compute", "baseline"]
                .into_iter()
                .find(|key| settings.is_given(key))
                .unwrap_or("best");
            let derived = figure.derived.check(outline, &figure.table);
            let (outline, _) =
                &derived.map_err(|(problem, advice)| at(key).error(problem).help(advice))?;
            figure.resolve_columns(outline, &at)?;
            references::read(&mut figure, &outline.parameters)?;
            figure.check(outline, &at)?;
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
        let fail = |key: &str, problem: &str| PointError::skipped(problem).about(key);
        let missing = |key: &str| PointError::skipped(format!("`{key}` is missing"));
        let keys: PlotKeys = settings.read()?;
        let kind = keys.kind.as_str();
        if let Some((key, _)) =
            settings.iter().find(|(key, _)| settings.is_given(key) && !applies(key, kind))
        {
            return Err(fail(key, &format!("`{key}` has no meaning in a {kind} plot: remove it")));
        }
        let name = &keys.name.unwrap_or_default();
        let mut figure = match chosen(KINDS, kind).flatten() {
            Some(kind) => {
                let mut chart =
                    Self::new(name, &keys.table, kind, &keys.x.ok_or_else(|| missing("x"))?, &[]);
                let weights = (kind == PlotKind::Distribution).then(Vec::new);
                chart.plot.y = keys.y.or(weights).ok_or_else(|| missing("y"))?;
                chart
            }
            None => Self::picture(
                name,
                chosen(Show::ALL, keys.show.as_deref().unwrap_or(kind)).unwrap_or_default(),
            ),
        };

        figure.derived.compute = keys.compute.into_iter().flatten().collect();
        figure.in_binary = keys.addresses.is_some_and(|notation| notation == "binary");
        figure.derived.best = keys.best;
        let mut baselines = keys.baseline.into_iter().flatten();
        figure.derived.baseline = baselines.next();
        if baselines.next().is_some() {
            return Err(fail("baseline", "`baseline` takes one key"));
        }
        let plot = &mut figure.plot;
        [plot.y_names, plot.series, plot.panel] =
            [keys.y_names, keys.series, keys.panel].map(Option::unwrap_or_default);
        (plot.value, plot.title, plot.bin_width) = (keys.value, keys.title, keys.bin_width);
        plot.cumulative = keys.cumulative.unwrap_or(false);
        plot.filter = keys.filter.into_iter().flatten().collect();
        plot.rename = keys.rename.into_iter().flatten().collect();
        figure.marks_verdicts = keys.mark.is_none();
        let mut marks = keys.mark.into_iter().flatten();
        plot.mark = marks.next();
        if marks.next().is_some() {
            return Err(fail("mark", "`mark` takes one column"));
        }

        let style = &mut plot.style;
        keys.preset
            .iter()
            .flatten()
            .filter_map(|name| chosen(Preset::ALL, name))
            .for_each(|preset| style.apply(preset));
        let [width, height] = [keys.width, keys.height].map(|inches| Some(72.0 * inches?));
        (style.width_pt, style.height_pt) = (width.unwrap_or(style.width_pt), height);
        style.font_pt = keys.font_size.unwrap_or(style.font_pt);
        style.legend = chosen(LEGENDS, &keys.legend).unwrap_or_default();
        for (name, axis, label, scale, min, max) in [
            ("x", &mut plot.x_axis, keys.x_label, keys.x_scale, keys.x_min, keys.x_max),
            ("y", &mut plot.y_axis, keys.y_label, keys.y_scale, keys.y_min, keys.y_max),
            (
                "value",
                &mut plot.value_axis,
                keys.value_label,
                keys.value_scale,
                keys.value_min,
                keys.value_max,
            ),
        ] {
            (axis.label, axis.min, axis.max) = (label, min, max);
            axis.scale = chosen(SCALES, &scale).unwrap_or_default();
            if min.zip(max).is_some_and(|(low, high)| low >= high) {
                return Err(fail(
                    &format!("{name}_min"),
                    &format!("`{name}_min` must be below `{name}_max`"),
                ));
            }
        }

        if let Some(ends) = keys.route {
            let ends: Vec<_> =
                ends.split([' ', ',']).filter(|end| !end.is_empty()).map(str::parse).collect();
            let [Ok(source), Ok(destination)] = ends[..] else {
                return Err(fail("route", "`route` takes two decimal addresses, as in [0, 13]"));
            };
            figure.route = Some((Node(source), Node(destination)));
        }
        Ok(Self { written: settings.clone(), ..figure })
    }

    /// Respells the table and the columns as the results spell them.
    fn resolve_columns<'a>(
        &mut self,
        outline: &Outline,
        at: &dyn Fn(&str) -> &'a Origin,
    ) -> Result<(), InputError> {
        let unknown =
            |key| move |(problem, advice): (String, String)| at(key).error(problem).help(advice);
        let columns = Columns::of(outline, &self.table).map_err(unknown("table"))?;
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
        outline: &Outline,
        at: &dyn Fn(&str) -> &'a Origin,
    ) -> Result<(), InputError> {
        let stores = outline.find(|meaning| meaning.content == Content::Scene).is_some();
        if self.show.is_some() && !stores {
            let problem = format!("a `{}` experiment stores no network to draw", outline.kind);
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
    /// A kind that can write traces stores its loads in them.
    pub(crate) fn check_stored(
        &self,
        is_set: impl Fn(&str) -> bool,
        can_trace: bool,
    ) -> Result<(), InputError> {
        let traced = self.route.is_some()
            || matches!(self.show, Some(Show::Collisions | Show::SpaceTime))
            || self.show == Some(Show::Load) && can_trace;
        let key = if traced { "trace" } else { "picture" };
        if self.show.is_none() || is_set("trace") || is_set(key) {
            return Ok(());
        }
        let error = InputError::new(format!("this figure needs an experiment with `{key} = true`"));
        Err(self.written.origin("kind").into_iter().fold(error, InputError::or_at))
    }
}
