//! JavaScript: imports, and `package.json`.

use serde_json::Value;

use super::project::{Candidate, Project, quoted, recipe_from};
use super::working_folder::working_folder;
use crate::referee::contest::entries::files::Files;
use crate::referee::contest::entries::paths::{
    ending_of, folder_of, folders_above, relative, resolve,
};
use crate::referee::contest::entries::recipe::Recipe;
use crate::referee::languages::Blanks;

const MANIFEST: &str = "package.json";
const GUARDS: [&str; 4] = ["require.main", "module.parent", "import.meta.main", "process.argv[1]"];

/// How a manifest starts its program.
struct StartScript<'a> {
    file: &'a str,
    /// Node's own options, which come before the file, and the program's, which come after it.
    before: Vec<String>,
    after: Vec<String>,
}

impl StartScript<'_> {
    fn has_options(&self) -> bool {
        !self.before.is_empty() || !self.after.is_empty()
    }
}

/// Notes which sources use which: each uses every file whose path it has in quotes.
pub(super) fn link(project: &mut Project) {
    let mut uses = Vec::new();
    for (path, source) in project.in_language("javascript") {
        let mut used = Vec::new();
        for name in source.text.lines().flat_map(quoted) {
            if name.starts_with('.') || name.ends_with("js") {
                used.extend(locate(project, folder_of(path), name));
            }
        }
        uses.push((path, used));
    }
    project.set_uses(uses);
}

/// The scripts that could be programs, and those that a `package.json` starts.
pub(super) fn candidates<'a>(project: &Project<'a>) -> Vec<Candidate<'a>> {
    let mut candidates = project.scripts("javascript", &GUARDS);
    for manifest in project.manifests(&[MANIFEST]) {
        let named_in = Some(folder_of(manifest));
        let mut named = Vec::from_iter(starts(project, manifest).iter().map(|start| start.file));
        // `main` is often only the library, which some other script starts.
        if named.is_empty()
            && let Some(name) = read(project, manifest)["main"].as_str()
            && let Some(main) = locate(project, folder_of(manifest), name)
            && candidates.iter().any(|candidate| candidate.path == main)
        {
            named.push(main);
        }
        for path in named {
            candidates.retain(|candidate| candidate.path != path);
            candidates.push(Candidate { path, is_program: true, named_in });
        }
    }
    candidates
}

/// Has Node run `main`, with any options that `npm start` would give.
pub(super) fn recipe<'a>(project: &Project<'a>, main: &'a str) -> Recipe {
    let manifest = project.nearest(main, &[MANIFEST]);
    let starts = manifest.map(|manifest| starts(project, manifest)).unwrap_or_default();
    let mut folder = working_folder(project, main, manifest.map(folder_of));
    let mut words = vec![relative(folder, main)];
    if let Some(start) = starts.into_iter().find(|start| start.file == main)
        && start.has_options()
    {
        folder = manifest.map_or(folder, folder_of);
        words = [start.before, vec![relative(folder, main)], start.after].concat();
    }
    let mut blanks = Blanks::default();
    blanks.set("main", words);
    recipe_from(project.languages.row("javascript"), &blanks, folder)
}

/// Gives the entry a `package.json` if it has none, or Node would look for one in the folders above
/// the entry.
pub(super) fn add_manifest(files: &mut Files, main: &str) {
    if folders_above(main).any(|folder| files.has(&format!("{folder}{MANIFEST}"))) {
        return;
    }
    // With no type, today's Node tells a module by its syntax. One before 20.19 must be told.
    let scripts = files.paths().filter(|path| ending_of(path) == "js");
    let is_common_js = |text: &str| text.contains("require(") || text.contains("exports");
    let has_common_js = scripts.into_iter().any(|path| is_common_js(&files.text(path)));
    let has_import = files.text(main).lines().any(|line| line.starts_with("import "));
    let manifest = if has_import && !has_common_js { "{ \"type\": \"module\" }\n" } else { "{}\n" };
    files.put(MANIFEST, manifest);
}

/// A `package.json` as JSON, or null if it cannot be parsed.
fn read(project: &Project, manifest: &str) -> Value {
    serde_json::from_str(&project.files.text(manifest)).unwrap_or_default()
}

/// What `npm start` runs, or else the package's commands.
fn starts<'a>(project: &Project<'a>, manifest: &str) -> Vec<StartScript<'a>> {
    let package = read(project, manifest);
    let folder = folder_of(manifest);
    if let Some(line) = package["scripts"]["start"].as_str()
        && let Some(start) = plain_start(project, folder, line)
    {
        return vec![start];
    }
    let commands = match &package["bin"] {
        Value::Object(commands) => commands.values().collect(),
        command => vec![command],
    };
    let files =
        commands.into_iter().filter_map(|command| locate(project, folder, command.as_str()?));
    files.map(|file| StartScript { file, before: Vec::new(), after: Vec::new() }).collect()
}

/// Reads a line such as `node --flag bot.js argument`. One that needs a shell gives `None`.
fn plain_start<'a>(project: &Project<'a>, folder: &str, line: &str) -> Option<StartScript<'a>> {
    let words = shell_words::split(line).ok()?;
    let (program, arguments) = words.split_first()?;
    if program != "node" || line.contains(['&', '|', ';', '>']) {
        return None;
    }
    let place = arguments.iter().position(|word| !word.starts_with('-'))?;
    Some(StartScript {
        file: locate(project, folder, &arguments[place])?,
        before: arguments[..place].to_vec(),
        after: arguments[place + 1..].to_vec(),
    })
}

/// The file that Node finds by this name.
fn locate<'a>(project: &Project<'a>, folder: &str, name: &str) -> Option<&'a str> {
    let path = resolve(folder, name)?;
    let forms = ["", ".js", "/index.js"].map(|ending| format!("{path}{ending}"));
    forms.iter().find_map(|form| project.source(form.trim_start_matches('/')))
}
