//! Other engines as child processes: the referee, the schedule, records and statistics.

#![allow(dead_code, unused_imports)]

mod child;

pub(crate) use child::{Child, CommandLine, Silence, interrupt_on_signals, is_interrupted};
