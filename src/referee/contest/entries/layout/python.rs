//! Python: imports, packages, `pyproject.toml` and `requirements.txt`.

use std::collections::{BTreeMap, BTreeSet};

use super::project::{Candidate, Project, identifiers, quoted, recipe_from};
use super::working_folder::working_folder;
use crate::referee::contest::entries::paths::{
    LIST_SEPARATOR, folder_of, folders_above, name_of, relative, resolve,
};
use crate::referee::contest::entries::recipe::Recipe;
use crate::referee::contest::entries::text::before;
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

/// A file of the entry that an import finds.
struct FoundModule<'a> {
    /// The folder from which it is found.
    root: String,
    file: &'a str,
}

/// A command that `pyproject.toml` installs.
struct InstalledCommand<'a> {
    manifest_folder: &'a str,
    file: &'a str,
    root: String,
    module: String,
    function: String,
}

/// Notes which sources use which: each uses every file of the entry that it imports.
pub(super) fn link(project: &mut Project) {
    let mut uses = Vec::new();
    for (path, source) in project.in_language("python") {
        let mut used = Vec::new();
        for import in imports(&source.text) {
            used.extend(locate(project, path, &import).map(|found| found.file));
        }
        uses.push((path, used));
    }
    project.set_uses(uses);
}

/// The scripts that could be programs, and the commands that a `pyproject.toml` installs.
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

/// Has Python run `main`: as an installed command, as a module of its package, or as a script.
pub(super) fn recipe<'a>(project: &Project<'a>, main: &'a str) -> Recipe {
    let manifest = project.nearest(main, &["pyproject.toml", "setup.py"]).map(folder_of);
    let folder = working_folder(project, main, manifest);
    let mut roots = import_roots(project, main);
    let mut blanks = Blanks::default();
    let commands = commands(project);
    if let Some(command) = commands.iter().find(|command| command.file == main) {
        let InstalledCommand { root, module, function, .. } = command;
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
        let paths = Vec::from_iter(roots.iter().map(|root| relative(folder, root)));
        recipe.env.insert("PYTHONPATH".to_owned(), paths.join(LIST_SEPARATOR));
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
    let imported = outside_imports(project, sources);
    let mut packages = BTreeMap::new();
    for name in requirements(project, path).iter().filter_map(|line| required_name(line)) {
        let is_imported = imported.contains(&name);
        packages.insert(name, is_imported);
    }
    packages
}

/// The lines of the nearest `requirements.txt`, and the dependencies of the nearest `pyproject.toml`.
fn requirements(project: &Project, path: &str) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(file) = project.nearest(path, &["requirements.txt", "Requirements.txt"]) {
        lines.extend(project.files.text(file).lines().map(str::to_owned));
    }
    if let Some(file) = project.nearest(path, &["pyproject.toml"])
        && let Some(section) = project.toml(file).get("project")
        && let Some(listed) = section.get("dependencies").and_then(toml::Value::as_array)
    {
        lines.extend(listed.iter().filter_map(toml::Value::as_str).map(str::to_owned));
    }
    lines
}

/// The packages that these sources import and the entry does not hold.
fn outside_imports(project: &Project, sources: &BTreeSet<&str>) -> BTreeSet<String> {
    let mut imported = BTreeSet::new();
    for source in sources {
        for import in imports(&project.sources[source].text) {
            if locate(project, source, &import).is_none() {
                imported.insert(package_key(before(&import.module, '/')));
            }
        }
    }
    imported
}

/// The package in a line of a `requirements.txt`. An option, an address or a comment has none.
fn required_name(line: &str) -> Option<String> {
    let line = before(line, '#').trim();
    let end = line.find(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c));
    let (name, rest) = line.split_at(end.unwrap_or(line.len()));
    let is_name = name.starts_with(|c: char| c.is_ascii_alphanumeric());
    let is_address = rest.starts_with([':', '+', '/']);
    // After a semicolon comes a condition, such as another system.
    let has_condition = rest.contains(';');
    if is_name && !is_address && !has_condition { Some(package_key(name)) } else { None }
}

/// Every module that a source may import.
fn imports(text: &str) -> Vec<Import> {
    let mut imports = Vec::new();
    for line in logical_lines(text) {
        for statement in line.split([';', ':']) {
            for name in imported_names(statement.trim()) {
                imports.extend(with_parents(&name));
            }
        }
    }
    imports
}

/// The lines without their comments. An import in brackets becomes one line.
fn logical_lines(text: &str) -> Vec<String> {
    let mut joined = Vec::new();
    let mut lines = text.lines().map(|line| before(line, '#'));
    while let Some(first) = lines.next() {
        let mut line = first.to_owned();
        if first.contains(" import (") && !first.contains(')') {
            for more in lines.by_ref() {
                line += more;
                if more.contains(')') {
                    break;
                }
            }
        }
        joined.push(line);
    }
    joined
}

/// The dotted names that a statement may import. In `from a import b`, `a.b` may be a module too.
fn imported_names(statement: &str) -> Vec<String> {
    let mut names = Vec::new();
    if let Some(list) = statement.strip_prefix("import ") {
        for item in list.split(',') {
            // An `as` may follow the name.
            names.extend(item.split_whitespace().next().map(str::to_owned));
        }
    } else if let Some(rest) = statement.strip_prefix("from ")
        && let Some((package, list)) = rest.split_once(" import")
    {
        let package = package.trim();
        names.push(package.to_owned());
        let dot = if package.ends_with('.') { "" } else { "." };
        for name in identifiers(list) {
            names.push(format!("{package}{dot}{name}"));
        }
    }
    names
}

/// The module of a dotted name, after each package that holds it: importing `a.b` runs `a` too.
fn with_parents(name: &str) -> Vec<Import> {
    let dotted = name.trim_start_matches('.');
    let dots = name.len() - dotted.len();
    let parts = Vec::from_iter(dotted.split('.'));
    (1..=parts.len()).map(|count| Import { dots, module: parts[..count].join("/") }).collect()
}

/// The file of the entry that an import in the source at `path` finds, if any.
fn locate<'a>(project: &Project<'a>, path: &str, import: &Import) -> Option<FoundModule<'a>> {
    let module = &import.module;
    let package = if module.is_empty() { String::new() } else { format!("{module}/") };
    for root in search_roots(project, path, import) {
        for form in [format!("{root}{package}__init__.py"), format!("{root}{module}.py")] {
            if let Some(file) = project.source(&form) {
                return Some(FoundModule { root, file });
            }
        }
    }
    None
}

/// The folders in which an import in the source at `path` is looked for, in order.
fn search_roots(project: &Project, path: &str, import: &Import) -> Vec<String> {
    if import.dots > 0 {
        // One dot is the source's own folder, and each further dot goes one folder up.
        let root = folders_above(path).nth(import.dots - 1);
        return Vec::from_iter(root.map(str::to_owned));
    }
    if STANDARD.contains(&import.module.as_str()) {
        return vec![folder_of(path).to_owned()];
    }
    let mut roots = Vec::new();
    for inner in ["", "src/", "lib/"] {
        roots.extend(folders_above(path).map(|folder| format!("{folder}{inner}")));
    }
    if project.sources.get(path).is_some_and(|source| source.text.contains("sys.path")) {
        roots.extend(added_folders(project, path));
    }
    roots
}

/// The folders that a source names in quotes, as it does to add them to `sys.path`.
fn added_folders(project: &Project, path: &str) -> Vec<String> {
    let mut folders = Vec::new();
    let lines = project.sources[path].text.lines();
    for line in lines.filter(|line| line.contains("sys.path") || line.contains("__file__")) {
        // Its strings are the parts of one path, from a folder that we cannot tell.
        let way = quoted(line).join("/");
        for start in folders_above(path) {
            if let Some(end) = resolve(start, &way)
                && !end.is_empty()
            {
                folders.push(format!("{end}/"));
            }
        }
    }
    folders
}

/// The folders besides its own that a bot imports from, as its author's editor or installation allows.
fn import_roots<'a>(project: &Project<'a>, main: &'a str) -> BTreeSet<String> {
    let mut roots = BTreeSet::new();
    for path in project.reach(main) {
        for import in imports(&project.sources[path].text) {
            if import.dots == 0
                && let Some(found) = locate(project, main, &import)
                && found.root != folder_of(main)
            {
                roots.insert(found.root);
            }
        }
    }
    roots
}

/// The folder above the package of `main`, if it must be started with `-m` as a module of that
/// package. `None` if it is started as a script. `roots` are the folders that it imports from.
fn package_root<'a>(project: &Project, main: &'a str, roots: &BTreeSet<String>) -> Option<&'a str> {
    if !main.ends_with(".py") {
        return None;
    }
    let imports = imports(&project.sources[main].text);
    let dots = imports.iter().map(|import| import.dots).max().unwrap_or_default();
    if dots > 0 {
        // A relative import works only in a module.
        let mut above = folders_above(main).skip(dots);
        return above.find(|folder| folder.is_empty() || !project.is_python_package(folder));
    }
    // As a script, its neighbours would hide modules of Python's own that have their names.
    let is_sibling = |import: &Import| {
        !STANDARD.contains(&import.module.as_str())
            && locate(project, main, import).is_some_and(|found| found.root == folder_of(main))
    };
    let root = folders_above(main).find(|folder| roots.contains(*folder))?;
    let is_importable = !main[root.len()..].trim_end_matches(".py").contains(['.', ' ', '-']);
    let is_module = project.is_python_package(folder_of(main)) && !imports.iter().any(is_sibling);
    if is_module && is_importable { Some(root) } else { None }
}

/// The commands of every `pyproject.toml` whose modules are in the entry.
fn commands<'a>(project: &Project<'a>) -> Vec<InstalledCommand<'a>> {
    let mut commands = Vec::new();
    for path in project.manifests(&["pyproject.toml"]) {
        let manifest = project.toml(path);
        for script in scripts(&manifest) {
            let Some((module, function)) = script.split_once(':') else { continue };
            let import = Import { dots: 0, module: module.replace('.', "/") };
            if let Some(FoundModule { root, file }) = locate(project, path, &import) {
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

/// Each `module:function` among the scripts of the standard section and of Poetry's.
fn scripts(manifest: &toml::Table) -> Vec<&str> {
    let standard = manifest.get("project");
    let poetry = manifest.get("tool").and_then(|tool| tool.get("poetry"));
    let mut scripts = Vec::new();
    for section in [standard, poetry].into_iter().flatten() {
        if let Some(table) = section.get("scripts").and_then(toml::Value::as_table) {
            scripts.extend(table.values().filter_map(toml::Value::as_str));
        }
    }
    scripts
}
