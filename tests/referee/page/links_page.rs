//! Every link of a page is followed, and leads to exactly the games that it counts.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde::Deserialize;

use super::browser::{Browser, DESKTOP};
use super::cup::{Cup, FIRST_HOLE, LAST_HOLE};
use crate::common::GOBETA;
use crate::common::samples::{run, word};

const FOLLOW_LINKS: &str = include_str!("follow_links.js");
const STAGES: &str = "games = 2
[[stage]]
format = 'swiss'
rounds = 2
[[stage]]
format = 'knockout'
tiebreak-pairs = 1";
const FRAIL: &str = "second_year_group_project_frail";

/// One link, with what the page says beside it and what following it shows.
#[derive(Debug, Deserialize)]
struct Followed {
    kind: String,
    href: String,
    promised: String,
    found: String,
}

pub fn check(browser: &mut Browser, folder: &Path) {
    browser.resize(DESKTOP);
    let cup = contest_in_stages(folder);
    browser.open(&cup.page(), "");
    twelve_entries_left_out_take_one_line(browser);
    let kinds = "cell forfeits game mark meeting opening row section tie version";
    follow_every_link(browser, kinds);
    browser.choose("#round", "1.2");
    browser.fits_each_screen("contest");
    a_ladders_row_leads_to_its_present_version(browser, folder);
}

/// It has a reference, an entrant that changes after the first round, and one that then crashes.
fn contest_in_stages(folder: &Path) -> Cup {
    let cup = Cup::new(folder, "cup");
    let fault = folder.join("fault");
    let quoted = shell_words::quote(word(&fault));
    cup.write("contest.toml", STAGES);
    cup.enter("ada", FIRST_HOLE);
    cup.enter("cy", FIRST_HOLE);
    cup.enter("Zoë", LAST_HOLE);
    cup.enter(FRAIL, &format!("[ -e {quoted} ] && exit 1; {LAST_HOLE}"));
    for number in 1..=12 {
        cup.write(&format!("entries/essay{number}.txt"), "No program.");
    }
    cup.play("--references 0");
    cup.rewind(12);
    cup.enter("ada", LAST_HOLE);
    fs::write(&fault, "").unwrap();
    cup.play("--references 0");
    cup
}

fn twelve_entries_left_out_take_one_line(browser: &mut Browser) {
    browser.shows("#notices", "12 entries were left out");
    assert!(!browser.text("header").contains("essay"));
    browser.click("#left-out summary");
    browser.shows("#left-out", "essay12");
    assert_eq!(browser.count("#left-out li"), 12);
}

#[track_caller]
fn follow_every_link(browser: &mut Browser, kinds: &str) {
    browser.eval(&format!("(() => {{ {FOLLOW_LINKS}; window.followLink = followLink; }})()"));
    // These come first, as the other links change them.
    let mut seen = follow_links(browser, "#game-list a");
    seen.extend(follow_links(browser, "a:not(#game-list a, #evidence a, #round-list a)"));
    let rounds = browser.eval("[...document.querySelector('#round').options].map(it => it.value)");
    for round in rounds.as_array().unwrap() {
        browser.choose("#round", round.as_str().unwrap());
        seen.extend(follow_links(browser, "#round-list a"));
    }
    assert_eq!(Vec::from_iter(seen).join(" "), kinds);
}

/// Returns their kinds.
fn follow_links(browser: &mut Browser, selector: &str) -> BTreeSet<String> {
    let mut kinds = BTreeSet::new();
    for place in 0..browser.count(selector).as_u64().unwrap() {
        let followed = browser.eval(&format!("followLink({selector:?}, {place})"));
        let Followed { kind, href, promised, found } = serde_json::from_value(followed).unwrap();
        assert_eq!(found, promised, "the {kind} at {href}");
        kinds.insert(kind);
    }
    kinds
}

fn a_ladders_row_leads_to_its_present_version(browser: &mut Browser, folder: &Path) {
    let out = folder.join("ladder");
    let page = folder.join("ladder.html");
    let program = shell_words::quote(GOBETA);
    let play = |engines: &[[&str; 2]]| {
        let mut words = vec!["match", "--out", word(&out), "--html", word(&page)];
        words.extend("--format ladder --games 4 --hash 1 --extend".split(' '));
        for [name, depth] in engines {
            words.extend(["--engine", &program, name, depth]);
        }
        run(&words).assert(0, &[]);
    };
    play(&[["name=a", "depth=1"], ["name=b", "depth=1"]]);
    play(&[["name=a", "depth=4"], ["name=b", "depth=1"], ["name=<i>c", "depth=1"]]);
    browser.open(&page, "");
    browser.shows("#notices", "Entered late: <i>c");
    browser.shows("#live", "Ended");
    assert_eq!(browser.count("#version-list .interval"), 2);
    browser.fits_each_screen("ladder");
    follow_every_link(browser, "cell game opening row section version");

    browser.click("#ranking a[href*='engine=a']");
    browser.shows("#game-list", "v2");
    assert!(!browser.text("#game-list").contains("v1"));
    browser.click("#chips button");
    browser.shows("#game-list", "v1");
}
