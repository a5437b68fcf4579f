//! Builds tables, and finds shapes in SVG.

use cubenet_plot::{Figure, PlotKind, PlotSpec};
use cubenet_table::Table;
use usvg::roxmltree::{Document, Node};

pub fn names(list: &str) -> Vec<String> {
    list.split(',').map(str::to_owned).collect()
}

/// A table from CSV with `;` between rows.
pub fn table(csv: &str) -> Table {
    let mut rows = csv.split_terminator(';');
    let mut table = Table::new(names(rows.next().unwrap()));
    for row in rows {
        table.push_text(&row.split(',').collect::<Vec<_>>()).unwrap();
    }
    table
}

/// A plot of `y` against `x`; a heat map is coloured by `v`.
pub fn spec(kind: PlotKind) -> PlotSpec {
    let mut spec = PlotSpec::new(kind, "x", names("y"));
    spec.value = (kind == PlotKind::HeatMap).then(|| "v".to_owned());
    spec
}

pub fn noted(figure: &Figure, words: &str) -> bool {
    figure.notes().iter().any(|note| note.contains(words))
}

pub fn number(node: Node, attribute: &str) -> f64 {
    node.attribute(attribute).unwrap().parse().unwrap()
}

pub fn points(node: Node) -> Vec<(f64, f64)> {
    let pairs = node
        .attribute("points")
        .unwrap()
        .split_whitespace()
        .map(|pair| pair.split_once(',').unwrap());
    pairs.map(|(x, y)| (x.parse().unwrap(), y.parse().unwrap())).collect()
}

pub struct Svg<'a>(pub Document<'a>);

impl<'a> Svg<'a> {
    pub fn of(figure: &'a Figure) -> Self {
        Svg(Document::parse(figure.svg()).unwrap())
    }

    pub fn all(&self, class: &str, tag: &str) -> Vec<Node<'_, 'a>> {
        let in_class = |node: &Node| node.parent().unwrap().attribute("class") == Some(class);
        self.0.descendants().filter(|node| node.has_tag_name(tag) && in_class(node)).collect()
    }

    pub fn texts(&self, class: &str) -> Vec<String> {
        self.all(class, "text").iter().map(|node| node.text().unwrap().trim().to_owned()).collect()
    }

    /// Where the tick with this label meets its axis.
    pub fn tick(&self, axis: &str, label: &str) -> (f64, f64) {
        let text =
            self.all(axis, "text").into_iter().find(|node| node.text().unwrap().trim() == label);
        points(text.unwrap().prev_sibling_element().unwrap())[0]
    }

    /// The point at which an x tick and a y tick cross.
    pub fn at(&self, x: &str, y: &str) -> (f64, f64) {
        (self.tick("x-axis", x).0, self.tick("y-axis", y).1)
    }

    /// The markers of the first series.
    pub fn circles(&self) -> Vec<(f64, f64)> {
        self.all("marker", "circle")
            .into_iter()
            .map(|node| (number(node, "cx"), number(node, "cy")))
            .collect()
    }
}

/// Has a real text engine set every label, and checks that none is lost, clipped or overlapped.
pub fn assert_legible(figure: &Figure, context: &str) {
    fn collect(group: &usvg::Group, found: &mut Vec<(String, usvg::Rect)>) {
        for node in group.children() {
            match node {
                usvg::Node::Group(group) => collect(group, found),
                usvg::Node::Text(text) => {
                    let ink = text.flattened().bounding_box().transform(text.abs_transform());
                    found.push((text.chunks()[0].text().to_owned(), ink.unwrap()));
                }
                _ => {}
            }
        }
    }
    let mut options = usvg::Options { dpi: 72.0, ..Default::default() };
    options.fontdb_mut().load_font_data(dejavu::sans::regular().to_vec());
    let tree = usvg::Tree::from_str(figure.svg(), &options).unwrap();
    let mut found = Vec::new();
    collect(tree.root(), &mut found);
    assert_eq!(found.len(), figure.svg().matches("<text").count(), "{context}");
    for (index, (text, a)) in found.iter().enumerate() {
        let inside = a.left() >= 0.0
            && a.top() >= 0.0
            && a.right() <= tree.size().width()
            && a.bottom() <= tree.size().height();
        assert!(inside, "{text:?} is clipped: {context}");
        for (other, b) in &found[..index] {
            let clear = a.right() <= b.left()
                || b.right() <= a.left()
                || a.bottom() <= b.top()
                || b.bottom() <= a.top();
            assert!(clear, "{text:?} overlaps {other:?}: {context}");
        }
    }
}
