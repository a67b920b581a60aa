//! Brings a `tune.json` of version 1 into today's form, as it is read.

use serde_json::{Value, json};

use crate::io::fingerprint;
use crate::referee::settings::{Entry, Plan};

/// Puts `plan` in the state as its settings, if the run was started with it.
///
/// Version 1 held only a hash of its settings. So `plan` is written as version 1 wrote it, and the
/// hashes are compared.
pub(super) fn restore_settings(state: &mut Value, plan: &Plan) {
    let engines = Vec::from_iter(plan.engines.iter().map(engine_as_hashed)).join(",");
    let keys = "start leftovers passing? first_turn_claims? openings in_order seed sprt adjudicate";
    let hashed = format!(
        r#"{{"engines":[{engines}],"games":0,"gauntlet":false,{}}}"#,
        members(&json!(plan), keys)
    );
    if state["id"] == fingerprint([hashed]) {
        state["settings"] = json!(plan);
    }
}

/// The JSON of an entry as version 1 wrote it, with its keys in their order of then.
fn engine_as_hashed(entry: &Entry) -> String {
    let mut object = json!(entry);
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|key, value| {
            let is_always_written = key == "show_pick" || key == "options";
            let is_unset = *value == false || *value == json!({});
            is_always_written || !is_unset
        });
    }
    let first = members(&object, "name command options");
    let limit = members(&object["limit"], "clock movetime depth nodes");
    let rest =
        members(&object, "margin timeout show_pick simple? dir? env? memory? restart? freeze?");
    format!(r#"{{{first},"limit":{{{limit}}},{rest}}}"#)
}

/// The JSON text `"key":value,...` of an object's `keys`, which spaces part, in that order. A key
/// that ends in `?` is left out if it is not set.
fn members(object: &Value, keys: &str) -> String {
    let mut members = Vec::new();
    for key in keys.split(' ') {
        let name = key.trim_end_matches('?');
        let is_left_out = key.ends_with('?') && object[name].is_null();
        if !is_left_out {
            members.push(format!(r#""{name}":{}"#, object[name]));
        }
    }
    members.join(",")
}
