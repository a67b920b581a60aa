//! Builds of format 1. Their folders are named by a hash of the files as that format rearranged them.
//!
//! Games rest on those names, so the same rearrangement is made here to recognise an entry that has
//! not changed. It describes what is stored, and must never be improved.

use serde_json::{Value, json};

use super::files::Files;
use super::layout::classes;
use super::paths::{common_folder, depth_of, ending_of, folder_of, name_of, stem_of};
use super::recipe::SCRIPT;

const TEXT: [&str; 16] = [
    "py", "js", "mjs", "cjs", "c", "h", "cpp", "cc", "cxx", "hpp", "rs", "java", "toml", "sh",
    "mk", "makefile",
];
const SOURCES: [&str; 10] = ["py", "js", "mjs", "cjs", "c", "cpp", "cc", "cxx", "rs", "java"];

/// What format 1 made of an entry.
pub(super) struct OldVersion {
    pub(super) hash: String,
    /// The file that plays, by its path in what was sent.
    pub(super) main: Option<String>,
}

/// Brings a record to today's form. Only a pass is kept: whatever was refused is admitted afresh.
pub(super) fn upgrade_record(record: &mut Value) {
    let trials = record["trials"].as_object();
    // A trial that was passed has null in place of a refusal.
    let has_passed = trials.is_some_and(|trials| trials.values().any(Value::is_null));
    if let Some(recipe) = record["recipe"].as_object_mut() {
        let script = recipe.get("build").and_then(Value::as_str);
        let steps = Vec::from_iter(script.map(|script| json!({ "shell": script })));
        recipe.insert("build".into(), steps.into());
    }
    record["sent"] = Value::Null;
    record["conditions"] = json!("");
    record["refusal"] = Value::Null;
    record["passed"] = json!({});
    record["failed"] = json!({});
    record["passed_for_all"] = json!(has_passed);
}

/// The hash and the main file that format 1 gave these files, unless it could not have built them.
pub(super) fn old_version(mut files: Files) -> Option<OldVersion> {
    normalise_text(&mut files);
    let named = files.paths().filter(|path| name_of(path).eq_ignore_ascii_case("entry.toml"));
    let settings = named.min_by_key(|path| depth_of(path)).map(str::to_owned);
    let mut command = None;
    let mut top = "";
    if let Some(path) = &settings {
        let table: toml::Table = files.text(path).parse().ok()?;
        command = table.get("command").and_then(toml::Value::as_str).map(str::to_owned);
        top = folder_of(path);
        files.enter(top);
    }
    let mut main = None;
    match command.filter(|command| !command.trim().is_empty()) {
        Some(command) => files.put(SCRIPT, format!("{command}\n")),
        None => {
            let path = main_file(&files)?;
            if ending_of(&path) == "java" {
                let public = classes(&String::from_utf8_lossy(&files.0[&path]))?.public;
                rearrange_java(&mut files, &path, public.as_deref().unwrap_or("Bot"));
            } else {
                rearrange(&mut files, &path);
            }
            main = Some(format!("{top}{path}"));
        }
    }
    Some(OldVersion { hash: files.hash_with(blake3::Hasher::new()), main })
}

/// Takes CRLF and byte-order marks out of sources and scripts.
fn normalise_text(files: &mut Files) {
    for (path, bytes) in &mut files.0 {
        let ending = path.rsplit(['.', '/']).next().unwrap_or_default().to_lowercase();
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
        if !is_malformed && (text.starts_with("#!") || TEXT.contains(&ending.as_str())) {
            *bytes = text.replace("\r\n", "\n").into_bytes();
        }
    }
}

/// The only source, or else the topmost with a starter's name.
fn main_file(files: &Files) -> Option<String> {
    let is_manifest = |path: &str| name_of(path).eq_ignore_ascii_case("Cargo.toml");
    let is_source = |path: &&str| is_manifest(path) || SOURCES.contains(&ending_of(path).as_str());
    let is_named = |path: &&str| is_manifest(path) || stem_of(path).eq_ignore_ascii_case("bot");
    let sources = Vec::from_iter(files.paths().filter(is_source));
    let named = sources.iter().copied().filter(is_named).min_by_key(|path| depth_of(path));
    match sources[..] {
        [only] => Some(only.to_owned()),
        _ => named.map(str::to_owned),
    }
}

/// Names the main source after its `class`, and takes off any folders around everything.
fn rearrange_java(files: &mut Files, path: &str, class: &str) {
    files.rename(path, &format!("{}{class}.java", folder_of(path)));
    let top = common_folder(&Vec::from_iter(files.paths())).to_owned();
    files.enter(&top);
}

/// Makes the folder of the main file the top, and gives that file a starter's name.
fn rearrange(files: &mut Files, path: &str) {
    let ending = ending_of(path);
    files.enter(folder_of(path));
    let main = if ending == "toml" { "Cargo.toml".to_owned() } else { format!("bot.{ending}") };
    files.rename(name_of(path), &main);
    if ending == "toml" {
        files.0.retain(|path, _| !path.starts_with("target/"));
    }
    if ending.ends_with("js") && !files.has("package.json") {
        let is_module = files.text(&main).lines().any(|line| line.starts_with("import "));
        let kind = if is_module { "module" } else { "commonjs" };
        files.put("package.json", format!("{{ \"type\": \"{kind}\" }}\n"));
    }
}
