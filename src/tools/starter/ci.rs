//! What `--ci` adds to a starter: a script that tests each change, and a workflow that calls it.

use crate::referee::languages::Starter;

pub(super) const README: &str = include_str!("ci/readme.md");
/// Git on Windows would otherwise check the script out with CRLF, which a shell cannot read.
pub(super) const GITATTRIBUTES: &str = "/ci.sh text eol=lf\n";
/// The git tag of this release.
const TAG: &str = concat!("v", env!("CARGO_PKG_VERSION"));

/// Each file's path and text.
pub(super) fn files(starter: &Starter) -> [(&'static str, String); 2] {
    let (source, _) = starter.files[0];
    let output = starter.output.unwrap_or_default();
    // In a shell, `:` is the command that does nothing.
    let build = starter.build.unwrap_or(": # There is nothing to build.");
    // Cargo may be set to share one folder between all builds.
    let build = build.replace("cargo build", "cargo build --target-dir target");
    let script = include_str!("ci/ci.sh")
        .replace("@SOURCE@", source)
        .replace("@OUTPUT@", output)
        .replace("@BUILD@", &build)
        .replace("@RUN@", starter.run)
        .replace("@TAG@", TAG);
    let workflow = include_str!("ci/workflow.yml")
        .replace("@REPOSITORY@", env!("CARGO_PKG_REPOSITORY"))
        .replace("@TAG@", TAG);
    [("ci.sh", script), (".github/workflows/bot.yml", workflow)]
}
