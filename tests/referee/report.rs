//! `gobeta report`: its figures, and how it merges shards.

use serde_json::json;

use super::*;

fn sample_games() -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(SAMPLE).join("games.jsonl"))
        .unwrap()
}

/// A file of games between `a` and `b`, in which `a` wins, draws or loses as the letters say.
fn results(place: &Place, letters: &str, a: &str) -> String {
    let mut record: Value = serde_json::from_str(sample_games().lines().next().unwrap()).unwrap();
    let (board, _) = record["fen"].as_str().unwrap().rsplit_once(' ').unwrap();
    let (board, mut lines) = (board.to_owned(), String::new());
    for (game, letter) in (1..).zip(letters.chars()) {
        let (p1, p2, p1_won) = if game % 2 == 1 { (a, "b", 'W') } else { ("b", a, 'L') };
        (record["game"], record["p1"], record["p2"]) = (json!(game), json!(p1), json!(p2));
        record["result"] = json!(match letter {
            'D' => "draw",
            _ if letter == p1_won => "p1win",
            _ => "p2win",
        });
        // Each pair has an opening of its own, so that no game repeats another.
        record["fen"] = json!(format!("{board} {}", 2 * ((game - 1) / 2)));
        record["planned"] = json!(letters.len());
        lines += &format!("{record}\n");
    }
    fs::write(place.path("games"), lines).unwrap();
    place.word("games")
}

#[test]
fn pairs_give_the_pentanomial_counts_and_the_rating() {
    let place = Place::new();
    let file = results(
        &place,
        &["WW", "WW", "WW", "DW", "WD", "LW", "DD", "LD", "LL", "WL", "W"].concat(),
        "a",
    );
    let report = json(&run(&format!("report {file} --json")));
    let pairing = &report["pairings"][0];
    assert_eq!(json!([pairing["wins"], pairing["draws"], pairing["losses"]]), json!([11, 5, 5]));
    assert_eq!(pairing["pentanomial"], json!([1, 1, 3, 2, 3]));
    assert_eq!(report["standings"][1]["pentanomial"], json!([3, 2, 3, 1, 1]));
    // The ten pairs score 0.625, and 400 log10(0.625 / 0.375) is 88.74. Their variance is 0.103125.
    let texts = ["Elo +88.7 +/-", "nElo +95.6 +/- 152.3", "LOS 89.1%", "11-5-5", "5-5-11"];
    run(&format!("report {file} --crosstable")).assert(0, &texts);
    let plain = run(&format!("report {file}")).stdout;
    assert!(plain.lines().count() <= 12 && !plain.contains("LLR"), "{plain}");
}

#[test]
fn no_games_all_wins_and_all_draws_give_plain_figures() {
    for (letters, elo) in
        [("", "Games: 0"), ("W", "Elo +"), ("WWWW", "Elo +279.6"), ("DDDD", "Elo +0.0")]
    {
        let place = Place::new();
        let words = format!("report {} --sprt 0,5", results(&place, letters, "a"));
        let text = run(&words);
        text.assert(0, &[elo, "undecided"]);
        assert!(!text.stdout.contains("NaN") && !text.stdout.contains("inf"), "{text:?}");
        // JSON would turn a figure that is not finite into null.
        let report = json(&run(&format!("{words} --json")));
        assert!(!report["pairings"].to_string().contains("null") && report["sprt"]["llr"].is_f64());
    }
}

#[test]
fn a_name_stays_text_on_the_terminal_and_in_pgn() {
    let place = Place::new();
    let file = results(&place, "WL", "a\"]\n\u{1b}[2J\\");
    let ran = run(&format!("report {file} --pgn {}", place.word("all.pgn")));
    assert!(!ran.stdout.contains('\u{1b}'));
    assert!(place.read("all.pgn").contains("[White \"a\\\"]\u{fffd}\u{fffd}[2J\\\\\"]\n"));
}

#[test]
fn shards_merge_into_the_whole_match_with_repeats_counted_once() {
    let words = format!("{PAIR} --games 9 --openings fixtures/matches/openings.txt");
    let (whole, shards) = (Place::new(), [(); 3].map(|()| Place::new()));
    let expected = json(&whole.play(&format!("{words} --json")));
    for (number, shard) in (1..).zip(&shards) {
        shard.play(&format!("{words} --shard {number}/3")).assert(0, &[]);
    }
    assert_eq!(shards[1].column("game"), json!([3, 4, 9]));
    let [one, two, three] = shards.each_ref().map(|shard| shard.word("out"));
    assert_eq!(json(&run(&format!("report {three} {one} {two} --json --verdict"))), expected);
    run(&format!("report {one} {two} --verdict")).assert(3, &["Games: 7 of 9"]);
    let all = format!("report {one} {two} {} --pgn {}", whole.word("out"), whole.word("all.pgn"));
    run(&all).assert(0, &["Games: 9 of 9", "counted once: 7"]);
    assert_eq!(whole.read("all.pgn").matches("[Result ").count(), 9);
    for other in [SAMPLE.to_owned(), format!("{SAMPLE}/games.jsonl")] {
        run(&format!("report {one} {other}")).assert(2, &["different match"]);
    }
}

#[test]
fn the_sample_of_the_first_format_is_read() {
    let ran = run(&format!("report {SAMPLE} --fail-on-forfeit --crosstable"));
    ran.assert(4, &["Games: 12 of 12", "adjudicated", "crash", "deep vs frail", "shown p1's pick"]);
}

#[cfg(unix)]
#[test]
fn what_cannot_be_read_is_refused_with_the_cause() {
    let place = Place::new();
    for (text, cause) in [
        ("{\"version\":9,\"other\":1}".to_owned(), "found 9; update gobeta"),
        (sample_games().replace("\"version\":1", "\"version\":9"), "found 9; update gobeta"),
        (sample_games().replace("\"moves\":[", "\"moves\":[19,"), "holes from 1 to 18"),
        (sample_games().replace(" p1 ", " p2 ").replace(" race ", " p2 "), "is illegal"),
        ("hello".to_owned(), "games:1: cannot read this game"),
    ] {
        fs::write(place.path("games"), text).unwrap();
        run(&format!("report {}", place.word("games"))).assert(2, &[cause]);
    }
    run("report fixtures").assert(2, &["has no games.jsonl"]);
    // The tests' standard input is no file, so the second pass, for the PGN, could find no games.
    run(&format!("report /dev/stdin --pgn {}", place.word("pgn"))).assert(2, &["read twice"]);
    run("report nowhere").assert(2, &["cannot read nowhere"]);
}

#[test]
fn a_flag_replaces_only_the_kind_of_file_that_it_writes() {
    let place = Place::new();
    let games = results(&place, "WL", "a");
    let writers = [
        format!("report {games} --pgn"),
        format!("report {games} --html"),
        "openings 1 --depth 1 --within 54 --hash 1 --out".to_owned(),
    ];
    let before = place.read("games");
    for (number, writer) in writers.iter().enumerate() {
        run(&format!("{writer} {games}")).assert(2, &["would replace"]);
        assert_eq!(place.read("games"), before);
        let (own, next) = (place.word(&number.to_string()), &writers[(number + 1) % 3]);
        run(&format!("{writer} {own}")).assert(0, &[]);
        run(&format!("{writer} {own}")).assert(0, &[]);
        run(&format!("{next} {own}")).assert(2, &["would replace"]);
    }
}

#[test]
fn an_error_that_quotes_a_file_cannot_steer_the_terminal() {
    let place = Place::new();
    fs::write(place.path("games"), sample_games().replace("adjudicated", "\\u001b[2J")).unwrap();
    run(&format!("report {}", place.word("games"))).assert(2, &["\u{fffd}[2J"]);
}
