//! What the sandbox promises. Each mock is bounded by itself, and reaches only for what its test set up.

use std::io::ErrorKind;
use std::net::TcpListener;

use super::*;

/// A bot that plays its first legal hole.
pub(super) const BOT: &str = "while read -r c r; do case $c in ugi) echo ugiok;; isready) echo readyok;; \
    go) m=${r##*searchmoves }; echo \"bestmove ${m%% *}\";; quit) exit;; esac; done";

/// Says so if the test is skipped. CI sets the variable, so that it cannot skip.
pub(super) fn can_sandbox(tools: &str) -> bool {
    let bubblewrap =
        "bwrap --unshare-all --unshare-user --disable-userns --ro-bind / / --proc /proc true";
    let works = shell(&format!("{bubblewrap} && hash {tools}")).code == Some(0);
    assert!(works || std::env::var_os("GOBETA_SANDBOX").is_none(), "no bubblewrap or {tools}");
    if !works {
        eprintln!("SKIPPED: it needs bubblewrap, user namespaces and {tools}");
    }
    works
}

/// One game of a sandboxed bot that runs `code` first. Two others play, so there is always a result.
fn command(place: &Place, code: &str, keys: &str) -> Command {
    fs::create_dir_all(place.path("entry")).unwrap();
    place.script("entry/bot", &format!("set -e\n{code}\n{BOT}"));
    let bot = format!("--engine ./bot dir={} sandbox simple {keys}", place.word("entry"));
    place.command(&format!("{bot} {PAIR} --games 1"))
}

#[track_caller]
fn assert_plays(place: &Place, code: &str, keys: &str) {
    Ran::of(&mut command(place, code, keys)).assert(0, &["Endings: normal 3\n"]);
}

#[test]
fn it_sees_no_other_files_no_other_processes_and_none_of_our_variables() {
    if !can_sandbox("sh") {
        return;
    }
    let place = Place::new();
    let (secret, out) = (place.write("openings", "secret"), place.word("out"));
    let code = format!(
        "[ ! -e {secret} ]; [ ! -e {out} ]; [ ! -e ../openings ]; [ ! -e /proc/{} ]
         if grep -q hidden /proc/[0-9]*/environ || touch here || touch /here; then exit 1; fi
         [ \"$GIVEN,$GOMEMLIMIT,$NODE_OPTIONS\" = 1,75MiB,--max-old-space-size=75 ]",
        std::process::id()
    );
    let mut command = command(&place, &code, "env.GIVEN=1 memory=100 freeze");
    command.env("TOKEN", "hidden").env("NODE_OPTIONS", "--title=hidden");
    Ran::of(&mut command).assert(0, &["Endings: normal 3\n"]);
}

#[test]
fn it_cannot_reach_a_listener_that_an_engine_outside_can() {
    if !can_sandbox("bash") {
        return;
    }
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let call =
        format!("bash -c ': > /dev/tcp/127.0.0.1/{}' || :", listener.local_addr().unwrap().port());
    assert_plays(&Place::new(), &call, "");
    assert_eq!(listener.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
    assert_plays(&Place::new(), &call, "sandbox=off");
    listener.accept().unwrap();
}

#[test]
fn it_can_write_only_a_little_in_memory_and_keeps_none_of_it() {
    if !can_sandbox("unshare") {
        return;
    }
    let code = "[ ! -e \"$HOME/kept\" ]; : > \"$HOME/kept\"
        for f in /tmp/f /dev/shm/f; do fallocate -l 1M $f; if fallocate -l 65M $f; then exit 1; fi; done
        if unshare --user true; then exit 1; fi";
    assert_plays(&Place::new(), code, "restart");
}

#[test]
fn too_many_processes_files_or_bytes_forfeit_and_a_signal_is_named() {
    if !can_sandbox("python3") {
        return;
    }
    let threads = "python3 -c 'import _thread, time
for _ in range(300): _thread.start_new_thread(time.sleep, (9,))
time.sleep(9)'";
    for (code, told) in [
        ("for i in $(seq 300); do sleep 9 & done; wait", "ran over 256 processes and threads"),
        (threads, "ran over 256 processes and threads"),
        ("cd /tmp; seq 11000 | xargs touch; sleep 9", "made over 10000 files"),
        ("{ head -c 150000000 /dev/zero; sleep 9; } | tail -n 1", "over its limit of 100"),
        ("kill -SEGV $$", "(SIGSEGV)"),
    ] {
        let memory = if told.contains("100") { "memory=100" } else { "" };
        Ran::of(&mut command(&Place::new(), code, memory)).assert(0, &[told]);
    }
}

#[test]
fn python_can_use_multiprocessing_and_is_the_one_on_our_path() {
    if !can_sandbox("python3") {
        return;
    }
    let ours = shell("cd /; python3 -c 'import sys; print(sys.prefix)'").stdout;
    let code = format!(
        "python3 -c 'import multiprocessing as m, sys; assert m.Pool(2).map(abs, [-1]) == [1]; \
         assert sys.prefix == sys.argv[1]' {}",
        quoted(ours.trim())
    );
    assert_plays(&Place::new(), &code, "restart=off");
}

#[test]
fn a_toolchain_under_the_home_folder_works_past_its_shim_and_shows_no_more_of_the_home() {
    if !can_sandbox("sh") {
        return;
    }
    let place = Place::new();
    ["shims", "snake/bin", "snake/lib"]
        .iter()
        .for_each(|it| fs::create_dir_all(place.path(it)).unwrap());
    place.script("shims/python3", &format!("echo {}", place.word("snake")));
    place.script("snake/bin/python3", &format!("cat {}", place.word("snake/lib/os.py")));
    place.write("snake/lib/os.py", "works");
    let code = format!("[ $(python3) = works ]; [ ! -e {} ]", place.write("diary", ""));
    let folder = Path::new(GOBETA).parent().unwrap().display();
    let path = format!("{}:{folder}:/usr/bin:/bin", place.path("shims").display());
    let mut command = command(&place, &code, "");
    Ran::of(command.env("HOME", place.path("")).env("PATH", path)).assert(0, &["normal 3\n"]);
}

#[test]
fn a_sandbox_that_would_show_the_results_or_hide_the_bot_is_refused() {
    if !can_sandbox("sh") {
        return;
    }
    let place = Place::new();
    let bot = place.script("bot", BOT);
    place
        .play(&format!("--engine ./bot dir={} sandbox {PAIR}", place.word("")))
        .assert(2, &["bot could read", "move it out of there"]);
    place.play(&format!("--engine \"sh {bot}\" sandbox {PAIR}")).assert(2, &["give it a folder"]);
    place.play(&format!("{PAIR} --sandbox --games 1")).assert(0, &["normal 1"]);
}
