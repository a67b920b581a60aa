//! The page of a running match, as a file and from a web server.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use super::browser::Browser;
use super::cup::{Cup, FIRST_HOLE, LAST_HOLE};
use crate::common::samples::{run, word};
use crate::common::{GOBETA, PATIENCE, exit_code, gobeta, mock};

/// All that a reader has done to the page.
const PLACE: &str = "[location.hash, document.activeElement.href, window.isSamePage, \
    document.querySelector('#fen').value, document.querySelector('#primer').open, \
    Math.round(document.querySelector('#games').getBoundingClientRect().top / 4)]";

/// Serves one file under any name, with these further headers, and returns its address.
fn serve(file: &Path, headers: &'static str) -> String {
    let (listener, file) = (TcpListener::bind("127.0.0.1:0").unwrap(), file.to_owned());
    let address = format!("http://{}/", listener.local_addr().unwrap());
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let file = file.clone();
            thread::spawn(move || {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let request: String = lines.take_while(|line| !line.is_empty()).collect();
                let page = fs::read_to_string(file).unwrap_or_default();
                let (size, body) =
                    (page.len(), if request.starts_with("GET") { &*page } else { "" });
                let head =
                    format!("Content-Type: text/html\r\nContent-Length: {size}\r\n{headers}");
                write!(stream, "HTTP/1.0 200 OK\r\n{head}\r\n{body}")
            });
        }
    });
    address
}

/// Ends the match if the test fails.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Starts a match or a contest, and waits until its page has these words.
fn start(command: &mut Command, page: &Path, words: &str) -> Running {
    let running = Running(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    let deadline = Instant::now() + PATIENCE;
    while !fs::read_to_string(page).is_ok_and(|page| page.contains(words)) {
        assert!(Instant::now() < deadline, "the page never had {words:?}");
        thread::sleep(Duration::from_millis(20));
    }
    running
}

pub fn check(browser: &mut Browser, folder: &Path) {
    a_running_match_says_who_leads_and_keeps_the_place(browser, folder);
    a_ladder_that_waits_has_no_winner(browser, folder);
}

fn a_ladder_that_waits_has_no_winner(browser: &mut Browser, folder: &Path) {
    let cup = Cup::new(folder, "watched");
    cup.enter("ada", FIRST_HOLE);
    cup.enter("bob", LAST_HOLE);
    let mut command = cup.command("--watch --games 2");
    let mut running = start(&mut command, &cup.page(), r#""stage":"waiting""#);
    browser.open(&cup.page(), "");
    browser.shows("#live", "Waiting for entries: 2 games played");
    browser.shows("#verdict", "lead");
    assert!(!browser.text("header").contains("Ended"));
    run(&["stop", word(&cup.0)]).assert(0, &[]);
    exit_code(&mut running.0);
}

fn a_running_match_says_who_leads_and_keeps_the_place(browser: &mut Browser, folder: &Path) {
    let (out, gate) = (folder.join("live"), folder.join("gate"));
    let page = out.join("index.html");
    // The engine starts its Nth game only once the file gate.N exists.
    let allow = |games| {
        for number in 1..=games {
            fs::write(gate.with_extension(format!("{number}")), "").unwrap();
        }
    };
    let wait = format!(
        "n=$((n + 1)); until [ -e {0}.$n ] || [ ! -e {0}.1 ]; do sleep 0.1; done; pass",
        shell_words::quote(word(&gate))
    );
    allow(2);
    let mut command = gobeta();
    command.args(["match", "--engine", &mock(&[">uginewgame", &wait]), "name=a"]);
    command.args(["--engine", &shell_words::quote(GOBETA), "name=b"]);
    command.args("--depth 1 --hash 1 --games 6 --handshake 600000".split(' '));
    command.args(["--out", word(&out), "--html", word(&page)]);
    let mut running = start(&mut command, &page, "Games: 2 of 6");

    for (url, games) in [(format!("file://{}", page.display()), 4), (serve(&page, ""), 6)] {
        browser.visit(&url, "game=2&move=5&engine=b");
        browser.shows("#live", &format!("Live: {} of 6 games played", games - 2));
        browser.shows("#live", &format!("and {} left", 8 - games));
        let verdict = browser.text("#verdict");
        assert!(browser.count("#verdict bdi") != 0 && !verdict.contains("no verdict"), "{verdict}");
        browser.click("#primer summary");
        browser.eval("(window.isSamePage = true, document.querySelector('#game-1').focus())");
        browser.eval("document.querySelector('#games').scrollIntoView()");
        let place = browser.eval(PLACE);
        allow(games);
        browser.wait_for(&format!("document.querySelector('#game-{games}')"));
        assert_eq!(browser.eval(PLACE), place);
        browser.click(&format!("#game-{games}"));
        browser.wait_for(&format!("shown.game?.number === {games}"));
    }
    assert_eq!(exit_code(&mut running.0), Some(0));
    browser.wait_for("document.querySelector('#live').innerText.startsWith('Ended: 6 games')");
}

pub fn without_scripts_it_says_why_and_shows_the_results(browser: &mut Browser, page: &Path) {
    let url = serve(page, "Content-Security-Policy: script-src 'none'\r\n");
    browser.navigate(&url);
    let deadline = Instant::now() + PATIENCE;
    let loaded = format!("location.href === '{url}' && document.readyState === 'complete'");
    while browser.evaluate(&loaded) != Ok(true.into()) {
        assert!(Instant::now() < deadline, "the page never came");
    }
    for words in ["need JavaScript", "Fitted Elo"] {
        browser.shows("body", words);
    }
    browser.screenshot("plain");
}
