//! What a file near an engine is for, as far as its name shows.

use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum FileKind {
    /// A script or a program. It may well be another engine.
    Code,
    /// Weights, a book or a library, which a program may load by a name that it works out.
    Model,
    /// A log, notes or a report, which no engine plays by.
    Writing,
    /// Anything else. An engine that mentions it may read it, or add to it.
    Data,
}

const CODE_ENDINGS: &[&str] = &[
    "bash", "bat", "c", "cc", "cjs", "cmd", "cpp", "cs", "exe", "go", "h", "hpp", "ipynb", "java",
    "jl", "js", "kt", "lua", "mjs", "php", "pl", "ps1", "py", "r", "rb", "rs", "sh", "ts", "zsh",
];
const MODEL_ENDINGS: &[&str] = &[
    "bin",
    "book",
    "ckpt",
    "class",
    "dat",
    "dll",
    "dylib",
    "gguf",
    "h5",
    "hdf5",
    "jar",
    "joblib",
    "keras",
    "model",
    "msgpack",
    "net",
    "nn",
    "nnue",
    "npy",
    "npz",
    "onnx",
    "pb",
    "pickle",
    "pkl",
    "pt",
    "pth",
    "pyd",
    "safetensors",
    "so",
    "tflite",
    "wasm",
    "weights",
];
const WRITING_ENDINGS: &[&str] = &[
    "bak", "d", "htm", "html", "lock", "log", "md", "orig", "pdf", "pgn", "pid", "png", "rst",
    "svg", "swp", "tmp",
];
const WRITING_WORDS: &[&str] = &[
    "debug", "err", "errors", "log", "logs", "notes", "out", "output", "readme", "stderr",
    "stdout", "todo", "trace",
];
const MODEL_WORDS: &[&str] = &[
    "book",
    "checkpoint",
    "model",
    "net",
    "network",
    "parameters",
    "params",
    "policy",
    "weight",
    "weights",
];

impl FileKind {
    /// Guesses a file's kind. Its ending counts most, and then the words in its name.
    pub(super) fn of(path: &Path, is_executable: bool) -> FileKind {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let ending = ending(&name);
        if CODE_ENDINGS.contains(&ending) {
            FileKind::Code
        } else if MODEL_ENDINGS.contains(&ending) {
            FileKind::Model
        } else if WRITING_ENDINGS.contains(&ending) || name.ends_with('~') {
            FileKind::Writing
        } else if is_executable && matches!(ending, "" | "out") {
            FileKind::Code
        } else if has_word(&name, WRITING_WORDS) {
            FileKind::Writing
        } else if has_word(&name, MODEL_WORDS) {
            FileKind::Model
        } else if is_executable {
            FileKind::Code
        } else {
            FileKind::Data
        }
    }
}

/// What follows the last dot of a file's name, or nothing.
pub(super) fn ending(name: &str) -> &str {
    name.rsplit_once('.').map_or("", |(_, ending)| ending)
}

/// What stands before the first dot of a file's name.
pub(super) fn stem(name: &str) -> &str {
    name.split_once('.').map_or(name, |(stem, _)| stem)
}

fn has_word(name: &str, words: &[&str]) -> bool {
    name.split(|letter: char| !letter.is_alphabetic()).any(|word| words.contains(&word))
}
