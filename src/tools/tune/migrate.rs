//! Brings a `tune.json` of version 1 into today's form, as it is read.

use serde_json::{Value, json};

use crate::io::fingerprint;
use crate::referee::settings::{Entry, Plan};

/// It held only a hash of its settings. If `plan` has that hash, those were its settings.
pub(super) fn state(state: &mut Value, plan: &Plan) {
    let engines = Vec::from_iter(plan.engines.iter().map(engine)).join(",");
    let keys = "start leftovers passing? first_turn_claims? openings in_order seed sprt adjudicate";
    let hashed = format!(
        r#"{{"engines":[{engines}],"games":0,"gauntlet":false,{}}}"#,
        members(&json!(plan), keys)
    );
    if state["id"] == fingerprint([hashed]) {
        state["settings"] = json!(plan);
    }
}

fn engine(entry: &Entry) -> String {
    let mut value = json!(entry);
    if let Some(keys) = value.as_object_mut() {
        keys.retain(|key, it| {
            key == "show_pick" || key == "options" || *it != false && *it != json!({})
        });
    }
    let limit = members(&value["limit"], "clock movetime depth nodes");
    let rest =
        members(&value, "margin timeout show_pick simple? dir? env? memory? restart? freeze?");
    format!(r#"{{{},"limit":{{{limit}}},{rest}}}"#, members(&value, "name command options"))
}

/// These members of an object, in this order. One with a question mark is left out if it is not set.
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
