//! Repeated games and shared openings narrow no margin.

use super::*;

/// A `simple` engine that plays the hole that this shell expression takes from the legal ones.
fn bot(place: &Place, name: &str, choice: &str) -> String {
    let code = format!(
        "while read -r verb rest; do all=${{rest##*searchmoves }}; case $verb in ugi) echo ugiok;; \
         isready) echo readyok;; go) echo bestmove {choice};; quit) exit;; esac; done"
    );
    format!("--engine {} simple", place.script(name, &code))
}

/// The summary of a gauntlet of one engine against copies of another. All always play alike.
fn gauntlet(copies: usize, flags: &str) -> Value {
    let place = Place::new();
    let mut words = bot(&place, "first", "${all%% *}");
    (0..copies)
        .for_each(|it| words += &format!(" {}", bot(&place, &format!("c{it}"), "${all##* }")));
    json(&place.play(&format!("{words} --gauntlet --adjudicate 8 --depth 1 --json {flags}")))
}

fn figure(summary: &Value, pointer: &str) -> f64 {
    let rows = summary["standings"].as_array().unwrap();
    let row = rows.iter().find(|row| row["name"] == "first").unwrap();
    row.pointer(pointer).and_then(Value::as_f64).unwrap_or_else(|| panic!("{summary}"))
}

#[cfg(unix)]
#[test]
fn copies_of_games_narrow_no_margin_however_they_come() {
    let place = Place::new();
    let list = run("openings 12 --depth 2").stdout;
    let [book, doubled] = [("book", 1), ("doubled", 3)]
        .map(|(name, times)| format!("--openings {}", place.write(name, list.repeat(times))));
    let once = gauntlet(1, &format!("{book} --games 24"));
    for again in [&book, &doubled].map(|book| gauntlet(1, &format!("{book} --games 72"))) {
        assert_eq!(again["games"], 72);
        assert!((figure(&again, "/rating/elo") - figure(&once, "/rating/elo")).abs() < 1e-6);
        for margin in ["/rating/elo_margin", "/rating/nelo_margin", "/fitted/elo_margin"] {
            let ratio = figure(&again, margin) / figure(&once, margin);
            assert!((1.0..1.3).contains(&ratio), "{margin}: {ratio}");
        }
        let certainty = |it: &Value| (figure(it, "/rating/los") - 0.5).abs();
        let llr = |it: &Value| it["pairings"][0]["llr"].as_f64().unwrap().abs();
        assert!(certainty(&again) <= certainty(&once) && llr(&again) <= llr(&once));
    }
    // It stands 1/2 of its gap from the mean of two engines, and 3/4 from the mean of four.
    let field = gauntlet(3, &format!("{book} --games 24"));
    let gap_margin = |it: &Value, share: f64| figure(it, "/fitted/elo_margin") / share;
    assert!(gap_margin(&field, 0.75) >= gap_margin(&once, 0.5));
    assert!(figure(&field, "/rating/nelo_margin") >= figure(&once, "/rating/nelo_margin"));
}

#[cfg(unix)]
#[test]
fn copies_of_one_pair_from_the_start_are_one_pair() {
    let [once, often] = [2, 20].map(|games| gauntlet(1, &format!("--games {games}")));
    assert!(figure(&often, "/rating/nelo_margin") >= figure(&once, "/rating/nelo_margin"));
}
