//! What is published holds no secret, follows its standard, and replaces nothing of the user's.

use serde_json::json;

use super::*;

const EVENT: &str = "fixtures/matches/event";

/// The sample match in `out`, with each change made to its settings and to each forfeit.
fn sample_with(place: &Place, engine: Value, fault: Value) {
    let merge = |into: &mut Value, from: &Value| {
        from.as_object().unwrap().iter().for_each(|(key, value)| into[key] = value.clone());
    };
    place.copy_sample();
    let mut manifest: Value = serde_json::from_str(&place.read("out/match.json")).unwrap();
    merge(&mut manifest["settings"]["engines"][0], &engine);
    place.write("out/match.json", manifest.to_string());
    let mut games = place.games();
    games.iter_mut().filter_map(|game| game.get_mut("fault")).for_each(|it| merge(it, &fault));
    place.write("out/games.jsonl", String::from_iter(games.iter().map(|it| format!("{it}\n"))));
}

/// A page, with its replays unpacked.
fn unpacked(page: &str) -> String {
    use base64::Engine;
    let blocks = page.split("class=\"packed\">").skip(1).map(|rest| {
        let packed = base64::prelude::BASE64_STANDARD.decode(rest.split('<').next().unwrap());
        String::from_utf8(miniz_oxide::inflate::decompress_to_vec_zlib(&packed.unwrap()).unwrap())
    });
    String::from_iter(blocks.map(Result::unwrap)) + page
}

#[test]
fn only_a_private_page_or_pgn_has_what_could_be_secret() {
    let place = Place::new();
    let options =
        json!({ "Key": "secret1", "Pin": "12345678901234", "Hash": "4321", "On": "true" });
    let fault = json!({
        "detail": "cannot start '/home/secret2': not found",
        "traffic": ["> setoption name Key value secret3"],
        "stderr": ["TOKEN=secret4"],
    });
    sample_with(&place, json!({ "options": options, "command": "/secret5/bot" }), fault);
    let flags = format!("--html {} --pgn {}", place.word("page"), place.word("pgn"));
    let secrets = ["secret1", "secret2", "secret3", "secret4", "secret5", "12345678901234"];
    for is_private in [false, true] {
        place.report(&(flags.clone() + if is_private { " --private" } else { "" })).assert(0, &[]);
        let (page, pgn) = (unpacked(&place.read("page")), place.read("pgn").replace('\n', " "));
        for text in secrets.into_iter().chain(["This page is private"]) {
            assert_eq!(page.contains(text), is_private, "{text}");
        }
        assert_eq!(pgn.contains("secret"), is_private);
        assert!(page.contains("cannot start") && pgn.contains("forfeits: cannot start"));
    }
}

#[test]
fn the_pgn_is_in_export_format() {
    let place = Place::new();
    place.play(&format!("{PAIR} --games 2")).assert(0, &[]);
    let why = quoted(&format!("{} {}", "x".repeat(200), "[a \"b\"] %c ".repeat(40)));
    run(&format!("overrule {} --game 1 --result draw --why {why}", place.word("out")))
        .assert(0, &[]);
    let pgn = place.read("out/games.pgn");
    let sections = Vec::from_iter(pgn.split_terminator("\n\n"));
    assert_eq!(sections.len(), 4);
    for game in sections.chunks(2) {
        let tags = Vec::from_iter(game[0].lines().map(|it| it[1..].split(' ').next().unwrap()));
        assert_eq!(tags[..7], ["Event", "Site", "Date", "Round", "White", "Black", "Result"]);
        assert!(tags[7..].is_sorted() && !tags.contains(&"FEN"), "{tags:?}");
        assert!(game[0].contains("[TimeControl \"-\"]"));
        assert!(game[1].starts_with("1. ") && game[1].contains("} 1... "), "{pgn}");
        for line in game[1].lines() {
            assert!(
                line.len() < 80 && line.trim() == line && !line.starts_with(['[', '%']),
                "{line}"
            );
        }
    }
}

#[test]
fn the_time_control_is_in_the_standards_form_or_unknown() {
    for (clock, standard, exact) in [
        ("40/60", "40/60", None),
        ("60+1", "60+1", None),
        ("hg30", "*30", None),
        ("10+0.1", "?", Some("10+0.1")),
    ] {
        let place = Place::new();
        place.copy_sample();
        let manifest = place.read("out/match.json");
        place.write(
            "out/match.json",
            manifest.replace("\"clock\": null", &format!("\"clock\": \"{clock}\"")),
        );
        place.report(&format!("--pgn {}", place.word("pgn"))).assert(0, &[]);
        let pgn = place.read("pgn");
        let tag =
            |name| pgn.split_once(&format!("[{name} \"")).and_then(|it| it.1.split('"').next());
        assert_eq!((tag("TimeControl"), tag("WhiteTimeControl")), (Some(standard), exact));
    }
}

#[test]
fn pgn_and_csv_from_the_first_release_are_replaced() {
    for (flag, old) in [
        ("--pgn", format!("{SAMPLE}/games.pgn")),
        ("--pgn", format!("{EVENT}/games.pgn")),
        ("--csv", "fixtures/reports/v1/standings.csv".into()),
        ("--crosstable-csv", "fixtures/reports/v1/crosstable.csv".into()),
    ] {
        let old = fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join(old)).unwrap();
        let place = Place::new();
        run(&format!("report {EVENT} {flag} {}", place.write("old", old))).assert(0, &[]);
    }
}

#[test]
fn a_file_that_a_person_has_changed_is_kept() {
    let openings = "openings 2 --depth 1 --within 54 --hash 1 --out".to_owned();
    let suite = format!("make-suite {SAMPLE} --positions 4 --nodes 2000 --out");
    let report = |flag| format!("report {SAMPLE} {flag}");
    let without_last_line =
        |text: &str| text.trim_end().rsplit_once('\n').unwrap().0.to_owned() + "\n";
    type Edit = fn(&str) -> String;
    let edits: [(String, Edit); 7] = [
        (openings, without_last_line),
        (suite, without_last_line),
        (report("--csv"), |text| text.replace('\n', ",prize\n")),
        (report("--crosstable-csv"), |text| text.replace('\n', ",7\n")),
        (report("--pgn"), |text| text.replacen(" 2. ", " {A fine move} 2. ", 1)),
        (report("--pgn"), |text| text.to_owned() + "[Event \"Mine\"]\n\n1. e4 *\n\n"),
        (report("--html"), |text| text.replace("</body>", "<p>Thanks</p></body>")),
    ];
    for (writer, edit) in edits {
        let place = Place::new();
        for _ in 0..2 {
            run(&format!("{writer} {}", place.word("own"))).assert(0, &[]);
        }
        // Changed where it lies, and saved as a new file.
        let edited = edit(&place.read("own"));
        for name in ["own", "copy"] {
            run(&format!("{writer} {}", place.write(name, &edited))).assert(2, &["would replace"]);
            assert_eq!(place.read(name), edited);
        }
    }
}

#[cfg(unix)]
#[test]
fn the_page_shows_the_options_that_an_engine_was_sent_as_their_types_allow() {
    let place = Place::new();
    let pin = "echo option name Pin type string default none";
    let other = mock(&["<option name Skill*", pin, ">setoption name Pin*", ""]);
    let words = format!("--engine {other} option.Pin=4321 --engine gobeta --option Skill=7");
    let words = format!("{words} --depth 1 --games 2 --html {}", place.word("page"));
    place.play(&words).assert(0, &[]);
    let page = place.read("page");
    assert!(page.contains(r#"{"Pin":"(hidden)"}"#) && page.contains(r#"{"Skill":"7"}"#));
}
