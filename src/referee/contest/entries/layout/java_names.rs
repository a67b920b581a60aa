//! The names in a Java source, by which it is compiled and started.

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

/// `None` if it declares no class.
pub(crate) fn classes(source: &str) -> Option<Classes> {
    let code = without_comments(source);
    let mut package = String::new();
    let mut names = Vec::new();
    let mut public = None;
    let mut main = None;
    let mut depth = 0;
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
                (1, "void", "main") if main.is_none() => main = names.last().cloned(),
                _ => {}
            }
        }
        depth += i32::from(statement.ends_with('{')) - i32::from(statement.ends_with('}'));
    }
    let main = format!("{package}{}", main.as_ref().or(public.as_ref()).or(names.last())?);
    Some(Classes { package, names, public: public.filter(|name| name.len() < 200), main })
}

/// Also without the text of strings and characters. It serves for C and C++ too.
pub(super) fn without_comments(source: &str) -> String {
    const SPANS: [(&str, &str); 5] =
        [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
    let source = source.replace("\\\\", "").replace("\\\"", "").replace("\\'", "");
    let mut code = String::new();
    let mut rest = source.as_str();
    while let Some(first) = rest.chars().next() {
        // C++ writes a large number as 1'000, and Rust a lifetime as 'a.
        let is_lone_quote = first == '\'' && !rest.chars().skip(1).take(8).any(|it| it == '\'');
        let is_separator = first == '\'' && code.ends_with(|it: char| it.is_ascii_hexdigit());
        let span = SPANS.iter().find_map(|(open, close)| Some((rest.strip_prefix(open)?, close)));
        match span.filter(|_| !is_lone_quote && !is_separator) {
            Some((inside, close)) => {
                code.push(if *close == "\n" { '\n' } else { ' ' });
                rest = inside.split_once(close).map_or("", |(_, after)| after);
            }
            None => {
                code.push(first);
                rest = &rest[first.len_utf8()..];
            }
        }
    }
    code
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
