//! Brings the records and manifests of older versions into today's form, as they are read.

use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;

use serde_json::{Value, json};

use super::version::Version;
use crate::referee::settings::Entry;

/// Brings a record of version 1 or 2 into today's form. Those gave a forfeit only in words, and a
/// slot only after a change of roster.
pub(super) fn record(record: &mut Value) {
    if let Some(slot) = record.get_mut("slot").and_then(Value::as_object_mut) {
        slot.insert("changes".into(), 1.into());
    }
    let is_forfeit = record["termination"] != "normal" && record["termination"] != "adjudicated";
    if is_forfeit && !record["fault"].is_object() && record["result"] != "draw" {
        let player = if record["result"] == "p1win" { "p2" } else { "p1" };
        record["fault"] = json!({"player": player, "detail": "", "traffic": [], "stderr": []});
    }
    let ready = record["termination"] != "handshake";
    if let Some(fault) = record.get_mut("fault").and_then(Value::as_object_mut) {
        let detail = fault.get("detail").and_then(Value::as_str).unwrap_or_default();
        let text = public_part(detail);
        fault.insert("cause".into(), json!({"kind": "other", "text": text}));
        fault.entry("ready").or_insert(ready.into());
    }
}

/// A forfeit's detail up to its first quote or path, which may hold the engine's own words.
fn public_part(detail: &str) -> String {
    let is_public = |word: &&str| !word.starts_with(['\'', '"']) && !word.contains(['/', '\\']);
    let words = Vec::from_iter(detail.split(' ').take_while(is_public));
    words.join(" ").trim_end_matches(", found").to_owned()
}

/// Before version 5, so many games stood for no limit.
const ENDLESS: u64 = 1_000_000_000;

/// Brings a manifest of any older version into today's form.
pub(super) fn manifest(manifest: &mut Value) {
    if manifest["version"].as_u64() < Some(4) {
        add_roster(manifest);
    }
    if let Some(plan) = manifest.get_mut("settings") {
        remove_endless_limit(plan);
        let stages = plan.get_mut("stages").and_then(Value::as_array_mut);
        for stage in stages.into_iter().flatten() {
            remove_endless_limit(stage);
        }
    }
    mark_references(manifest);
}

/// Turns the huge number of games that once stood for no limit into `null`.
fn remove_endless_limit(plan_or_stage: &mut Value) {
    if plan_or_stage["games"].as_u64().is_some_and(|games| games >= ENDLESS) {
        plan_or_stage["games"] = Value::Null;
    }
}

/// Marks the roster's entries that the contest lists as reference engines. Before version 5, only
/// that list said so.
fn mark_references(manifest: &mut Value) {
    let references = manifest["contest"]["references"].as_array().cloned().unwrap_or_default();
    let entries = manifest.pointer_mut("/roster/entries").and_then(Value::as_array_mut);
    for entry in entries.into_iter().flatten() {
        if entry.is_object() && references.contains(&entry["engine"]["name"]) {
            entry["reference"] = true.into();
        }
    }
}

/// Gives an old manifest today's roster. Versions 1 and 2 had none, so it is made from their
/// engines. Version 3 had one only after a change, and did not count the changes.
fn add_roster(manifest: &mut Value) {
    if manifest["settings"]["gauntlet"] == true {
        manifest["settings"]["format"] = "gauntlet".into();
    }
    if let Some(roster) = manifest.get_mut("roster").and_then(Value::as_object_mut) {
        roster.insert("changes".into(), 1.into());
        return;
    }
    let engines = manifest["settings"]["engines"].as_array().cloned().unwrap_or_default();
    let mut entries = Vec::new();
    for (place, engine) in engines.iter().enumerate() {
        let files = manifest["fingerprints"].get(place).cloned().unwrap_or(json!({}));
        entries.push(json!({"engine": engine, "fingerprint": files}));
    }
    let playing = Vec::from_iter(0..entries.len());
    manifest["roster"] =
        json!({"entries": entries, "first": entries.len(), "playing": playing, "changes": 0});
}

/// Upgrades a stored version from checksums to today's hashes, so that an update of gobeta does not
/// look like a change of engine.
///
/// An older gobeta stored the size and CRC-32 of some of an entry's files, or nothing. If those
/// files are still the same, `was` becomes the version that the entry has `now`.
pub(crate) fn rehash(was: &mut Version, entry: &Entry, now: &Version) {
    let is_checksum = |hash: &String| hash.contains(':');
    if !was.files.is_empty() && !was.files.values().any(is_checksum) {
        return;
    }
    let launch = entry.launch();
    for (word, hash) in &mut was.files {
        let mut paths = launch.find(word).into_iter().chain([launch.path(word)]);
        let is_unchanged = paths.any(|path| checksum(path).is_ok_and(|sum| sum == *hash));
        if is_unchanged {
            *hash = now.files.get(word).cloned().unwrap_or_default();
        }
    }
    was.files.retain(|_, hash| !hash.is_empty());
    if was.files.iter().all(|(word, hash)| now.files.get(word) == Some(hash)) {
        was.clone_from(now);
    }
}

/// A file's size and CRC-32, as older versions stored them.
fn checksum(path: PathBuf) -> io::Result<String> {
    let size = path.metadata()?.len();
    let mut file = File::open(path)?.take(size);
    let mut hasher = crc32fast::Hasher::new();
    let mut chunk = vec![0; 1 << 16];
    loop {
        let count = file.read(&mut chunk)?;
        if count == 0 {
            break;
        }
        hasher.update(&chunk[..count]);
    }
    Ok(format!("{size}:{:08x}", hasher.finalize()))
}
