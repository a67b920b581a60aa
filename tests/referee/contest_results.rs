//! What a contest publishes, and what stands when it is run again.

use super::sandbox::BOT;
use super::*;

/// Crashes in any game, but not in a trial, whose positions have no claim as large as the ending's.
const FRAGILE: &str = "position) case $r in *,2?\\**/2?\\**) echo ouch >&2; exit 7;; esac;; go)";
const ENDING: &str = "0,2,0,21*,0,1,1,1,0/21*,0,2,0,0,1,1,0,3 p1 43";

impl Place {
    fn with_entrants(names: &[&str]) -> Place {
        let place = Place::new();
        for name in names {
            place.enter(name, &format!("{BOT} # {name}"));
        }
        place
    }

    /// Every game is one short ending.
    fn short_contest(&self, flags: &str) -> Ran {
        self.contest(&format!("--trust --openings {} {flags}", self.write("ending", ENDING)))
    }

    fn bare_contest(&self, flags: &str) -> Ran {
        run(&format!("contest {} {flags}", self.word("cup")))
    }

    fn results(&self) -> Value {
        json(&run(&format!("report {} --json", self.word("cup"))))
    }
}

#[test]
fn references_mark_everyone_in_each_format_and_take_no_place() {
    for format in ["round-robin", "swiss", "knockout", "ladder"] {
        let place = Place::with_entrants(&["ada", "bob", "cy"]);
        place.short_contest(&format!("--format {format} --references 0,20")).assert(0, &[]);
        let results = place.results();
        let rows = results["standings"].as_array().unwrap();
        assert_eq!(rows.len(), 3, "{format}");
        for row in rows {
            assert_eq!([&row["marks"][0]["games"], &row["marks"][1]["games"]], [2, 2], "{format}");
        }
        assert!(!results["stages"].to_string().contains("Skill"), "{format}");
    }
}

#[test]
fn a_bare_run_goes_on_as_the_contest_began_and_another_gobeta_replays_nothing() {
    let place = Place::with_entrants(&["ada", "bob"]);
    place.short_contest("--references 0 --title Cup").assert(0, &["Games: 6 of 6"]);
    let games = place.read("cup/games.jsonl");
    let moved = place.word("moved");
    shell(&format!(
        "cp {GOBETA} {moved}; echo >> {moved}; cd /; {moved} contest {}",
        place.word("cup")
    ))
    .assert(0, &["Cup\n", "Games: 6 of 6", "no sandbox"]);
    place.bare_contest("--budget 1h").assert(0, &["Games: 6 of 6"]);
    assert_eq!(place.read("cup/games.jsonl"), games);

    place.enter("cy", BOT);
    place.bare_contest("").assert(0, &["Games: 12 of 12"]);
    place.write("cup/contest.toml", "games = 4");
    place.bare_contest("").assert(0, &["Games: 24 of 24"]);
    place.bare_contest("--depth 2").assert(2, &["depth"]);
    place.bare_contest("").assert(0, &["Games: 24 of 24"]);
}

#[test]
fn half_of_the_pairs_begin_with_the_race_on_a_board_of_their_own() {
    let place = Place::with_entrants(&["ada", "bob", "cy", "dee"]);
    place.bare_contest("--trust --depth 1").assert(0, &[]);
    let starts = place.records().into_iter().map(|game| game["fen"].as_str().unwrap().to_owned());
    let races = Vec::from_iter(starts.filter(|start| start.contains("race")));
    assert_eq!((races.len(), std::collections::BTreeSet::from_iter(&races).len()), (12, 6));
}

#[test]
fn a_muddle_costs_nobody_a_tie_and_what_comes_after_the_final_changes_nothing() {
    let place = Place::with_entrants(&["ada", "bob", "cy", "dee"]);
    place.put("ada.py", "print()");
    place.short_contest("--format knockout").assert(3, &["Waiting for the manager: ada"]);
    fs::remove_file(place.path("cup/entries/ada.py")).unwrap();
    place.bare_contest("").assert(0, &["won the final"]);
    assert!(!place.read("cup/match.json").contains("absent"));

    let standings = place.read("cup/public/standings.csv");
    place.enter("ada", "exit 1");
    place.enter("bob", BOT);
    place.bare_contest("").assert(0, &["won the final"]);
    assert_eq!(place.read("cup/public/standings.csv"), standings);
}

#[test]
fn feedback_is_of_the_present_version_and_follows_removals_and_rulings() {
    let place = Place::with_entrants(&["ada", "bob", "cy"]);
    place.enter("dee", &BOT.replace("go)", FRAGILE));
    place.short_contest("--format ladder").assert(0, &[]);
    place.assert_has("feedback/dee.txt", &["ouch"]);
    place.enter("dee", BOT);
    fs::remove_dir_all(place.path("cup/entries/cy")).unwrap();
    place.write("cup/feedback/notes.txt", "Mine");
    place.bare_contest("").assert(0, &[]);
    assert!(!place.read("cup/feedback/dee.txt").contains("ouch"));
    assert!(place.read("cup/feedback/cy.txt").starts_with("cy is withdrawn"));
    assert_eq!(place.read("cup/feedback/notes.txt"), "Mine");

    let overrule = |flags: &str| run(&format!("overrule {} {flags}", place.word("cup")));
    overrule("--disqualify zed --why Copied").assert(2, &["no entrant called 'zed'"]);
    overrule("--disqualify ada --why Copied").assert(0, &[]);
    place.assert_has("feedback/ada.txt", &["disqualified: Copied"]);
    place.assert_has("public/index.html", &["Copied"]);
    assert!(place.read("cup/public/standings.csv").contains("\n,ada,"));
    overrule("--reinstate ada --why 'A mistake'").assert(0, &[]);
    assert!(!place.read("cup/feedback/ada.txt").contains("disqualified"));
}

#[test]
fn a_ladder_that_waits_has_no_winner_and_publishes_a_ruling() {
    let place = Place::with_entrants(&["ada", "bob"]);
    let words = format!("contest {} --watch --trust --games 2 --depth 1", place.word("cup"));
    let mut watch = command(&words);
    watch.stdout(std::process::Stdio::null()).stderr(fs::File::create(place.path("said")).unwrap());
    let mut watch = watch.spawn().unwrap();
    wait_until(|| place.read("said").contains("Waiting for entries"));
    place.assert_has("public/index.html", &[r#""stage":"waiting""#, r#""isOver":false"#]);
    run(&format!("overrule {} --game 1 --result draw --why 'A backup ran'", place.word("cup")))
        .assert(0, &[]);
    wait_until(|| place.read("cup/feedback/ada.txt").contains("A backup ran"));
    run(&format!("stop {}", place.word("cup"))).assert(0, &[]);
    assert_eq!(common::exit_code(&mut watch), Some(130));
    place.assert_has("public/index.html", &[r#""stage":"ended""#, "A backup ran"]);
}

#[test]
fn a_class_is_published_by_aliases_and_each_student_has_a_row_of_marks() {
    let place = Place::with_entrants(&["adalove", "stranger"]);
    place.enter("bobbie", BOT);
    place.enter("cyrill", BOT);
    place.enter("deedee", "exit 1");
    let roster = "name,alias\nadalove,Ant\nbobbie,Bee\ncyrill,Cat\ndeedee,Doe\nedward,Eel\n";
    place.write("cup/roster.csv", roster);
    place.short_contest("--format swiss --rounds 1").assert(3, &["stranger: waiting"]);
    place.write("cup/roster.csv", format!("{roster}stranger,Fox\n"));
    place.bare_contest("").assert(0, &[]);
    fs::remove_dir_all(place.path("cup/entries/stranger")).unwrap();
    place.write("cup/roster.csv", roster);
    place.enter("intruder", BOT);
    place.bare_contest("");

    for file in ["index.html", "standings.csv", "games.pgn"] {
        let text = place.read(&format!("cup/public/{file}"));
        assert!(text.contains("Ant"), "{file}");
        for name in ["adalove", "bobbie", "cyrill", "deedee", "stranger", "intruder"] {
            assert!(!text.contains(name), "{name} is in {file}");
        }
    }
    let marks = place.read("cup/marks.csv");
    let row = |start: &str| marks.lines().find(|line| line.starts_with(start)).expect(&marks);
    assert!(row("bobbie,Bee,bobbie,").ends_with(",,cyrill"), "{marks}");
    assert!(row("deedee,Doe,").contains("left out: "), "{marks}");
    assert!(row("edward,Eel,,").ends_with("nothing was sent,"), "{marks}");
    assert!(row(",,intruder,").contains("waiting: "), "{marks}");
}

#[test]
fn the_sample_of_todays_contest_is_reported_and_takes_a_ruling() {
    let place = Place::new();
    shell(&format!("cp -r fixtures/contest/class {}", place.word("cup"))).assert(0, &[]);
    run(&format!("report {}", place.word("cup")))
        .assert(0, &["Disqualified: cy: Copied", "vs Skill 0"]);
    run(&format!("overrule {} --reinstate cy --why Appeal", place.word("cup"))).assert(0, &[]);
    place.assert_has("public/standings.csv", &["Ant", "Cat"]);
    place.assert_has("marks.csv", &["ada,Ant,ada,"]);
    let games = place.read("cup/games.jsonl");
    place.bare_contest("").assert(0, &["Games: 12 of 12"]);
    assert_eq!(place.read("cup/games.jsonl"), games);
}

#[test]
fn a_stray_file_takes_no_seed_and_a_reference_is_no_head() {
    let place = Place::with_entrants(&["ada", "bob", "cy", "dee"]);
    place.write("cup/roster.csv", "name,alias\nada,Ant\nbob,Bee\ncy,Cat\ndee,Doe\n");
    place.put("example.py", "print()");
    place.short_contest("--format swiss").assert(3, &["Waiting for the manager: example"]);
    fs::remove_file(place.path("cup/entries/example.py")).unwrap();
    place.bare_contest("").assert(0, &["Games: 8 of 8"]);

    let place = Place::with_entrants(&["ada", "bob", "cy"]);
    place.short_contest("--format gauntlet --references 0").assert(0, &["Games: 10 of 10"]);
}

#[test]
fn neither_an_anchor_nor_a_reason_gives_a_name_away() {
    let place = Place::with_entrants(&["adalove", "bobbie"]);
    place.write("cup/roster.csv", "name,alias\nadalove,Ant\nbobbie,Bee\n");
    place.short_contest("--anchor adalove=1500").assert(0, &[]);
    let why = "--game 1 --result draw --why 'Adalove, not bobbies'";
    run(&format!("overrule {} {why}", place.word("cup"))).assert(0, &[]);
    place.assert_has("public/standings.csv", &[",Ant,1500,"]);
    place.assert_has("public/index.html", &["Ant, not bobbies"]);
    assert!(!place.read("cup/public/index.html").to_lowercase().contains("adalove"));
}

#[test]
fn a_withdrawal_is_published_even_if_it_leaves_one_entrant() {
    let place = Place::with_entrants(&["ada", "bob"]);
    place.short_contest("").assert(0, &[]);
    fs::remove_dir_all(place.path("cup/entries/ada")).unwrap();
    place.bare_contest("");
    assert!(!place.read("cup/public/standings.csv").contains("ada"));
    assert_eq!(place.results()["winner"], Value::Null);
}
