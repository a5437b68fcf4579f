//! The size and colour of a figure, and the presets for journals and talks.

use std::ops::RangeInclusive;

use crate::PlotError;

/// Journals refuse text under 7 pt.
pub(crate) const FONT_PT: RangeInclusive<f64> = 7.0..=36.0;
/// One to twenty inches; the upper end bounds the memory of a PNG.
pub(crate) const SIDE_PT: RangeInclusive<f64> = 72.0..=1440.0;

/// IEEEtran's 21 picas are in TeX's points, which are a little smaller than PDF's.
const IEEE_COLUMN_PT: f64 = 251.05;

/// Where the legend goes. It is never over the data.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum LegendPlace {
    /// Above the panels.
    #[default]
    Top,
    /// Below them.
    Bottom,
    /// To their right.
    Right,
    /// Nowhere, for a figure whose caption tells the series apart.
    None,
}

/// A change to a [`Style`] that suits one use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Preset {
    /// As wide as a column of IEEEtran, nearly 3.5 inches, with 8 pt text.
    IeeeSingle,
    /// As wide as its two columns, with 8 pt text.
    IeeeDouble,
    /// 3.33 inches wide, with 8 pt text.
    AcmSingle,
    /// 7 inches wide, with 8 pt text.
    AcmDouble,
    /// 10 inches wide, with 18 pt text.
    Slides,
    /// Black and greys, at any size.
    Greyscale,
}

impl Preset {
    /// Every preset with its name.
    pub const ALL: &[(&str, Self)] = &[
        ("ieee-single", Self::IeeeSingle),
        ("ieee-double", Self::IeeeDouble),
        ("acm-single", Self::AcmSingle),
        ("acm-double", Self::AcmDouble),
        ("slides", Self::Slides),
        ("greyscale", Self::Greyscale),
    ];
}

/// Size and colour. The default is a journal column, as [`Preset::IeeeSingle`].
#[derive(Clone, Debug, PartialEq)]
pub struct Style {
    /// The width in points (1/72 inch), from 72 to 1440.
    pub width_pt: f64,
    /// The height in points, from 72 to 1440; `None` fits it to the panels and the legend.
    pub height_pt: Option<f64>,
    /// The size of the text in points, from 7 to 36. Above 9, lines and markers grow with it.
    pub font_pt: f64,
    /// Whether to use black and greys only.
    pub greyscale: bool,
    /// Where the legend goes. A colour bar is always on top.
    pub legend: LegendPlace,
}

impl Default for Style {
    fn default() -> Self {
        Style {
            width_pt: IEEE_COLUMN_PT,
            height_pt: None,
            font_pt: 8.0,
            greyscale: false,
            legend: LegendPlace::Top,
        }
    }
}

impl Style {
    /// Applies a preset. One that sets the width lets the height follow the content again.
    pub fn apply(&mut self, preset: Preset) {
        let (width_pt, font_pt) = match preset {
            Preset::IeeeSingle => (IEEE_COLUMN_PT, 8.0),
            Preset::IeeeDouble => (514.07, 8.0),
            Preset::AcmSingle => (239.76, 8.0),
            Preset::AcmDouble => (504.0, 8.0),
            Preset::Slides => (720.0, 18.0),
            Preset::Greyscale => return self.greyscale = true,
        };
        (self.width_pt, self.height_pt, self.font_pt) = (width_pt, None, font_pt);
    }

    /// How many times its drawn size the figure is printed.
    pub(crate) fn zoom(&self) -> f64 {
        (self.font_pt / 9.0).max(1.0)
    }

    pub(crate) fn check(&self) -> Result<(), PlotError> {
        let sizes = [
            ("width_pt", Some(self.width_pt), SIDE_PT),
            ("height_pt", self.height_pt, SIDE_PT),
            ("font_pt", Some(self.font_pt), FONT_PT),
        ];
        for (name, size, range) in sizes {
            if let Some(size) = size.filter(|size| !range.contains(size)) {
                let (low, high) = range.into_inner();
                return Err(PlotError::setting(
                    name,
                    format!("must be from {low} to {high} points, not {size}"),
                ));
            }
        }
        Ok(())
    }
}
