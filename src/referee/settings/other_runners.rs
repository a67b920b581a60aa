//! What people type for cutechess-cli and fastchess, and our form of it.

/// Their flags, without the dashes.
const FLAGS: &[(&str, &str)] = &[
    ("engine", "--engine CMD KEY=VALUE..."),
    ("each", "a flag for each shared setting, as in --clock 10+0.1 --hash 64"),
    ("rounds", "--games N, counting every game: twice the rounds"),
    ("games", "--games N, counting every game of a pairing"),
    ("repeat", "nothing: games always come in pairs"),
    ("recover", "nothing: a crashed engine is always restarted"),
    ("concurrency", "--concurrency N"),
    ("sprt", "--sprt ELO0,ELO1"),
    ("tournament", "--format FORMAT"),
    ("seeds", "--heads N"),
    ("openings", "--openings FILE"),
    ("book", "--openings FILE"),
    ("srand", "--seed N"),
    ("pgnout", "--out DIR, which gets games.pgn"),
    ("config", "--config FILE, in TOML"),
    ("event", "--title TEXT"),
    ("log", "--log"),
    ("debug", "--log"),
    ("use-affinity", "--affinity"),
    ("startup-ms", "--handshake MS"),
    ("draw", "--adjudicate BEANS, which goes by proof"),
    ("resign", "--adjudicate BEANS, which goes by proof"),
    ("ratinginterval", "nothing: progress is always shown"),
    ("timemargin", "--margin MS"),
    ("st", "--movetime MS, in milliseconds"),
];

/// Our flags among those, which are wrong only with one dash.
const SHARED: [&str; 8] =
    ["engine", "games", "rounds", "concurrency", "sprt", "openings", "config", "log"];

/// Their keys, without the `=`.
const KEYS: &[(&str, &str)] = &[
    ("elo0", "--sprt ELO0,ELO1"),
    ("elo1", "--sprt ELO0,ELO1"),
    ("alpha", "--alpha P"),
    ("beta", "--beta P"),
    ("model", "--sprt-model MODEL"),
    ("st", "movetime=MS, in milliseconds"),
    ("timemargin", "margin=MS"),
    ("plies", "depth=N"),
    ("arg", "args='A B'"),
    ("proto", "nothing: every engine speaks UGI"),
    ("stderr", "--log"),
    ("conf", "--config FILE, in TOML"),
    ("file", "the file alone, as in --openings FILE"),
    ("format", "nothing: the form of each opening is recognised"),
    ("order", "--in-order, or nothing to shuffle"),
];

/// A tip on what to write in place of `word`, if that is a flag or a key of cutechess-cli or
/// fastchess. `None` for any other word.
pub(crate) fn our_form(word: &str) -> Option<String> {
    let typed = word.split('=').next()?;
    let name = typed.trim_start_matches('-');
    let dashes = typed.len() - name.len();
    let table = match dashes {
        0 if word.contains('=') => KEYS,
        1 => FLAGS,
        2 if SHARED.contains(&name) => return None,
        2 if name.starts_with("elo") => KEYS,
        2 => FLAGS,
        _ => return None,
    };
    let mark = if dashes == 0 { "=" } else { "" };
    let (_, ours) = table.iter().find(|(theirs, _)| *theirs == name)?;
    Some(format!("for {typed}{mark}, write {ours}"))
}
