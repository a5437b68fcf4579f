//! Ending on Ctrl-C, and on the SIGTERM with which a batch system ends a job that is out of time.

/// Frees the result folders, and then dies by the signal, so that a shell's loop stops too. Every finished
/// row is on disk already, so there is nothing to wait for.
#[cfg(unix)]
pub(crate) fn handle() {
    use signal_hook::consts::{SIGINT, SIGTERM};

    let stop = |signal| {
        cubenet_results::release_folders();
        crate::failure::diagnose(
            "\ninterrupted: the finished points are kept, and the next run goes on from them",
        );
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    };
    if let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM]) {
        std::thread::spawn(move || signals.forever().for_each(stop));
    }
}

/// Elsewhere the system ends the program, and frees its locks.
#[cfg(not(unix))]
pub(crate) fn handle() {}
