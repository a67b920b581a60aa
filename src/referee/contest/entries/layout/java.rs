//! Java: which classes a source names, Maven's and Gradle's layout, resources and jars.

use std::collections::{BTreeMap, BTreeSet};

use super::java_names::{Classes, classes};
use super::project::{Candidate, Project, identifiers, recipe_from};
use super::roles::FileRole;
use super::working_folder::working_folder;
use crate::referee::contest::entries::files::Files;
use crate::referee::contest::entries::paths::{
    common_folder, depth_of, ending_of, folder_of, folders_above, relative,
};
use crate::referee::contest::entries::recipe::Recipe;
use crate::referee::languages::Blanks;

const MANIFESTS: [&str; 3] = ["pom.xml", "build.gradle", "build.gradle.kts"];
const MAIN_CLASS_KEYS: [&str; 4] = ["mainClass", "main.class", "Main-Class", "main-class"];
const RESOURCES: [&str; 3] = ["resources/", "res/", "src/main/resources/"];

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

pub(super) fn link(project: &mut Project) {
    let mut declared = BTreeMap::<String, Vec<(&str, String)>>::new();
    for (path, source) in project.in_language("java") {
        let Some(Classes { names, package, .. }) = classes(&source.text) else { continue };
        let is_test =
            source.text.contains("import org.junit") || source.text.contains("org.testng");
        for name in names.into_iter().filter(|_| !is_test) {
            declared.entry(name).or_default().push((path, package.clone()));
        }
    }
    let mut uses = Vec::new();
    for (path, source) in project.in_language("java") {
        let mut used = Vec::new();
        for word in BTreeSet::from_iter(code_lines(&source.text).flat_map(identifiers)) {
            let Some(homes) = declared.get(word) else { continue };
            let likelihood = |(file, package): &&(&str, String)| {
                let is_imported =
                    !package.is_empty() && source.text.contains(&format!("{package}{word}"));
                let closeness = common_folder(&[path, file]).len();
                let is_named_so =
                    file.ends_with(&format!("/{word}.java")) || *file == format!("{word}.java");
                (
                    *file == path,
                    is_imported,
                    closeness,
                    project.sources[*file].role != FileRole::Spare,
                    is_named_so,
                )
            };
            used.extend(homes.iter().max_by_key(likelihood).map(|(file, _)| *file));
        }
        used.retain(|file| *file != path);
        uses.push((path, used));
    }
    project.set_uses(uses);
}

pub(super) fn candidates<'a>(project: &Project<'a>) -> Vec<Candidate<'a>> {
    let manifests = project.manifests(&[&MANIFESTS[..], &["MANIFEST.MF", "build.xml"]].concat());
    let mut named = BTreeMap::new();
    for manifest in manifests {
        let text = project.files.text(manifest);
        for line in text.lines().filter(|line| MAIN_CLASS_KEYS.iter().any(|key| line.contains(key)))
        {
            for word in line.split(|it: char| !it.is_alphanumeric() && !"._".contains(it)) {
                named.insert(word.to_owned(), folder_of(manifest).trim_end_matches("META-INF/"));
            }
        }
    }
    let mut candidates = Vec::new();
    for (path, source) in project.in_language("java").filter(|(_, source)| source.has_main) {
        let named_in = classes(&source.text).and_then(|classes| named.get(&classes.main).copied());
        candidates.push(Candidate { path, is_program: true, named_in });
    }
    candidates
}

pub(super) fn recipe<'a>(project: &Project<'a>, main: &'a str) -> Recipe {
    let manifests = folders_above(main)
        .filter(|folder| MANIFESTS.iter().any(|it| project.files.has(&format!("{folder}{it}"))));
    let folder = working_folder(project, main, manifests.last());
    let sources = project.reach(main);
    let separator = if cfg!(windows) { ";" } else { ":" };

    let is_library = |path: &&str| ending_of(path) == "jar" && !path.ends_with("-wrapper.jar");
    let jars =
        Vec::from_iter(project.files.paths().filter(is_library).map(|it| relative(folder, it)));
    let mut classpath = vec!["classes".to_owned()];
    classpath.extend(resource_folders(project, &sources).iter().map(|it| relative(folder, it)));
    classpath.extend(jars.iter().cloned());

    let mut blanks = Blanks::default();
    let libraries = ["-cp".to_owned(), jars.join(separator)];
    blanks.set("libraries", libraries.into_iter().filter(|_| !jars.is_empty()));
    blanks.set("sources", sources.iter().map(|path| relative(folder, path)));
    blanks.set("classpath", [classpath.join(separator)]);
    blanks.set("main", classes(&project.sources[main].text).map(|classes| classes.main));
    recipe_from(project.languages.row("java"), &blanks, folder)
}

/// Maven's folders of resources, and the sources' own, from which an editor copies them.
fn resource_folders(project: &Project, sources: &BTreeSet<&str>) -> BTreeSet<String> {
    let mut folders = BTreeSet::new();
    let asks = |path: &&str| {
        let text = &project.sources[*path].text;
        text.contains("Resource") || text.contains("ServiceLoader")
    };
    if !sources.iter().any(asks) {
        return folders;
    }
    for path in sources {
        let package = classes(&project.sources[*path].text).map(|it| it.package.replace('.', "/"));
        let root =
            folders_above(path).nth(depth_of(&package.unwrap_or_default())).unwrap_or_default();
        folders.insert(root.to_owned());
        for above in folders_above(path) {
            let beside = RESOURCES.map(|name| format!("{above}{name}"));
            folders.extend(beside.into_iter().filter(|folder| project.files.has_folder(folder)));
        }
    }
    folders
}

/// Without the lines of comments. Strings stay, since one may name a class.
fn code_lines(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.lines().map(str::trim_start);
    lines.filter(|line| {
        !line.starts_with("//") && !line.starts_with("* ") && !line.starts_with("/**")
    })
}
