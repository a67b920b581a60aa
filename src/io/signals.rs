//! The signals that ask a program to end: Ctrl-C, SIGTERM and SIGHUP.

use super::stop::Stop;

/// What a shell reports of a program that Ctrl-C ended.
pub(crate) const EXIT_INTERRUPTED: u8 = 130;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum EndSignal {
    CtrlC,
    /// SIGTERM or SIGHUP.
    #[cfg(unix)]
    Other,
}

/// From now on such a signal sets `stop` and leaves us running, to end tidily.
///
/// Only a second Ctrl-C exits at once: schedulers repeat their signals, and must not cut a save
/// short.
pub(crate) fn stop_on_signals(stop: Stop) {
    let mut had_ctrl_c = false;
    on_signals(move |signal| {
        let is_ctrl_c = signal == EndSignal::CtrlC;
        if is_ctrl_c && had_ctrl_c {
            std::process::exit(EXIT_INTERRUPTED.into());
        }
        had_ctrl_c |= is_ctrl_c;
        stop.set();
    });
}

/// From now on such a signal calls `handle`, on a thread of its own.
///
/// One that was ignored when we started, as under `nohup`, stays ignored. If the system refuses,
/// a signal ends the process as it always would.
#[cfg(unix)]
pub(crate) fn on_signals(mut handle: impl FnMut(EndSignal) + Send + 'static) {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    // No signal is caught until there is a thread to hear it.
    let none_yet: [libc::c_int; 0] = [];
    let Ok(mut signals) = signal_hook::iterator::Signals::new(none_yet) else { return };
    let registry = signals.handle();
    let listen = move || {
        for signal in signals.forever() {
            handle(if signal == SIGINT { EndSignal::CtrlC } else { EndSignal::Other });
        }
    };
    if std::thread::Builder::new().name("signals".into()).spawn(listen).is_err() {
        return;
    }
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        if !is_ignored(signal) {
            let _ = registry.add_signal(signal);
        }
    }
}

#[cfg(not(unix))]
pub(crate) fn on_signals(mut handle: impl FnMut(EndSignal) + Send + 'static) {
    let _ = ctrlc::try_set_handler(move || handle(EndSignal::CtrlC));
}

/// Whether this process is set to ignore `signal`, as `nohup` does with SIGHUP.
#[cfg(unix)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and with no new one given the call only fills it.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current) == 0
            && current.sa_sigaction == libc::SIG_IGN
    }
}
