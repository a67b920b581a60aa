//! What `--ci` adds to a starter: a script that tests each change, and a workflow that calls it.

use crate::referee::languages::Starter;

pub(super) const README: &str = include_str!("ci/readme.md");

/// Each file's path and text.
pub(super) fn files(starter: &Starter) -> [(&'static str, String); 2] {
    let output = starter.output.unwrap_or_default();
    // Cargo may be set to share one folder between all builds.
    let build = starter.build.unwrap_or(": # There is nothing to build.");
    let build = build.replace("cargo build", "cargo build --target-dir target");
    let script = include_str!("ci/ci.sh")
        .replace("@SOURCE@", starter.files[0].0)
        .replace("@OUTPUT@", output)
        .replace("@BUILD@", &build)
        .replace("@RUN@", starter.run);
    [("ci.sh", script), (".github/workflows/bot.yml", include_str!("ci/workflow.yml").to_owned())]
}
