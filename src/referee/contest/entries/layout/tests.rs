//! Which file plays in the layouts that people use, and how it is built and started.

use super::find::find_recipe;
use crate::referee::contest::entries::files::Files;
use crate::referee::contest::entries::recipe::Recipe;
use crate::referee::languages::LanguageTable;

type Layout<'a> = &'a [(&'a str, &'a str)];

const PYTHON: &str = "def serve():\n    print('ugiok')\nif __name__ == '__main__':\n    serve()";
const PYTHON_PART: &str = "def serve():\n    print('ugiok')";
const C: &str = "int main() { puts(\"ugiok\"); }";
const RUST: &str = "fn main() { println!(\"ugiok\"); }";

fn files(layout: Layout) -> Files {
    Files(layout.iter().map(|(path, text)| (path.to_string(), text.as_bytes().to_vec())).collect())
}

fn recipe(layout: Layout) -> Recipe {
    find_recipe(&mut files(layout), &LanguageTable::default(), &|_| false).unwrap()
}

/// Checks the file that plays, the build, and the command with its folder and variables.
#[track_caller]
fn check(layout: Layout, main: &str, build: &str, start: &str) {
    let recipe = recipe(layout);
    let steps = Vec::from_iter(recipe.build.iter().map(ToString::to_string));
    let mut words = Vec::from_iter(recipe.env.iter().map(|(name, it)| format!("{name}={it}")));
    if !recipe.folder.is_empty() {
        words.insert(0, format!("cd {};", recipe.folder));
    }
    words.extend(recipe.command);
    let found = [recipe.main.unwrap(), steps.join("; ").replace('\'', ""), words.join(" ")];
    let mut start = start.to_owned();
    if cfg!(windows) && start.starts_with("java") {
        start = start.replace(':', ";");
    } else if start.contains("target/release/") {
        start += std::env::consts::EXE_SUFFIX;
    }
    assert_eq!(found, [main, build, &start]);
}

#[track_caller]
fn check_refused(layout: Layout, reason: &str) {
    let found = find_recipe(&mut files(layout), &LanguageTable::default(), &|_| true);
    assert_eq!(found.unwrap_err().reason, reason);
}

#[test]
fn the_script_that_nothing_imports_plays() {
    check(&[("a.py", "import b"), ("b.py", PYTHON_PART)], "a.py", "", "python3 a.py");
    check(&[("random.py", PYTHON)], "random.py", "", "python3 bot.py");
    let with_path = [("a.py", "sys.path.append('x')\nfrom b import serve"), ("x/b.py", PYTHON)];
    check(&with_path, "a.py", "", "PYTHONPATH=x python3 a.py");
    let tested = [("agent.py", PYTHON_PART), ("tests/test_agent.py", "import agent")];
    check(&tested, "agent.py", "", "python3 agent.py");
    let modules = [("a.js", "require('./lib')"), ("lib/index.js", "'ugiok'")];
    check(&modules, "a.js", "", "node a.js");
}

#[test]
fn a_trainer_a_referee_or_a_sparring_partner_does_not_play() {
    let trainer = "from player import search\nif __name__ == '__main__':\n    search()";
    check(&[("main.py", trainer), ("player.py", PYTHON)], "player.py", "", "python3 player.py");
    let referee = "import subprocess\n'ugiok'";
    for other in [("baselines/bot.py", PYTHON), ("random_bot.py", PYTHON), ("duel.py", referee)] {
        check(&[("agent.py", PYTHON), other], "agent.py", "", "python3 agent.py");
    }
    let starter = include_str!("../../../languages/bots/bot.py");
    check(&[("bot.py", starter), ("mine.py", PYTHON)], "mine.py", "", "python3 mine.py");
    check(&[("a.py", PYTHON), ("randombot.py", PYTHON)], "a.py", "", "python3 a.py");
    // A bot that is not finished fails its trial, and nobody plays in its place.
    check(&[("main.py", ""), ("baselines/bot.py", PYTHON)], "main.py", "", "python3 main.py");
    let launcher = [("main.py", "from bot import serve\nserve()"), ("bot.py", PYTHON)];
    check(&launcher, "main.py", "", "python3 main.py");
    let engine =
        "class E(Cmd):\n  def do_ugi():\n    'ugiok'\nif __name__ == '__main__':\n  E().cmdloop()";
    let with_model = [("main.py", "from e import E\nE(model).cmdloop()"), ("e.py", engine)];
    check(&with_model, "main.py", "", "python3 main.py");
}

#[test]
fn two_real_candidates_are_refused_unless_the_author_chooses() {
    check_refused(&[("a.py", PYTHON), ("b.py", PYTHON)], "it could be a.py or b.py");
    check_refused(&[("bot.py", PYTHON), ("main.py", PYTHON)], "it could be bot.py or main.py");
    check_refused(&[("a.py", PYTHON), ("x/bot.py", PYTHON)], "it could be a.py or x/bot.py");
    check_refused(&[("bot.c", C), ("bot.py", PYTHON)], "it could be bot.c or bot.py");
    check_refused(&[("a.c", ""), ("old/b.c", C)], "none of its own sources has a main");
    let chosen = [("a.py", PYTHON), ("b.py", PYTHON), ("entry.toml", "main = 'b.py'")];
    check(&chosen, "b.py", "", "python3 b.py");
}

#[test]
fn a_bot_starts_in_the_folder_from_which_its_paths_lead_to_its_data() {
    for (path, start) in [
        ("models/w.json", "python3 src/bot.py"),
        ("../models/w.json", "cd src/; python3 bot.py"),
        ("../models/{name}.json", "cd src/; python3 bot.py"),
    ] {
        let code = format!("open('{path}')\n{PYTHON}");
        check(&[("src/bot.py", &code), ("models/w.json", "")], "src/bot.py", "", start);
    }
}

#[test]
fn a_python_package_starts_as_its_manifest_or_its_imports_need() {
    let package = [("a/__main__.py", "from . import b"), ("a/__init__.py", ""), ("a/b.py", PYTHON)];
    check(&package, "a/__main__.py", "", "PYTHONPATH=. python3 -m a");
    let manifest = "[project.scripts]\nx = 'a.cli:serve'";
    let installed = [("pyproject.toml", manifest), ("src/a/cli.py", PYTHON_PART)];
    let start = "PYTHONPATH=src python3 -c import sys, a.cli; sys.exit(a.cli.serve())";
    check(&installed, "src/a/cli.py", "", start);
}

#[test]
fn requirements_are_read_and_those_that_the_bot_imports_are_marked() {
    let list =
        "\u{feff}# all\r\nNumPy>=2\r\n-e .\r\nscikit_learn[x]==1 # y\r\npywin32; os_name=='nt'";
    let packages = recipe(&[("bot.py", "import numpy as np"), ("requirements.txt", list)]).packages;
    assert_eq!(packages, [("numpy".into(), true), ("scikit-learn".into(), false)].into());
}

#[test]
fn node_starts_what_the_manifest_names() {
    let manifest = r#"{"scripts": {"start": "node --no-warnings b.js 3"}}"#;
    let layout = [("package.json", manifest), ("a.js", "'ugiok'"), ("b.js", "'ugiok'")];
    check(&layout, "b.js", "", "node --no-warnings b.js 3");
    let command = "#!/usr/bin/env node\nrequire('../lib')";
    let layout =
        [("package.json", r#"{"bin": "bin/x"}"#), ("bin/x", command), ("lib.js", "'ugiok'")];
    check(&layout, "bin/x", "", "node bin/x");
}

#[test]
fn c_is_compiled_with_its_parts_and_without_its_tests() {
    let main = format!("#include \"io.h\"\n#include \"table.c\"\n{C}");
    let layout = [
        ("src/engine.c", &*main),
        ("src/table.c", ""),
        ("src/lib/io.c", "// int main() {}"),
        ("include/io.h", ""),
        ("src/perft.c", "int main() {}"),
        ("tests/io_test.c", ""),
    ];
    let build = "cc -O2 -pthread -o bot -iquoteinclude src/engine.c src/lib/io.c -lm";
    check(&layout, "src/engine.c", build, "./bot");
}

#[test]
fn make_builds_the_program_and_no_tests() {
    let makefile = "BIN = player\nall: $(BIN) tests\n$(BIN): a.o\n\tcc -o $@ a.o\ntests:\n\t./t";
    check(&[("Makefile", makefile), ("a.c", C), ("b.c", C)], "a.c", "make player", "{program}");
    let layout = [("src/Makefile", "help:\n\t@echo\nbuild: x"), ("src/main.cpp", C)];
    check(&layout, "src/main.cpp", "make build", "cd src/; {program}");
}

#[test]
fn cmake_is_done_without_only_if_it_chooses_nothing() {
    let plain = recipe(&[("CMakeLists.txt", "add_executable(x a.cpp)"), ("a.cpp", C)]);
    assert_eq!(plain.lacking_tool.as_deref(), Some("cmake"));
    let choosy = recipe(&[("CMakeLists.txt", "add_definitions(-DX)"), ("a.cpp", C)]);
    assert_eq!(choosy.tools[0], "cmake");
}

#[test]
fn java_is_built_from_its_main_class_with_its_resources_and_jars() {
    let main = "package a; class App { void main() { new Ugi(); getResource(); } }";
    let layout = [
        ("pom.xml", ""),
        ("lib/x.jar", ""),
        ("src/main/java/a/App.java", main),
        ("src/main/java/a/Ugi.java", "package a; class Ugi { String s = \"ugiok\"; }"),
        ("src/main/java/a/Viewer.java", "package a; class Viewer { void main() {} }"),
        ("src/main/resources/net", ""),
        ("src/test/java/a/AppTest.java", "import org.junit.Test; class AppTest {}"),
    ];
    let build = "javac -encoding UTF-8 -d classes -cp lib/x.jar src/main/java/a/App.java \
                 src/main/java/a/Ugi.java";
    let start = "java -cp classes:src/main/java:src/main/resources:lib/x.jar a.App";
    check(&layout, "src/main/java/a/App.java", build, start);
}

#[test]
fn cargo_builds_the_program_that_speaks_the_protocol() {
    let layout = [
        ("Cargo.toml", "[workspace]"),
        ("cli/Cargo.toml", "package.name = 'cli'"),
        ("cli/build.rs", "fn main() {}"),
        ("cli/src/main.rs", "fn main() {}"),
        ("cli/src/bin/ugi.rs", RUST),
    ];
    let build = "cargo build --release --package=cli --bin=ugi";
    check(&layout, "cli/src/bin/ugi.rs", build, "target/release/ugi");
}

#[test]
fn only_scripts_lose_their_windows_line_ends() {
    let mut files = files(&[
        ("bot.py", "'ugiok'\r\n"),
        ("run.sh", "x\r\n"),
        ("vendor/a/.cargo-checksum.json", ""),
        ("vendor/a/ci.sh", "x\r\n"),
    ]);
    find_recipe(&mut files, &LanguageTable::default(), &|_| true).unwrap();
    let ends = ["bot.py", "run.sh", "vendor/a/ci.sh"].map(|it| files.text(it).ends_with("\r\n"));
    assert_eq!(ends, [true, false, true]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_header_is_found_in_another_case_as_it_is_on_windows() {
    let mut files = files(&[("a.c", &format!("#include \"IO.h\"\n{C}")), ("io.h", "")]);
    find_recipe(&mut files, &LanguageTable::default(), &|_| true).unwrap();
    assert_eq!(files.text("IO.h"), "#include \"io.h\"\n");
}
