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
    within("", &there, &here)
}

/// The differences between the values that `path` leads to.
fn within(path: &str, there: &Value, here: &Value) -> Vec<String> {
    let noun = if path.ends_with("stages") { "stage" } else { "engine" };
    match (there, here) {
        _ if there == here => Vec::new(),
        (Value::Object(a), Value::Object(b)) => {
            let key = |key: &String| {
                within(&format!("{path} {}", key.escape_debug()), &there[key], &here[key])
            };
            a.keys().chain(b.keys()).flat_map(key).collect()
        }
        (Value::Array(a), Value::Array(b)) if a.len() == b.len() => {
            let engine = |(number, (a, b))| within(&format!("{noun} {number}"), a, b);
            (1..).zip(a.iter().zip(b)).flat_map(engine).collect()
        }
        (Value::Array(a), Value::Array(b)) => {
            vec![format!("{} {noun}s there, and {} here", a.len(), b.len())]
        }
        _ => {
            let text = |it: &Value| if it.is_null() { "not set".into() } else { it.to_string() };
            vec![format!("{} is {} there, and {} here", path.trim_start(), text(there), text(here))]
        }
    }
}
