//! The names in a Java source, by which it is compiled and started.

/// In bytes. A longer name of a class would not fit in a file's name.
const MAX_PUBLIC_NAME: usize = 200;
/// How each kind of comment and literal opens and closes.
const SPANS: [(&str, &str); 5] =
    [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
/// The closing quote of a character, even of one such as `'\u0041'`, comes within so many.
const MAX_CHARACTER_LITERAL: usize = 8;

pub(crate) struct Classes {
    /// With a dot at its end, unless it is empty.
    pub(crate) package: String,
    /// All that it declares at its top.
    pub(crate) names: Vec<String>,
    /// The file must be named after this one.
    pub(crate) public: Option<String>,
    /// The one with `main`, and its package.
    pub(crate) main: String,
}

/// What a source declares, or `None` if it has no class.
pub(crate) fn classes(source: &str) -> Option<Classes> {
    let code = without_comments(source);
    let mut package = String::new();
    let mut names = Vec::new();
    let mut public = None;
    let mut with_main = None;
    let mut depth = 0;
    // `depth` counts the open braces: 0 is the top of the file, and 1 the body of a class.
    for statement in code.split_inclusive(['{', '}', ';']) {
        let words = statement.split(|c: char| !c.is_alphanumeric() && !"_$.".contains(c));
        let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
        for pair in words.windows(2) {
            match (depth, pair[0], pair[1]) {
                (0, "package", name) => package = format!("{name}."),
                (0, "class" | "record" | "enum" | "interface", name) => {
                    names.push(name.to_owned());
                    if public.is_none() && words.contains(&"public") {
                        public = Some(name.to_owned());
                    }
                }
                (1, "void", "main") if with_main.is_none() => with_main = names.last().cloned(),
                _ => {}
            }
        }
        if statement.ends_with('{') {
            depth += 1;
        } else if statement.ends_with('}') {
            depth -= 1;
        }
    }
    let main_class = with_main.as_ref().or(public.as_ref()).or(names.last())?;
    let main = format!("{package}{main_class}");
    let public = public.filter(|name| name.len() < MAX_PUBLIC_NAME);
    Some(Classes { package, names, public, main })
}

/// The code without its comments, strings and characters. It serves for C and C++ too.
pub(super) fn without_comments(source: &str) -> String {
    // With no escapes left, any quote opens or closes a literal.
    let source = source.replace("\\\\", "").replace("\\\"", "").replace("\\'", "");
    let mut code = String::new();
    let mut rest = source.as_str();
    while let Some(first) = rest.chars().next() {
        if let Some((open, close)) = SPANS.into_iter().find(|(open, _)| rest.starts_with(open))
            && !is_bare_quote(&code, rest)
        {
            code.push(if close == "\n" { '\n' } else { ' ' });
            let inside = &rest[open.len()..];
            rest = inside.split_once(close).map_or("", |(_, after)| after);
        } else {
            code.push(first);
            rest = &rest[first.len_utf8()..];
        }
    }
    code
}

/// Whether `rest` starts with a `'` that opens no character, as in C++'s `1'000` or Rust's `'a`.
fn is_bare_quote(before: &str, rest: &str) -> bool {
    let Some(after) = rest.strip_prefix('\'') else { return false };
    let is_closed = after.chars().take(MAX_CHARACTER_LITERAL).any(|c| c == '\'');
    let follows_digit = before.ends_with(|c: char| c.is_ascii_hexdigit());
    !is_closed || follows_digit
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_class_with_main_is_found_past_comments_strings_and_other_classes() {
        let source = "// Ada's class project {\npackage a.b;\nclass Board { char c = '}'; }\n\
            public final class Mine { class Inner {} String s = \"\\\" class X {\";\n\
            public static void main(String[] a) {} } /* class Y */ class Last {}";
        let Classes { public, main, .. } = classes(source).unwrap();
        assert_eq!((public.as_deref(), &*main), (Some("Mine"), "a.b.Mine"));
        assert!(classes("").is_none());
    }
}
