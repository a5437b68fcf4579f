//! The three formats, and the legibility of awkward figures.

use cubenet_plot::{Figure, PlotError, PlotKind, Scale, draw};

use crate::support::{Svg, assert_legible, names, noted, spec, table};

const KINDS: [PlotKind; 3] = [PlotKind::Line, PlotKind::Bars, PlotKind::HeatMap];

fn titled(title: &str) -> Figure {
    let mut spec = spec(PlotKind::Line);
    (spec.title, spec.style.height_pt) = (Some(title.to_owned()), Some(144.0));
    draw(&table("x,y;1,1;2,3"), &spec).unwrap()
}

#[test]
fn repeats_give_the_same_bytes() {
    let (a, b) = (titled("Collisions"), titled("Collisions"));
    assert_eq!(
        (a.svg(), a.pdf().unwrap(), a.png().unwrap()),
        (b.svg(), b.pdf().unwrap(), b.png().unwrap())
    );
}

#[test]
fn the_pdf_has_the_exact_size_and_an_embedded_font() {
    let pdf = titled("Collisions").pdf().unwrap();
    let pdf = String::from_utf8_lossy(&pdf);
    assert!(
        pdf.starts_with("%PDF-1.5")
            && pdf.contains("[0 0 251.04999 144]")
            && pdf.contains("+DejaVuSans")
            && pdf.contains("/FontFile2")
    );
}

#[test]
fn the_png_is_at_300_dpi_and_shows_text() {
    let bytes = titled("Collisions").png().unwrap();
    let mut reader = png::Decoder::new(std::io::Cursor::new(bytes)).read_info().unwrap();
    assert_eq!(
        (reader.info().size(), reader.info().pixel_dims.unwrap().xppu),
        ((1046, 600), 11_812)
    );
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    let title_rows = &pixels[..45 * 1050 * 3];
    assert!(title_rows.iter().filter(|&&level| level < 64).count() > 1000);
}

#[test]
fn markup_and_control_characters_stay_text() {
    let figure = titled("<script>a&b</script>\0\n\u{ffff}");
    assert_eq!(Svg::of(&figure).texts("title"), [r"<script>a&b</script>\u{0} \u{ffff}"]);
    assert!(figure.svg().contains("Arial, sans-serif") && figure.notes().is_empty());
}

#[test]
fn a_missing_glyph_is_noted() {
    let figure = titled("λ 漢");
    assert!(noted(&figure, "U+6F22") && !noted(&figure, "λ"));
    assert!(figure.pdf().is_ok() && figure.png().is_ok());
}

#[test]
fn long_names_are_neither_clipped_nor_overlapped() {
    let long = "a rather long name for a routing algorithm";
    let mut rows = table("s,p,x,y,v");
    for (series, panel, x) in
        (0..12).flat_map(|s| (0..2).flat_map(move |p| (0..4).map(move |x| (s, p, x))))
    {
        let cells = [format!("{long} {series}"), format!("{long} {panel}"), format!("{long} {x}")];
        rows.push_text(&[&cells[0], &cells[1], &cells[2], &series.to_string(), "123456"]).unwrap();
    }
    for kind in KINDS {
        for (width, font) in [(252.0, 8.0), (180.0, 7.0), (504.0, 12.0)] {
            let mut spec = spec(kind);
            (spec.panel, spec.title) = (names("p"), Some(long.repeat(3)));
            spec.series = if kind == PlotKind::HeatMap { Vec::new() } else { names("s") };
            (spec.x_axis.label, spec.y_axis.label) = (Some(long.repeat(2)), Some(long.to_owned()));
            (spec.style.width_pt, spec.style.font_pt) = (width, font);
            assert_legible(&draw(&rows, &spec).unwrap(), &format!("{kind:?} at {width}"));
        }
    }
}

#[test]
fn extreme_values_give_a_legible_figure_or_a_typed_error() {
    let values = [
        "0",
        "1",
        "-3",
        "1.0000000001",
        "0.999999999999999",
        "1e-290",
        "1e290",
        "-1e290",
        "1e308",
        "NaN",
        "",
        "18446744073709551615",
    ];
    let scales = [Scale::Auto, Scale::Linear, Scale::Log, Scale::PowersOfTwo, Scale::LogWithZero];
    let limits = [(None, None), (Some(1.0), None), (None, Some(1.0)), (Some(0.0), Some(1e290))];
    let mut drawn = 0_usize;
    for (a, b) in
        values.iter().enumerate().flat_map(|(at, a)| values[at..].iter().map(move |b| (a, b)))
    {
        let second = if a == b { String::new() } else { format!("{b},{b},{b},{a},{b}") };
        let rows = table(&format!("x,y,v,y_low,y_high;{a},{a},{a},{a},{b};{second}"));
        for (kind, scale) in KINDS.into_iter().flat_map(|kind| scales.map(|scale| (kind, scale))) {
            for (min, max) in limits {
                let mut spec = spec(kind);
                for axis in [&mut spec.x_axis, &mut spec.y_axis, &mut spec.value_axis] {
                    (axis.scale, axis.min, axis.max) = (scale, min, max);
                }
                let context = format!("{a}, {b}, {kind:?}, {scale:?}, {min:?} to {max:?}");
                match draw(&rows, &spec) {
                    Ok(figure) => {
                        assert!(
                            !figure.svg().contains("NaN") && !figure.svg().contains("inf"),
                            "{context}"
                        );
                        drawn += 1;
                        // Setting text is slow, so only a sample is checked.
                        if drawn.is_multiple_of(7) {
                            assert_legible(&figure, &context);
                        }
                    }
                    Err(error) => assert!(!matches!(error, PlotError::Render { .. }), "{context}"),
                }
            }
        }
    }
    assert!(drawn > 1500, "{drawn}");
}

#[test]
fn a_figure_is_drawn_on_part_of_another_backend() {
    use plotters::prelude::IntoDrawingArea;
    let figure = draw(&table("x,y;1,2;2,5;3,4"), &spec(PlotKind::Line)).unwrap();
    let mut page = String::new();
    let area = plotters_svg::SVGBackend::with_string(&mut page, (800, 600)).into_drawing_area();
    figure.draw_on(&area.split_horizontally(400).1).unwrap();
    drop(area);
    let theirs = usvg::roxmltree::Document::parse(&page).unwrap();
    let ours = crate::support::Svg::of(&figure);
    let scale = 400.0
        / ours
            .0
            .root_element()
            .first_element_child()
            .map(|page| crate::support::number(page, "width"))
            .unwrap();
    let found: Vec<f64> = theirs
        .descendants()
        .filter(|node| node.has_tag_name("circle"))
        .map(|node| crate::support::number(node, "cx"))
        .collect();
    let expected: Vec<f64> =
        ours.circles().iter().map(|(x, _)| 400.0 + (x * scale).round()).collect();
    assert!(found.len() == 3 && found == expected, "{found:?}");
    assert_eq!(page.matches("<text").count(), figure.svg().matches("<text").count());
}
