//! `gobeta starter --ci`: its script, in a git repository of its own.

use std::fs;

use super::starters::{RELAXED, shell};
use crate::common::Ran;
use crate::common::samples::{run, tool, word};

const EVALUATE: &str = "    return lead(position);\n}\n\n// The rules";

/// The starter's `evaluate`, with this much for each unclaimed bean on the mover's side.
fn hoarding(source: &str, weight: f64) -> String {
    let code = format!(
        "double sum = lead(position);
         for (int hole = 0; hole < HOLES; hole++) {{
             int sign = hole / SIDE == position->mover ? 1 : -1;
             if (!position->claimed[hole]) sum += {weight} * sign * position->beans[hole];
         }}
         return sum; }}\n// The rules"
    );
    assert!(source.contains(EVALUATE));
    source.replace(EVALUATE, &code)
}

#[test]
fn the_script_passes_a_better_bot_and_fails_a_worse_one_and_a_wrong_rule() {
    let Some(cc) = tool("GOBETA_CC", &["cc"]) else { return };
    let root = tempfile::tempdir().unwrap();
    let folder = &root.path().join("my bot");
    run(&["starter", "c", word(folder), "--ci"]).assert(0, &["sh ci.sh"]);
    let read = |name: &str| fs::read_to_string(folder.join(name)).unwrap();
    assert!(read(".github/workflows/bot.yml").contains("- run: sh ci.sh\n"));
    let script = read("ci.sh").replace(" compliance --", &format!(" compliance {RELAXED} --"));
    fs::write(folder.join("ci.sh"), script.replace("cc -O2", &format!("{} -O2", word(&cc))))
        .unwrap();
    let (source, summary) = (read("bot.c"), root.path().join("summary"));
    let ci = |source: String, before: &str| {
        fs::write(folder.join("bot.c"), source).unwrap();
        let git = "export GIT_CONFIG_GLOBAL=/dev/null; unset GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE
            commit() { git -c user.name=a -c user.email=a@example.com commit -qam change; }";
        shell(
            folder,
            &format!("{git}\n{before}\nGITHUB_STEP_SUMMARY='{}' sh ci.sh", word(&summary)),
        )
    };
    ci(source.clone(), "git init -q ..; git add .; commit").assert(0, &["No earlier commit"]);
    ci(hoarding(&source, 0.1), "commit").assert(0, &["H1 accepted"]);
    ci(hoarding(&source, -0.1), "").assert(1, &["H0 accepted", "gobeta analyse"]);
    assert!(read("ci-results/4-match.xml").contains("<failure message="));
    assert!(source.contains("== 4"));
    ci(source.replace("== 4", "== 5"), "").assert(1, &["not fit to enter"]);
    let summary = fs::read_to_string(summary).unwrap();
    let verdicts =
        Vec::from_iter(summary.lines().filter_map(|line| line.strip_prefix("### ")?.get(..1)));
    assert_eq!(verdicts.concat(), "PPP PPPP PPPF F".replace(' ', ""), "{summary}");
}

/// A starter in a new repository, whose `gobeta` only prints its arguments and the old bot's mark.
struct Repository {
    root: tempfile::TempDir,
}

impl Repository {
    fn new(language: &str) -> Repository {
        let root = tempfile::tempdir().unwrap();
        run(&["starter", language, word(&root.path().join("mine")), "--ci"]).assert(0, &[]);
        let repository = Repository { root };
        let stand_in = r#"for word; do case $word in dir=*) echo "against $(cat "${word#dir=}/mark")";; esac; done"#;
        fs::write(repository.root.path().join("stand-in"), format!("#!/bin/sh\n{stand_in}\n"))
            .unwrap();
        let start =
            "mkdir ../bin; install ../stand-in ../bin/gobeta; git init -q -b main; commit first";
        repository.run(start).assert(0, &[]);
        repository
    }

    /// In the script, `commit MARK` commits everything, and `runner` goes to a fresh clone.
    fn run(&self, script: &str) -> Ran {
        let preamble = r#"export GIT_CONFIG_GLOBAL=/dev/null PATH="$PWD/../bin:$PATH"
            unset GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE GITHUB_EVENT_NAME GITHUB_STEP_SUMMARY BEFORE
            export GIT_AUTHOR_NAME=a GIT_AUTHOR_EMAIL=a@example.com DEFAULT_BRANCH=main
            export GIT_COMMITTER_NAME=a GIT_COMMITTER_EMAIL=a@example.com
            commit() { echo "$1" > mark; git add .; git commit -qm "$1"; }
            runner() { rm -rf ../runner; git clone -q "file://$PWD" ../runner; cd ../runner; }"#;
        shell(&self.root.path().join("mine"), &format!("{preamble}\n{script}"))
    }
}

#[test]
fn a_push_is_tested_against_what_was_there_before_it() {
    let Some(_) = tool("GOBETA_PYTHON", &["python3"]) else { return };
    let repository = Repository::new("python");
    let zeros = "0".repeat(40);
    for (script, said) in [
        ("commit a; commit b; runner; BEFORE=$(git rev-parse HEAD~2)", "against first"),
        (&format!("runner; BEFORE={zeros}"), "nothing to test it against"),
        (&format!("git checkout -qb new; commit c; commit d; runner; BEFORE={zeros}"), "against b"),
        // A forced push, after which the old commit is gone.
        ("runner; BEFORE=1234567890123456789012345678901234567890", "against b"),
        (
            "runner; git checkout -q main; BEFORE=$(git rev-parse HEAD^)
             git merge -q --no-ff -m merged new; export GITHUB_EVENT_NAME=pull_request",
            "against b",
        ),
        (
            "cp bot.py ../good; echo '(' >> bot.py; commit broken; BEFORE=$(git rev-parse HEAD)
             cp ../good bot.py; commit mended; runner",
            "against d",
        ),
    ] {
        repository.run(&format!("{script}\nexport BEFORE; sh ci.sh")).assert(0, &[said]);
    }
}

#[test]
fn a_build_is_not_committed_and_one_that_was_is_not_tested() {
    for (language, variable, program, source, output) in [
        ("c", "GOBETA_CC", "cc", "bot.c", "bot"),
        ("cpp", "GOBETA_CXX", "c++", "bot.cpp", "bot"),
        ("java", "GOBETA_JAVAC", "javac", "Bot.java", "classes"),
        ("rust", "CARGO", "cargo", "src/main.rs", "target"),
    ] {
        let Some(_) = tool(variable, &[program]) else { continue };
        let repository = Repository::new(language);
        let ignored = format!("sh ci.sh; test -e {output}; git check-ignore {output}");
        repository.run(&ignored).assert(0, &[]);
        let broken =
            format!("git add -f {output}; echo 'no code' >> {source}; commit broken; runner");
        let ran = repository.run(&format!("{broken}; touch -t 200001010000 {source}; sh ci.sh"));
        assert!(ran.code != Some(0) && ran.stderr.contains("no code"), "{ran:?}");
        assert!(!ran.stdout.contains("== 1-compliance"), "{ran:?}");
    }
}
