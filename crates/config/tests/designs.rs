//! The language of experiment files, on a kind of experiment that exists only here.

use cubenet_config::{About, Catalog, Design, Document, InputError, Quantity, Role, Type, keys};

keys! {
    struct Parcel {
        /// its size
        size: u64 = "1" => Type::Quantity(Quantity::Bytes);
        /// how it goes
        by: String = "air" => Type::Choice(vec!["air", "sea"]);
    }
}

fn design(text: &str, overrides: &[&str]) -> Result<Design, InputError> {
    let mut catalog = Catalog::default();
    catalog.add(Role::Experiment, About::new("parcel", "").with_keys::<Parcel>());
    let overrides = Vec::from_iter(overrides.iter().map(|&change| change.to_owned()));
    let document = Document::from_text(&format!("kind = 'parcel'\n{text}"))?;
    Design::new(&catalog, document, &overrides, Vec::new())
}

fn points(text: &str, overrides: &[&str]) -> Vec<String> {
    let sweep = design(text, overrides).unwrap().sweep;
    let read = |point| sweep.settings(point).read().unwrap();
    (0..sweep.points).map(read).map(|Parcel { size, by }| format!("{size} {by}")).collect()
}

#[test]
fn lists_multiply_cases_add_and_an_override_wins() {
    let sweep = "size = { from = '1 KB', to = '2 KB', times = 2 }\nby = ['air', 'sea']";
    assert_eq!(points(sweep, &[]), ["1000 air", "1000 sea", "2000 air", "2000 sea"]);
    let cases = "size = 5\n[[case]]\nby = 'sea'\n[[case]]\nsize = [6, 7]";
    assert_eq!(points(cases, &[]), ["5 sea", "6 air", "7 air"]);
    assert_eq!(points(cases, &["size=9"]), ["9 sea", "9 air"]);
}

#[test]
fn a_mistake_is_shown_at_its_line_with_what_would_work() {
    for (text, advice) in [("sise = 1", "size"), ("by = 'see'", "sea"), ("size = '1 kb'", "64 KB")]
    {
        let error = design(text, &[]).unwrap_err().to_string();
        assert!(error.contains(":2:") && error.contains(advice), "{error}");
    }
}

#[test]
fn a_point_keeps_its_key_in_another_sweep() {
    let key = |text: &str, point| {
        let design = design(text, &[]).unwrap();
        design.point_key(&design.sweep.settings(point))
    };
    assert_eq!(key("size = [1000, 2]", 0), key("size = [3, '1 KB']", 1));
    assert_ne!(key("size = [1000, 2]", 0), key("size = [1000, 2]", 1));
}
