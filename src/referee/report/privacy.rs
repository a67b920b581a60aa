//! What the page says of engines. It gets passed on, so by default it has nothing that could be a secret.

use serde_json::{Value, json};

use crate::referee::records::{Forfeit, Manifest, Record};
use crate::referee::settings::Entry;

/// The types of option that can hold no secret.
const PLAIN: [&str; 3] = ["spin", "check", "combo"];

pub(super) fn settings(manifest: &Manifest, is_private: bool) -> Value {
    let plan = &manifest.plan;
    let engine = |engine: &Entry| {
        let types = manifest.option_types.get(&engine.name);
        let options = engine.options.iter().filter_map(|(name, value)| {
            let is_plain = match types {
                Some(types) => PLAIN.contains(&types.get(name)?.as_str()),
                None => false,
            };
            Some((name, if is_private || is_plain { value.as_str() } else { "(hidden)" }))
        });
        json!({
            "name": engine.name,
            "limit": engine.limit,
            "options": Value::from_iter(options),
            "command": is_private.then(|| engine.command.to_string()),
        })
    };
    json!({
        "id": manifest.id,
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
