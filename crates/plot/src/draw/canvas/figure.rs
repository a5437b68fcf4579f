//! A finished figure, and its conversion from SVG.

use std::fmt;
use std::sync::Arc;

use krilla::SerializeSettings;
use krilla::configure::{ConfigurationBuilder, PdfVersion};
use krilla::page::PageSettings;
use krilla_svg::{SurfaceExt, SvgSettings};
use plotters::coord::Shift;
use plotters::prelude::{DrawingArea, DrawingAreaErrorKind, DrawingBackend};
use resvg::tiny_skia::{Color, Pixmap, Transform};

use super::drawing::Drawing;
use crate::PlotError;

const POINTS_PER_INCH: f32 = 72.0;
const METRES_PER_INCH: f32 = 0.0254;

/// A drawn figure. The same table and spec give the same bytes in every format.
#[derive(Clone)]
pub struct Figure {
    svg: String,
    drawing: Arc<Drawing>,
    notes: Vec<String>,
    dpi: f32,
}

/// The SVG says all that the drawing does.
impl PartialEq for Figure {
    fn eq(&self, other: &Self) -> bool {
        (&self.svg, &self.notes) == (&other.svg, &other.notes)
    }
}

impl Eq for Figure {}

impl fmt::Debug for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Figure").field("svg", &self.svg).field("notes", &self.notes).finish()
    }
}

impl Figure {
    pub(super) fn new(
        svg: String,
        drawing: Drawing,
        notes: Vec<String>,
        greyscale: bool,
    ) -> Figure {
        // IEEE asks for twice the resolution in line art without colour.
        Figure { svg, drawing: drawing.into(), notes, dpi: if greyscale { 600.0 } else { 300.0 } }
    }

    /// Draws the figure on any plotters backend, as large as fits. The backend's own font sets the
    /// text, in a layout that was made for DejaVu Sans.
    ///
    /// # Errors
    /// Those of the backend.
    pub fn draw_on<B: DrawingBackend>(
        &self,
        area: &DrawingArea<B, Shift>,
    ) -> Result<(), DrawingAreaErrorKind<B::ErrorType>> {
        self.drawing.fit_on(area)
    }

    /// Adds what the caller knows the figure to leave out.
    pub fn with_notes(mut self, notes: impl IntoIterator<Item = String>) -> Figure {
        self.notes.extend(notes);
        self
    }

    /// The figure as an SVG document, sized in points. Its text is still text.
    pub fn svg(&self) -> &str {
        &self.svg
    }

    /// What the figure leaves out or cannot show exactly, for whoever is going to publish it.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The figure as a one-page vector PDF 1.5 of exactly its size, with the font embedded.
    ///
    /// # Errors
    /// [`PlotError::Render`] if the conversion fails.
    pub fn pdf(&self) -> Result<Vec<u8>, PlotError> {
        pdf(&self.tree("PDF")?)
    }

    /// The figure as an opaque PNG at 300 dpi, or 600 in greyscale.
    ///
    /// # Errors
    /// [`PlotError::Render`] if the conversion fails.
    pub fn png(&self) -> Result<Vec<u8>, PlotError> {
        png(&self.tree("PNG")?, self.dpi)
    }

    /// The figure in every format, by file extension. A large one is read once instead of twice.
    ///
    /// # Errors
    /// [`PlotError::Render`] if a conversion fails.
    pub fn files(&self) -> Result<[(&'static str, Vec<u8>); 3], PlotError> {
        let tree = self.tree("PDF")?;
        Ok([
            ("svg", self.svg.clone().into_bytes()),
            ("pdf", pdf(&tree)?),
            ("png", png(&tree, self.dpi)?),
        ])
    }

    fn tree(&self, format: &'static str) -> Result<usvg::Tree, PlotError> {
        let mut options = usvg::Options { dpi: POINTS_PER_INCH, ..usvg::Options::default() };
        options.fontdb_mut().load_font_data(dejavu::sans::regular().to_vec());
        usvg::Tree::from_str(&self.svg, &options).map_err(|error| PlotError::render(format, error))
    }
}

fn pdf(tree: &usvg::Tree) -> Result<Vec<u8>, PlotError> {
    let fail = |reason: &str| PlotError::render("PDF", reason);
    let size = krilla::geom::Size::from_wh(tree.size().width(), tree.size().height())
        .ok_or_else(|| fail("the page is empty"))?;
    // pdflatex warns of a figure in a later version than its own 1.5.
    let configuration = ConfigurationBuilder::new().with_version(PdfVersion::Pdf15).finish();
    let configuration = configuration.map_err(|error| fail(&format!("{error:?}")))?;
    let mut document = krilla::Document::new_with(SerializeSettings {
        configuration,
        ..SerializeSettings::default()
    });
    let mut page = document.start_page_with(PageSettings::new(size));
    let mut surface = page.surface();
    let drawn = surface.draw_svg(tree, size, SvgSettings::default());
    surface.finish();
    page.finish();
    drawn.ok_or_else(|| fail("the drawing was refused"))?;
    document.finish().map_err(|error| fail(&format!("{error:?}")))
}

fn png(tree: &usvg::Tree, dpi: f32) -> Result<Vec<u8>, PlotError> {
    let zoom = dpi / POINTS_PER_INCH;
    let pixels = |points: f32| (points * zoom).round() as u32;
    let mut image = Pixmap::new(pixels(tree.size().width()), pixels(tree.size().height()))
        .ok_or_else(|| PlotError::render("PNG", "the image is empty"))?;
    image.fill(Color::WHITE);
    resvg::render(tree, Transform::from_scale(zoom, zoom), &mut image.as_mut());
    encode(&image, dpi).map_err(|error| PlotError::render("PNG", error))
}

/// The pixmap's own encoder records no resolution, so LaTeX and Word would guess the size.
fn encode(image: &Pixmap, dpi: f32) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.width(), image.height());
    let per_metre = (dpi / METRES_PER_INCH).ceil() as u32;
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_pixel_dims(Some(png::PixelDimensions {
        xppu: per_metre,
        yppu: per_metre,
        unit: png::Unit::Meter,
    }));
    let rgb: Vec<u8> = image.pixels().iter().flat_map(|p| [p.red(), p.green(), p.blue()]).collect();
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&rgb)?;
    writer.finish()?;
    Ok(bytes)
}
