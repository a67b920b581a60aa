//! The page as the entrants of an event use it: who leads, their own games, and why each ended.

use std::path::Path;

use serde_json::{Value, json};

use super::browser::{Browser, DESKTOP, PHONE};
use crate::common::samples::{page_of, positions, run, sample_games, word};

const LISTED: &str = "[...document.querySelectorAll('#game-list a')].map(it => +it.id.slice(5))";

pub fn check(browser: &mut Browser, sample: &Path, folder: &Path) {
    the_headline_claims_no_more_than_the_games_show(browser, folder);
    the_filter_leads_the_keys_and_stays_in_the_address(browser, sample);
    the_focus_follows_a_replay_and_comes_back(browser, sample);
    a_replay_says_why_the_game_ended(browser, sample);
    other_rules_are_told_in_words(browser, folder);
    an_engines_chances_are_shown_for_each_player(browser, folder);
    long_names_fit(browser, folder);
    the_title_the_rulings_and_the_withdrawals_show(browser, folder);
}

/// Games that p1 won.
fn wins(players: &[[&str; 2]]) -> Vec<Value> {
    let mut game = sample_games().swap_remove(0);
    let record = |(number, [p1, p2]): (u64, &[&str; 2])| {
        (game["game"], game["p1"], game["p2"]) = (json!(number), json!(p1), json!(p2));
        game.clone()
    };
    (1..).zip(players).map(record).collect()
}

fn the_headline_claims_no_more_than_the_games_show(browser: &mut Browser, folder: &Path) {
    let circle = [["a", "b"], ["b", "c"], ["c", "a"]];
    for (games, verdict) in [
        (&circle[..], "a, b and c share first place."),
        (&[["a", "b"], ["c", "d"], ["d", "c"]], "some engines cannot be compared"),
        (&[["a", "b"]; 100], "a won all 100 games."),
    ] {
        browser.open(&page_of(&wins(games), folder, &[]).0, "");
        browser.shows("#verdict", verdict);
    }
    browser.shows("#standings", "these ratings are only a guide");
}

fn the_filter_leads_the_keys_and_stays_in_the_address(browser: &mut Browser, page: &Path) {
    browser.open(page, "");
    browser.choose("#filter-engine", "frail");
    browser.choose("#filter-opponent", "deep");
    assert_eq!(browser.eval(LISTED), json!([3, 4, 9, 10]));
    browser.choose("#filter-result", "lost");
    browser.click("#game-4");
    browser.wait_for("document.activeElement.id === 'replay'");
    for (key, game) in [("n", 9), ("n", 9), ("p", 4), ("p", 3), ("n", 4)] {
        browser.press(key, false);
        browser.wait_for(&format!("shown.game?.number === {game}"));
    }
    browser.press("ArrowRight", false);
    browser.click("#contents a");
    let address = "#game=4&move=1&engine=frail&opponent=deep&result=lost";
    browser.wait_for(&format!("location.hash === '{address}'"));
    browser.open(page, &address[1..]);
    assert_eq!(browser.eval(LISTED), json!([3, 4, 9]));
    assert_eq!(browser.text("#filter-opponent"), "deep");
    assert_eq!(browser.text("#fen"), positions(&sample_games()[3])[1].to_string());
    browser.click("#crosstable tbody tr:first-child td:last-child a");
    browser.wait_for("document.activeElement.id === 'games'");
    assert_eq!(browser.count("#game-list a"), 4);
}

fn the_focus_follows_a_replay_and_comes_back(browser: &mut Browser, page: &Path) {
    let open_game_ten = |browser: &mut Browser| {
        browser.eval("document.querySelector('#game-10').focus()");
        browser.press("Enter", false);
        browser.wait_for("document.activeElement.id === 'replay'");
    };
    browser.open(page, "");
    open_game_ten(browser);
    browser.eval("history.back()");
    browser.wait_for("document.activeElement.id === 'game-10'");
    open_game_ten(browser);
    // The button keeps the focus at the end of the list, and game 12 is on the list's second page.
    browser.eval("document.querySelector('#next-game').focus()");
    for _ in 0..3 {
        browser.press("Enter", false);
    }
    browser.wait_for("shown.game?.number === 12 && document.activeElement.id === 'next-game'");
    browser.press("Escape", false);
    assert_eq!(browser.eval("[document.activeElement.id, location.hash]"), json!(["game-12", ""]));
}

fn a_replay_says_why_the_game_ended(browser: &mut Browser, page: &Path) {
    let stuck = positions(&sample_games()[0]).last().unwrap().mover();
    for (game, why) in [
        (1, format!("because {stuck} was to move and had nothing to lift").as_str()),
        (3, "because p2 forfeited: crash"),
        (7, "because the referee proved its result"),
    ] {
        browser.eval(&format!("location.hash = 'game={game}&move=999'"));
        browser.wait_for(&format!("shown.game?.number === {game}"));
        browser.shows("#why", why);
        browser.shows("#caption", why);
        assert_eq!(browser.text("#why").contains("p2 was shown p1's pick"), game == 7);
    }
    browser.open(page, "game=7&move=1");
    browser.shows("#caption", "p2 is shown this pick");
}

fn other_rules_are_told_in_words(browser: &mut Browser, folder: &Path) {
    let mut games = wins(&[["a", "b"]; 2]);
    let ends = [
        ("27*,0,0,0,0,0,0,1,0/26*,0,0,0,0,0,0,0,0 p1 90", &[8, 9][..]),
        ("3,3,3,3,3,3,3,3,3/3,3,3,3,3,3,3,3,3 p1 200", &[]),
    ];
    for (game, (fen, moves)) in games.iter_mut().zip(ends) {
        (game["version"], game["fen"]) = (2.into(), fen.into());
        (game["passing"], game["first_turn_claims"]) = (true.into(), false.into());
        for list in ["moves", "times", "depths", "evals", "nodes"] {
            game[list] = json!(moves);
        }
    }
    let page = page_of(&games, folder, &[]).0;
    browser.open(&page, "game=1&move=1");
    browser.shows("#caption", "so p1 moves again");
    assert_eq!(browser.count("#moves .p1"), 2);
    browser.shows("#why", "because neither player could move");
    browser.click("#primer summary");
    for words in ["is skipped", "claims nothing", "count for nobody"] {
        browser.shows("#settings", words);
        browser.shows("#primer", words);
    }
    browser.open(&page, "game=2");
    browser.shows("#why", "because no hole was claimed in 200 turns");
}

fn an_engines_chances_are_shown_for_each_player(browser: &mut Browser, folder: &Path) {
    let mut games = wins(&[["a", "b"]]);
    games[0]["wdl"] = json!([[600, 300, 100], [700, 100, 200], null, [0, 0, 0]]);
    let page = page_of(&games, folder, &[]).0;
    browser.open(&page, "game=1&move=1");
    browser.shows("#caption", "chances 60% for p1, 30% a draw, 10% for p2");
    browser.open(&page, "game=1&move=2");
    browser.shows("#caption", "chances 20% for p1, 10% a draw, 70% for p2");
    for number in 3..6 {
        browser.open(&page, &format!("game=1&move={number}"));
        browser.shows("#caption", &format!("Move {number}"));
        assert!(!browser.text("#caption").contains("chances"));
    }
}

fn long_names_fit(browser: &mut Browser, folder: &Path) {
    let mut games = sample_games();
    for (game, player) in (0..games.len()).flat_map(|game| [(game, "p1"), (game, "p2")]) {
        let name = &mut games[game][player];
        *name = format!("second_year_group_project_final_v2_{}", name.as_str().unwrap()).into();
    }
    let page = page_of(&games, folder, &[]).0;
    browser.open(&page, "");
    for (name, size) in [("names-phone", PHONE), ("names-desktop", DESKTOP)] {
        browser.resize(size);
        browser.fits();
        let cut = "[...document.querySelectorAll('#ranking bdi, #games bdi')]\
            .some(it => it.scrollHeight > it.clientHeight + 2 || it.scrollWidth > it.clientWidth)";
        assert_eq!(browser.eval(cut), false);
        browser.screenshot(name);
    }
}

fn the_title_the_rulings_and_the_withdrawals_show(browser: &mut Browser, folder: &Path) {
    let page = folder.join("event.html");
    run(&["report", "fixtures/matches/event", "--html", word(&page)]).assert(0, &[]);
    browser.resize(DESKTOP);
    browser.open(&page, "");
    browser.shows("#title", "Sample <b>Cup");
    browser.shows("#verdict", "c never made a move, so the match has no result");
    assert!(!browser.text("main").contains("+/-"));
    browser.shows("#notices", "Withdrawn, and not counted: b");
    browser.shows("#notices", "1 result set by a ruling");
    browser.shows("#endings", "too much memory");
    browser.shows("#rulings", "A <i>test");
    browser.click("#rulings a");
    browser.shows("#outcome", "won as p2 by a ruling: A <i>test (as played: p1 won)");
    browser.shows("#why", "p2 forfeited: too much memory");
}
