//! Oversized input is refused before it takes memory.
#![cfg(target_os = "linux")]

use std::io::Write;
use std::process::Command;

use crate::sandbox::Sandbox;

#[test]
fn every_limit_refuses_under_a_memory_cap() {
    let sandbox = Sandbox::new();
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    packed.write_all(format!(";{}\n", " ".repeat(1023)).repeat(4096).as_bytes()).unwrap();
    sandbox.write("bomb.gz", packed.finish().unwrap().repeat(1000));
    let (atape, range) = ("kind = 'atape'\ntopology = 'hhc:m=4'", "{ from = 1, to = 900000 }");
    let jobs = "kind = 'jobs'\ntopology = 'hc:n=4'\nallocator = 'buddy'";
    let rule = |nodes: &str, port: &str| {
        format!(
            "kind = 'properties'\ntopology = {{ kind = 'rule', nodes = {nodes}, ports = ['{port}'] }}"
        )
    };
    for (experiment, words) in [
        (format!("{atape}\nk = {range}\nseed = {range}\nstagger = {range}"), "limit is 1000000"),
        (format!("{atape}\nk = {range}\nreplications = 9"), "limit is 1000000"),
        (
            format!(
                "{atape}\nk = [2, 4]\nrouter = {{ kind = 'script', script = 'x', parameters = {{ a = {range}, b = {range} }} }}"
            ),
            "limit is 1000000",
        ),
        (
            format!("{atape}\nk = 300000\ngrouping = 'random'\nschedule = 'shift'"),
            "raise max_messages",
        ),
        (format!("{atape}\nk = 4096\ngrouping = 'random'\nschedule = 'planned'"), "raise --memory"),
        (format!("{atape}\nk = {}{}", "[".repeat(50_000), "]".repeat(50_000)), "recursion depth"),
        ("kind = 'atape'\ntopology = 'hc:n=48'\nk = 'all'".to_owned(), "limit is 4194304"),
        (rule("1000000000000", "x ^ 1"), "limit is 16777216"),
        (rule("2", &format!("{}x{}", "(".repeat(9000), ")".repeat(9000))), "maximum complexity"),
        (format!("{jobs}\nworkload = 'bomb.gz'"), "200 times its size"),
        (format!("{jobs}\nworkload = 'poisson:jobs=20000000,load=0.5'"), "raise --memory"),
    ] {
        sandbox.write("e.toml", &experiment);
        let mut shell = Command::new("sh");
        shell.args([
            "-c",
            "ulimit -v 400000; exec \"$0\" run e.toml --jobs 1",
            env!("CARGO_BIN_EXE_cubenet"),
        ]);
        let ended = shell.current_dir(sandbox.path("")).output().unwrap();
        let message = String::from_utf8_lossy(&ended.stderr);
        assert!(
            ended.status.code() == Some(2) && message.contains(words),
            "{words}: {message:.400}"
        );
    }
}
