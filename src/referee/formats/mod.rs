//! Who meets whom, when an event is over, and how it ranks. Nothing here knows of processes or files.
//!
//! A format is one file, which registers itself. It gives a `Schedule`: a `Dealt` one if all its
//! meetings are known in advance, a `ByRounds` one if it pairs round by round, or one of its own.

mod gauntlet;
mod knockout;
mod ladder;
mod round_robin;
mod swiss;

mod by_rounds;
mod dealt;
mod field;
mod ledger;
mod lot;
mod matching;
mod ranking;
mod round;
mod round_length;
mod schedule;
mod score;
mod situation;
mod stage;
mod stage_table;

pub(crate) use by_rounds::ByRounds;
pub(crate) use dealt::Dealt;
pub(crate) use field::{Entrant, Field, Status};
pub(crate) use ledger::{CountedGame, Ledger};
pub(crate) use lot::by_lot;
pub(crate) use ranking::{RankedBy, Ranking, TieBreak};
pub(crate) use round::{Decisions, End, Round};
pub(crate) use schedule::{NextStep, Outlook, Schedule};
pub(crate) use score::{Decider, MeetingScore};
pub(crate) use situation::{Load, Pair, Situation};
pub(crate) use stage::{Format, FormatKey, Stage};
pub(crate) use stage_table::StageTable;
#[cfg(test)]
pub(crate) use {
    round::Meeting,
    stage::{FormatRules, PairingRequest, RoundFormat},
};
