//! Waits on a channel by going to sleep.
//!
//! A channel's own `send` and `recv` first yield the processor a few times. On a busy machine each
//! yield costs a whole time slice, whereas a thread that sleeps is woken at once.

use crossbeam_channel::{Receiver, RecvError, Select, SendError, Sender};

pub(super) fn receive<T>(channel: &Receiver<T>) -> Result<T, RecvError> {
    let mut select = Select::new();
    select.recv(channel);
    select.select().recv(channel)
}

pub(super) fn send<T>(channel: &Sender<T>, message: T) -> Result<(), SendError<T>> {
    let mut select = Select::new();
    select.send(channel);
    select.select().send(channel, message)
}
