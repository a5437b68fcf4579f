//! Ending cleanly on Ctrl-C, and on the SIGTERM with which a batch system ends a job that is out of time.

use crate::failure::diagnose;

/// Every finished row is on disk already, so there is nothing to wait for.
fn stop(signal: i32) {
    cubenet_experiment::release_folders();
    diagnose("\ninterrupted: the finished points are kept, and the next run goes on from them");
    // What a shell reports for a program that this signal ended.
    std::process::exit(128 + signal);
}

pub(crate) fn handle() {
    // If a program that embeds this one has its own handler, that stays.
    let _ = ctrlc::set_handler(|| stop(2));
    // ctrlc could catch SIGTERM too, but only together with SIGHUP, which would defeat `nohup`.
    #[cfg(unix)]
    if let Ok(mut signals) = signal_hook::iterator::Signals::new([signal_hook::consts::SIGTERM]) {
        std::thread::spawn(move || signals.forever().for_each(stop));
    }
}
