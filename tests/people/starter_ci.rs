//! `gobeta starter --ci`: its script, in a git repository of its own.

use std::fs;

use crate::starters::{RELAXED, shell};
use crate::{run, tool, word};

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
