//! Says in words how the stored settings ("there") differ from those of this run ("here").

use serde::Serialize;
use serde_json::Value;

/// The first of the `differences`.
pub(crate) fn difference(there: &impl Serialize, here: &impl Serialize) -> Option<String> {
    differences(there, here).into_iter().next()
}

/// Each setting that differs between two plans, engines or lists of engines, in words.
pub(crate) fn differences(there: &impl Serialize, here: &impl Serialize) -> Vec<String> {
    let there = serde_json::to_value(there).unwrap_or_default();
    let here = serde_json::to_value(here).unwrap_or_default();
    differences_at("", &there, &here)
}

/// The differences between two JSON values, in words. `path` names the setting that they are values
/// of, such as `engine 2 limit`.
fn differences_at(path: &str, there: &Value, here: &Value) -> Vec<String> {
    let mut found = Vec::new();
    if there == here {
        return found;
    }
    match (there, here) {
        (Value::Object(keys_there), Value::Object(keys_here)) => {
            for key in keys_there.keys().chain(keys_here.keys()) {
                let inner_path = format!("{path} {}", key.escape_debug());
                found.extend(differences_at(&inner_path, &there[key], &here[key]));
            }
        }
        (Value::Array(items_there), Value::Array(items_here)) => {
            let noun = if path.ends_with("stages") { "stage" } else { "engine" };
            let count = items_there.len();
            if count != items_here.len() {
                return vec![format!("{count} {noun}s there, and {} here", items_here.len())];
            }
            for place in 0..count {
                let inner_path = format!("{noun} {}", place + 1);
                found.extend(differences_at(&inner_path, &there[place], &here[place]));
            }
        }
        _ => {
            let setting = path.trim_start();
            found.push(format!("{setting} is {} there, and {} here", shown(there), shown(here)));
        }
    }
    found
}

fn shown(value: &Value) -> String {
    if value.is_null() { "not set".to_owned() } else { value.to_string() }
}
