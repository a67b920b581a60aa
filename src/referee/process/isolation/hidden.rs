//! Finds gobeta itself among what a sandbox shows, so that no entry can have it choose its moves.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

use super::view::SandboxView;

const NAME: &str = "gobeta";
/// What an entry finds in place of the Python package.
pub(super) const PYTHON_STUB: &str = "raise ImportError(\"gobeta is hidden in the sandbox: an entry \
    must choose its own moves, without the referee's engine\", name=\"gobeta\")\n";

/// Where it could be installed, in what every sandbox shows.
static USUAL_PLACES: LazyLock<BTreeSet<PathBuf>> = LazyLock::new(usual_places);

/// The real paths of gobeta's programs and Python packages.
pub(super) struct Installed(BTreeSet<PathBuf>);

impl Installed {
    /// Finds the copies of gobeta that this view could show. It looks anew at each start, since
    /// gobeta may be installed or removed while a ladder runs.
    pub(super) fn find(view: &SandboxView) -> Installed {
        let mut places = USUAL_PLACES.clone();
        for path in view.own_paths() {
            places.extend(places_under(path));
        }
        let existing = places.iter().filter(|place| place.exists());
        Installed(existing.filter_map(|place| place.canonicalize().ok()).collect())
    }

    pub(super) fn contains(&self, program: &Path) -> bool {
        program.canonicalize().is_ok_and(|real| self.0.contains(&real))
    }

    /// Their paths in the sandbox. One file has several, if its folder is shown by several names.
    pub(super) fn paths_in(&self, view: &SandboxView) -> Vec<PathBuf> {
        let mut paths: Vec<PathBuf> = Vec::new();
        for shown in &view.paths {
            let Ok(real_shown) = shown.canonicalize() else { continue };
            for real in &self.0 {
                let Ok(inside) = real.strip_prefix(&real_shown) else { continue };
                let path = PathBuf::from_iter(shown.components().chain(inside.components()));
                if !paths.iter().any(|hidden| path.starts_with(hidden)) {
                    paths.push(path);
                }
            }
        }
        paths
    }
}

/// Where gobeta could be installed: this program, the PATH, and what every sandbox shows. The paths
/// need not exist.
fn usual_places() -> BTreeSet<PathBuf> {
    let mut places = BTreeSet::from_iter(env::current_exe());
    for folder in env::split_paths(&env::var_os("PATH").unwrap_or_default()) {
        if folder.is_absolute() {
            places.insert(folder.join(NAME));
        }
    }
    // A tool such as pipx keeps the program and the package in an environment of their own.
    let programs = Vec::from_iter(places.iter().filter_map(|place| place.canonicalize().ok()));
    for program in programs {
        // The program is `PREFIX/bin/gobeta`.
        if let Some(prefix) = program.ancestors().nth(2) {
            places.extend(places_under(prefix));
        }
    }
    for prefix in ["/usr/local", "/usr/local/cargo"] {
        places.extend(places_under(Path::new(prefix)));
    }
    for path in &SandboxView::with_tools(&[]).paths {
        places.extend(places_under(path));
    }
    places
}

/// Where gobeta could be in an installation's folder, its `lib`, or a folder of Python packages.
fn places_under(shown: &Path) -> Vec<PathBuf> {
    let mut places = Vec::new();
    for folder in ["bin", "sbin", "games"] {
        places.push(shown.join(folder).join(NAME));
    }
    if shown.ends_with("site-packages") {
        places.extend(packages_in(shown));
    }
    for lib in [shown.to_owned(), shown.join("lib"), shown.join("lib64")] {
        for python in children(&lib, "python") {
            places.extend(packages_in(&python.join("site-packages")));
            places.extend(packages_in(&python.join("dist-packages")));
        }
    }
    // Conda keeps its other environments, and each package unpacked, inside the first.
    places.extend(children(&shown.join("pkgs"), NAME));
    for environment in children(&shown.join("envs"), "") {
        places.extend(places_under(&environment));
    }
    places
}

/// The package, and a module of one file such as `gobeta.abi3.so`.
fn packages_in(site: &Path) -> Vec<PathBuf> {
    if !site.is_dir() {
        return Vec::new();
    }
    let mut places = children(site, &format!("{NAME}."));
    places.push(site.join(NAME));
    places
}

/// What is in `folder` with a name that has this start.
fn children(folder: &Path, start: &str) -> Vec<PathBuf> {
    let Ok(items) = fs::read_dir(folder) else { return Vec::new() };
    let named =
        items.flatten().filter(|item| item.file_name().to_string_lossy().starts_with(start));
    named.map(|item| item.path()).collect()
}
