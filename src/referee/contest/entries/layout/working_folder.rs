//! The folder in which an author starts his bot, as the paths in its code show.

use super::project::{Project, quoted};
use crate::referee::contest::entries::paths::{
    common_folder, ending_of, folders_above, name_of, resolve,
};

/// On a line with one of these, a path is not taken from the working folder.
const OTHER_BASES: [&str; 7] =
    ["__file__", "__dirname", "import.meta", "include", "getResource", "require(", "import "];

/// The folder in which to start the bot, so that the paths in its code lead to its data files.
///
/// It is the usual folder, unless the data is found only from another one above `main`: then it is
/// the topmost of those. The usual folder is `manifest`, where the language's own tool would start
/// the bot, or else the top of the code.
pub(super) fn working_folder<'a>(
    project: &Project<'a>,
    main: &'a str,
    manifest: Option<&'a str>,
) -> &'a str {
    let usual = manifest.unwrap_or_else(|| top_of_code(project));
    let paths = quoted_paths(project, main);
    let finds_data = |folder: &str| paths.iter().any(|path| is_data(project, folder, path));
    if finds_data(usual) {
        return usual;
    }
    folders_above(main).filter(|folder| finds_data(folder)).last().unwrap_or(usual)
}

/// The deepest folder that holds all but the entry's documents.
fn top_of_code<'a>(project: &Project<'a>) -> &'a str {
    let needed = Vec::from_iter(project.files.paths().filter(|path| !is_about_the_project(path)));
    let mut folders = folders_above(common_folder(&needed));
    // A package of Python's is started from outside.
    folders.find(|folder| !project.is_python_package(folder)).unwrap_or_default()
}

/// The strings in the bot's code that could be paths from its working folder.
fn quoted_paths<'p, 'a>(project: &'p Project<'a>, main: &'a str) -> Vec<&'p str> {
    let mut paths = Vec::new();
    for source in project.reach(main) {
        for line in project.sources[source].text.lines() {
            if !OTHER_BASES.iter().any(|base| line.contains(base)) {
                paths.extend(quoted(line));
            }
        }
    }
    paths.retain(|path| path.contains(char::is_alphanumeric));
    paths
}

/// Whether a path leads from `folder` to a file that is no source, or to a folder of such files.
fn is_data(project: &Project, folder: &str, path: &str) -> bool {
    // What follows a brace is filled in when it runs.
    let fixed = match path.split_once(['{', '%']) {
        Some((start, _)) => start.rsplit_once('/').map_or("", |(fixed, _)| fixed),
        None => path,
    };
    if fixed.is_empty() {
        return false;
    }
    let Some(target) = resolve(folder, fixed) else { return false };
    let mut found = project.files.at_or_under(&target).peekable();
    found.peek().is_some() && found.all(|file| project.source(file).is_none())
}

/// Whether it is a document or a hidden file, which says nothing of where the bot starts.
fn is_about_the_project(path: &str) -> bool {
    let name = name_of(path).to_lowercase();
    path.split('/').any(|part| part.starts_with('.'))
        || ending_of(path) == "md"
        || ["readme", "license", "licence", "requirements"]
            .iter()
            .any(|start| name.starts_with(start))
}
