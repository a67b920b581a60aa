//! What `--ci` adds to a starter: a script that tests each change, and a workflow that calls it.

use super::language::Starter;

pub(super) const README: &str = include_str!("ci/readme.md");

/// Each file's path and text.
pub(super) fn files(starter: &Starter) -> [(&'static str, String); 2] {
    let script = include_str!("ci/ci.sh")
        .replace("@SOURCE@", starter.files[0].0)
        .replace("@BUILD@", starter.build.unwrap_or(": # There is nothing to build."))
        .replace("@RUN@", starter.run);
    [("ci.sh", script), (".github/workflows/bot.yml", include_str!("ci/workflow.yml").to_owned())]
}
