//! The shape of `src`, as `docs/architecture.md` describes it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// Each file's path under `src`, without `.rs`, and its code without comments and unit tests.
fn sources() -> BTreeMap<String, String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = walkdir::WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let read = |path: std::path::PathBuf| {
        let name = path.strip_prefix(&root).ok()?.to_str()?.strip_suffix(".rs")?.replace('\\', "/");
        let text = fs::read_to_string(&path).unwrap();
        let code = text.lines().take_while(|line| !line.starts_with("mod tests {"));
        let code = code.filter(|line| !line.trim_start().starts_with("//"));
        Some((name, code.collect::<Vec<_>>().join("\n").replace("r#", "")))
    };
    files
        .filter_map(read)
        .filter(|(name, _)| !name.split('/').any(|part| part == "tests"))
        .collect()
}

/// The modules named straight after `prefix`, alone or in braces.
fn named_after<'a>(code: &'a str, prefix: &str) -> BTreeSet<&'a str> {
    let names = |rest: &'a str| {
        let list = rest.strip_prefix('{').map(|list| list.split('}').next().unwrap().split(','));
        list.map_or(vec![rest], Vec::from_iter)
    };
    let word = |text: &'a str| text.trim().split(|c: char| !c.is_alphanumeric() && c != '_').next();
    code.split(prefix).skip(1).flat_map(names).filter_map(word).collect()
}

/// The modules that a file declares, in order.
fn declared(code: &str) -> Vec<&str> {
    let lines = code.lines().map(|line| line.trim_start_matches("pub(crate) "));
    lines.filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')).collect()
}

/// Each use of a module of `parent` by one that is declared before it.
fn uses_of_later_modules(parent: &str, prefix: &str) -> Vec<String> {
    let sources = sources();
    let order =
        declared(&sources[&if parent.is_empty() { "lib".into() } else { format!("{parent}mod") }]);
    assert!(order.len() > 4, "{order:?}");
    let rank = |module: &str| order.iter().position(|known| *known == module);
    let mut faults = Vec::new();
    for (name, code) in &sources {
        let own = name.strip_prefix(parent).and_then(|rest| rank(rest.split('/').next().unwrap()));
        for used in named_after(code, prefix) {
            if own.is_some() && rank(used) > own {
                faults.push(format!("{name} uses {used}"));
            }
        }
    }
    faults
}

#[test]
fn a_wing_uses_only_those_above_it() {
    assert_eq!(uses_of_later_modules("", "crate::"), [""; 0]);
}

#[test]
fn a_folder_uses_only_those_above_it_in_its_wing() {
    for wing in ["engine", "referee", "tools"] {
        assert_eq!(
            uses_of_later_modules(&format!("{wing}/"), &format!("crate::{wing}::")),
            [""; 0]
        );
    }
}

#[test]
fn no_files_import_each_other_even_by_way_of_others() {
    let sources = sources();
    let siblings = |(name, code): (&String, &String)| {
        let folder = name.rsplit_once('/')?.0;
        let prefixes = ["super::".to_owned(), format!("crate::{}::", folder.replace('/', "::"))];
        let used = prefixes.iter().flat_map(|prefix| named_after(code, prefix));
        Some((name.clone(), used.map(|used| format!("{folder}/{used}")).collect::<Vec<_>>()))
    };
    let mut left: BTreeMap<_, _> = sources.iter().filter_map(siblings).collect();
    assert!(left["engine/search/tree"].contains(&"engine/search/table".to_owned()));
    while let Some(leaf) =
        left.iter().find(|(_, used)| used.iter().all(|used| !left.contains_key(used)))
    {
        left.remove(&leaf.0.clone());
    }
    assert!(left.is_empty(), "these are in a cycle, or lead to one: {:#?}", left.keys());
}

#[test]
fn a_mod_file_only_declares_and_re_exports() {
    for (name, code) in sources().iter().filter(|(name, _)| name.ends_with("/mod")) {
        let items = ["fn", "struct", "enum", "impl", "const", "static", "type", "trait"];
        assert!(!code.split_whitespace().any(|word| items.contains(&word)), "{name}");
    }
}
