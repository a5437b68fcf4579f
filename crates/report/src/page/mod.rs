//! The report: one HTML file that needs nothing else.

mod player;
mod table;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use cubenet_table::Table;
use html_escape::encode_quoted_attribute as escape;

pub use self::player::Player;
pub use self::table::Heading;

/// The page may use only what it holds.
const POLICY: &str =
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

/// The content of a report. All of it is text, never markup.
#[derive(Clone, Debug, Default)]
pub struct Page {
    /// The heading.
    pub title: String,
    /// What the reader should know first, such as what the page leaves out.
    pub notes: Vec<String>,
    /// The name and the SVG of each figure.
    pub figures: Vec<(String, String)>,
    /// The exchanges that can be played.
    pub players: Vec<Player>,
    /// The results, and a line that explains them.
    pub table: (Table, String),
    /// What is known of each of its columns, in order.
    pub headings: Vec<Heading>,
    /// Names and values that describe the experiment.
    pub facts: Vec<(String, String)>,
    /// The experiment's file.
    pub source: Option<String>,
}

impl Page {
    /// The page as HTML.
    pub fn html(&self) -> String {
        let sections = [
            ("figures", "Figures", self.figures()),
            ("exchange", "Step by step", self.player()),
            ("results", "Results", table::html(&self.table, &self.headings)),
            ("experiment", "Experiment", self.experiment()),
        ];
        let (mut menu, mut body) = (String::new(), String::new());
        for (id, name, content) in sections.iter().filter(|section| !section.2.is_empty()) {
            menu += &format!("<a href=\"#{id}\">{name}</a> ");
            body += &format!("<section id=\"{id}\">\n<h2>{name}</h2>\n{content}</section>\n");
        }
        let title = escape(&self.title);
        let notes = each(&self.notes, |note| format!("<p class=\"note\">{}</p>\n", escape(note)));
        let scripts = [
            include_str!("table.js"),
            concat!(include_str!("stage.js"), include_str!("player.js")),
        ];
        let scripts = each(scripts, |code| format!("<script type=\"module\">\n{code}</script>\n"));
        format!(
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
             <link rel=\"icon\" href=\"data:,\">\n<title>{title}</title>\n<style>\n{}</style>\n</head>\n\
             <body>\n<h1>{title}</h1>\n<nav>{menu}</nav>\n{notes}{body}{scripts}</body>\n</html>\n",
            include_str!("page.css")
        )
    }

    /// An image, unlike inline SVG, can run nothing even if its file was edited.
    fn figures(&self) -> String {
        each(&self.figures, |(name, svg)| {
            let (name, data) = (escape(name), STANDARD.encode(svg));
            format!(
                "<figure><img alt=\"{name}\" src=\"data:image/svg+xml;base64,{data}\">\
                 <figcaption>{name}</figcaption></figure>\n"
            )
        })
    }

    fn player(&self) -> String {
        if self.players.is_empty() {
            return String::new();
        }
        let options = each(&self.players, |one| format!("<option>{}</option>", escape(&one.name)));
        let data = each(&self.players, |one| {
            format!("<script type=\"application/json\" class=\"trace\">{}</script>\n", one.data)
        });
        let menu = format!(
            "<p><label>Show <select id=\"point\" autocomplete=\"off\">{options}</select></label></p>\n"
        );
        menu + include_str!("player.html") + &data
    }

    fn experiment(&self) -> String {
        let facts = each(&self.facts, |(name, value)| {
            format!("<dt>{}</dt><dd>{}</dd>\n", escape(name), escape(value))
        });
        let source = each(&self.source, |text| format!("<pre>{}</pre>\n", escape(text)));
        format!("{source}<dl>\n{facts}</dl>\n")
    }
}

fn each<T>(items: impl IntoIterator<Item = T>, html: impl Fn(T) -> String) -> String {
    items.into_iter().map(html).collect()
}
