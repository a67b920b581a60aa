//! What the page says of engines. It gets passed on, so by default it has nothing that could be a secret.

use serde_json::{Value, json};

use crate::records::{Forfeit, Record};
use crate::settings::{Entry, Plan};

/// A longer run of digits is more likely a key than a setting.
const MAX_NUMBER: usize = 10;

pub(super) fn settings(plan: &Plan, is_private: bool) -> Value {
    let engine = |engine: &Entry| {
        let options = engine.options.iter().map(|(name, value)| {
            (name, if is_private || is_plain(value) { value.as_str() } else { "(hidden)" })
        });
        json!({
            "name": engine.name,
            "limit": engine.limit,
            "options": Value::from_iter(options),
            "command": is_private.then(|| engine.command.to_string()),
        })
    };
    json!({
        "id": plan.event.id,
        "start": plan.start.to_string(),
        "adjudicate": plan.adjudicate,
        "engines": Value::from_iter(plan.engines.iter().map(engine)),
    })
}

/// Who forfeited a game and why, if anyone did.
pub(super) fn forfeit(record: &Record, is_private: bool) -> Option<Value> {
    let offender = record.offender()?;
    let evidence = |Forfeit { detail, fault, .. }: &Forfeit| match is_private {
        true => json!({ "detail": detail, "traffic": fault.traffic, "stderr": fault.stderr }),
        false => json!({ "detail": fault.cause.public() }),
    };
    Some(json!({
        "game": record.game,
        "player": offender.to_string(),
        "engine": record.name(offender),
        "opponent": record.name(offender.opponent()),
        "termination": record.termination,
        "moves": record.moves.len(),
        "fault": record.fault.as_ref().map(evidence),
    }))
}

fn is_plain(value: &str) -> bool {
    let is_number = value.len() <= MAX_NUMBER
        && !value.contains(char::is_alphabetic)
        && value.parse::<f64>().is_ok();
    is_number || ["true", "false"].iter().any(|word| value.eq_ignore_ascii_case(word))
}
