//! The page of a field of 500: its search and its long lists, and how it keeps the reader's place.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::browser::{Browser, DESKTOP, PHONE};
use crate::common::samples::{run, word};

const STAGES: &str = "fixtures/matches/stages";
const ENTRANTS: usize = 500;
/// How far down the list each round's opponent is.
const GAPS: [usize; 3] = [1, 3, 21];
const FIRST_NAME: &str = "#ranking tbody tr bdi";
/// The focus, the page of the standings, and where it is on the screen.
const PLACE: &str = "[document.activeElement.innerText, \
    document.querySelector('#ranking .pager').innerText, \
    Math.round(document.querySelector('#standings').getBoundingClientRect().top / 4)]";
/// Each place or figure of the standings that is broken over lines, or cut off.
const BROKEN_FIGURES: &str =
    "[...document.querySelectorAll('#ranking :is(.place, td:not(.name), td:not(.name) small)')]
    .filter(it => it.checkVisibility() && it.firstChild instanceof Text)
    .filter(it => {
        const range = new Range();
        range.selectNode(it.firstChild);
        const lines = [...range.getClientRects()];
        const box = it.getBoundingClientRect();
        return lines.some(line => line.top !== lines[0].top
            || line.left < box.left - 1 || line.right > Math.min(box.right, innerWidth) + 1);
    })
    .map(it => it.textContent)";

pub fn check(browser: &mut Browser, folder: &Path) {
    let page = swiss_of_five_hundred(folder);
    browser.resize(PHONE);
    browser.open(&page, "");
    browser.shows("#round-list .pager", "1–20 of 250");
    next_shows_the_next_place_with_whole_figures(browser);
    back_returns_to_where_the_reader_was(browser);
    a_search_starts_from_its_best_match(browser);
    a_reload_keeps_the_search_and_the_round(browser);
    browser.fits_each_screen("large");
    browser.resize(DESKTOP);
}

fn name(entrant: usize) -> String {
    match entrant {
        55 => "Zoë Søndergård".to_owned(),
        // The strongest and the weakest have long names, so that a page of the standings has some.
        200.. if entrant % 7 == 6 => format!("the_second_year_group_project_{entrant}_final_v2"),
        _ => format!("e{entrant}"),
    }
}

fn stored(file: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(STAGES).join(file)).unwrap()
}

/// Three rounds, made of copies of a stored game.
fn swiss_of_five_hundred(folder: &Path) -> PathBuf {
    let names = Vec::from_iter((0..ENTRANTS).map(name));
    let mut game: Value =
        serde_json::from_str(stored("games.jsonl").lines().next().unwrap()).unwrap();
    let mut rounds = Vec::new();
    let mut lines = Vec::new();
    for (round, gap) in GAPS.into_iter().enumerate() {
        let first_pair = lines.len() / 2 + 1;
        let mut meetings = Vec::new();
        for engine in (0..ENTRANTS).step_by(2) {
            let opponent = (engine + gap) % ENTRANTS;
            meetings.push(json!({ "engine": names[engine], "opponent": names[opponent] }));
            for [p1, p2] in [[engine, opponent], [opponent, engine]] {
                game["game"] = json!(lines.len() + 1);
                game["p1"] = json!(names[p1]);
                game["p2"] = json!(names[p2]);
                game["result"] = json!(if p1 % 7 < p2 % 7 { "p2win" } else { "p1win" });
                game["slot"]["entries"] = json!([p1, p2]);
                lines.push(format!("{game}\n"));
            }
        }
        let seeds = if round == 0 { &names[..] } else { &[] };
        rounds.push(json!({
            "stage": 1, "number": round + 1, "first_pair": first_pair, "games": 2,
            "seeds": seeds, "meetings": meetings,
        }));
    }

    let out = folder.join("large");
    let page = folder.join("large.html");
    fs::create_dir(&out).unwrap();
    fs::write(out.join("match.json"), manifest(&names, rounds).to_string()).unwrap();
    fs::write(out.join("games.jsonl"), lines.concat()).unwrap();
    run(&["report", word(&out), "--replays", "1-10", "--html", word(&page)]).assert(0, &[]);
    page
}

fn manifest(names: &[String], rounds: Vec<Value>) -> Value {
    let mut manifest: Value = serde_json::from_str(&stored("match.json")).unwrap();
    let engines = Vec::from_iter(names.iter().map(|name| json!({ "name": name, "command": "x" })));
    let entries = engines.iter().map(|engine| json!({ "engine": engine, "fingerprint": {} }));
    manifest["roster"] = json!({
        "entries": Value::from_iter(entries),
        "first": ENTRANTS,
        "playing": Value::from_iter(0..ENTRANTS),
        "changes": 0,
    });
    manifest["settings"]["engines"] = json!(engines);
    manifest["settings"]["stages"][0]["rounds"] = GAPS.len().into();
    manifest["decisions"] = json!({ "rounds": rounds });
    manifest
}

fn next_shows_the_next_place_with_whole_figures(browser: &mut Browser) {
    browser.shows("#ranking", "the_second_year");
    assert_eq!(browser.eval(BROKEN_FIGURES), json!([]));
    browser.click("#ranking .pager button:last-child");
    browser.shows("#ranking .pager", "51–100 of 500");
    browser.has_in_view(FIRST_NAME);
    assert_eq!(browser.eval("document.activeElement.innerText"), "Next");
    assert_eq!(browser.eval(BROKEN_FIGURES), json!([]));
}

fn back_returns_to_where_the_reader_was(browser: &mut Browser) {
    let link = "#ranking tbody tr:nth-child(30) a";
    browser.eval(&format!("document.querySelector({link:?}).focus()"));
    let place = browser.eval(PLACE);
    browser.press("Enter", false);
    browser.wait_for("document.activeElement.id === 'games'");
    browser.click("#ranking .pager button:last-child");
    browser.eval("history.back()");
    browser.wait_for("document.activeElement.matches('#ranking a')");
    assert_eq!(browser.eval(PLACE), place);

    browser.click("#contents a[href='#terms']");
    browser.has_in_view("#terms h2");
    browser.eval("history.back()");
    browser.wait_for("document.activeElement.matches('#contents a')");
    browser.has_in_view("#contents a:focus");
}

fn a_search_starts_from_its_best_match(browser: &mut Browser) {
    browser.shows("#ranking .pager", "51–100");
    browser.type_into("#search", "e1");
    browser.shows("#ranking .pager", "1–50 of 111");
    assert_eq!(browser.text(FIRST_NAME), "e1");
    for sought in ["zoe", "ZOË", "sondergard"] {
        browser.type_into("#search", sought);
        assert_eq!(browser.text(FIRST_NAME), "Zoë Søndergård");
        assert_eq!(browser.count("#ranking tbody tr"), 1);
        assert_eq!(browser.count("#round-list tbody tr"), GAPS.len());
    }
}

fn a_reload_keeps_the_search_and_the_round(browser: &mut Browser) {
    browser.type_into("#search", "");
    browser.choose("#round", "1.2");
    let meetings = browser.text("#round-list");
    browser.type_into("#search", "zoe");
    browser.reload();
    assert_eq!(browser.text("#search"), "zoe");
    assert_eq!(browser.count("#ranking tbody tr"), 1);
    browser.type_into("#search", "");
    assert_eq!(browser.text("#round"), "1.2");
    assert_eq!(browser.text("#round-list"), meetings);
}
