//! `gobeta::Match`, as a Rust program uses it.

use std::time::{Duration, Instant};
use std::{fs, thread};

use gobeta::{Match, Stop};

use crate::common::{GOBETA, PATIENCE};

#[test]
fn a_match_is_played_and_a_file_of_the_same_settings_resumes_it() {
    let folder = tempfile::tempdir().unwrap();
    let (out, file) = (folder.path().join("out"), folder.path().join("match.toml"));
    let games = Match::new([GOBETA; 2]).with_games(2).with_folder(&out);
    assert!(format!("{:#}", games.play(&Stop::default()).unwrap_err()).contains("has no limit"));
    let played = games.with_nodes(1).play(&Stop::default()).unwrap();
    assert_eq!((played[0].games, played[0].wins, played[1].forfeits), (2, played[1].losses, 0));

    let engine = format!("[[engine]]\ncommand = '{GOBETA}'\n");
    fs::write(&file, format!("games = 2\nnodes = 1\n{engine}{engine}")).unwrap();
    let resumed = Match::from_file(file).unwrap().with_folder(out).play(&Stop::default()).unwrap();
    assert_eq!(format!("{resumed:?}"), format!("{played:?}"));
}

#[cfg(unix)]
#[test]
fn a_stop_ends_a_match_while_an_engine_thinks_and_nobody_loses() {
    const THINKER: &str = r#"while read verb rest; do case $verb in
        ugi) echo ugiok;; isready) echo readyok;; go) : > "$0"; sleep 3600;; esac; done"#;
    let (folder, stop) = (tempfile::tempdir().unwrap(), Stop::default());
    let thinking = folder.path().join("thinking");
    let engine = shell_words::join(["sh", "-c", THINKER, thinking.to_str().unwrap()]);
    let games = Match::new([&engine; 2]).with_movetime(Duration::from_secs(3600));
    let (games, remote) = (games.with_folder(folder.path().join("out")), stop.clone());
    let playing = thread::spawn(move || games.play(&remote).unwrap());
    let wait_for = |event: &dyn Fn() -> bool| {
        let deadline = Instant::now() + PATIENCE;
        while !event() {
            assert!(Instant::now() < deadline);
            thread::sleep(Duration::from_millis(1));
        }
    };
    wait_for(&|| thinking.exists());
    stop.set();
    wait_for(&|| playing.is_finished());
    assert_eq!(Vec::from_iter(playing.join().unwrap().iter().map(|it| it.games)), [0, 0]);
}
