//! Long sweeps of small points.

use cubenet::Registry;
use cubenet::experiment::Experiment;

use crate::harness::{Case, fastest, report, report_peak_memory};

pub const CASES: &[Case] = &[("sweep-100000-points", long_sweep)];

/// The seconds of a whole run, figures included, in a new folder and then in a finished one.
fn seconds(points: u64) -> (f64, f64) {
    let folder = tempfile::tempdir().unwrap();
    let (file, out) = (folder.path().join("e.toml"), folder.path().join("out"));
    let sweep = format!("k = [4, 8]\nseed = {{ from = 1, to = {} }}", points / 2);
    std::fs::write(
        &file,
        format!("kind = 'atape'\ntopology = 'hhc:m=2'\ngrouping = 'random'\n{sweep}"),
    )
    .unwrap();
    let run = |reused: u64| {
        let report =
            Experiment::load(&Registry::builtin(), &file, &[]).unwrap().run(&out, &()).unwrap();
        assert_eq!((report.points, report.reused), (points, reused));
    };
    let (_, fresh) = fastest(3, || {
        let _ = std::fs::remove_dir_all(&out);
        run(0);
    });
    (fresh, fastest(1, || run(points)).1)
}

fn long_sweep() {
    let ((short, _), (long, again)) = (seconds(10_000), seconds(100_000));
    report("10,000 points", short, "s");
    report("100,000 points", long, "s");
    report("ratio", long / short, "");
    report("100,000 points, all reused", again, "s");
    report_peak_memory();
}
