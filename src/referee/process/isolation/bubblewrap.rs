//! The bubblewrap that is installed, and what its version can do.

use std::fmt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

/// The first to take several seccomp filters.
pub(super) const OLDEST: BubblewrapVersion = BubblewrapVersion([0, 6, 0]);
/// The first to have both `--size` and `--disable-userns`.
const WITH_SIZES: BubblewrapVersion = BubblewrapVersion([0, 8, 0]);

pub(super) struct Bubblewrap {
    pub(super) program: PathBuf,
    /// `None` if it does not tell.
    pub(super) version: Option<BubblewrapVersion>,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) struct BubblewrapVersion([u32; 3]);

impl Bubblewrap {
    pub(super) fn installed() -> Option<&'static Bubblewrap> {
        static INSTALLED: LazyLock<Option<Bubblewrap>> = LazyLock::new(Bubblewrap::find);
        INSTALLED.as_ref()
    }

    fn find() -> Option<Bubblewrap> {
        let program = which::which_global("bwrap").ok()?.canonicalize().ok()?;
        let answer = Command::new(&program).arg("--version").stdin(Stdio::null()).output().ok()?;
        let version = BubblewrapVersion::parse(&String::from_utf8_lossy(&answer.stdout));
        Some(Bubblewrap { program, version })
    }

    /// Whether it can limit the size of a folder, and forbid user namespaces by itself.
    pub(super) fn has_sizes(&self) -> bool {
        self.version.is_none_or(|version| version >= WITH_SIZES)
    }
}

impl BubblewrapVersion {
    /// From a line such as `bubblewrap 0.6.1`.
    fn parse(line: &str) -> Option<BubblewrapVersion> {
        let mut numbers = line.split_whitespace().nth(1)?.split('.');
        let major = numbers.next()?.parse().ok()?;
        let minor = numbers.next()?.parse().ok()?;
        let patch = numbers.next().and_then(|digits| digits.parse().ok()).unwrap_or(0);
        Some(BubblewrapVersion([major, minor, patch]))
    }
}

impl fmt::Display for BubblewrapVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [major, minor, patch] = self.0;
        write!(f, "{major}.{minor}.{patch}")
    }
}
