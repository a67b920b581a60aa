//! The page of each format: rounds, a bracket, versions, and a field of 500.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::browser::{Browser, DESKTOP, PHONE};
use crate::common::GOBETA;
use crate::{run, word};

const STAGES: &str = "fixtures/matches/stages";

pub fn check(browser: &mut Browser, folder: &Path) {
    the_rounds_and_the_bracket_show(browser, folder);
    a_ladder_shows_versions_a_late_entry_and_its_end(browser, folder);
    five_hundred_entrants_can_be_searched(browser, folder);
}

fn fits_each_screen(browser: &mut Browser, name: &str) {
    for (screen, size) in [("phone", PHONE), ("desktop", DESKTOP)] {
        browser.resize(size);
        browser.fits();
        browser.screenshot(&format!("{name}-{screen}"));
    }
}

fn the_rounds_and_the_bracket_show(browser: &mut Browser, folder: &Path) {
    let page = folder.join("stages.html");
    let ran = run(&["report", STAGES, "--json", "--html", word(&page)]);
    let summary: Value = serde_json::from_str(&ran.stdout).unwrap();
    let winner = summary["stages"][1]["standings"][0]["name"].as_str().unwrap();
    browser.open(&page, "");
    browser.shows("#verdict", &format!("{winner} won"));
    browser.shows("#ranking tbody tr", "winner");
    assert_eq!([browser.count(".tie"), browser.count(".side.won")], [3, 3]);
    browser.shows(".bracket > :last-child .won", winner);
    browser.shows(".tie", "bye");
    fits_each_screen(browser, "bracket");
    browser.choose("#round", "0.1");
    let first = &summary["stages"][0]["rounds"][1][0];
    let names = ["engine", "opponent"].map(|side| first[side].as_str().unwrap());
    names.iter().for_each(|name| browser.shows("#round-list tbody tr", name));
    browser.shows("#round-list tbody tr:last-child", "bye");
    fits_each_screen(browser, "swiss");
    browser.click("#round-list a");
    browser.wait_for(&format!(
        "filter.engine === '{}' && filter.opponent === '{}'",
        names[0], names[1]
    ));
}

fn a_ladder_shows_versions_a_late_entry_and_its_end(browser: &mut Browser, folder: &Path) {
    let (out, page) = (folder.join("ladder"), folder.join("ladder.html"));
    let play = |engines: &[[&str; 2]]| {
        let program = shell_words::quote(GOBETA);
        let mut words = vec!["match", "--out", word(&out), "--html", word(&page)];
        words.extend("--format ladder --games 2 --hash 1 --extend".split(' '));
        engines.iter().for_each(|[name, depth]| words.extend(["--engine", &program, name, depth]));
        run(&words).assert(0, &[]);
    };
    play(&[["name=a", "depth=1"], ["name=b", "depth=1"]]);
    play(&[["name=a", "depth=4"], ["name=b", "depth=1"], ["name=<i>c", "depth=1"]]);
    browser.open(&page, "");
    browser.shows("#notices", "Entered late: <i>c");
    browser.shows("#live", "Ended");
    browser.shows("#version-list", "v2");
    assert_eq!(browser.count("#version-list .interval"), 4);
    fits_each_screen(browser, "ladder");
}

/// Three rounds of a Swiss, made of copies of a stored game.
fn five_hundred_entrants_can_be_searched(browser: &mut Browser, folder: &Path) {
    let read =
        |file| fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(STAGES).join(file));
    let mut manifest: Value = serde_json::from_str(&read("match.json").unwrap()).unwrap();
    let mut game: Value =
        serde_json::from_str(read("games.jsonl").unwrap().lines().next().unwrap()).unwrap();
    let names = Vec::from_iter((0..500).map(|it| format!("entrant_number_{it}")));
    let engines = Vec::from_iter(names.iter().map(|name| json!({ "name": name, "command": "x" })));
    let entries =
        Value::from_iter(engines.iter().map(|it| json!({ "engine": it, "fingerprint": {} })));
    manifest["roster"] = json!({ "entries": entries, "first": 500, "playing": Value::from_iter(0..500), "changes": 0 });
    manifest["settings"]["engines"] = json!(engines);
    manifest["settings"]["stages"][0]["rounds"] = 3.into();
    let (mut rounds, mut lines) = (Vec::new(), String::new());
    for round in 0..3 {
        let pairs = Vec::from_iter((0..250).map(|it| [2 * it, (2 * it + [1, 3, 21][round]) % 500]));
        for (number, (&[a, b], leg)) in
            (500 * round + 1..).zip(pairs.iter().flat_map(|it| [(it, 0), (it, 1)]))
        {
            let entries = [[a, b], [b, a]][leg];
            (game["p1"], game["p2"]) = (json!(names[entries[0]]), json!(names[entries[1]]));
            game["result"] =
                ["p1win", "p2win"][usize::from(entries[0] % 7 < entries[1] % 7)].into();
            (game["game"], game["slot"]["entries"]) = (json!(number), json!(entries));
            lines += &format!("{game}\n");
        }
        let meetings =
            pairs.iter().map(|&[a, b]| json!({ "engine": names[a], "opponent": names[b] }));
        rounds.push(json!({
            "stage": 1, "number": round + 1, "first_pair": 250 * round + 1, "games": 2,
            "seeds": names[..if round == 0 { 500 } else { 0 }], "meetings": Value::from_iter(meetings),
        }));
    }
    manifest["decisions"] = json!({ "rounds": rounds });
    let (out, page) = (folder.join("large"), folder.join("large.html"));
    fs::create_dir(&out).unwrap();
    fs::write(out.join("match.json"), manifest.to_string()).unwrap();
    fs::write(out.join("games.jsonl"), lines).unwrap();
    run(&["report", word(&out), "--replays", "1-10", "--html", word(&page)]).assert(0, &[]);
    browser.open(&page, "");
    browser.shows("#ranking .pager", "1–50 of 500");
    browser.shows("#round-list .pager", "1–20 of 250");
    browser
        .eval("(it => (it.value = 'NUMBER_499', it.oninput()))(document.querySelector('#search'))");
    assert_eq!([browser.count("#ranking tbody tr"), browser.count("#round-list tbody tr")], [1, 3]);
    fits_each_screen(browser, "large");
}
