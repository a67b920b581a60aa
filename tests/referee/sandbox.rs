//! What the sandbox promises. Each mock is bounded by itself, and reaches only for what its test set up.

use std::io::ErrorKind;
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;

use super::*;

/// A bot that plays its first legal hole.
pub(super) const BOT: &str = "while read -r c r; do case $c in ugi) echo ugiok;; isready) echo readyok;; \
    go) m=${r##*searchmoves }; echo \"bestmove ${m%% *}\";; quit) exit;; esac; done";

/// Says so if the test is skipped. CI sets the variable, so that it cannot skip.
pub(super) fn can_sandbox(tools: &str) -> bool {
    let bubblewrap = "bwrap --unshare-all --unshare-user --ro-bind / / --proc /proc true";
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
    let secret = place.write("openings", "secret");
    let out = place.word("out");
    let code = format!(
        "[ ! -e {secret} ]; [ ! -e {out} ]; [ ! -e ../openings ]; [ ! -e /proc/{} ]
         if grep -q hidden /proc/[0-9]*/environ || touch /usr/here || touch /here; then exit 1; fi
         [ \"$GIVEN,$GOMEMLIMIT,${{NODE_OPTIONS%%=*}}\" = 1,75MiB,--max-old-space-size ]
         [ -z \"${{NODE_OPTIONS##*[0-9]}}\" ]",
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
        for f in /tmp/f /dev/shm/f f; do fallocate -l 1M $f; if fallocate -l 65M $f; then exit 1; fi; done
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
        ("seq 11000 | xargs touch; sleep 60", "made over 10000 files"),
        ("{ head -c 150000000 /dev/zero; sleep 9; } | tail -n 1", "over its limit of 100"),
        ("fallocate -l 60M log; fallocate -l 60M /tmp/f; sleep 60", "over its limit of 100"),
        ("kill -SEGV $$", "(SIGSEGV)"),
    ] {
        let memory = if told.contains("limit of 100") { "memory=100" } else { "" };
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
    for folder in ["shims", "snake/bin", "snake/lib"] {
        fs::create_dir_all(place.path(folder)).unwrap();
    }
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

/// A folder of the test's, first on the PATH.
fn path_with(place: &Place, folder: &str) -> String {
    let gobeta = Path::new(GOBETA).parent().unwrap().display();
    format!("{}:{gobeta}:{}", place.path(folder).display(), std::env::var("PATH").unwrap())
}

/// Runs `command` from a shell that has run `code` first.
fn after_shell(code: &str, command: &Command) -> Ran {
    let mut shell = Command::new("bash");
    shell.args(["-c", &format!("{code}; exec \"$0\" \"$@\""), GOBETA]).args(command.get_args());
    for (name, value) in command.get_envs() {
        shell.env(name, value.unwrap_or_default());
    }
    Ran::of(&mut shell)
}

/// A bot's first words, which run `fixtures/engines/denied.py` for one kind of call.
fn try_calls(place: &Place, kind: &str) -> String {
    fs::create_dir_all(place.path("entry")).unwrap();
    place.write("entry/denied.py", include_str!("../../fixtures/engines/denied.py"));
    format!("python3 denied.py {kind}")
}

#[test]
fn it_writes_in_its_folder_but_the_real_one_never_changes() {
    if !can_sandbox("sh") {
        return;
    }
    let place = Place::new();
    for folder in ["entry/logs", "entry/many", "entry/src"] {
        fs::create_dir_all(place.path(folder)).unwrap();
    }
    for number in 0..600 {
        place.write(&format!("entry/many/{number}"), "part");
    }
    place.write("entry/src/notes", "old");
    place.write("entry/old.log", vec![b'x'; 3 << 20]);
    // The model is larger than the memory limit, and only its owner may read it.
    let model = fs::File::create(place.path("entry/model")).unwrap();
    model.set_len(100 << 20).unwrap();
    model.set_permissions(fs::Permissions::from_mode(0o600)).unwrap();
    std::os::unix::fs::symlink(place.path("secret"), place.path("entry/link")).unwrap();
    place.write("secret", "");
    let code = "[ ! -e logs/new ]; [ $(cat src/notes) = old ]; [ $(cat many/599) = part ]
        head -c 1 model > /dev/null; [ $(stat -c %s model) = 104857600 ]; [ ! -e link ]
        for f in bot.log old.log logs/new src/notes src/new; do echo more >> $f; done
        if (echo more >> model); then exit 1; fi";
    assert_plays(&place, code, "restart memory=50");
    assert_eq!(place.read("entry/src/notes"), "old");
    assert!(!place.path("entry/bot.log").exists() && !place.path("entry/logs/new").exists());
}

#[test]
fn it_inherits_nothing_from_our_shell_and_is_not_root() {
    if !can_sandbox("bash") {
        return;
    }
    let place = Place::new();
    let code = r#"[ "$(ls /proc/self/fd | xargs)" = '0 1 2 3' ]; [ $(umask) = 0022 ]
        [ "$(bash -c 'echo $(ulimit -s) $(ulimit -u) $(ulimit -n)')" = '8192 512 256' ]
        [ "$(bash -c 'ulimit -t')" != 999 ]; [ $(id -un) = entry ]; echo fine > /dev/stderr
        grep -q 'SigIgn:.*000$' /proc/self/status; [ ! -O /dev/null ]; [ ! -O /usr ]"#;
    let private = place.word("private");
    let habits =
        format!("exec 7>{private}; ulimit -S -s 2048 -n 200 -t 999; umask 077; trap '' HUP");
    after_shell(&habits, &command(&place, code, "")).assert(0, &["Endings: normal 3\n"]);
}

#[test]
fn it_can_neither_leave_its_cores_nor_wake_itself_nor_hide_memory() {
    if !can_sandbox("python3") {
        return;
    }
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let ours = status.lines().find_map(|line| line.strip_prefix("Cpus_allowed_list:")).unwrap();
    let core = ours.trim().split([',', '-']).next().unwrap();
    let place = Place::new();
    assert_plays(&place, &try_calls(&place, "cores denied"), &format!("cores={core}"));
    for (kind, keys) in [("freeze", "freeze"), ("memory", "memory=200")] {
        let place = Place::new();
        assert_plays(&place, &try_calls(&place, &format!("{kind} denied")), keys);
        // Without the limit the same calls work, so it is the sandbox that failed them.
        let place = Place::new();
        assert_plays(&place, &try_calls(&place, &format!("{kind} allowed")), "");
    }
    let place = Place::new();
    assert_plays(&place, &try_calls(&place, "always denied"), "");
}

#[test]
fn what_sockets_can_hold_counts_as_memory() {
    if !can_sandbox("python3") {
        return;
    }
    let code = "python3 -c 'import socket, time
held = [socket.socketpair() for _ in range(110)]
time.sleep(60)'";
    Ran::of(&mut command(&Place::new(), code, "memory=100")).assert(0, &["over its limit of 100"]);
}

#[test]
fn a_private_virtual_environment_is_shown_but_not_the_gobeta_in_it() {
    if !can_sandbox("python3") {
        return;
    }
    let place = Place::new();
    let venv = place.word("venv");
    let install = format!(
        "set -e; umask 077; python3 -m venv --without-pip {venv}; cd {venv}
         cp {GOBETA} bin/gobeta; cd lib/python*/site-packages; mkdir gobeta
         echo 'answer = 42' | tee course.py gobeta/engine.py > gobeta/__init__.py"
    );
    shell(&install).assert(0, &[]);
    let code = format!(
        "python3 -c 'import course'
         for flag in -s -I; do python3 $flag -c 'import gobeta' 2>&1 | grep -q 'ImportError.*own moves'; done
         [ ! -e {venv}/lib/python*/site-packages/gobeta/engine.py ]
         if gobeta --version || cp {venv}/bin/gobeta /tmp; then exit 1; fi"
    );
    let path = path_with(&place, "venv/bin");
    Ran::of(command(&place, &code, "").env("PATH", &path)).assert(0, &["Endings: normal 3\n"]);
    let other = Place::new();
    let mut own = other.command(&format!("{PAIR} --sandbox --games 1"));
    Ran::of(own.env("PATH", &path)).assert(0, &["normal 1"]);
}

#[test]
fn the_packages_of_pip_install_user_are_shown_and_no_more_of_the_home() {
    if !can_sandbox("/usr/bin/python3") {
        return;
    }
    let place = Place::new();
    let home = place.word("");
    let install = format!(
        "umask 077; site=$(HOME={home} /usr/bin/python3 -m site --user-site)
         mkdir -p \"$site\" && : > \"$site/course.py\" && : > {home}/.local/diary"
    );
    shell(&install).assert(0, &[]);
    let code = format!("python3 -c 'import course'; [ ! -e {home}/.local/diary ]");
    let path = format!("{}:/usr/bin:/bin", Path::new(GOBETA).parent().unwrap().display());
    let mut command = command(&place, &code, "");
    Ran::of(command.env("HOME", place.path("")).env("PATH", path)).assert(0, &["normal 3\n"]);
}

#[test]
fn an_old_bubblewrap_gets_no_flag_that_it_lacks_and_holds_the_same_limits() {
    if !can_sandbox("python3 unshare") {
        return;
    }
    let real = shell("command -v bwrap").stdout;
    let old = format!(
        "case \" $* \" in ' --version ') echo bubblewrap 0.6.1;; \
         *' --size '*|*' --disable-userns '*) exit 1;; *) exec {} \"$@\";; esac",
        real.trim()
    );
    for (code, told) in [
        ("if unshare --user true || fallocate -l 65M f; then exit 1; fi", "normal 3"),
        ("fallocate -l 40M a; fallocate -l 40M b; sleep 60", "wrote over 64 MiB in one folder"),
    ] {
        let place = Place::new();
        fs::create_dir(place.path("bin")).unwrap();
        place.script("bin/bwrap", &old);
        Ran::of(command(&place, code, "").env("PATH", path_with(&place, "bin"))).assert(0, &[told]);
    }
}

#[test]
fn a_bubblewrap_that_fails_gets_advice_for_its_fault() {
    if !can_sandbox("sh") {
        return;
    }
    for (version, fault, advice) in [
        ("0.9.0", "loopback: Failed RTM_NEWADDR: Operation not permitted", "sudo apparmor_parser"),
        ("0.9.0", "setting up uid map: Permission denied", "AppArmor"),
        ("0.4.0", "Unknown option --perms", "bubblewrap 0.4.0 is too old"),
        ("0.6.1", "cannot mount proc", "bubblewrap 0.6.1 failed (bwrap: cannot mount proc)"),
    ] {
        let place = Place::new();
        fs::create_dir(place.path("bin")).unwrap();
        let tell = format!("[ \"$1\" != --version ] || exec echo bubblewrap {version}");
        place.script("bin/bwrap", &format!("{tell}; echo 'bwrap: {fault}' >&2; exit 1"));
        Ran::of(command(&place, "", "").env("PATH", path_with(&place, "bin"))).assert(2, &[advice]);
    }
}
