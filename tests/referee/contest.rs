//! `gobeta contest`: entries as people send them, what comes out, and what a second run makes of changes.

use std::collections::BTreeSet;
use std::io::Write;

use super::sandbox::{BOT, can_sandbox};
use super::*;

/// Wide enough that only a fault can miss a time limit.
const QUICK: &str = "--games 2 --depth 1 --margin 60000 --handshake 60000";
const BY_SHELL: &str = "command = 'exec sh bot.sh'";

impl Place {
    pub(super) fn put(&self, name: &str, text: impl AsRef<[u8]>) {
        let name = format!("cup/entries/{name}");
        fs::create_dir_all(self.path(&name).parent().unwrap()).unwrap();
        self.write(&name, text);
    }

    pub(super) fn enter(&self, name: &str, code: &str) {
        self.put(&format!("{name}/entry.toml"), BY_SHELL);
        self.put(&format!("{name}/bot.sh"), code);
    }

    pub(super) fn contest(&self, flags: &str) -> Ran {
        run(&format!("contest {} {QUICK} {flags}", self.word("cup")))
    }

    #[track_caller]
    pub(super) fn assert_has(&self, name: &str, texts: &[&str]) {
        let all = self.read(&format!("cup/{name}"));
        texts.iter().for_each(|text| assert!(all.contains(text), "no {text:?} in {name}:\n{all}"));
    }

    pub(super) fn records(&self) -> Vec<Value> {
        self.read("cup/games.jsonl").lines().map(|it| serde_json::from_str(it).unwrap()).collect()
    }
}

fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn starter(name: &str) -> String {
    fs::read_to_string(format!("{}/src/referee/languages/bots/{name}", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
}

#[test]
fn every_language_and_every_form_is_built_and_tried_in_the_sandbox() {
    if !can_sandbox("python3 node cc c++ cargo javac") {
        return;
    }
    let place = Place::new();
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let five = include_str!("../../docs/bots.md").split("```python\n").nth(1).unwrap();
    place.put("random.py", windows(five.split("```").next().unwrap()));
    place.put("Zoë Ng.java", windows(&starter("Bot.java")));
    let mac = [("my bot/bot.js", &*starter("bot.js")), ("__MACOSX/my bot/._bot.js", "\0")];
    place.put("site/upload.ZIP", zip(&mac));
    place
        .put("ada.zip", zip(&[("ada\\bot.c", &starter("bot.c")), ("ada\\old.c", "int main() {}")]));
    // The starter takes seconds to compile, and has a test of its own.
    place.put(
        "cy/main.cc",
        "#include <unistd.h>\nint main() { execlp(\"sh\", \"sh\", \"a.sh\", nullptr); }",
    );
    place.put("cy/a.sh", BOT);
    run(&format!("starter rust {}", place.word("mine"))).assert(0, &[]);
    let main = "fn main() { std::process::Command::new(\"sh\").arg(\"a.sh\").status().unwrap(); }";
    place.write("mine/src/main.rs", main);
    place.write("mine/a.sh", BOT);
    shell(&format!("cd {}; tar czf cup/entries/rui.tar.gz mine", place.word(""))).assert(0, &[]);
    place.put("sam/Entry.toml", windows("build = './make'\ncommand = './bot'\n"));
    place.put("sam/make", windows("#!/bin/sh\necho making; cp source bot\n"));
    place.put("sam/source", windows(&format!("#!/bin/sh\n{BOT}\n")));
    place.contest("--check").assert(0, &["7 fit to play, 0 left out", "Zoë Ng: fit"]);
    place.assert_has("feedback/sam.txt", &["sam is fit to play", "making"]);
    assert!(!place.path("cup/games.jsonl").exists() && !place.path("cup/public").exists());
}

#[test]
fn a_broken_entry_is_left_out_with_its_reason_and_stops_nobody() {
    if !can_sandbox("python3 cc") {
        return;
    }
    let place = Place::new();
    ["good", "fine"].iter().for_each(|name| place.enter(name, BOT));
    place.put("climbs.zip", zip(&[("../../../../escaped", ""), ("bot.py", "")]));
    place.enter("links", BOT);
    std::os::unix::fs::symlink("../good/bot.sh", place.path("cup/entries/links/theirs")).unwrap();
    place.put("builds-link/entry.toml", "build = 'ln -s /usr/bin bin'\ncommand = 'true'");
    fs::File::create(place.path("cup/entries/huge.py")).unwrap().set_len(201 << 20).unwrap();
    place.put("two/bot.c", "int main() {}");
    ["two/bot.py", "twice.py", "twice.zip", "torn.zip", "essay.docx"]
        .iter()
        .for_each(|it| place.put(it, "PK"));
    place.put("typo/entry.toml", "comand = 'x'");
    place.put("syntax.c", "int main() { oops }");
    place.put("crash.py", "raise Exception('its own words')");
    place.enter("illegal", &BOT.replace("${m%% *}", "19"));
    let ran = place.contest("");
    ran.assert(0, &["2 fit to play, 11 left out, 1 waiting", "Games: 2 of 2"]);
    ran.assert(0, &["twice: waiting: it could be twice.py or twice.zip"]);
    for (name, reason, detail) in [
        ("climbs", "the path ../../../../escaped leads out of it", "Pack"),
        ("links", "the link theirs leads out of it", "send the file itself"),
        ("builds-link", "once built, the link bin leads out of it", "ln -s"),
        ("huge", "it is over 200 MiB", "Leave out"),
        ("two", "it could be bot.c or bot.py", "entry.toml"),
        ("torn", "it cannot be read", "Send it again"),
        ("essay", "it has no source file", ".java"),
        ("typo", "its entry.toml cannot be read", "comand"),
        ("syntax", "it does not build", "oops"),
        ("crash", "it does not get ready", "its own words"),
        ("illegal", "it forfeits a trial game", "< bestmove 19"),
    ] {
        ran.assert(0, &[&format!("{name}: left out: {reason}")]);
        place.assert_has(&format!("feedback/{name}.txt"), &[reason, detail]);
    }
    for file in ["public/standings.csv", "public/index.html"] {
        let steps = ["cannot be unpacked", "not clear what to run", "not build", "fails its trial"];
        place.assert_has(file, &steps);
        let text = place.read(&format!("cup/{file}"));
        assert!(
            !text.contains("../escaped") && !text.contains("twice.py") && !text.contains("bot.c")
        );
    }
    assert!(!place.read("cup/public/index.html").contains("its own words"));
    assert!(!place.path("escaped").exists() && !place.path("cup/escaped").exists());
}

#[test]
fn changes_in_the_entries_are_told_and_only_their_games_are_played() {
    if !can_sandbox("sh") {
        return;
    }
    let place = Place::new();
    ["a", "b", "c"].iter().for_each(|name| place.enter(name, BOT));
    place.contest("").assert(0, &["Games: 6 of 6"]);
    let first = place.records();
    // The same files in another form, in a folder that has moved, are the same version.
    fs::remove_dir_all(place.path("cup/entries/a")).unwrap();
    place.put("a.zip", zip(&[("x/entry.toml", BY_SHELL), ("x/bot.sh", BOT)]));
    fs::rename(place.path("cup"), place.path("moved")).unwrap();
    run(&format!("contest {} {QUICK}", place.word("moved"))).assert(0, &["after 6 of 6"]);
    fs::rename(place.path("moved"), place.path("cup")).unwrap();
    assert_eq!(place.records(), first);

    place.enter("b", &format!("{BOT} # 2"));
    fs::rename(place.path("cup/entries/c"), place.path("cup/entries/d")).unwrap();
    place.contest("").assert(0, &["b is a new version", "d enters", "c is withdrawn", "6 of 6"]);
    let all = place.records();
    let openings = BTreeSet::from_iter(all.iter().map(|game| game["fen"].to_string()));
    assert_eq!((all.len(), openings.len(), &all[..6]), (12, 6, &first[..]));

    let ruling = format!("overrule {} --game 7 --result draw --why Storm", place.word("cup"));
    run(&ruling).assert(0, &[]);
    run(&format!("report {}", place.word("cup"))).assert(0, &["Storm"]);
    place.contest("").assert(0, &[]);
    place.assert_has("public/games.pgn", &["Storm"]);
    let seed =
        serde_json::from_str::<Value>(&place.read("cup/match.json")).unwrap()["settings"]["seed"]
            .to_string();
    assert!(seed.len() > 9 && !place.read("cup/public/index.html").contains(&seed));
}

#[test]
fn references_mark_the_entrants_and_each_gets_only_his_own_feedback() {
    if !can_sandbox("sh") {
        return;
    }
    let place = Place::new();
    place.enter("steady", BOT);
    // No trial reaches the contest's opening.
    place.enter(
        "fragile",
        &BOT.replace(
            "go)",
            "position) case $r in *,2?\\**/2?\\**) echo ouch >&2; exit 7;; esac;; go)",
        ),
    );
    place.write("cup/ending", "0,2,0,21*,0,1,1,1,0/21*,0,2,0,0,1,1,0,3 p1 43");
    let settings = "references = [0, 15]\ngames = 2\ndepth = 3\nopenings = 'ending'\ntitle = 'Cup'";
    place.write("cup/contest.toml", settings);
    let words = format!("contest {} --games 4 --margin 60000 --option Seed=1", place.word("cup"));
    run(&words).assert(0, &["Cup\n", "Games: 20 of 20"]);
    place.assert_has(
        "public/standings.csv",
        &["score,score against Skill 0,score against Skill 15\n"],
    );
    place.assert_has("public/index.html", &[r#""anchor":{"#, r#""elo":1210"#]);
    let fragile =
        ["forfeited (crash): 12", "> position fen", "ouch", "To mend", "against Skill 0: 0.0%"];
    place.assert_has("feedback/fragile.txt", &fragile);
    assert_eq!(place.read("cup/feedback/fragile.txt").matches("ouch").count(), 1);
    let steady = place.read("cup/feedback/steady.txt");
    assert!(steady.contains("4 games") && !steady.contains("ouch") && !steady.contains("fragile"));

    let line = steady.lines().find(|line| line.ends_with(" wins.")).expect(&steady);
    let words = Vec::from_iter(line.split([' ', ',']));
    let fen: gobeta::Position =
        steady.split('\'').find(|it| it.contains("*,")).unwrap().parse().unwrap();
    let winner = |hole: &str| {
        let after = fen.play(hole.parse().unwrap()).unwrap();
        run(&format!("solve --wdl '{after}'")).stdout.contains(&format!("{}win", fen.mover()))
    };
    assert_eq!([winner(words[4]), winner(words[words.len() - 2])], [false, true], "{line}");
}

#[test]
fn what_the_machine_lacks_is_the_managers_fault() {
    let place = Place::new();
    place.put("ada.java", "class Bot {}");
    fs::create_dir(place.path("bin")).unwrap();
    let bare = |flags: &str| {
        Ran::of(
            command(&format!("contest {} {flags}", place.word("cup")))
                .env("PATH", place.path("bin")),
        )
    };
    bare("").assert(2, &["apt install bubblewrap", "--trust"]);
    bare("--trust").assert(2, &["ada: waiting: javac is missing; install a JDK"]);
    run(&format!("contest {}", place.word("bin"))).assert(2, &["there is no folder", "entries"]);
    place.write("cup/contest.toml", "refrences = [1]");
    bare("--trust").assert(2, &["did you mean references?"]);
}

#[test]
fn an_entrant_can_check_his_own_file_and_its_build_is_confined() {
    if !can_sandbox("sh") {
        return;
    }
    let place = Place::new();
    let check = |settings: &str, flags: &str| {
        let file = place.write("mine.zip", zip(&[("entry.toml", settings), ("bot.sh", BOT)]));
        Ran::of(command(&format!("contest {file} --check {QUICK} {flags}")).env("TOKEN", "hidden"))
    };
    let prying =
        format!("build = '''echo \"[$TOKEN]\"; touch {} || :'''\n{BY_SHELL}", place.word("mark"));
    check(&prying, "").assert(0, &["mine is fit to play", "  []\n"]);
    assert!(!place.path("mark").exists());
    check(&prying, "--trust").assert(0, &["[hidden]"]);
    assert!(place.path("mark").exists());
    let slow = format!("build = 'sleep 60'\n{BY_SHELL}");
    check(&slow, "--build-time 1").assert(1, &["its build took over 1 s"]);
}

#[test]
fn a_kill_during_a_build_or_the_games_loses_and_doubles_nothing() {
    if !can_sandbox("sh") {
        return;
    }
    let place = Place::new();
    for name in ["a", "b", "c"] {
        place.put(&format!("{name}/source"), BOT);
        place.put(&format!("{name}/entry.toml"), format!("build = 'cp source bot.sh'\n{BY_SHELL}"));
    }
    for sign in ["cup/builds/a", "cup/games.pgn"] {
        let mut command = command(&format!("contest {} {QUICK}", place.word("cup")));
        let quiet = std::process::Stdio::null;
        let mut contest = command.stdout(quiet()).stderr(quiet()).spawn().unwrap();
        wait_until(|| place.path(sign).exists());
        contest.kill().unwrap();
        contest.wait().unwrap();
    }
    place.contest("").assert(0, &["Games: 6 of 6", "normal 6"]);
    assert_eq!(place.records().len(), 6);
}

#[test]
fn a_watched_contest_takes_in_entries_as_they_land() {
    let place = Place::new();
    place.enter("early", BOT);
    let flags = "--watch --trust --depth 1 --margin 60000 --handshake 60000 --concurrency 1";
    let mut command = command(&format!("contest {} {flags} {BOOK}", place.word("cup")));
    let said = fs::File::create(place.path("said")).unwrap();
    let mut contest = command.stdout(said.try_clone().unwrap()).stderr(said).spawn().unwrap();
    wait_until(|| place.read("said").contains("Waiting for entries"));
    run(&format!("stop {}", place.word("cup"))).assert(0, &["has stopped"]);
    assert_eq!(common::exit_code(&mut contest), Some(130));
    contest = command.spawn().unwrap();
    for name in ["second", "third"] {
        place.enter(name, BOT);
        wait_until(|| place.read("cup/games.jsonl").contains(name));
    }
    run(&format!("stop {}", place.word("cup"))).assert(0, &[]);
    assert_eq!(common::exit_code(&mut contest), Some(130));
    place.assert_has("public/standings.csv", &["early", "second", "third"]);
    assert!(place.read("said").contains("third enters"));
}

#[test]
fn a_rehearsal_keeps_to_its_own_folder_and_a_slow_entry_holds_nobody_up() {
    let place = Place::new();
    ["a", "b"].iter().for_each(|name| place.enter(name, BOT));
    place.enter("slow", &BOT.replace("go)", "go) [ $((n += 1)) -lt 5 ] || sleep 600;"));
    // The others have all the time that a busy machine could need.
    let flags = format!("--trust --depth 1 --games 2 --timeout 8000 {BOOK} --out");
    run(&format!("contest {} {flags} {}", place.word("cup"), place.word("cup/trial")))
        .assert(0, &["slow: left out: it forfeits a trial game", "Games: 2 of 2"]);
    place.assert_has("trial/public/standings.csv", &["slow"]);
    place.assert_has("trial/feedback/a.txt", &["2 games"]);
    assert!(!place.path("cup/public").exists() && !place.path("cup/feedback").exists());
}
