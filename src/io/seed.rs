//! Randomness for what must differ from run to run.

use rand::TryRngCore;

/// A seed from the system's randomness, or the process's id if the system gives none.
pub(crate) fn random_seed() -> u64 {
    rand::rngs::OsRng.try_next_u64().unwrap_or(std::process::id().into())
}
