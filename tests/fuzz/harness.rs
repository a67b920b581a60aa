//! Hands libFuzzer's inputs to the target that `FUZZ_TARGET` names. Start it with `./run`.

#![no_main]

use std::sync::LazyLock;

use gobeta::fuzzing::{TARGETS, Target};

static TARGET: LazyLock<Target> = LazyLock::new(|| {
    let wanted = std::env::var("FUZZ_TARGET").unwrap_or_default();
    let found = TARGETS.iter().find(|(name, _)| *name == wanted);
    found.expect("FUZZ_TARGET should name a folder in fixtures/fuzz").1
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET(bytes));
