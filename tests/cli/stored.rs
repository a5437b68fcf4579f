//! Result folders as earlier releases wrote them. Never rewrite one: add another.

use std::fs;
use std::path::Path;

use crate::sandbox::{Sandbox, shipped};

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        match entry.path().is_dir() {
            true => copy(&entry.path(), &to.join(entry.file_name())),
            false => drop(fs::copy(entry.path(), to.join(entry.file_name())).unwrap()),
        }
    }
}

#[test]
fn a_folder_of_format_1_opens_whole() {
    let sandbox = Sandbox::new();
    copy(Path::new(&shipped("tests/stored/format-1")), &sandbox.path("old"));
    let table = sandbox.cubenet(&["table", "old", "--columns", "k,messages"]).expect(0).stdout;
    assert!(table.ends_with("| 2 | 2 |\n| 4 | 12 |\n"), "{table}");
    sandbox.cubenet(&["plot", "old"]).expect(0);
    assert!(sandbox.read("old/plots/hops.svg").contains("paper"));
    assert!(sandbox.read("old/plots/network.svg").contains("busy"));
    sandbox.cubenet(&["report", "old"]).expect(0);
    assert_eq!(sandbox.read("old/report.html").matches("class=\"trace\"").count(), 2);
}
