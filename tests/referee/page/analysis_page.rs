//! The page that `gobeta analyse --html` writes.

use std::path::Path;

use serde_json::{Value, json};

use super::analyse_match::{analyse, shy_against_keen, write};
use super::browser::{Browser, DESKTOP, PHONE};
use crate::common::samples::{SAMPLE, word};

/// Clicks each marked move, and gives its number and what the page then says.
const CLICK_MISTAKES: &str = "[...document.querySelectorAll('#moves button')]
    .flatMap((button, place) => button.matches('.mistake')
        ? [(button.click(), [place + 1, document.querySelector('#advice').innerText])] : [])";

pub fn check(browser: &mut Browser, folder: &Path) {
    a_mistake_shows_both_moves(browser, folder);
    each_mark_and_each_kind_leads_to_its_own_mistake(browser, folder);
    it_says_which_games_it_covers_and_opens_on_the_costliest_move(browser, folder);
}

fn a_mistake_shows_both_moves(browser: &mut Browser, folder: &Path) {
    let file = &folder.join("shy.jsonl");
    let page = &folder.join("analysis.html");
    let name = "</script><img src=x onerror=alert(1)>";
    let mut game = shy_against_keen(1);
    game["p1"] = name.into();
    write(file, &[game]);
    let review = analyse(file, &["--engine", name, "--nodes", "100", "--html", word(page)]);
    let second = &review["engines"][0]["costliest"][1];
    browser.resize(DESKTOP);
    browser.open(page, "");
    browser.shows("#losses", name);
    browser.shows("#losses", "The clock was not to blame");
    browser.click(".costliest tr:nth-child(2) a");
    browser.wait_for("document.activeElement.id === 'replay'");
    let ringed = "[...document.querySelectorAll('.advice')].map(it => Number(it.dataset.ringed))";
    assert_eq!(browser.eval(ringed), json!([second["move"], second["best"]]));
    assert_eq!(second["fen"], browser.text("#fen"));
    browser.shows("#advice", name);
    let better = format!("Hole {} was better than {}", second["best"], second["move"]);
    browser.shows("#advice", &better);
    assert_eq!(browser.count("#score-chart .mark"), browser.count("#moves .mistake"));
    assert_eq!(browser.count("img"), 0);
    browser.fits_each_screen("analysis");

    // The button goes as it is pressed, and the focus stays in the replay.
    browser.click("#lap-on");
    browser.wait_for(
        "document.querySelector('#advice button') || document.querySelector('#lap-on').click()",
    );
    browser.click("#advice button");
    browser.wait_for("document.activeElement.id === 'replay'");
}

fn each_mark_and_each_kind_leads_to_its_own_mistake(browser: &mut Browser, folder: &Path) {
    let file = &folder.join("shy.jsonl");
    let page = &folder.join("analysis.html");
    let game = shy_against_keen(1);
    write(file, std::slice::from_ref(&game));
    let review = analyse(file, &["--nodes", "100", "--top", "99", "--html", word(page)]);
    browser.resize(PHONE);
    browser.open(page, "");

    let said: Vec<(usize, String)> = serde_json::from_value(browser.eval(CLICK_MISTAKES)).unwrap();
    assert!(said.windows(2).any(|two| two[0].0 + 1 == two[1].0), "no mistake follows another");
    for (number, advice) in &said {
        let is_p1 = game["moves"][number - 1].as_u64() <= Some(9);
        let mover = if is_p1 { "shy as p1" } else { "keen as p2" };
        assert!(advice.starts_with(&format!("Move {number} is next, by {mover}")), "{advice}");
    }

    let engine = &review["engines"][0];
    let mistakes = engine["costliest"].as_array().unwrap();
    for (place, kind) in (1..).zip(engine["kinds"].as_array().unwrap()) {
        let worst = mistakes.iter().find(|mistake| mistake["kind"] == kind["name"]).unwrap();
        let link = format!(".shares .scrolls tr:nth-child({place}) a");
        let words = browser.text(&link);
        browser.shows(".costliest", &words);
        browser.click(&link);
        browser.wait_for("document.activeElement.id === 'replay'");
        assert_eq!(worst["fen"], browser.text("#fen"));
        browser.shows("#advice", &words.to_lowercase());
        browser.has_in_view("#board");
    }

    browser.press("Home", false);
    browser.click("#score-chart .mark ~ .mark ~ .mark");
    browser.shows("#advice", &format!("Move {} is next", said[2].0));
    browser.has_in_view("#board");
}

fn it_says_which_games_it_covers_and_opens_on_the_costliest_move(
    browser: &mut Browser,
    folder: &Path,
) {
    let page = &folder.join("analysis.html");
    let analysed = |flags: [&str; 2]| -> Value {
        analyse(Path::new(SAMPLE), &[&flags[..], &["--nodes", "50", "--html", word(page)]].concat())
    };
    analysed(["--games", "3-5"]);
    browser.open(page, "game=1");
    browser.shows("#notices", "This analysis covers 3 games.");
    browser.shows("#no-replay", "gobeta analyse --games 1");
    assert!(!browser.text("main").contains("--replays"));

    // It has no part in the first game.
    let review = analysed(["--engine", "frail"]);
    let costliest = &review["engines"][0]["costliest"][0];
    browser.open(page, "");
    assert_eq!(browser.text("#game-number"), costliest["game"].to_string());
    assert_eq!(costliest["fen"], browser.text("#fen"));
    browser.shows("#advice", "by frail");
}
