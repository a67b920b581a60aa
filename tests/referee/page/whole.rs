//! The report page in a real browser. One browser serves every check, since it is slow to start.

use std::path::Path;

use serde_json::{Value, json};

use super::browser::{Browser, DESKTOP, PHONE};
use super::chromium::Chromium;
use super::firefox::Firefox;
use super::{analysis_page, event_page, formats_page, large_page, links_page, live_page};
use crate::common::samples::{SAMPLE, page_of, positions, run, sample_games, word};

#[test]
fn the_page_works_in_chromium() {
    if let Some(mut browser) = Chromium::start() {
        check(&mut browser);
    }
}

#[test]
fn the_page_works_in_firefox() {
    if let Some(mut browser) = Firefox::start() {
        check(&mut browser);
    }
}

fn check(browser: &mut Browser) {
    let folder = tempfile::tempdir().unwrap();
    let sample = folder.path().join("sample.html");
    run(&["report", SAMPLE, "--private", "--html", word(&sample)]).assert(0, &[]);
    browser.resize(DESKTOP);
    figures_are_those_of_the_text_report(browser, &sample);
    only_a_test_has_an_llr(browser, folder.path());
    keys_buttons_and_links_move_through_a_game(browser, &sample);
    every_position_is_that_of_the_rules(browser, &sample);
    replays_that_were_left_out_are_explained(browser, folder.path());
    event_page::check(browser, &sample, folder.path());
    formats_page::check(browser, folder.path());
    live_page::check(browser, folder.path());
    links_page::check(browser, folder.path());
    large_page::check(browser, folder.path());
    analysis_page::check(browser, folder.path());
    a_tap_on_the_plot_changes_the_board_in_view(browser, &sample);
    engine_text_stays_text(browser, folder.path());
    it_fits_each_screen(browser, &sample);
    assert_eq!(*browser.faults(), [] as [Value; 0]);
    live_page::without_scripts_it_says_why_and_shows_the_results(browser, &sample);
}

fn figures_are_those_of_the_text_report(browser: &mut Browser, page: &Path) {
    browser.open(page, "");
    let summary: Value = serde_json::from_str(&run(&["report", SAMPLE, "--json"]).stdout).unwrap();
    let text = run(&["report", SAMPLE, "--crosstable"]).stdout;
    assert_eq!(summary["headline"], browser.text("#verdict"));
    for row in summary["standings"].as_array().unwrap() {
        let selector = format!("#ranking tbody tr:nth-child({})", row["rank"]);
        let name = row["name"].as_str().unwrap();
        browser.shows(&selector, name);
        browser.shows(&selector, &format!("{}–{}–{}", row["wins"], row["draws"], row["losses"]));
        let start = format!("{}  {name} ", row["rank"]);
        let line = text.lines().find(|line| line.starts_with(&start)).unwrap();
        for cell in [".elo", "td:last-child"] {
            let cell = browser.text(&format!("{selector} {cell}"));
            let figure = cell.lines().next().unwrap();
            assert!(line.contains(figure), "no {figure:?} in {line:?}");
        }
    }
    assert_eq!(browser.count("#ranking .interval"), 3);
    let first = &summary["pairings"][0];
    browser
        .shows("#crosstable", &format!("{}–{}–{}", first["wins"], first["draws"], first["losses"]));
    let elo = browser.text("#elo-chart b");
    assert!(text.contains(&format!("  {elo}, nElo")), "no {elo:?} in {text}");
    assert!(!browser.text("main").contains("LLR"));
    browser.shows("#endings", &format!("crash\t{}", summary["terminations"]["crash"]));
    browser.shows("#notices", "ended in a forfeit");
    browser.shows("#private", "This page is private");

    let games = sample_games();
    let fault = &games[2]["fault"];
    browser.shows(".forfeit", fault["detail"].as_str().unwrap());
    browser.shows(
        ".forfeit pre",
        fault["traffic"].as_array().unwrap().last().unwrap().as_str().unwrap(),
    );
    // Each engine has moved, and the first opening is that of the first six games.
    let moves: usize = games.iter().map(|game| game["moves"].as_array().unwrap().len()).sum();
    let timed = "[...document.querySelectorAll('#time td:nth-child(2)')].reduce((n, it) => n + +it.innerText, 0)";
    assert_eq!(browser.eval(timed), moves);
    let pairs = first["pentanomial"].as_array().unwrap().iter().map(|count| format!("\t{count}"));
    browser.shows("#pairs", &pairs.collect::<String>());
    for term in ["LOS", "LLR", "pair counts"] {
        browser.shows("#terms", term);
    }
    browser.click("#openings tbody a");
    assert_eq!(browser.count("#games tbody tr"), 6);
}

fn only_a_test_has_an_llr(browser: &mut Browser, folder: &Path) {
    let (page, ran) = page_of(&sample_games()[..2], folder, &["--sprt", "0,5"]);
    browser.open(&page, "");
    browser.shows("#verdict", "The test is undecided");
    for selector in ["#test", "#llr-chart b"] {
        let text = browser.text(selector);
        assert!(text.contains("LLR") && ran.stdout.contains(&text), "{text}: {ran:?}");
    }
}

fn a_tap_on_the_plot_changes_the_board_in_view(browser: &mut Browser, page: &Path) {
    browser.resize(PHONE);
    browser.open(page, "game=1");
    let start = browser.text("#fen");
    browser.eval("document.querySelector('#eval-chart').scrollIntoView({ block: 'center' })");
    browser.click("#eval-chart svg");
    assert_ne!(browser.text("#fen"), start);
    browser.has_in_view("#board");
    browser.has_in_view("#eval-chart svg");
}

/// Game 7 opens with a race from holes 9 and 18.
fn keys_buttons_and_links_move_through_a_game(browser: &mut Browser, page: &Path) {
    let fens: Vec<String> = positions(&sample_games()[6]).iter().map(|it| it.to_string()).collect();
    browser.open(page, "game=7&move=2&lap=1");
    browser.shows("#caption", "p1 lifts 3 from hole 9. p2 lifts 3 from hole 18.");
    assert_eq!((browser.count(".hand.p1"), browser.count(".hand.p2")), (1.into(), 1.into()));
    browser.press("ArrowRight", true);
    browser.shows("#caption", "p1 sows 3 from hole 9 to hole 12, and goes on");
    browser.wait_for("location.hash === '#game=7&move=2&lap=2'");
    browser.click("#lap-back");
    browser.shows("#caption", "step 1 of");
    for (key, fen) in [("ArrowRight", 2), ("ArrowRight", 3), ("ArrowLeft", 2), ("Home", 0)] {
        browser.press(key, false);
        assert_eq!(browser.text("#fen"), fens[fen]);
    }
    browser.click("#run");
    browser.wait_for("document.querySelector('#caption').innerText.includes('the race')");
    browser.click("#moves button:nth-child(9)");
    assert_eq!((browser.text("#fen"), browser.text("#run")), (fens[9].clone(), "Play".into()));
    browser.click("#copy-fen");
    browser.wait_for("document.querySelector('#copy-fen').innerText === 'Copied'");
    assert_eq!(browser.count("#eval-chart path.p1, #eval-chart path.p2"), 2);
    browser.press("n", false);
    browser.wait_for("location.hash === '#game=8'");
    browser.open(page, "game=99");
    browser.shows("#no-replay", "no game 99");
}

/// Steps through a game by its button, and reads the position and the board as they are drawn.
const WALK: &str = "moves => Array.from({ length: moves + 1 }, () => {
    const holes = [...document.querySelectorAll('.hole')].map((hole) =>
        [+hole.querySelector('.count').textContent, hole.querySelector('.owner')?.textContent ?? null]);
    const seen = [document.querySelector('#fen').value, holes];
    document.querySelector('#turn-on').click();
    return seen;
})";

fn every_position_is_that_of_the_rules(browser: &mut Browser, page: &Path) {
    let drawn = |position: &gobeta::Position| {
        let hole = |hole| {
            json!([position.beans(hole), position.claimant(hole).map(|it| format!("{it}'s"))])
        };
        json!([
            position.to_string(),
            Value::from_iter((1..=18).filter_map(gobeta::Hole::new).map(hole))
        ])
    };
    for number in [6, 7, 11] {
        let expected: Vec<Value> =
            positions(&sample_games()[number - 1]).iter().map(drawn).collect();
        browser.open(page, &format!("game={number}"));
        assert_eq!(browser.eval(&format!("({WALK})({})", expected.len() - 1)), json!(expected));
    }
}

fn replays_that_were_left_out_are_explained(browser: &mut Browser, folder: &Path) {
    let mut games: Vec<Value> = sample_games().into_iter().cycle().take(240).collect();
    for (number, game) in (1..).zip(&mut games) {
        game["game"] = number.into();
    }
    let (page, _) = page_of(&games, folder, &["--replays", "11-230"]);
    browser.open(&page, "game=229&move=9999");
    assert_eq!(browser.text("#fen"), positions(&games[228]).last().unwrap().to_string());
    browser.shows("#notices", "220 of the 240 games");
    browser.shows("#notices", "move for move");
    browser.open(&page, "game=5");
    browser.shows("#no-replay", "--replays 5");
    browser.open(&page_of(&[], folder, &[]).0, "");
    browser.shows("#verdict", "No game");
}

fn engine_text_stays_text(browser: &mut Browser, folder: &Path) {
    let markup = "</script><!--<img src=x onerror=alert(1)>@@data@@&amp;";
    let mut game = sample_games().swap_remove(2);
    (game["p1"], game["p2"]) = ("__proto__".into(), markup.into());
    game["fault"] =
        json!({ "player": "p2", "detail": markup, "traffic": [markup], "stderr": [markup] });
    browser.resize(PHONE);
    browser.open(&page_of(&[game], folder, &["--private"]).0, "");
    for selector in ["#title", "#ranking", "#seat-p2", "#forfeits summary", "#forfeits pre"] {
        browser.shows(selector, markup);
    }
    assert_eq!(browser.count("img"), 0);
    browser.fits();
}

fn it_fits_each_screen(browser: &mut Browser, page: &Path) {
    const GROUND: &str = "getComputedStyle(document.body).backgroundColor";
    browser.open(page, "game=1&move=30");
    browser.fits_each_screen("sample");
    let light = browser.eval(GROUND);
    assert!(!browser.darken() || browser.eval(GROUND) != light);
}
