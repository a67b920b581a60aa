//! What the page says of engines. It gets passed on, so by default it has nothing that could be a secret.

use serde_json::{Map, Value, json};

use crate::referee::records::{Forfeit, Manifest, Record};
use crate::referee::settings::Entry;

/// The types of option that can hold no secret.
const PLAIN: [&str; 3] = ["spin", "check", "combo"];

/// Who may read a page or a PGN.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Audience {
    #[default]
    Public,
    /// It holds the engines' commands, options and output.
    Private,
}

/// The match's settings, as far as this audience may see them.
pub(super) fn settings(manifest: &Manifest, audience: Audience) -> Value {
    let plan = &manifest.plan;
    let engines = plan.engines.iter().map(|engine| engine_settings(manifest, engine, audience));
    json!({
        "id": manifest.id,
        "start": plan.start.to_string(),
        "adjudicate": plan.adjudicate,
        "engines": Value::from_iter(engines),
    })
}

/// One engine's settings. The public sees no command, and only those options' values whose types
/// can hold no secret.
fn engine_settings(manifest: &Manifest, engine: &Entry, audience: Audience) -> Value {
    let is_private = audience == Audience::Private;
    let mut options = Map::new();
    for (name, value) in &engine.options {
        let mut is_plain = false;
        if let Some(types) = manifest.option_types.get(&engine.name) {
            // An option that the engine does not have is left out.
            let Some(kind) = types.get(name) else { continue };
            is_plain = PLAIN.contains(&kind.as_str());
        }
        let shown = if is_private || is_plain { value.as_str() } else { "(hidden)" };
        options.insert(name.clone(), shown.into());
    }
    let command = if is_private { Some(engine.command.to_string()) } else { None };
    json!({
        "name": engine.name,
        "limit": engine.limit,
        "options": options,
        "command": command,
    })
}

/// Who forfeited a game and why, if anyone did.
pub(super) fn forfeit(record: &Record, audience: Audience) -> Option<Value> {
    let offender = record.offender()?;
    Some(json!({
        "game": record.game,
        "player": offender.to_string(),
        "engine": record.name(offender),
        "opponent": record.name(offender.opponent()),
        "termination": record.termination,
        "moves": record.moves.len(),
        "fault": record.fault.as_ref().map(|forfeit| evidence(forfeit, audience)),
    }))
}

/// What a page says of a forfeit. Only a private one has the engine's own output.
fn evidence(forfeit: &Forfeit, audience: Audience) -> Value {
    let Forfeit { detail, fault, .. } = forfeit;
    match audience {
        Audience::Public => json!({ "detail": fault.cause.public() }),
        Audience::Private => {
            json!({ "detail": detail, "traffic": fault.traffic, "stderr": fault.stderr })
        }
    }
}
