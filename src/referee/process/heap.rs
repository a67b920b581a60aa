//! Tells runtimes their memory limit. Some would otherwise size their heap from the whole machine,
//! and go over the limit with nothing but garbage.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use super::command_line::CommandLine;
use super::limits::ProcessLimits;
use super::programs::on_path;

/// V8's young generation takes the room of this many semi-spaces.
const SEMI_SPACES: u64 = 3;
/// In MiB. It is also the default of each Node that cannot be told another size.
const MAX_SEMI_SPACE: u64 = 16;

/// The command's own variables, and those that tell its memory limit.
pub(super) fn variables(
    command: &CommandLine,
    limits: &ProcessLimits,
) -> BTreeMap<String, OsString> {
    let mut variables = BTreeMap::new();
    for (name, value) in &command.env {
        variables.insert(name.clone(), OsString::from(value));
    }
    let Some(memory) = limits.memory else { return variables };
    for (name, ours) in announcements(memory) {
        let mut users = variables.remove(name);
        if users.is_none() && limits.sandbox.is_none() {
            users = env::var_os(name);
        }
        let value = match users {
            None => ours.into(),
            // Of two flags the later wins, so the user's come last.
            Some(users) if name.ends_with("_OPTIONS") => {
                format!("{ours} {}", users.display()).into()
            }
            Some(users) => users,
        };
        variables.insert(name.to_owned(), value);
    }
    variables
}

/// The heap that fits a memory limit. The rest is for the runtime's own code and stacks.
pub(crate) fn heap_size(memory: u64) -> u64 {
    memory.saturating_mul(3) / 4
}

/// Each variable that tells some runtime of a limit of so many MiB, with its value.
fn announcements(memory: u64) -> [(&'static str, String); 5] {
    let heap = heap_size(memory);
    [
        ("GOBETA_MEMORY", memory.to_string()),
        ("JAVA_TOOL_OPTIONS", format!("-Xmx{heap}m")),
        ("NODE_OPTIONS", node_options(heap)),
        ("GOMEMLIMIT", format!("{heap}MiB")),
        ("DOTNET_GCHeapHardLimit", format!("{:x}", heap.saturating_mul(1 << 20))),
    ]
}

/// The `NODE_OPTIONS` for a heap of so many MiB. Node's heap is its old generation and its young
/// one, and each has a flag of its own.
fn node_options(heap: u64) -> String {
    static IS_OLD: LazyLock<bool> = LazyLock::new(node_refuses_semi_space);
    if *IS_OLD {
        let old = heap.saturating_sub(SEMI_SPACES * MAX_SEMI_SPACE).max(heap / 4);
        return format!("--max-old-space-size={old}");
    }
    let wanted = (heap / 16).clamp(1, MAX_SEMI_SPACE);
    // It is rounded down to a power of two, since V8 would round it up to one.
    let semi_space = 1 << wanted.ilog2();
    let old = heap.saturating_sub(SEMI_SPACES * semi_space).max(1);
    format!("--max-old-space-size={old} --max-semi-space-size={semi_space}")
}

/// Whether the installed Node fails to start with `--max-semi-space-size` in `NODE_OPTIONS`, as an
/// old one such as Ubuntu 22.04's does.
fn node_refuses_semi_space() -> bool {
    /// Node's exit code for a flag that it does not take.
    const INVALID_ARGUMENT: i32 = 9;
    let Some(node) = on_path("node") else { return false };
    let mut command = Command::new(node);
    command.arg("--version").env("NODE_OPTIONS", "--max-semi-space-size=1");
    let ran = command.current_dir("/").stdin(Stdio::null()).output();
    ran.is_ok_and(|ran| ran.status.code() == Some(INVALID_ARGUMENT))
}
