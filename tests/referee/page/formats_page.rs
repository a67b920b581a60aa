//! The page of a match in stages: its rounds, its bracket, and how it was won.

use std::path::Path;

use serde_json::Value;

use super::browser::Browser;
use crate::common::GOBETA;
use crate::common::samples::{run, word};

const STAGES: &str = "fixtures/matches/stages";

pub fn check(browser: &mut Browser, folder: &Path) {
    the_rounds_and_the_bracket_show(browser, folder);
    a_final_that_the_seeds_decided_says_so(browser, folder);
}

fn the_rounds_and_the_bracket_show(browser: &mut Browser, folder: &Path) {
    let page = folder.join("stages.html");
    let ran = run(&["report", STAGES, "--json", "--html", word(&page)]);
    let summary: Value = serde_json::from_str(&ran.stdout).unwrap();
    browser.open(&page, "");
    assert_eq!(summary["headline"], browser.text("#verdict"));
    browser.shows("#ranking tbody tr", "winner");
    assert_eq!([browser.count(".tie"), browser.count(".side.won")], [3, 3]);
    browser.shows(".bracket > :last-child .won", summary["winner"].as_str().unwrap());
    browser.shows(".tie", "bye");
    browser.fits_each_screen("bracket");

    browser.choose("#round", "1.2");
    let first = &summary["stages"][0]["rounds"][1][0];
    for side in ["engine", "opponent"] {
        browser.shows("#round-list tbody tr", first[side].as_str().unwrap());
    }
    browser.shows("#round-list tbody tr:last-child", "bye");
    browser.fits_each_screen("swiss");
}

fn a_final_that_the_seeds_decided_says_so(browser: &mut Browser, folder: &Path) {
    let out = folder.join("twins");
    let page = folder.join("twins.html");
    let program = shell_words::quote(GOBETA);
    let mut words = vec!["match", "--out", word(&out), "--html", word(&page)];
    words.extend(["--engine", &program, "name=a", "--engine", &program, "name=b"]);
    words.extend("--format knockout --games 2 --tiebreak-pairs 0 --depth 1 --hash 1".split(' '));
    words.extend(["--start", "alternating"]);
    run(&words).assert(0, &[]);
    browser.open(&page, "");
    browser.shows("#verdict", "won the final against");
    browser.shows("#verdict", "as the higher seed, after 1-1 and level beans.");
    browser.shows(".tie", "won by the higher seed");
}
