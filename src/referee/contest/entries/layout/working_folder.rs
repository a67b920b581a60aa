//! The folder in which an author starts his bot, as the paths in its code show.

use super::project::{Project, quoted};
use crate::referee::contest::entries::paths::{
    common_folder, ending_of, folders_above, name_of, resolve,
};

/// On a line with one of these, a path is not taken from the working folder.
const OTHER_BASES: [&str; 7] =
    ["__file__", "__dirname", "import.meta", "include", "getResource", "require(", "import "];

/// `manifest` is the folder in which the language's own tool would start it.
pub(super) fn working_folder<'a>(
    project: &Project<'a>,
    main: &'a str,
    manifest: Option<&'a str>,
) -> &'a str {
    let needed = Vec::from_iter(project.files.paths().filter(|path| !is_about_the_project(path)));
    // A package of Python's is started from outside.
    let is_package = |folder: &&str| project.files.has(&format!("{folder}__init__.py"));
    let outside = folders_above(common_folder(&needed)).find(|folder| !is_package(folder));
    let usual = manifest.or(outside).unwrap_or_default();
    let mut paths = Vec::new();
    for source in project.reach(main) {
        let lines = project.sources[source].text.lines();
        let lines = lines.filter(|line| !OTHER_BASES.iter().any(|base| line.contains(base)));
        paths.extend(lines.flat_map(quoted).filter(|path| path.contains(char::is_alphanumeric)));
    }
    let mut folders = Vec::from_iter(folders_above(main));
    folders.push(usual);
    let finds_data = |folder: &&str| paths.iter().any(|path| is_data(project, folder, path));
    folders.into_iter().rev().find(finds_data).unwrap_or(usual)
}

/// Whether a path leads from `folder` to a file that is no source, or to a folder of such files.
fn is_data(project: &Project, folder: &str, path: &str) -> bool {
    // What follows a brace is filled in when it runs.
    let fixed = match path.split_once(['{', '%']) {
        Some((start, _)) => start.rsplit_once('/').map_or("", |(fixed, _)| fixed),
        None => path,
    };
    let Some(path) = resolve(folder, fixed).filter(|_| !fixed.is_empty()) else { return false };
    let mut found =
        project.files.under(&format!("{path}/")).chain(project.files.find(&path)).peekable();
    found.peek().is_some() && found.all(|file| project.source(file).is_none())
}

fn is_about_the_project(path: &str) -> bool {
    let name = name_of(path).to_lowercase();
    path.split('/').any(|part| part.starts_with('.'))
        || ending_of(path) == "md"
        || ["readme", "license", "licence", "requirements"].iter().any(|it| name.starts_with(it))
}
