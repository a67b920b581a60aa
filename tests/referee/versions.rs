//! An entry's version: which files make it up, and that two versions are never in one result.

use serde_json::json;

use super::*;

fn play_in(place: &Place, words: &str) -> Ran {
    let words = format!("{words} --engine gobeta --depth 1 --hash 1 --games 2");
    Ran::of(place.command(&words).current_dir(place.path("")).env("HOME", place.path("")))
}

#[cfg(unix)]
#[test]
fn every_file_and_folder_that_is_named_is_part_of_the_version() {
    let place = Place::new();
    place.script("bot", "exec gobeta");
    fs::create_dir_all(place.path("lib/deep")).unwrap();
    let files = ["script", "net", "lib/deep/code", "var", "jar"];
    files.iter().for_each(|name| _ = place.write(name, "first"));
    let words = "--engine './bot script --net=net lib absent' env.A=var:jar";
    play_in(&place, words).assert(0, &[]);
    // A file's time does not make it another engine.
    place.write("net", "first");
    play_in(&place, words).assert(0, &["Resuming after 2 of 2"]);
    for name in files.into_iter().chain(["absent", "lib/new"]) {
        let old = fs::read(place.path(name));
        place.write(name, "later");
        let cause = format!("{name} is different");
        play_in(&place, words).assert(2, &["bot is a new version", &cause, "--extend"]);
        match old {
            Ok(old) => _ = place.write(name, old),
            Err(_) => fs::remove_file(place.path(name)).unwrap(),
        }
    }
    place.write("net", "later");
    play_in(&place, &format!("{words} --same-engines")).assert(0, &["Resuming after 2 of 2"]);
    play_in(&place, words).assert(0, &["Resuming after 2 of 2"]);
}

#[cfg(unix)]
#[test]
fn the_files_in_a_shells_script_are_too() {
    for script in
        ["./bot|cat", "./bot>&1", "(~/bot)", "exec $PWD/bot 2>/dev/null", "\"$HOME\"/$FILE;"]
    {
        let place = Place::new();
        place.script("bot", "exec gobeta");
        let words = format!("--engine {} env.FILE=bot", quoted(&format!("sh -c '{script}'")));
        play_in(&place, &words).assert(0, &["normal 2"]);
        place.script("bot", "exec gobeta # mended");
        play_in(&place, &words).assert(2, &["/bot is different"]);
    }
}

#[cfg(unix)]
#[test]
fn all_of_an_engines_folder_counts_but_for_caches_and_our_own_outputs() {
    let place = Place::new();
    place.script("bot", "mkdir -p __pycache__; echo $$ > __pycache__/code; exec gobeta");
    place.write("module", "first");
    let words = "--engine ./bot dir=. --log --html page.html --csv standings.csv";
    for _ in 0..2 {
        let mut command =
            place.command(&format!("{words} --engine gobeta --depth 1 --hash 1 --games 2"));
        command.stderr(fs::File::create(place.path("progress")).unwrap());
        Ran::of(command.current_dir(place.path(""))).assert(0, &["normal 2"]);
    }
    place.write("module", "later");
    fs::remove_file(place.path("progress")).unwrap();
    let ran = play_in(&place, &format!("{words} --extend"));
    ran.assert(0, &["bot is a new version", "module is different", "present version"]);
}

#[cfg(unix)]
#[test]
fn a_file_in_an_engines_folder_is_not_mistaken_for_ours() {
    let place = Place::new();
    fs::create_dir(place.path("d")).unwrap();
    place.script("bot", "exec gobeta");
    place.write("d/bot", "exec gobeta");
    play_in(&place, "--engine ./bot dir=d").assert(2, &["chmod +x"]);
    play_in(&place, "--engine 'sh ./bot' dir=d").assert(0, &["normal 2"]);
    place.script("bot", "exec gobeta # ours");
    play_in(&place, "--engine 'sh ./bot' dir=d").assert(0, &["Resuming"]);
    place.write("d/bot", "exec gobeta # theirs");
    play_in(&place, "--engine 'sh ./bot' dir=d").assert(2, &["./bot is different"]);
}

#[cfg(unix)]
#[test]
fn a_change_during_a_match_stops_it_before_a_game_of_the_new_version_is_stored() {
    let place = Place::new();
    place.script("bot", "exec gobeta");
    place.write("net", "first");
    // The opponent stands for the author. It keeps the file's size and time, as `cp -p` may.
    let edit = "[ $((n += 1)) != 2 ] || { touch -r n'e't t; echo later > x; head -c 5 x > n\\et; \
                touch -r t n'e't; }; pass";
    let author = place.script("author", &format!("exec {}", common::mock(&[">uginewgame", edit])));
    let words = format!("--engine './bot net' --engine {author} --depth 1 --games 6");
    let play = || Ran::of(place.command(&words).current_dir(place.path("")));
    play().assert(2, &["bot is a new version: net changed during the match", "writes="]);
    assert_eq!(place.column("game"), json!([1]));
}

#[cfg(unix)]
#[test]
fn what_an_engine_writes_must_be_declared_and_then_is_no_part_of_it() {
    let place = Place::new();
    place.script("bot", "echo run >> $1; exec gobeta");
    let words = "--engine ./bot args=my.log";
    play_in(&place, words).assert(2, &["my.log changed", "writes="]);
    assert!(place.games().is_empty());
    play_in(&place, &format!("{words} 'writes=*.log'")).assert(0, &["normal 2"]);
    play_in(&place, &format!("{words} writes=./my.log")).assert(0, &["Resuming after 2 of 2"]);
    // Nothing leaves the program out.
    place.script("bot", "echo ran >> $1; exec gobeta");
    play_in(&place, &format!("{words} 'writes=*'")).assert(2, &["./bot is different"]);
}

#[cfg(unix)]
#[test]
fn a_version_past_the_limit_is_refused_before_it_is_read() {
    let place = Place::new();
    place.script("bot", "exec gobeta");
    fs::File::create(place.path("huge")).unwrap().set_len(5 << 30).unwrap();
    play_in(&place, "--engine './bot huge'").assert(2, &["huge", "4 GiB", "writes="]);
    play_in(&place, "--engine './bot huge' writes=huge").assert(0, &["normal 2"]);
}

#[cfg(unix)]
#[test]
fn a_folder_with_checksums_resumes_only_while_they_hold() {
    let place = Place::new();
    place.script("bot", "exec gobeta");
    place.write("net", "123456789");
    let words = "--engine './bot net'";
    play_in(&place, words).assert(0, &[]);
    let mut manifest: Value = serde_json::from_str(&place.read("out/match.json")).unwrap();
    manifest.as_object_mut().unwrap().remove("roster");
    (manifest["version"], manifest["fingerprints"]) =
        (json!(1), json!([{ "net": "9:cbf43926" }, {}]));
    place.write("out/match.json", manifest.to_string());
    place.write("net", "987654321");
    play_in(&place, words).assert(2, &["net is different"]);
    place.write("net", "123456789");
    play_in(&place, words).assert(0, &["Resuming after 2 of 2"]);
    place.script("bot", "exec gobeta # mended");
    play_in(&place, words).assert(2, &["./bot is different"]);
}

#[cfg(unix)]
#[test]
fn shards_of_different_builds_are_not_merged() {
    let (one, two) = (Place::new(), Place::new());
    for (number, shard) in [(1, &one), (2, &two)] {
        let engine = one.script("engine", &format!("exec gobeta # build {number}"));
        let words = format!("--engine {engine} --engine gobeta --depth 1 --games 4");
        shard.play(&format!("{words} --shard {number}/2")).assert(0, &[]);
    }
    one.report(&two.word("out")).assert(2, &["played with another engine", "--same-engines"]);
    one.report(&format!("{} --same-engines", two.word("out"))).assert(0, &["4 of 4"]);
}

#[cfg(unix)]
#[test]
fn so_is_what_a_wrapper_or_an_interpreter_finds_by_itself() {
    for (command, last_line, file) in [
        ("'./bot -m my.bot'", "exec gobeta", "my/bot.py"),
        ("./bot", "exec sh my/real", "my/real"),
        ("./my/run", "cd \"$(dirname \"$0\")\" && exec sh real 2> errors", "my/real"),
        ("'sh my/run'", "here=my\nsh \"$here/real\"", "my/real"),
    ] {
        let place = Place::new();
        fs::create_dir(place.path("my")).unwrap();
        ["bot", "my/run"].iter().for_each(|name| _ = place.script(name, last_line));
        place.write(file, "exec gobeta");
        play_in(&place, &format!("--engine {command}")).assert(0, &["normal 2"]);
        place.write(file, "exec gobeta # mended");
        play_in(&place, &format!("--engine {command}")).assert(2, &[&format!("{file} is diff")]);
    }
}

#[cfg(unix)]
#[test]
fn what_it_writes_is_never_its_own_folder() {
    let place = Place::new();
    fs::create_dir(place.path("logic")).unwrap();
    place.script("logic/bot", "date >> log.txt; exec gobeta");
    let words = "--engine ./bot dir=logic 'writes=log*'";
    play_in(&place, words).assert(0, &["normal 2"]);
    place.write("logic/net", "new");
    play_in(&place, words).assert(2, &["net is different"]);
}
