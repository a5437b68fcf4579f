//! Result folders as earlier releases wrote them. Never rewrite one: add another.

use std::fs;
use std::path::Path;

use cubenet::experiment::Results;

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

#[test]
fn every_stored_cell_reads_back_and_is_written_again_as_it_was() {
    for folder in ["tests/stored/format-1", "tests/released/stored/whole"] {
        let sandbox = Sandbox::new();
        copy(Path::new(&shipped(folder)), &sandbox.path("old"));
        sandbox.cubenet(&["plot", "old", "--out", "new"]).expect(0);
        let [old, new] = ["old", "new"].map(|name| Results::open(&sandbox.path(name)).unwrap());
        let mut cells = 0;
        for name in old.outline().tables.keys() {
            let is_detail = !["results", "summary"].contains(&name.as_str());
            let file = format!("old/{}{name}.csv", if is_detail { "details/" } else { "" });
            let rows = if sandbox.path(&file).exists() { sandbox.table(&file) } else { Vec::new() };
            let (table, again) = (old.table(name).unwrap(), new.table(name).unwrap());
            assert_eq!((table.rows(), again.rows()), (rows.len(), rows.len()));
            for column in table.columns() {
                let read = table.column(column).unwrap();
                assert!(read.iter().zip(&rows).all(|(cell, row)| cell.to_string() == row[column]));
                if !old.outline().meaning(column).is_file() {
                    assert_eq!(again.column(column).unwrap(), read, "{name}.{column}");
                }
                cells += read.len();
            }
        }
        assert!(cells > 300);
    }
}
