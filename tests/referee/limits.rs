//! Entrants' programs are held to their memory, their cores and their turns.

use serde_json::json;

use super::*;

/// Holds this many MB until it is killed: `tail` must keep a whole line.
fn hog(megabytes: u32) -> String {
    format!("{{ head -c {megabytes}000000 /dev/zero; sleep 600; }} | tail -n 1")
}

#[test]
fn too_much_memory_forfeits_whichever_of_its_processes_holds_it() {
    for action in [
        hog(150),
        // Each of these is within the limit.
        format!("{0} & {0} & {0} & wait", hog(40)),
        format!("(setsid sh -c {} &); sleep 600", quoted(&hog(150))),
    ] {
        let place = Place::new();
        let bad = mock(&[">go*", &action]);
        let words = format!("--engine {bad} name=bad --engine gobeta --memory 100 --hash 1");
        let ran = place.play(&format!("{words} --depth 1 --games 2"));
        ran.assert(2, &["bad forfeits (memory)", "over its limit of 100"]);
        assert_eq!(place.column("termination"), json!(["memory", "memory"]));
        assert_eq!(place.column("result"), json!(["p2win", "p1win"]));
    }
    Place::new().play(&format!("{PAIR} --memory 100 --games 2")).assert(0, &["normal 2"]);
}

#[test]
fn memory_counts_wherever_it_is_kept() {
    if shell("python3 -c 'import ctypes, os; os.memfd_create'").code != Some(0) {
        return eprintln!("SKIPPED: python3 is missing");
    }
    const START: &str = "import ctypes, mmap, os, sys, threading, time\n\
        c, size = ctypes.CDLL(None), 150 << 20\n\
        def fill(file, count=150): [os.write(file, bytes(1 << 20)) for _ in range(count)]\n\
        def hold(): time.sleep(0.1); held = b'x' * size; time.sleep(600)\n";
    let play = |code: &str| {
        let place = Place::new();
        let script = place.write("hog.py", format!("{START}{code}\ntime.sleep(600)\n"));
        let bad = mock(&[">go*", &format!("[ $done ] || python3 {script}; done=1; pass")]);
        let words = format!("--engine {bad} name=bad memory=100 --engine gobeta --engine gobeta");
        place.play(&format!("{words} --hash 1 --depth 1 --games 1 --timeout 20000"))
    };
    for code in [
        "threading.Thread(target=hold).start(); c.pthread_exit(None)",
        // A name that is not UTF-8.
        "c.prctl(15, b'\\xff\\xfe'); hold()",
        "fill(os.memfd_create('x'))",
        "fill(os.open('/dev/shm', os.O_TMPFILE | os.O_RDWR), 50); size = 60 << 20; hold()",
    ] {
        play(code).assert(0, &["memory 2"]);
    }
    // A file that is both open and mapped counts once.
    let both = "file = os.memfd_create('x'); fill(file, 50); held = mmap.mmap(file, 0); \
        held.find(b'x'); time.sleep(0.1); sys.exit()";
    play(both).assert(0, &["normal 3"]);
}

#[test]
fn a_daemon_that_outlives_its_launcher_is_still_held_to_the_limit() {
    let place = Place::new();
    let bad = common::mock(&[">go*", &hog(150)]);
    let launcher = place.script("bot", &format!("exec setsid -f {bad}"));
    let words = format!("--engine {launcher} memory=100 --engine gobeta --engine gobeta");
    let ran = place.play(&format!("{words} --hash 1 --depth 1 --games 1 --timeout 20000"));
    ran.assert(0, &["memory 2"]);
}

/// The variables that size a heap, and what they hold under a limit of 100 MiB.
const HEAPS: &str = "$JAVA_TOOL_OPTIONS,$NODE_OPTIONS,$GOMEMLIMIT,$DOTNET_GCHeapHardLimit";
const TOLD: &str = "-Xmx75m,--max-old-space-size=63 --max-semi-space-size=4,75MiB,4b00000";

#[test]
fn runtimes_are_told_the_memory_limit_and_the_users_own_variables_win() {
    let own = "env.JAVA_TOOL_OPTIONS=-Xmx9m env.GOMEMLIMIT=9MiB";
    let mixed = TOLD.replace("-Xmx75m", "-Xmx75m -Xmx9m").replace("75MiB", "9MiB");
    for (settings, told) in [("", TOLD), (own, &mixed)] {
        let place = Place::new();
        let bot = quoted(&format!("sh -c 'echo \"{HEAPS}\" >&2; exec gobeta'"));
        let words = format!("--engine {bot} memory=100 {settings} --engine gobeta --log");
        let mut command = place.command(&format!("{words} --hash 1 --depth 1 --games 1"));
        for name in HEAPS.split(',') {
            command.env_remove(&name[1..]);
        }
        Ran::of(&mut command).assert(0, &["normal 1"]);
        shell(&format!("cat {}/*", place.word("out/logs"))).assert(0, &[told]);
    }
}

#[test]
fn nodes_whole_heap_stays_within_three_quarters_of_the_limit() {
    if shell("node --version").code != Some(0) {
        return eprintln!("SKIPPED: node is missing");
    }
    for memory in [200, 2000] {
        let place = Place::new();
        let ask = "node -p 'v8.getHeapStatistics().heap_size_limit / 2 ** 20'";
        let bot = place.script("bot", &format!("{ask} > {}; exec gobeta", place.word("heap")));
        let words = format!("--engine {bot} memory={memory} --engine gobeta --hash 1 --depth 1");
        place.play(&format!("{words} --games 1")).assert(0, &["normal 1"]);
        let heap: u64 = place.read("heap").trim().parse().unwrap();
        assert!(memory / 2 < heap && heap <= memory * 3 / 4, "{heap} of {memory}");
    }
}

#[test]
fn a_frozen_engine_and_its_helpers_are_stopped_while_the_other_thinks() {
    let place = Place::new();
    let (ids, states) = (place.word("ids"), place.word("states"));
    let code = format!("setsid sleep 600 >&- 2>&- & echo $$ $! > {ids}; exec gobeta");
    // A signal takes a moment to arrive. If none was sent, the match runs into its timeout.
    let look = format!(
        "for id in $(cat {ids}); do until grep -q ') T ' /proc/$id/stat; do sleep 0.01; done; done; \
         echo stopped >> {states}; pass"
    );
    let words = format!(
        "--engine {} freeze --engine {}",
        place.script("bot", &code),
        mock(&[">go*", &look])
    );
    let writes = format!("--writes {ids} --writes {states}");
    let ran = place.play(&format!("{words} {writes} --depth 1 --hash 1 --games 2 --grace 60000"));
    ran.assert(0, &["normal 2"]);
    assert!(place.read("states").lines().count() > 2 && !ran.stderr.contains("killed"));
    wait_until(|| !place.read("ids").split_whitespace().any(is_running));
}

#[test]
fn an_engine_gets_its_variables_its_cores_and_a_fresh_process_for_each_game() {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let ours = status.lines().find_map(|line| line.strip_prefix("Cpus_allowed_list:")).unwrap();
    let core = ours.trim().split([',', '-']).next().unwrap();
    for (own, shared) in
        [(format!("cores={core}"), String::new()), (String::new(), format!("--affinity {core}"))]
    {
        let place = Place::new();
        let code = format!(
            "echo $WHO $(grep Cpus_allowed_list /proc/$$/status) >> {}; exec gobeta",
            place.word("seen")
        );
        let bot = place.script("bot", &code);
        let words =
            format!("--engine {bot} env.WHO=me restart {own} --engine {bot} --depth 1 --games 3");
        place.play(&format!("{words} {shared}")).assert(0, &["normal 3"]);
        let seen = place.read("seen");
        // Each is also started once for its handshake, which is on no game's cores.
        assert_eq!(
            [
                seen.matches(&format!("me Cpus_allowed_list: {core}\n")).count(),
                seen.lines().count()
            ],
            [3 + usize::from(shared.is_empty()), 6]
        );
    }
    Place::new()
        .play(&format!("{PAIR} --affinity {core} --concurrency 2"))
        .assert(2, &["1 cores for 2 games"]);
    Place::new().play(&format!("{PAIR} --affinity 1023")).assert(2, &["found 1023"]);
}

#[test]
fn an_engine_that_is_over_its_limit_before_it_gets_ready_gives_no_verdict() {
    let place = Place::new();
    let words = format!("--engine gobeta --engine {} memory=20", place.script("hog", &hog(40)));
    let ran = place.play(&format!("{words} --depth 1 --hash 1 --sprt 0,50"));
    ran.assert(2, &["hog did not get ready", "over its limit of 20"]);
}

#[test]
fn a_child_that_borrows_its_parents_memory_adds_nothing() {
    if shell("python3 -c 'import os; os.posix_spawn'").code != Some(0) {
        return eprintln!("SKIPPED: python3 is missing");
    }
    let place = Place::new();
    // The child waits for the pipe between its `vfork` and its `exec`.
    let code = "import os, sys; held = b'x' * (60 << 20); \
        os.system('(sleep 0.5; : > pipe) &'); \
        wait = (os.POSIX_SPAWN_OPEN, 0, 'pipe', os.O_RDONLY, 0); \
        os.posix_spawnp('true', ['true'], os.environ, file_actions=[wait])";
    place.script("bot", &format!("mkfifo pipe && python3 -c \"{code}\" && rm pipe && exec gobeta"));
    let words =
        format!("--engine ./bot dir={} memory=110 writes=pipe --engine gobeta", place.word(""));
    place.play(&format!("{words} --depth 1 --hash 1 --games 1")).assert(0, &["normal 1"]);
}

#[test]
fn memory_loses_the_game_in_which_it_was_taken_though_the_other_then_fails() {
    let place = Place::new();
    let fat = place.word("fat");
    let turn = place.word("turn");
    // In the first game only, one takes its memory on the other's turn.
    let grow = format!("until [ -e {turn} ]; do sleep 0.01; done; {}", hog(100));
    let grow = format!("[ -e {fat} ] || {{ echo $$ > {fat}; ({grow}) & }}; pass");
    // The other waits until the first has been killed for that, and then gives no move.
    let wait = format!("while grep -qs ') [^Z] ' /proc/$(cat {fat})/stat; do sleep 0.01; done");
    let fail = format!("[ -e {turn} ] || {{ touch {turn}; {wait}; echo bestmove none; }}; pass");
    let bad = mock(&["<bestmove*", &grow]);
    let other = mock(&["<bestmove*", &fail]);
    let words = format!("--engine {bad} memory=64 --engine {other} {MARKS}");
    place.play(&format!("{words} --hash 1 --depth 1 --games 2 --start alternating"));
    assert_eq!(place.column("termination"), json!(["memory", "normal"]));
}
