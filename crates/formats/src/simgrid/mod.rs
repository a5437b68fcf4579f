//! Schedules as a SimGrid platform, with a program to replay for each node that sends or receives.

mod hosts;
mod platform;

use cubenet_simulation::timing::{Agenda, Course, Hardware};
use cubenet_topology::Network;

use self::hosts::{Hosts, StandIn};
use crate::FormatError;

/// SimGrid keeps a route for each pair of hosts.
pub const MAX_HOSTS: usize = 4096;
const MAX_EVENTS: u64 = 1 << 26;
/// The file that holds the command for the replay.
pub const SCRIPT: &str = "replay.sh";
/// smpirun has defaults for these that a platform cannot change. Times far below a nanosecond count.
const FLAGS: &str =
    "--cfg=network/model:CM02 --cfg=surf/precision:1e-15 --log=root.fmt:%.15r%e%m%n";

/// The name and the text of each file. A message has a whole number of bytes, and at least one.
pub fn files(
    network: &Network,
    hardware: &Hardware,
    course: &Course,
) -> Result<Vec<(String, String)>, FormatError> {
    let (Course { transfers, bytes, repeat, .. }, agendas) = (*course, course.agendas());
    let events = transfers.iter().len() + agendas.len() * course.stages.len();
    if (events as u64).saturating_mul(repeat) > MAX_EVENTS {
        return Err(FormatError::Invalid(format!(
            "a replay may have {MAX_EVENTS} transfers: lower k or `repeat`"
        )));
    }
    let hosts = Hosts::new(transfers, &agendas);
    let count = hosts.count();
    if !(1..=MAX_HOSTS).contains(&count) {
        return Err(FormatError::Invalid(format!(
            "the replay needs {count} hosts, and SimGrid's table of routes takes 1 to {MAX_HOSTS}"
        )));
    }
    let size = |index: usize| {
        (transfers.chunks(index).len() as f64 * bytes(transfers.get(index).task)).round()
    };
    let sizes: Vec<u64> =
        (0..transfers.iter().len()).map(|index| size(index).max(1.0) as u64).collect();
    if sizes.iter().any(|&size| size > i32::MAX as u64) {
        return Err(FormatError::Invalid(format!(
            "MPI's limit for a message is {} bytes: lower --bytes",
            i32::MAX
        )));
    }
    let bandwidths = platform::bandwidths(network, hardware);
    network.check_speeds().map_err(FormatError::invalid)?;
    if bandwidths.iter().copied().fold(0.0, f64::max)
        > 1e3 * bandwidths.iter().copied().fold(f64::MAX, f64::min)
    {
        return Err(FormatError::Invalid(
            "for SimGrid, the bandwidths may differ by a factor of at most 1000".to_owned(),
        ));
    }
    let script = format!(
        "#!/bin/sh\n# Written by cubenet. SimGrid's last line begins with the simulated seconds.\n\
         cd \"$(dirname \"$0\")\" || exit\n\
         exec smpirun -np {count} -platform platform.xml -hostfile hosts.txt -replay traces.txt {FLAGS} \"$@\"\n"
    );
    let names: Vec<String> = (0..count).map(|rank| format!("rank-{rank}.txt")).collect();
    let mut files = vec![
        (SCRIPT.to_owned(), script),
        ("platform.xml".to_owned(), platform::platform(network, hardware, &hosts)),
        ("hosts.txt".to_owned(), (0..count).map(|rank| hosts.name(rank) + "\n").collect()),
        ("traces.txt".to_owned(), names.join("\n") + "\n"),
    ];
    let programs = Programs { course, hosts: &hosts, sizes, overhead: hardware.overhead() };
    let of_stand_ins =
        (hosts.nodes.len()..).zip(&hosts.stand_ins).map(|(own, it)| programs.of_stand_in(own, it));
    files.extend(
        names
            .into_iter()
            .zip(agendas.iter().map(|agenda| programs.of_node(agenda)).chain(of_stand_ins)),
    );
    Ok(files)
}

/// Writes what each host does. A transfer's index is its tag, and the last number of a message says that it
/// counts bytes.
struct Programs<'a> {
    course: &'a Course<'a>,
    hosts: &'a Hosts,
    sizes: Vec<u64>,
    overhead: f64,
}

impl Programs<'_> {
    fn of_node(&self, agenda: &Agenda) -> String {
        let Self { course: Course { transfers, stages, .. }, hosts, sizes, overhead } = self;
        let (own, mut open) = (hosts.rank(agenda.node), Vec::new());
        let mut text = String::new();
        let mut pauses = stages.iter().zip(&agenda.computing).peekable();
        let mut enter_stages = |step: u64, open: &mut Vec<u32>, text: &mut String| {
            while let Some((_, seconds)) =
                pauses.next_if(|(stage, _)| u64::from(stage.step) <= step)
            {
                text.extend((!std::mem::take(open).is_empty()).then(|| format!("{own} waitall\n")));
                text.extend((*seconds > 0.0).then(|| format!("{own} sleep {seconds:e}\n")));
            }
        };
        let step = |&index: &u32| u64::from(transfers.get(index as usize).step);
        // The hosts of the message that tells this node that a transfer is over.
        let ends = |index: u32| match (
            hosts.rank(transfers.get(index as usize).from),
            hosts.targets[index as usize],
        ) {
            (from, target) if from == own || target == own => (from, target),
            (_, stand_in) => (stand_in, own),
        };
        for together in agenda.transfers.chunk_by(|a, b| step(a) == step(b)) {
            enter_stages(step(&together[0]), &mut open, &mut text);
            let is_due =
                |index: &mut u32| transfers.get(*index as usize).due() <= step(&together[0]);
            let due: Vec<u32> = open.extract_if(.., is_due).collect();
            if open.is_empty() && !due.is_empty() {
                text += &format!("{own} waitall\n");
            }
            for &index in due.iter().filter(|_| !open.is_empty()) {
                text += &format!("{own} wait {} {} {index}\n", ends(index).0, ends(index).1);
            }
            let (sends, receives): (Vec<u32>, Vec<u32>) =
                together.iter().partition(|&&index| ends(index).0 == own);
            for index in receives {
                let (peer, size) = (ends(index).0, sizes[index as usize]);
                text += &match hosts.targets[index as usize] == own {
                    true => format!("{own} irecv {peer} {index} {size} 2\n"),
                    false => {
                        format!("{own} isend {peer} {index} 1 2\n{own} irecv {peer} {index} 1 2\n")
                    }
                };
            }
            for index in sends {
                text.extend((*overhead > 0.0).then(|| format!("{own} sleep {overhead:e}\n")));
                text +=
                    &format!("{own} isend {} {index} {} 2\n", ends(index).1, sizes[index as usize]);
            }
            open.extend(together);
        }
        enter_stages(u64::MAX, &mut open, &mut text);
        text.extend((!open.is_empty()).then(|| format!("{own} waitall\n")));
        self.whole(own, &text)
    }

    fn whole(&self, own: usize, one_run: &str) -> String {
        format!("{own} init\n{}{own} finalize\n", one_run.repeat(self.course.repeat as usize))
    }

    fn of_stand_in(&self, own: usize, StandIn { receiver, transfers }: &StandIn) -> String {
        let serve = |&index: &u32| {
            let (sender, size) = (
                self.hosts.rank(self.course.transfers.get(index as usize).from),
                self.sizes[index as usize],
            );
            format!(
                "{own} recv {receiver} {index} 1 2\n{own} recv {sender} {index} {size} 2\n{own} send {receiver} {index} 1 2\n"
            )
        };
        self.whole(own, &String::from_iter(transfers.iter().map(serve)))
    }
}
