//! Admission through the binary: builds, waiting for the manager, a class, and what an earlier run stored.

use super::sandbox::{BOT, can_sandbox};
use super::*;

/// Wide enough that only a fault can miss a time limit.
const QUICK: &str = "--games 2 --depth 1 --margin 60000 --handshake 60000";
const BY_SHELL: &str = "command = 'exec sh bot.sh'";
const PYTHON: &str = "import sys
for line in sys.stdin:
    if line.strip() == 'ugi': print('ugiok', flush=True)
    if line.strip() == 'isready': print('readyok', flush=True)
    if line.startswith('go'): print('bestmove', line.split('searchmoves')[1].split()[0], flush=True)
";

fn send(place: &Place, files: &[(&str, &str)]) {
    for (name, text) in files {
        let name = format!("cup/entries/{name}");
        fs::create_dir_all(place.path(&name).parent().unwrap()).unwrap();
        place.write(&name, text);
    }
}

fn contest(place: &Place, flags: &str) -> Ran {
    run(&format!("contest {} {QUICK} {flags}", place.word("cup")))
}

#[test]
fn an_entry_is_built_by_its_makefile_and_finds_its_data_with_or_without_a_sandbox() {
    if !can_sandbox("python3 cc make") {
        return;
    }
    for flags in ["--check", "--check --trust"] {
        let place = Place::new();
        let with_model = format!("open('../models/w.json'); open('log', 'w')\n{PYTHON}");
        let starts_script = "#include <unistd.h>\nint main() { execlp(SH, SH, \"a.sh\", NULL); }";
        let makefile = "all: player test\r\nplayer:\r\n\tcc -DSH='\"sh\"' -o player a.c\r\n\
                        test:\r\n\tfalse\r\n";
        send(
            &place,
            &[
                ("ada/src/agent.py", &with_model),
                ("ada/models/w.json", "{}"),
                ("ada/baselines/bot.py", PYTHON),
                ("bo/Makefile", makefile),
                ("bo/a.c", starts_script),
                ("bo/a.sh", BOT),
                ("bo/player", "\x7fELF, from another machine"),
            ],
        );
        contest(&place, flags).assert(0, &["2 fit to play"]);
        assert!(place.read("cup/feedback/ada.txt").contains("The file that plays is src/agent.py"));
        assert!(place.read("cup/feedback/bo.txt").contains("./player"));
    }
}

#[test]
fn an_entry_waits_for_its_language_and_plays_once_the_manager_adds_the_row() {
    let place = Place::new();
    send(&place, &[("ada.shell", &format!("[ \"$1 $LIMIT\" = '384 512m' ] || exit\n{BOT}"))]);
    contest(&place, "--check --trust").assert(1, &["no source file in a known language"]);
    let row = "[languages.shell]\nendings = ['shell']\nenv.LIMIT = '{memory}m'\ninstall = 'it'\n";
    place.write("cup/contest.toml", format!("{row}command = 'no-such-shell {{main}}'"));
    contest(&place, "--check --trust").assert(2, &["ada: waiting: no-such-shell is missing"]);
    place.write("cup/contest.toml", format!("{row}command = 'sh {{main}} {{heap}}'"));
    contest(&place, "--check --trust").assert(0, &["ada: fit to play"]);
}

#[test]
fn a_missing_package_is_told_to_both_and_the_wait_ends_when_it_is_installed() {
    if !can_sandbox("python3") {
        return;
    }
    let place = Place::new();
    send(
        &place,
        &[
            ("ada/bot.py", &format!("import beans\n{PYTHON}")),
            ("ada/requirements.txt", "Bean_Counter==1.0"),
            ("bo/bot.py", PYTHON),
            ("bo/requirements.txt", "bean-plots"),
            ("cy.py", PYTHON),
        ],
    );
    let play = || {
        let words = format!("contest {} {QUICK} --trust {BOOK}", place.word("cup"));
        Ran::of(command(&words).env("PYTHONPATH", place.path("site")))
    };
    let told = ["ada: waiting: it requires bean-counter", "bo: it requires bean-plots", "2 of 2"];
    play().assert(0, &told);
    assert!(place.read("cup/feedback/ada.txt").contains("bean-counter"));
    assert!(place.read("cup/feedback/bo.txt").contains("bean-plots"));

    fs::create_dir_all(place.path("site/bean_counter-1.0.dist-info")).unwrap();
    place.write("site/bean_counter-1.0.dist-info/METADATA", "Name: bean-counter\nVersion: 1.0\n");
    place.write("site/beans.py", "");
    play().assert(0, &["3 fit to play"]);
}

#[test]
fn a_refusal_ends_with_its_cause_and_a_pass_is_not_tried_again() {
    let place = Place::new();
    let noting = format!("echo >>{}\n{BOT}", place.word("starts"));
    let slow_build = format!("build = '[ -e {} ] || sleep 60'\n{BY_SHELL}", place.word("quick"));
    send(&place, &[("a/entry.toml", BY_SHELL), ("a/bot.sh", &noting)]);
    send(&place, &[("b/entry.toml", &slow_build), ("b/bot.sh", BOT)]);
    contest(&place, "--trust --build-time 1").assert(2, &["b: left out: its build took over 1 s"]);
    let starts = place.read("starts");
    place.write("quick", "");
    contest(&place, "--trust --build-time 1").assert(2, &["b: left out"]);
    assert_eq!(place.read("starts"), starts);
    contest(&place, &format!("--trust --build-time 60 {BOOK}")).assert(0, &["2 fit to play"]);
}

#[test]
fn the_trial_sends_only_what_the_games_will() {
    let place = Place::new();
    let listening = format!("tee -a {} | {{ {BOT}; }}", place.word("heard"));
    send(&place, &[("a/entry.toml", BY_SHELL), ("a/bot.sh", &listening)]);
    contest(&place, "--check --trust --show-pick").assert(0, &[]);
    let heard = place.read("heard");
    let searches = Vec::from_iter(heard.lines().filter(|line| line.starts_with("go")));
    assert!(searches.len() > 4 && searches.iter().all(|line| line.starts_with("go depth 1 ")));
    assert!(!heard.contains('?') && !heard.contains("setoption"), "{heard}");
}

#[test]
fn a_class_is_matched_to_its_roster_and_copies_are_told() {
    let place = Place::new();
    for student in ["alderada_34_90", "birchbo_35_91", "cedarcy_36_92"] {
        send(&place, &[(&format!("{student}0_entry.toml"), BY_SHELL)]);
        send(&place, &[(&format!("{student}1_bot.sh"), BOT)]);
    }
    place.write("cup/roster.csv", "Student,Alias\n\"Alder, Ada\",Owl\nBo Birch,Fox\n");
    let told = ["cedarcy: waiting: no row of roster.csv", "identical files: alderada, birchbo"];
    contest(&place, "--check --trust").assert(2, &told);
    assert!(place.read("cup/feedback/birchbo.txt").contains("Fox"));
}

#[test]
fn builds_of_format_1_keep_their_names_folders_and_commands() {
    let place = Place::new();
    let sample = format!("{}/fixtures/contest/v1", env!("CARGO_MANIFEST_DIR"));
    shell(&format!("cp -R '{sample}' {}", place.word("cup"))).assert(0, &[]);
    let games = place.read("cup/games.jsonl");
    let flags = "--trust --same-engines --games 2 --depth 1 --margin 60000";
    for _ in 0..2 {
        run(&format!("contest {} {flags}", place.word("cup"))).assert(0, &["2 fit to play"]);
        assert_eq!(place.read("cup/games.jsonl"), games);
    }
    send(&place, &[("bo/notes.txt", "A file that format 1 would have dropped")]);
    run(&format!("contest {} {flags}", place.word("cup"))).assert(0, &["bo is a new version"]);
}
