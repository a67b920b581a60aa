use std::fs;
use std::path::Path;

use crate::common::{Ran, gobeta};

fn train(dir: &Path, flags: &[&str]) -> Ran {
    Ran::of(gobeta().args(["train", "--scale", "0.0001", "--out"]).arg(dir).args(flags))
}

fn net(dir: &Path) -> Vec<u8> {
    fs::read(dir.join("gobeta.net")).unwrap()
}

#[test]
fn a_killed_run_resumes_to_the_same_net_on_any_threads_and_damage_is_refused() {
    let [whole, broken] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let (whole, dir) = (whole.path(), broken.path());
    train(whole, &[]).assert(0, &["generation 1 of 3", "generation 3 of 3"]);
    assert!(net(whole).starts_with(b"gobeta net 4\n"));

    // Games that cannot be read end the run where a kill might: after the second net.
    let restore = |name: &str| fs::copy(whole.join(name), dir.join(name)).unwrap();
    restore("run.txt");
    restore("002-05.games");
    fs::write(dir.join("003-17.games"), "short").unwrap();
    train(dir, &["--threads", "1"]).assert(2, &["generation 2 of 3", "003-17.games is missing"]);
    restore("003-17.games");
    let resumed = train(dir, &[]);
    resumed.assert(0, &["generation 3 of 3"]);
    assert!(!resumed.stderr.contains("generation 2 of") && net(dir) == net(whole));

    train(dir, &["--seed", "2"]).assert(2, &["another run"]);
    fs::write(dir.join("003.net"), "gobeta net 4\nshort").unwrap();
    train(dir, &[]).assert(2, &["003.net is not a net"]);
}

#[test]
fn the_book_has_a_row_for_each_pick_under_each_rule() {
    let ran = Ran::of(gobeta().args(["book", "--nodes", "50"]));
    ran.assert(0, &["gobeta book 1\n", "\npassing 9"]);
    let rows = ran.stdout.lines().skip(1).filter(|line| !line.starts_with('#'));
    assert!(rows.map(|row| row.split_whitespace().count()).eq([11; 27]));
}

#[test]
fn a_stored_run_of_each_old_format_goes_on_from_its_last_net_and_keeps_its_files() {
    let runs = [
        ("training/run.txt", ""),
        ("nets/run-2.txt", "--from fixtures/training/01.net"),
        ("nets/run-3.txt", "--from fixtures/nets/v1.net --exclude fixtures/nets/test-openings.txt"),
    ];
    let nets = runs.map(|(sample, flags)| {
        let (folder, flags) =
            (tempfile::tempdir().unwrap(), Vec::from_iter(flags.split_whitespace()));
        let (dir, names) = (folder.path(), ["run.txt", "01.net", "01-0000.games"]);
        let old = [sample, "training/01.net", "training/01-0000.games"]
            .map(|path| fs::read(format!("fixtures/{path}")).unwrap());
        names.iter().zip(&old).for_each(|(name, bytes)| fs::write(dir.join(name), bytes).unwrap());
        train(dir, &["--from", "fixtures/nets/v2.net"]).assert(2, &["another run"]);
        train(dir, &flags).assert(0, &["generation 1 of 1"]);
        assert!(names.map(|name| fs::read(dir.join(name)).unwrap()) == old);
        net(dir)
    });
    // Both went on from `01.net`, which only the second one named.
    assert!(nets[0] == nets[1] && nets[2].starts_with(b"gobeta net 4\n"));
}

#[test]
fn a_folder_that_another_run_trains_in_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let lock = fs::File::create(folder.path().join(".lock")).unwrap();
    lock.lock().unwrap();
    train(folder.path(), &[]).assert(2, &["in use by another run"]);
}

#[test]
fn a_run_from_a_net_keeps_to_that_net_and_its_excluded_openings() {
    let folder = tempfile::tempdir().unwrap();
    let dir = folder.path();
    let from = |net: &str, exclude: &str| {
        train(dir, &["--from", &format!("fixtures/nets/{net}.net"), "--exclude", exclude])
    };
    let (openings, pick) = ("fixtures/nets/test-openings.txt", dir.join("pick.txt"));
    from("v3", "README.md").assert(2, &["README.md:"]);
    fs::write(&pick, "3\n").unwrap();
    from("v3", pick.to_str().unwrap()).assert(2, &["first board"]);
    fs::copy("fixtures/nets/run-4.txt", dir.join("run.txt")).unwrap();
    from("v3", openings).assert(0, &["generation 1 of 1"]);
    from("v1", openings).assert(2, &["another run"]);
    train(dir, &["--from", "fixtures/nets/v3.net"]).assert(2, &["another run"]);
}

#[test]
fn the_chances_are_fitted_to_a_match_and_checked_in_bins() {
    let ran = Ran::of(gobeta().args(["train-wdl", "fixtures/matches/v1"]));
    ran.assert(0, &["scores fit scale: [", "win  0 to  10%", "win 90 to 100%"]);
}
