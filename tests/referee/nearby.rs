//! The files that an engine loads though no setting names them, and those that only lie beside it.

use super::*;

const RESUMED: &str = "Resuming after 2 of 2";

/// A match of this engine against gobeta, run in the test's folder, which is also the home folder.
fn play(place: &Place, engine: &str) -> Ran {
    let words =
        format!("--engine {engine} --engine gobeta name=other --depth 1 --hash 1 --games 2");
    Ran::of(place.command(&words).current_dir(place.path("")).env("HOME", place.path("")))
}

fn write(place: &Place, name: &str, text: &str) {
    fs::create_dir_all(place.path(name).parent().unwrap()).unwrap();
    place.write(name, text);
}

/// An engine whose first argument is a script with this text, which it does not need to run.
fn scripted(place: &Place, script: &str, text: &str) -> String {
    place.script("interpreter", "exec gobeta");
    write(place, script, text);
    format!("'./interpreter {script}'")
}

#[cfg(unix)]
#[test]
fn a_file_that_a_script_loads_is_part_of_its_version() {
    for (script, text, file) in [
        ("bot.py", "load('model.npz')", "model.npz"),
        ("bot.py", "load(here / 'my numbers.txt')", "my numbers.txt"),
        ("bot.py", "load(max(glob('*.pt')))", "epoch-7.pt"),
        ("bot.py", "load(f'{name}.csv')", "w1.csv"),
        ("bot.py", "load(__file__[:-2] + ending)", "bot.onnx"),
        ("bot.py", "load(here / 'data' / name)", "data/deep/w1"),
        ("bot.py", "from helper import value", "helper.py"),
        ("bot.py", "import package", "package/inner.py"),
        ("bot.js", "const net = require('./lib/net');", "lib/net.js"),
        ("bot.py", "load('brain' + ending)", "brain.pkl"),
        ("mine/run.sh", "exec python3 -m my.bot", "mine/my/bot.py"),
        ("mine/bot.py", "load(secret())", "mine/anything.npz"),
        ("mine/bot.py", "load('in-the-working-folder.json')", "in-the-working-folder.json"),
        ("mine/bot.py", "load('../shared/best.nnue')", "shared/best.nnue"),
        ("mine/bot.sh", "cat ~/far/away.bin\nexec true", "far/away.bin"),
    ] {
        let place = Place::new();
        let engine = scripted(&place, script, text);
        write(&place, file, "first\n");
        play(&place, &engine).assert(0, &["normal 2"]);
        write(&place, file, "later\n");
        play(&place, &engine).assert(2, &[&format!("{file} is different")]);
        write(&place, file, "first\n");
        play(&place, &engine).assert(0, &[RESUMED]);
    }
}

#[cfg(unix)]
#[test]
fn so_is_a_model_that_a_module_or_a_compiled_program_names_or_that_comes_later() {
    for (text, helper, contents) in [
        ("import helper", "helper.py", "load('brain.bin')"),
        ("run(['./native.exe'])", "native.exe", "\0\0no filebrain.binfailed\0"),
        ("load('bot.toml')", "bot.toml", "file = 'brain.bin'"),
    ] {
        let place = Place::new();
        let engine = scripted(&place, "bot.py", text);
        write(&place, helper, contents);
        play(&place, &engine).assert(0, &["normal 2"]);
        write(&place, "brain.bin", "trained");
        play(&place, &engine).assert(2, &["brain.bin is different"]);
    }
}

#[cfg(unix)]
#[test]
fn what_only_lies_beside_an_engine_is_no_part_of_it() {
    for folder in ["", "mine/"] {
        let place = Place::new();
        let text = "'''A new bot. See notes.txt.'''\n# Was new.py, with new.npz.\nload('old.npz')";
        let engine = scripted(&place, &format!("{folder}old.py"), text);
        write(&place, &format!("{folder}old.npz"), "kept");
        let others =
            ["new.py", "new.npz", "notes.txt", "ideas", "why.html", "match.toml", "work/a.bin"];
        for (text, said) in [("first", "normal 2"), ("later", RESUMED)] {
            for name in others {
                write(&place, &format!("{folder}{name}"), text);
            }
            write(&place, &format!("{folder}{text}.csv"), text);
            place.script(&format!("{folder}new"), text);
            play(&place, &engine).assert(0, &[said]);
        }
    }
}

#[cfg(unix)]
#[test]
fn a_build_of_gobeta_has_only_the_files_that_it_is_given() {
    let place = Place::new();
    fs::create_dir(place.path("release")).unwrap();
    std::os::unix::fs::symlink(GOBETA, place.path("release/old")).unwrap();
    for (text, said) in [("first", "normal 2"), ("later", RESUMED)] {
        place.write("release/gobeta.net", text);
        place.script("release/new", text);
        play(&place, "release/old").assert(0, &[said]);
    }
}

#[cfg(unix)]
#[test]
fn a_log_that_an_engine_keeps_needs_no_declaring() {
    let place = Place::new();
    place.script("bot", "echo $$ >> moves.txt; echo $$ > last.log; exec gobeta");
    play(&place, "./bot restart").assert(0, &["normal 2"]);
    for games in [4, 6] {
        let words = "--engine ./bot restart --engine gobeta name=other --depth 1 --hash 1";
        let mut command = place.command(&format!("{words} --games {games} --extend"));
        let ran = Ran::of(command.current_dir(place.path("")));
        ran.assert(0, &[&format!("normal {games}")]);
        assert!(!ran.stderr.contains("new version"), "{ran:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_model_that_is_trained_during_a_match_stops_it() {
    let place = Place::new();
    place.script("bot", "echo more >> model.npz; exec gobeta");
    place.write("model.npz", "first\n");
    play(&place, "./bot").assert(2, &["model.npz changed during the match"]);
    play(&place, "./bot writes=model.npz").assert(0, &["normal 2"]);
}

#[cfg(unix)]
#[test]
fn a_folder_from_before_nearby_files_counted_resumes_and_then_has_them() {
    let place = Place::new();
    place.script("bot", "cat model.npz > /dev/null\nexec ./real");
    place.script("real", "exec gobeta");
    place.write("model.npz", "first");
    play(&place, "./bot").assert(0, &["normal 2"]);
    // Such a folder has the program, and the plain hash of a wrapper's last command.
    let mut manifest: Value = serde_json::from_str(&place.read("out/match.json")).unwrap();
    let files = &mut manifest["roster"]["entries"][0]["fingerprint"];
    let real = files["real"].as_str().unwrap().rsplit(' ').next().unwrap();
    *files = serde_json::json!({ "./bot": files["./bot"], "./real": real });
    place.write("out/match.json", manifest.to_string());

    place.script("real", "exec gobeta # mended");
    play(&place, "./bot").assert(2, &["./real is different"]);
    place.script("real", "exec gobeta");
    play(&place, "./bot").assert(0, &[RESUMED]);
    place.write("model.npz", "later");
    play(&place, "./bot").assert(2, &["model.npz is different"]);
}

#[cfg(unix)]
#[test]
fn a_word_of_a_script_that_is_only_like_a_files_name_does_not_mention_it() {
    for (script, text, file) in
        [("bot.py", "other = best(moves)", "other.npz"), ("run.sh", "exec python3 ./bot.py", "bot")]
    {
        let place = Place::new();
        let engine = scripted(&place, script, text);
        for (text, said) in [("first", "normal 2"), ("later", RESUMED)] {
            place.script(file, text);
            play(&place, &engine).assert(0, &[said]);
        }
    }
}
