use std::fs;
use std::path::Path;

use crate::common::{Ran, gobeta};

fn train(dir: &Path, flags: &[&str]) -> Ran {
    Ran::of(gobeta().args(["train", "--scale", "0.0001", "--out"]).arg(dir).args(flags))
}

#[test]
fn a_resumed_run_makes_the_same_nets_and_damage_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let dir = folder.path();
    let nets = || ["uncounted.net", "owner.net"].map(|name| fs::read(dir.join(name)).unwrap());
    train(dir, &[]).assert(0, &["generation 1 of"]);
    let first = nets();
    assert_ne!(first[0], first[1]);

    for name in ["07.net", "07-0000.games", "owner.net"] {
        fs::remove_file(dir.join(name)).unwrap();
    }
    let resumed = train(dir, &["--threads", "1"]);
    resumed.assert(0, &["generation 7 of"]);
    assert!(!resumed.stderr.contains("generation 1 of"));
    assert!(nets() == first);

    train(dir, &["--seed", "2"]).assert(2, &["another run"]);
    fs::write(dir.join("03.net"), "gobeta net 1\nshort").unwrap();
    train(dir, &[]).assert(2, &["03.net is not a net"]);
}

#[test]
fn the_book_has_a_row_for_each_pick_under_each_net() {
    let ran = Ran::of(gobeta().args(["book", "--nodes", "50"]));
    ran.assert(0, &["gobeta book 1\n", "\npassing 9"]);
    let rows = ran.stdout.lines().skip(1).filter(|line| !line.starts_with('#'));
    assert!(rows.map(|row| row.split_whitespace().count()).eq([11; 27]));
}

#[test]
fn a_stored_run_of_format_1_resumes() {
    let folder = tempfile::tempdir().unwrap();
    for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/training")).unwrap() {
        let file = file.unwrap();
        fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    let ran = train(folder.path(), &[]);
    ran.assert(0, &["generation 2 of"]);
    assert!(!ran.stderr.contains("generation 1 of"));
}

#[test]
fn a_net_for_passing_starts_from_another_and_names_its_rule() {
    let folder = tempfile::tempdir().unwrap();
    let (dir, from) = (folder.path(), ["--from", "fixtures/training/01.net"]);
    train(dir, &["--passing"]).assert(2, &["give --from"]);
    train(dir, &[from[0], from[1], "--passing"]).assert(0, &["generation 3 of 3"]);
    assert!(fs::read(dir.join("passing.net")).unwrap().starts_with(b"gobeta net 3 passing\n"));
    train(dir, &from).assert(2, &["another run"]);
    fs::write(dir.join("run.txt"), include_str!("../../fixtures/nets/run-2.txt")).unwrap();
    train(dir, &[from[0], from[1], "--passing"]).assert(0, &[]);
}

#[test]
fn a_folder_that_another_run_trains_in_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let lock = fs::File::create(folder.path().join(".lock")).unwrap();
    lock.lock().unwrap();
    train(folder.path(), &[]).assert(2, &["in use by another run"]);
}

#[test]
fn a_refined_net_has_phases_and_does_not_depend_on_threads() {
    let folder = tempfile::tempdir().unwrap();
    let dir = folder.path();
    let refine = |more: &str| {
        let flags = format!("--refine --from fixtures/nets/v1.net {more}");
        train(dir, &Vec::from_iter(flags.split_whitespace()))
    };
    let exclude = "--exclude fixtures/nets/test-openings.txt";
    train(dir, &["--refine"]).assert(2, &["--from"]);
    refine("--exclude README.md").assert(2, &["README.md:"]);
    fs::write(dir.join("pick.txt"), "3\n").unwrap();
    refine(&format!("--exclude {}", dir.join("pick.txt").display())).assert(2, &["first board"]);
    refine(exclude).assert(0, &["phase 1", "phase 3"]);
    assert_eq!(
        fs::read_to_string(dir.join("run.txt")).unwrap(),
        include_str!("../../fixtures/nets/run-3.txt")
    );
    let net = fs::read(dir.join("uncounted.net")).unwrap();
    assert!(net.starts_with(b"gobeta net 3\n"));

    for name in ["07.net", "07-0000.games"] {
        fs::remove_file(dir.join(name)).unwrap();
    }
    let seventh = || fs::read(dir.join("07.net"));
    refine(&format!("{exclude} --threads 1")).assert(0, &["generation 7 of"]);
    let alone = seventh().unwrap();
    fs::remove_file(dir.join("07.net")).unwrap();
    refine(exclude).assert(0, &["generation 7 of"]);
    assert!(seventh().unwrap() == alone);
    refine("").assert(2, &["another run"]);
}

#[test]
fn the_chances_are_fitted_to_a_match_and_checked_in_bins() {
    let ran = Ran::of(gobeta().args(["train-wdl", "fixtures/matches/v1"]));
    ran.assert(0, &["scores fit scale: [", "win  0 to  10%", "win 90 to 100%"]);
}
