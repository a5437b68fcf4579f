use serde_json::Value;

use crate::sandbox::{Sandbox, numbers};

const MODELS: &str = "collision_model = ['link', 'half-duplex', 'node', 'circuit']";

fn played(html: &str) -> Vec<Value> {
    let scripts = html.split("class=\"trace\">").skip(1);
    scripts
        .map(|rest| serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap())
        .collect()
}

#[test]
fn pictures_and_the_player_show_the_collisions_that_were_counted() {
    let sandbox = Sandbox::new();
    let plots = "[[plot]]\nkind = 'network'\nshow = 'collisions'\n[[plot]]\nkind = 'space-time'";
    let tasks = "grouping = 'random'\nk = 8\ntasks = 3\ntrace = true";
    let rows = sandbox
        .results(&format!("kind = 'atape'\ntopology = 'hhc:m=2'\n{tasks}\n{MODELS}\n{plots}"));
    sandbox.cubenet(&["report", "out"]).expect(0);
    let players = played(&sandbox.read("out/report.html"));
    for (point, count) in numbers(&rows, "collisions").into_iter().enumerate() {
        assert!(count > 0.0);
        assert_eq!(players[point]["traffic"]["collisions"].as_array().unwrap().len() as f64, count);
        assert_eq!(players[point]["traffic"]["messages"].as_array().unwrap().len(), 3 * 8 * 7);
        assert!(
            sandbox
                .read(&format!("out/plots/network-point-{point}.svg"))
                .contains(&format!("({count} in all)"))
        );
        assert!(
            sandbox
                .read(&format!("out/plots/space-time-point-{point}.svg"))
                .contains(&format!("({count} shown)"))
        );
    }
}

#[test]
fn a_report_holds_all_it_needs_says_what_it_omits_and_never_outlives_its_run() {
    let sandbox = Sandbox::new();
    let experiment = "kind = 'atape'\nname = '</title><script>x</script>'\ntopology = ['hc:n=2', 'hc:n=8']\nk = [2, 8]\ntrace = true";
    sandbox.results(experiment);
    sandbox
        .cubenet(&["report", "out"])
        .expect(0)
        .says(&["more than 128 nodes: 2", "skipped, because the tasks need 8"]);
    let html = sandbox.read("out/report.html");
    assert!(!html.contains("<script>x") && played(&html).len() == 1);
    assert_eq!(html.matches(" src=").count(), html.matches(" src=\"data:").count());
    sandbox.cubenet(&["report", "out", "--out", "copy.html"]).expect(0);
    assert!(sandbox.read("copy.html") == html);
    sandbox.cubenet(&["report", "out", "--point", "1"]).expect(2).says(&["point 1 has no trace"]);
    sandbox.run(experiment, &["--set", "k=2"]).expect(0);
    assert!(!sandbox.path("out/report.html").exists());
}

#[test]
fn draw_shows_groups_and_a_route_and_refuses_a_trace_of_another_network() {
    let sandbox = Sandbox::new();
    let draw = |arguments: &str| {
        sandbox.cubenet(&format!("draw {arguments}").split(' ').collect::<Vec<_>>())
    };
    draw("hhc:m=2 --allocator gcs --size 16 --busy 4-7 --route 0 1 --out a.svg").expect(0);
    let svg = sandbox.read("a.svg");
    assert!(["gcs of 16", "busy", "0 to 1: 1 hop"].iter().all(|words| svg.contains(words)));
    // A line for each of the 96 links, and the route with its sample in the legend.
    assert_eq!(svg.matches("<polyline").count(), 96 + 2);
    sandbox.write("t.csv", "source,destination,start,path\n0,3,0,0 3\n");
    draw("hc:n=2 --trace t.csv --out b.pdf").expect(2).says(&["line 2", "no link from 0 to 3"]);
    draw("hhc:m=4 --out b.pdf").expect(2).says(&["limit for showing it is 4096"]);
    draw("hc:n=2 --allocator buddy --size 4,1 --out b.pdf").expect(1);
    draw("hc:n=2 --out b.gif").expect(2).says(&[".svg"]);
    assert!(!sandbox.path("b.pdf").exists());
}

#[test]
fn a_picture_names_its_point_its_groups_and_their_sides() {
    let sandbox = Sandbox::new();
    sandbox.results("kind = 'atape'\ntopology = 'hhc:m=2'\ngrouping = 'gcs'\nk = 8\ntasks = 2\ndestinations = 'allocated'\npicture = true");
    let picture = sandbox.read("out/plots/network.svg");
    for words in ["hhc:m=2", "task 1 (gcd)", "source", "destination", "free"] {
        assert!(picture.contains(&format!(">{words}<")), "{words}");
    }
}

#[test]
fn the_report_says_why_a_point_cannot_be_played() {
    let sandbox = Sandbox::new();
    sandbox.results("kind = 'atape'\ntopology = ['hc:n=2', 'hc:n=8']\nk = 8\ntrace = true");
    for (point, reason) in
        [("0", "it was skipped"), ("1", "more than 128 nodes"), ("2", "points run from 0 to 1")]
    {
        sandbox.cubenet(&["report", "out", "--point", point]).expect(2).says(&[reason]);
    }
}

#[test]
fn a_curve_that_ends_in_refusals_is_marked_and_listed_tasks_get_short_names() {
    let sandbox = Sandbox::new();
    sandbox.results("kind = 'atape'\ntopology = 'hc:n=3'\nk = [2, 4, 8]\nbusy_nodes = [0]");
    assert!(sandbox.read("out/plots/clocks.svg").contains(">refused<"));
    sandbox.results("kind = 'atape'\ntopology = 'hc:n=3'\n[[case]]\ntask = [{ sources = '0-3' }]\n[[case]]\ntask = [{ k = 2 }, { k = 4 }]");
    assert!(sandbox.read("out/plots/clocks.svg").contains("list 2 (2 tasks)"));
}
