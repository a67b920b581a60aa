//! Paths inside an entry. They have `/` between their parts, and a folder's is empty or ends with one.

/// The folders of a contest that hold what was sent, and what was made of it.
pub(crate) const ENTRIES: &str = "entries";
pub(crate) const BUILDS: &str = "builds";

/// What stands between the paths of a list such as `PYTHONPATH`.
pub(crate) const LIST_SEPARATOR: &str = if cfg!(windows) { ";" } else { ":" };

/// The folder that holds a file, with its last `/`. It is empty at the top.
pub(crate) fn folder_of(path: &str) -> &str {
    match path.rfind('/') {
        Some(slash) => &path[..=slash],
        None => "",
    }
}

/// A file's name without its folder.
pub(crate) fn name_of(path: &str) -> &str {
    &path[folder_of(path).len()..]
}

/// A file's name without its ending.
pub(crate) fn stem_of(path: &str) -> &str {
    let name = name_of(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// A file's ending, in lower case and without the dot.
pub(crate) fn ending_of(path: &str) -> String {
    name_of(path).rsplit_once('.').map_or("", |(_, ending)| ending).to_lowercase()
}

/// How many folders deep a path is.
pub(crate) fn depth_of(path: &str) -> usize {
    path.matches('/').count()
}

/// The folders that hold a path, from its own up to the top.
pub(crate) fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder_of(path)), |folder| parent_of(folder))
}

/// The folder that holds a folder. The top has none.
fn parent_of(folder: &str) -> Option<&str> {
    folder.strip_suffix('/').map(folder_of)
}

/// The deepest folder that holds all these files.
pub(crate) fn common_folder<'a>(paths: &[&'a str]) -> &'a str {
    let Some(first) = paths.first() else { return "" };
    let holds_all = |folder: &&str| paths.iter().all(|path| path.starts_with(*folder));
    folders_above(first).find(holds_all).unwrap_or_default()
}

/// Where `path` leads from `folder`, unless that is outside the top. Windows writes `\` in zips.
pub(crate) fn resolve(folder: &str, path: &str) -> Option<String> {
    if path.starts_with(['/', '\\']) || (cfg!(windows) && path.contains(':')) {
        return None;
    }
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." if parts.is_empty() => return None,
            ".." => {
                parts.pop();
            }
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// The way to `path` from `folder`, in a form that no program takes for an option.
pub(crate) fn relative(folder: &str, path: &str) -> String {
    let shared = folders_above(folder).find(|above| path.starts_with(above)).unwrap_or_default();
    let up = "../".repeat(depth_of(&folder[shared.len()..]));
    let down = &path[shared.len()..];
    let way = format!("{up}{down}");
    match way.trim_end_matches('/') {
        "" => ".".to_owned(),
        way if way.starts_with(['-', '@']) => format!("./{way}"),
        way => way.to_owned(),
    }
}

/// As `relative`, but never a bare name, which would be looked for on the PATH.
pub(crate) fn relative_program(folder: &str, path: &str) -> String {
    let way = relative(folder, path);
    if way.contains('/') { way } else { format!("./{way}") }
}
