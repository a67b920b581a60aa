//! Who is found in `entries`, and with which files.

use std::fs;
use std::io::{Cursor, Write};

use super::entrant::Submitter;
use crate::referee::contest::entries::refusal::Setback;
use crate::referee::languages::LanguageTable;

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Each entrant's name, and his files with what they hold.
fn entrants(files: &[(&str, &[u8])]) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join("entries").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    let mut lines = Vec::new();
    for entrant in Submitter::all(folder.path(), None).unwrap() {
        let found = match entrant.files(&LanguageTable::default()) {
            Ok(files) => {
                let each = files.paths().map(|path| format!("{path}={}", files.text(path)));
                Vec::from_iter(each).join(" ")
            }
            Err(Setback::Refused(refusal)) => format!("left out: {}", refusal.reason),
            Err(Setback::Waiting(reason)) => format!("waiting: {reason}"),
        };
        lines.push(format!("{}: {found}", entrant.name));
    }
    lines
}

/// A download reads the same as a zip, as a folder, and unpacked straight into `entries`.
#[track_caller]
fn check_download(files: &[(&str, &[u8])], expected: &[&str]) {
    assert_eq!(entrants(files), expected);
    assert_eq!(entrants(&[("download.zip", &zip(files))]), expected);
    let paths = Vec::from_iter(files.iter().map(|(name, _)| format!("download/{name}")));
    let inside = Vec::from_iter(paths.iter().zip(files).map(|(path, file)| (&**path, file.1)));
    assert_eq!(entrants(&inside), expected);
}

#[test]
fn moodle_gives_an_entrant_for_each_student() {
    let code = zip(&[("hw3/bot.py", b"a")]);
    check_download(
        &[
            ("Ada A_11_assignsubmission_file/hw3.zip", &code),
            ("Ada A_11_assignsubmission_file/report.pdf", b""),
            ("Ada A_11_assignsubmission_onlinetext/onlinetext.html", b""),
            ("Bo B_12_assignsubmission_file_/bot.c", b"b"),
            ("Bo B_13_assignsubmission_file_bot.py", b"c"),
            ("Bo B_13_assignsubmission_file_net.bin", b"d"),
        ],
        &["Ada A: bot.py=a", "Bo B 12: bot.c=b", "Bo B 13: bot.py=c net.bin=d"],
    );
}

#[test]
fn canvas_gives_each_student_his_latest_files_under_their_own_names() {
    check_download(
        &[
            ("alderada_34_900_bot.py", b"old"),
            ("alderada_LATE_34_1000_bot-1.py", b"net-2"),
            ("alderada_LATE_34_1001_net-2.bin", b"n"),
            ("alderada_LATE_34_1002_book-3.txt", b"b"),
            ("birchbo_35_950_mine.zip", &zip(&[("bot.c", b"old")])),
            ("birchbo_35_951_mine-1.zip", &zip(&[("bot.c", b"new")])),
        ],
        &["alderada: book.txt=b bot.py=net-2 net-2.bin=n", "birchbo: bot.c=new"],
    );
}

#[test]
fn gradescope_gives_each_submitter_his_latest_submission() {
    let metadata = "---\nsubmission_9:\n  :submitters:\n  - :name: Ada A\n    :sid: '1'\n    \
        :email: a@example.org\n  :results:\n    tests:\n    - name: x\n      output: |\n        \
        :name: No\nsubmission_10:\n  :submitters:\n  - :name: Ada A\n    :sid:\n    :email: \
        a@example.org\n  - :name: \"Bo \\xC5\"\n    :email: b@example.org\n";
    check_download(
        &[
            ("submission_metadata.yml", metadata.as_bytes()),
            ("submission_9/old.py", b"old"),
            ("submission_10/bot.py", b"new"),
        ],
        &["Ada A: bot.py=new", "Bo Å: bot.py=new"],
    );
}

#[test]
fn github_classroom_gives_an_entrant_for_each_repository() {
    let files: [(&str, &[u8]); 3] = [
        ("hw-3-submissions/hw-3-ada-a/bot.py", b"a"),
        ("hw-3-submissions/hw-3-ada-a/.git/HEAD", b""),
        ("hw-3-submissions/hw-3-bo/bot.c", b"b"),
    ];
    check_download(&files, &["ada-a: bot.py=a", "bo: bot.c=b"]);
}

#[test]
fn litter_is_dropped_but_not_from_a_crate_that_cargo_checks() {
    let found = entrants(&[
        ("a.py", b"a"),
        ("a.py~", b""),
        ("a.pdf", b""),
        ("#a.py#", b""),
        ("b/bot.py", b"b"),
        ("b/bot.py.bak", b""),
        ("b/env/pyvenv.cfg", b""),
        ("b/env/lib/x.py", b""),
        ("b/vendor/c/.cargo-checksum.json", b""),
        ("b/vendor/c/Cargo.toml.orig", b""),
    ]);
    let b = "b: bot.py=b vendor/c/.cargo-checksum.json= vendor/c/Cargo.toml.orig=";
    assert_eq!(found, ["a: a.py=a", b]);
}

#[test]
fn two_things_with_one_name_wait_unless_they_are_copies() {
    let packed = zip(&[("x/bot.py", b"a")]);
    let found =
        entrants(&[("a/bot.py", b"a"), ("a.zip", &packed), ("b/bot.py", b"b"), ("b.zip", &packed)]);
    assert_eq!(found, ["a: bot.py=a", "b: waiting: it could be b or b.zip; keep only one"]);
}

#[test]
fn long_names_stay_distinct() {
    let [first, second] = ["a", "b"].map(|end| format!("{}{end}.py", "x".repeat(70)));
    let found = entrants(&[(&first, b""), (&second, b"")]);
    assert!(found.len() == 2 && found.iter().all(|line| line.find(':') == Some(60)), "{found:?}");
}

#[test]
fn the_students_of_a_download_that_is_half_copied_wait_and_do_not_withdraw() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("entries")).unwrap();
    let whole = zip(&[("ada_1_10_bot.py", b"a"), ("bo_2_11_bot.py", b"b")]);
    let half = &whole[..whole.len() / 2];
    for (bytes, is_whole) in [(&whole[..], true), (half, false), (half, false), (&whole, true)] {
        fs::write(folder.path().join("entries/class.zip"), bytes).unwrap();
        let entrants = Submitter::all(folder.path(), None).unwrap();
        assert_eq!(Vec::from_iter(entrants.iter().map(|it| &it.name)), ["ada", "bo"]);
        let files = entrants[0].files(&LanguageTable::default());
        assert_eq!(matches!(files, Err(Setback::Waiting(_))), !is_whole);
    }
}
