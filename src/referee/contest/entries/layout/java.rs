//! Java: which classes a source names, Maven's and Gradle's layout, resources and jars.

use std::collections::{BTreeMap, BTreeSet};

use super::java_names::{Classes, classes};
use super::project::{Candidate, Project, identifiers, recipe_from};
use super::roles::FileRole;
use super::working_folder::working_folder;
use crate::referee::contest::entries::files::Files;
use crate::referee::contest::entries::paths::{
    LIST_SEPARATOR, common_folder, ending_of, folder_of, folders_above, name_of, relative,
};
use crate::referee::contest::entries::recipe::Recipe;
use crate::referee::languages::Blanks;

const MANIFESTS: [&str; 3] = ["pom.xml", "build.gradle", "build.gradle.kts"];
const MAIN_CLASS_KEYS: [&str; 4] = ["mainClass", "main.class", "Main-Class", "main-class"];
const RESOURCES: [&str; 3] = ["resources/", "res/", "src/main/resources/"];

/// A source that declares some class.
struct Declaration<'a> {
    file: &'a str,
    /// With a dot at its end, unless it is empty.
    package: String,
}

/// Makes each source UTF-8 with no byte-order mark, and names it after its public class.
///
/// Returns the earlier path of each file that it renamed, by the new one.
pub(super) fn prepare(files: &mut Files) -> BTreeMap<String, String> {
    let mut renamed = BTreeMap::new();
    let paths = files.paths().filter(|path| ending_of(path) == "java");
    for path in Vec::from_iter(paths.map(str::to_owned)) {
        let text = files.text(&path).into_owned();
        let public = classes(&text).and_then(|classes| classes.public);
        files.put(&path, text);
        let Some(name) = public else { continue };
        let proper = format!("{}{name}.java", folder_of(&path));
        if !files.has(&proper) {
            files.rename(&path, &proper);
            renamed.insert(proper, path);
        }
    }
    renamed
}

/// Notes which sources use which: each uses the file of every class that it names.
pub(super) fn link(project: &mut Project) {
    let declared = declarations(project);
    let mut uses = Vec::new();
    for (path, source) in project.in_language("java") {
        let mut used = Vec::new();
        for word in BTreeSet::from_iter(code_lines(&source.text).flat_map(identifiers)) {
            if let Some(declarations) = declared.get(word) {
                used.extend(likeliest_file(project, path, word, declarations));
            }
        }
        used.retain(|file| *file != path);
        uses.push((path, used));
    }
    project.set_uses(uses);
}

/// Where each class is declared, by its name. Tests are left out.
fn declarations<'a>(project: &Project<'a>) -> BTreeMap<String, Vec<Declaration<'a>>> {
    let mut declared = BTreeMap::<String, Vec<Declaration>>::new();
    for (file, source) in project.in_language("java") {
        let is_test =
            source.text.contains("import org.junit") || source.text.contains("org.testng");
        if is_test {
            continue;
        }
        let Some(Classes { names, package, .. }) = classes(&source.text) else { continue };
        for name in names {
            declared.entry(name).or_default().push(Declaration { file, package: package.clone() });
        }
    }
    declared
}

/// Which of the files that declare a class of this name the source `user` means.
fn likeliest_file<'a>(
    project: &Project<'a>,
    user: &str,
    class: &str,
    declarations: &[Declaration<'a>],
) -> Option<&'a str> {
    let text = &project.sources[user].text;
    let likeliest = declarations.iter().max_by_key(|declaration| {
        let Declaration { file, package } = declaration;
        let is_own = *file == user;
        let is_imported = !package.is_empty() && text.contains(&format!("{package}{class}"));
        let closeness = common_folder(&[user, file]).len();
        let is_in_use = project.sources[*file].role != FileRole::Spare;
        let is_named_so = name_of(file) == format!("{class}.java");
        // An earlier sign outweighs all the later ones.
        (is_own, is_imported, closeness, is_in_use, is_named_so)
    })?;
    Some(likeliest.file)
}

/// Each source that has a `main`.
pub(super) fn candidates<'a>(project: &Project<'a>) -> Vec<Candidate<'a>> {
    let named = main_classes_named(project);
    let mut candidates = Vec::new();
    for (path, source) in project.in_language("java").filter(|(_, source)| source.has_main) {
        let named_in = classes(&source.text).and_then(|classes| named.get(&classes.main).copied());
        candidates.push(Candidate { path, is_program: true, named_in });
    }
    candidates
}

/// Each word on a manifest's line about the main class, with the folder of that project.
fn main_classes_named<'a>(project: &Project<'a>) -> BTreeMap<String, &'a str> {
    let names = [&MANIFESTS[..], &["MANIFEST.MF", "build.xml"]].concat();
    let mut named = BTreeMap::new();
    for manifest in project.manifests(&names) {
        let folder = folder_of(manifest).trim_end_matches("META-INF/");
        for line in project.files.text(manifest).lines() {
            if !MAIN_CLASS_KEYS.iter().any(|key| line.contains(key)) {
                continue;
            }
            for word in line.split(|c: char| !c.is_alphanumeric() && !"._".contains(c)) {
                named.insert(word.to_owned(), folder);
            }
        }
    }
    named
}

/// One call of `javac`, with the sources that `main` uses and every jar of the entry.
pub(super) fn recipe<'a>(project: &Project<'a>, main: &'a str) -> Recipe {
    let has_manifest =
        |folder: &&str| MANIFESTS.iter().any(|name| project.files.has(&format!("{folder}{name}")));
    let topmost_project = folders_above(main).filter(has_manifest).last();
    let folder = working_folder(project, main, topmost_project);
    let sources = project.reach(main);

    let mut jars = Vec::new();
    for path in project.files.paths() {
        if ending_of(path) == "jar" && !path.ends_with("-wrapper.jar") {
            jars.push(relative(folder, path));
        }
    }
    let mut classpath = vec!["classes".to_owned()];
    for resources in resource_folders(project, &sources) {
        classpath.push(relative(folder, &resources));
    }
    classpath.extend_from_slice(&jars);

    let mut blanks = Blanks::default();
    if jars.is_empty() {
        blanks.set_empty("libraries");
    } else {
        blanks.set("libraries", ["-cp".to_owned(), jars.join(LIST_SEPARATOR)]);
    }
    blanks.set("sources", sources.iter().map(|path| relative(folder, path)));
    blanks.set("classpath", [classpath.join(LIST_SEPARATOR)]);
    blanks.set("main", classes(&project.sources[main].text).map(|classes| classes.main));
    recipe_from(project.languages.row("java"), &blanks, folder)
}

/// The folders to add to the class path if the `sources` load resources: Maven's, and the roots of
/// the sources themselves, from which an editor would copy them.
fn resource_folders(project: &Project, sources: &BTreeSet<&str>) -> BTreeSet<String> {
    let mut folders = BTreeSet::new();
    let loads_resources = |path: &&str| {
        let text = &project.sources[*path].text;
        text.contains("Resource") || text.contains("ServiceLoader")
    };
    if !sources.iter().any(loads_resources) {
        return folders;
    }
    for path in sources {
        // The root of the sources is one folder up for each part of the package's name.
        let depth = match classes(&project.sources[*path].text) {
            Some(classes) => classes.package.matches('.').count(),
            None => 0,
        };
        let root = folders_above(path).nth(depth).unwrap_or_default();
        folders.insert(root.to_owned());
        for above in folders_above(path) {
            let beside = RESOURCES.map(|name| format!("{above}{name}"));
            folders.extend(beside.into_iter().filter(|folder| project.files.has_folder(folder)));
        }
    }
    folders
}

/// The lines that are no comments. Strings stay, since one may name a class.
fn code_lines(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.lines().map(str::trim_start);
    lines.filter(|line| {
        !line.starts_with("//") && !line.starts_with("* ") && !line.starts_with("/**")
    })
}
