//! Python: imports, packages, `pyproject.toml` and `requirements.txt`.

use std::collections::{BTreeMap, BTreeSet};

use super::project::{Candidate, Project, identifiers, quoted, recipe_from};
use super::working_folder::working_folder;
use crate::referee::contest::entries::paths::{
    folder_of, folders_above, name_of, relative, resolve,
};
use crate::referee::contest::entries::recipe::Recipe;
use crate::referee::languages::Blanks;

/// Modules of Python's own whose names people also give to their files.
const STANDARD: [&str; 12] = [
    "random", "time", "math", "copy", "types", "queue", "string", "json", "test", "profile", "os",
    "sys",
];

/// One module that a line may import.
struct Import {
    /// How many dots it begins with.
    dots: usize,
    /// With `/` between its parts.
    module: String,
}

/// A command that `pyproject.toml` installs.
struct InstalledCommand<'a> {
    manifest_folder: &'a str,
    file: &'a str,
    root: String,
    module: String,
    function: String,
}

pub(super) fn link(project: &mut Project) {
    let mut uses = Vec::new();
    for (path, source) in project.in_language("python") {
        let mut used = Vec::new();
        for import in imports(&source.text) {
            used.extend(locate(project, path, &import).map(|(_, file)| file));
        }
        uses.push((path, used));
    }
    project.set_uses(uses);
}

pub(super) fn candidates<'a>(project: &Project<'a>) -> Vec<Candidate<'a>> {
    let mut candidates = project.scripts("python", &["\"__main__\"", "'__main__'"]);
    candidates.retain(|candidate| name_of(candidate.path) != "__init__.py");
    for command in commands(project) {
        candidates.retain(|candidate| candidate.path != command.file);
        let named_in = Some(command.manifest_folder);
        candidates.push(Candidate { path: command.file, is_program: true, named_in });
    }
    candidates
}

pub(super) fn recipe<'a>(project: &Project<'a>, main: &'a str) -> Recipe {
    let manifest = project.nearest(main, &["pyproject.toml", "setup.py"]).map(folder_of);
    let folder = working_folder(project, main, manifest);
    let mut roots = import_roots(project, main);
    let mut blanks = Blanks::default();
    let commands = commands(project);
    if let Some(InstalledCommand { root, module, function, .. }) =
        commands.iter().find(|it| it.file == main)
    {
        roots.insert(root.clone());
        let code = format!("import sys, {module}; sys.exit({module}.{function}())");
        blanks.set("main", ["-c", &code]);
    } else if let Some(root) = package_root(project, main, &roots) {
        let module = main[root.len()..].trim_end_matches(".py").trim_end_matches("/__main__");
        blanks.set("main", ["-m", &module.replace('/', ".")]);
        roots.insert(root.to_owned());
    } else {
        blanks.set("main", [relative(folder, main)]);
    }
    let mut recipe = recipe_from(project.languages.row("python"), &blanks, folder);
    if !roots.is_empty() {
        let roots = Vec::from_iter(roots.iter().map(|root| relative(folder, root)));
        recipe
            .env
            .insert("PYTHONPATH".to_owned(), roots.join(if cfg!(windows) { ";" } else { ":" }));
    }
    recipe.packages = packages(project, main, &project.reach(main));
    recipe
}

/// A package's name as PyPI compares it.
pub(crate) fn package_key(name: &str) -> String {
    let parts = name.split(['-', '_', '.']).filter(|part| !part.is_empty());
    Vec::from_iter(parts).join("-").to_lowercase()
}

/// The packages that are listed at or above `path`, and whether any of the `sources` imports each.
pub(super) fn packages(
    project: &Project,
    path: &str,
    sources: &BTreeSet<&str>,
) -> BTreeMap<String, bool> {
    let mut lines = Vec::new();
    if let Some(file) = project.nearest(path, &["requirements.txt", "Requirements.txt"]) {
        lines.extend(project.files.text(file).lines().map(str::to_owned));
    }
    if let Some(file) = project.nearest(path, &["pyproject.toml"]) {
        let manifest: toml::Table = project.files.text(file).parse().unwrap_or_default();
        let listed = manifest.get("project").and_then(|it| it.get("dependencies")?.as_array());
        lines.extend(listed.into_iter().flatten().filter_map(|it| it.as_str().map(str::to_owned)));
    }
    let mut imported = BTreeSet::new();
    for source in sources {
        for import in imports(&project.sources[source].text) {
            if locate(project, source, &import).is_none() {
                imported.insert(package_key(import.module.split('/').next().unwrap_or_default()));
            }
        }
    }
    let names = lines.iter().filter_map(|line| required_name(line));
    names.map(|name| (name.clone(), imported.contains(&name))).collect()
}

/// The package in a line of a `requirements.txt`. An option, an address or a comment has none.
fn required_name(line: &str) -> Option<String> {
    let line = line.split('#').next()?.trim();
    let end = line.find(|it: char| !it.is_ascii_alphanumeric() && !"-_.".contains(it));
    let (name, rest) = line.split_at(end.unwrap_or(line.len()));
    // After a semicolon comes a condition, such as another system.
    let is_plain = !rest.starts_with([':', '+', '/']) && !rest.contains(';');
    (is_plain && name.starts_with(|it: char| it.is_ascii_alphanumeric())).then(|| package_key(name))
}

fn imports(text: &str) -> Vec<Import> {
    let mut imports = Vec::new();
    let mut add = |name: &str| {
        let module = name.trim_start_matches('.');
        let dots = name.len() - module.len();
        // Importing `a.b` runs `a` too.
        for (end, _) in module.match_indices('.').chain([(module.len(), "")]) {
            imports.push(Import { dots, module: module[..end].replace('.', "/") });
        }
    };
    let mut lines = text.lines().map(|line| line.split('#').next().unwrap_or_default());
    while let Some(line) = lines.next() {
        let mut line = line.to_owned();
        if line.contains(" import (") && !line.contains(')') {
            for more in lines.by_ref() {
                line += more;
                if more.contains(')') {
                    break;
                }
            }
        }
        for statement in line.split([';', ':']).map(str::trim) {
            if let Some(list) = statement.strip_prefix("import ") {
                for name in list.split(',').filter_map(|it| it.split_whitespace().next()) {
                    add(name);
                }
            } else if let Some(rest) = statement.strip_prefix("from ")
                && let Some((package, names)) = rest.split_once(" import")
            {
                let package = package.trim();
                add(package);
                let dot = if package.ends_with('.') { "" } else { "." };
                for name in identifiers(names) {
                    add(&format!("{package}{dot}{name}"));
                }
            }
        }
    }
    imports
}

/// The folder from which an import in `path` finds a file of the entry, and that file.
fn locate<'a>(project: &Project<'a>, path: &str, import: &Import) -> Option<(String, &'a str)> {
    let mut roots = Vec::new();
    if import.dots > 0 {
        roots.extend(folders_above(path).nth(import.dots - 1).map(str::to_owned));
    } else if STANDARD.contains(&import.module.as_str()) {
        roots.push(folder_of(path).to_owned());
    } else {
        roots.extend(folders_above(path).map(str::to_owned));
        for inner in ["src/", "lib/"] {
            roots.extend(folders_above(path).map(|folder| format!("{folder}{inner}")));
        }
        if project.sources.get(path).is_some_and(|source| source.text.contains("sys.path")) {
            roots.extend(added_folders(project, path));
        }
    }
    let module = &import.module;
    let package = if module.is_empty() { String::new() } else { format!("{module}/") };
    roots.into_iter().find_map(|root| {
        let file = project.source(&format!("{root}{package}__init__.py"));
        let file = file.or_else(|| project.source(&format!("{root}{module}.py")))?;
        Some((root, file))
    })
}

/// The folders that a source names in quotes, as it does to add them to `sys.path`.
fn added_folders(project: &Project, path: &str) -> Vec<String> {
    let mut folders = Vec::new();
    let lines = project.sources[path].text.lines();
    for line in lines.filter(|line| line.contains("sys.path") || line.contains("__file__")) {
        let way = Vec::from_iter(quoted(line)).join("/");
        let ends = folders_above(path).filter_map(|folder| resolve(folder, &way));
        folders.extend(ends.filter(|end| !end.is_empty()).map(|end| format!("{end}/")));
    }
    folders
}

/// The folders besides its own that a bot imports from, as its author's editor or installation allows.
fn import_roots<'a>(project: &Project<'a>, main: &'a str) -> BTreeSet<String> {
    let mut roots = BTreeSet::new();
    for path in project.reach(main) {
        for import in imports(&project.sources[path].text).iter().filter(|it| it.dots == 0) {
            if let Some((root, _)) = locate(project, main, import)
                && root != folder_of(main)
            {
                roots.insert(root);
            }
        }
    }
    roots
}

/// The folder above its package, if it must be started as a module of that.
fn package_root<'a>(project: &Project, main: &'a str, roots: &BTreeSet<String>) -> Option<&'a str> {
    main.strip_suffix(".py")?;
    let imports = imports(&project.sources[main].text);
    let dots = imports.iter().map(|import| import.dots).max().unwrap_or_default();
    let is_package = |folder: &&str| project.files.has(&format!("{folder}__init__.py"));
    if dots > 0 {
        return folders_above(main)
            .skip(dots)
            .find(|folder| folder.is_empty() || !is_package(folder));
    }
    // As a script, its neighbours would hide modules of Python's own that have their names.
    let is_sibling = |import: &Import| {
        !STANDARD.contains(&import.module.as_str())
            && locate(project, main, import).is_some_and(|(root, _)| root == folder_of(main))
    };
    let root = folders_above(main).find(|folder| roots.contains(*folder))?;
    let is_importable = !main[root.len()..].trim_end_matches(".py").contains(['.', ' ', '-']);
    let is_module = is_package(&folder_of(main)) && !imports.iter().any(is_sibling);
    (is_module && is_importable).then_some(root)
}

fn commands<'a>(project: &Project<'a>) -> Vec<InstalledCommand<'a>> {
    let mut commands = Vec::new();
    for path in project.manifests(&["pyproject.toml"]) {
        let manifest: toml::Table = project.files.text(path).parse().unwrap_or_default();
        let poetry = manifest.get("tool").and_then(|tool| tool.get("poetry"));
        let sections = manifest.get("project").into_iter().chain(poetry);
        let scripts = sections.filter_map(|section| section.get("scripts")?.as_table()).flatten();
        for (module, function) in scripts.filter_map(|(_, it)| it.as_str()?.split_once(':')) {
            let import = Import { dots: 0, module: module.replace('.', "/") };
            if let Some((root, file)) = locate(project, path, &import) {
                commands.push(InstalledCommand {
                    manifest_folder: folder_of(path),
                    file,
                    root,
                    module: module.to_owned(),
                    function: function.to_owned(),
                });
            }
        }
    }
    commands
}
