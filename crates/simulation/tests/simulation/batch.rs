use cubenet_allocation::Machine;
use cubenet_allocation::cube::{Family, FirstFit};
use cubenet_simulation::jobs::*;
use cubenet_topology::{Hypercube, Network};

/// Convention, n, least residence, sizes; then the mean and standard deviation of completion,
/// utilisation in percent, reads and further masks.
type Cell = (char, u32, u32, &'static str, [(f64, f64); 4]);

/// From an independent model: 20,000 runs for n = 5, and 4,000 for n = 10.
#[rustfmt::skip]
const KNOWN: &[Cell] = &[
    ('C', 5, 5, "uniform", [(359.6, 38.4), (68.5, 2.4), (24.1, 2.5), (2.43, 0.34)]),
    ('C', 5, 5, "normal", [(266.6, 27.0), (72.6, 2.2), (30.7, 2.7), (3.73, 0.34)]),
    ('C', 5, 5, "decreasing", [(160.2, 22.3), (59.0, 3.4), (28.8, 3.8), (2.52, 0.52)]),
    ('C', 5, 20, "uniform", [(1105.2, 122.9), (74.3, 2.6), (26.3, 3.2), (2.90, 0.42)]),
    ('C', 5, 20, "normal", [(818.6, 85.2), (78.8, 2.4), (35.2, 3.7), (4.61, 0.46)]),
    ('C', 5, 20, "decreasing", [(427.9, 72.7), (73.9, 3.2), (34.3, 5.3), (3.26, 0.75)]),
    ('C', 10, 5, "uniform", [(235.1, 34.2), (57.7, 3.3), (1592.1, 455.1), (28.39, 7.57)]),
    ('C', 10, 5, "normal", [(139.3, 20.6), (48.4, 4.5), (1585.8, 410.5), (39.89, 8.97)]),
    ('C', 10, 5, "decreasing", [(94.3, 24.8), (26.9, 6.8), (1016.8, 579.1), (21.23, 14.37)]),
    ('C', 10, 20, "uniform", [(664.1, 113.2), (68.4, 3.3), (2114.4, 631.5), (38.61, 10.50)]),
    ('C', 10, 20, "normal", [(328.7, 67.4), (68.9, 3.7), (2315.9, 685.1), (59.62, 13.76)]),
    ('C', 10, 20, "decreasing", [(165.1, 51.7), (50.7, 7.7), (1482.3, 856.9), (29.35, 17.92)]),
    ('A', 5, 5, "uniform", [(357.5, 36.7), (68.8, 2.6), (22.7, 2.3), (2.05, 0.30)]),
    ('A', 5, 5, "normal", [(265.1, 26.8), (73.0, 2.4), (25.9, 2.3), (2.81, 0.28)]),
    ('A', 5, 5, "decreasing", [(166.6, 23.2), (56.7, 3.6), (16.1, 3.0), (0.96, 0.36)]),
    ('A', 5, 20, "uniform", [(1107.4, 120.5), (74.1, 2.5), (25.8, 3.1), (2.82, 0.41)]),
    ('A', 5, 20, "normal", [(820.0, 84.9), (78.7, 2.4), (33.9, 3.6), (4.42, 0.44)]),
    ('A', 5, 20, "decreasing", [(439.4, 74.7), (71.9, 3.1), (30.8, 4.4), (2.84, 0.70)]),
    ('A', 10, 5, "uniform", [(243.1, 34.0), (55.8, 3.6), (1557.6, 508.3), (24.52, 8.24)]),
    ('A', 10, 5, "normal", [(147.8, 21.0), (45.6, 4.6), (939.9, 521.8), (18.56, 10.52)]),
    ('A', 10, 5, "decreasing", [(121.3, 13.9), (20.3, 5.6), (336.1, 405.0), (3.35, 5.49)]),
    ('A', 10, 20, "uniform", [(681.5, 112.6), (66.6, 3.2), (2136.9, 656.8), (37.68, 10.64)]),
    ('A', 10, 20, "normal", [(343.3, 70.0), (65.9, 3.6), (2061.1, 734.1), (48.19, 13.80)]),
    ('A', 10, 20, "decreasing", [(188.3, 50.5), (43.9, 7.4), (862.2, 879.7), (10.45, 12.64)]),
    ('B', 5, 5, "uniform", [(348.6, 39.4), (70.7, 2.6), (23.9, 2.5), (2.42, 0.34)]),
    ('B', 5, 5, "normal", [(256.9, 27.3), (75.4, 2.3), (30.2, 2.7), (3.68, 0.33)]),
    ('B', 5, 5, "decreasing", [(132.6, 23.5), (71.6, 3.4), (26.7, 3.2), (2.20, 0.48)]),
    ('B', 5, 20, "uniform", [(1100.9, 123.4), (74.6, 2.6), (26.2, 3.2), (2.90, 0.42)]),
    ('B', 5, 20, "normal", [(814.6, 85.4), (79.2, 2.4), (35.0, 3.7), (4.61, 0.46)]),
    ('B', 5, 20, "decreasing", [(418.2, 73.1), (75.7, 3.5), (33.9, 5.2), (3.20, 0.75)]),
    ('B', 10, 5, "uniform", [(208.1, 36.8), (65.5, 3.5), (1658.1, 494.9), (29.38, 8.05)]),
    ('B', 10, 5, "normal", [(99.5, 21.9), (68.5, 4.0), (1487.8, 456.2), (37.33, 8.77)]),
    ('B', 10, 5, "decreasing", [(41.4, 16.1), (61.7, 6.8), (729.8, 432.5), (11.85, 7.33)]),
    ('B', 10, 20, "uniform", [(653.5, 114.7), (69.5, 3.5), (2128.1, 644.0), (38.91, 10.64)]),
    ('B', 10, 20, "normal", [(313.0, 67.9), (72.5, 4.1), (2310.5, 712.6), (59.64, 14.00)]),
    ('B', 10, 20, "decreasing", [(129.0, 49.8), (65.9, 7.0), (1399.8, 886.1), (25.46, 15.71)]),
];

#[test]
fn the_means_of_chuang_and_tzengs_batch_are_the_known_ones() {
    for cell @ &(convention, n, least, sizes, expected) in KNOWN {
        let (network, (runs, known_runs)) = (
            Network::new(Hypercube::new(n).unwrap()),
            if n == 5 { (400, 20_000.0) } else { (40, 4_000.0) },
        );
        let sizes = match sizes {
            "uniform" => Sizes::geometric(0..=n, 1.0),
            "normal" => Sizes::normal(n),
            _ => Sizes::decreasing(n),
        };
        let ticks = Ticks { one_allocation: convention == 'A', one_release: convention == 'C' };
        let residence = if least == 5 { 5..=10 } else { 20..=30 };
        let mut batch = Batch {
            jobs: 100,
            sizes: sizes.unwrap(),
            residence,
            whole_residence: convention == 'A',
            ticks,
            seed: 0,
        };
        let mut means = [0.0; 4];
        for seed in 0..runs {
            batch.seed = seed;
            let machine =
                Machine::new(&network, Box::new(FirstFit::new(Family::TreeCollapsing, n).unwrap()));
            let mut replay = Replay::new(&network);
            replay.count_reads = true;
            let report = replay
                .run(&batch.stream().unwrap(), machine, &mut Fcfs::default(), &mut |_| {})
                .unwrap();
            let (cost, attempts) = (report.search_cost.unwrap(), report.attempts as f64);
            let values = [
                report.completion,
                100.0 * report.utilization,
                cost.reads as f64 / attempts,
                cost.further_passes as f64 / attempts,
            ];
            means.iter_mut().zip(values).for_each(|(mean, value)| *mean += value / runs as f64);
        }
        for ((mean, (known, deviation)), rounding) in
            means.into_iter().zip(expected).zip([0.05, 0.05, 0.05, 0.005])
        {
            let tolerance =
                4.0 * deviation * f64::sqrt(1.0 / runs as f64 + 1.0 / known_runs) + rounding;
            assert!((mean - known).abs() <= tolerance, "{cell:?}: {means:?}");
        }
    }
}
