use crate::sandbox::Sandbox;

fn table(sandbox: &Sandbox, arguments: &str) -> crate::sandbox::Output {
    sandbox.cubenet(&format!("table out {arguments}").split_whitespace().collect::<Vec<_>>())
}

#[test]
fn a_table_can_be_chosen_filtered_and_spread() {
    let sandbox = Sandbox::new();
    let topology = "topology = [{ kind = 'hc', n = 3, name = 'a_b & 5%' }, 'hc:n=4']";
    sandbox.results(&format!("kind = 'atape'\n{topology}\nk = [2, 4, 8]"));
    let expected = "| topology | k = 2 | k = 8 |
| --- | ---: | ---: |
| a\\_b &amp; 5% | 2 | 56 |
| hc:n=4 | 2 | 56 |
";
    let spread =
        table(&sandbox, "--columns topology,Messages --across k --filter k=2 --filter k=8");
    assert_eq!(spread.expect(0).stdout, expected);
    let latex = table(&sandbox, "--format latex").expect(0).stdout;
    assert!(
        latex.contains("\\midrule\na\\_b \\& 5\\% & 2 & 1 & 2 & 8 & subcube & 2 & 2 & 0 &"),
        "{latex}"
    );
    table(&sandbox, "--columns messages --across k").expect(2).says(&["share a cell"]);
    table(&sandbox, "--columns mesages").expect(2).says(&["did you mean `messages`"]);
    table(&sandbox, "--filter k=3").expect(2).says(&["no point has k = 3"]);
    table(&sandbox, "--columns k,hops").expect(0).says(&["also differ in `topology`"]);
}

#[test]
fn a_mean_has_the_margin_of_its_interval() {
    let sandbox = Sandbox::new();
    let rows = sandbox.results(
        "kind = 'atape'\ntopology = 'hhc:m=2'\ngrouping = 'random'\nk = 32\nreplications = 2",
    );
    let [a, b] = crate::sandbox::numbers(&rows, "hops")[..] else { panic!() };
    // With two values the standard error is half their distance, and t is 12.706.
    let expected = format!(
        "| {} ± {:.*} |\n",
        (a + b) / 2.0,
        ((a + b) % 2.0) as usize,
        12.706 * (a - b).abs() / 2.0
    );
    let printed = table(&sandbox, "--columns hops").expect(0).stdout;
    assert!(a != b && printed.ends_with(&expected), "{printed}");
}

#[test]
fn a_mean_of_some_replications_says_so() {
    let sandbox = Sandbox::new();
    let output = sandbox.run(
        "kind = 'atape'\ntopology = 'hc:n=4'\nk = 4\nbusy_fraction = 0.3\nreplications = 20",
        &[],
    );
    output.expect(0).says(&["at 1 of the points, the mean leaves out"]);
    let served =
        sandbox.table("out/results.csv").iter().filter(|row| row["status"] == "ok").count();
    assert!(
        table(&sandbox, "--columns messages")
            .stdout
            .ends_with(&format!("| 12 ({served} of 20) |\n"))
    );
}
