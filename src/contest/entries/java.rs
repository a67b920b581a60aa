//! The names in a Java source, by which it is compiled and started.

pub(super) struct Classes {
    /// The file must be named after this one.
    pub(super) public: Option<String>,
    /// The one with `main`, and its package.
    pub(super) main: String,
}

/// `None` if it declares no class.
pub(super) fn classes(source: &str) -> Option<Classes> {
    let (mut package, mut public, mut last, mut main) = (String::new(), None, None, None);
    let (code, mut depth) = (without_comments(source), 0);
    for statement in code.split_inclusive(['{', '}', ';']) {
        let words = statement.split(|c: char| !c.is_alphanumeric() && !"_$.".contains(c));
        let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
        for pair in words.windows(2) {
            match (depth, pair[0], pair[1]) {
                (0, "package", name) => package = format!("{name}."),
                (0, "class" | "record" | "enum" | "interface", name) => {
                    last = Some(name);
                    public = public.or(last.filter(|_| words.contains(&"public")));
                }
                (1, "void", "main") => main = main.or(last),
                _ => {}
            }
        }
        depth += i32::from(statement.ends_with('{')) - i32::from(statement.ends_with('}'));
    }
    let main = format!("{package}{}", main.or(public).or(last)?);
    Some(Classes { public: public.filter(|it| it.len() < 200).map(str::to_owned), main })
}

/// Also without the text of strings and characters.
fn without_comments(source: &str) -> String {
    const SPANS: [(&str, &str); 5] =
        [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
    let source = source.replace("\\\\", "").replace("\\\"", "").replace("\\'", "");
    let (mut code, mut rest) = (String::new(), source.as_str());
    while let Some(first) = rest.chars().next() {
        let span = SPANS.iter().find_map(|(open, close)| Some((rest.strip_prefix(open)?, close)));
        code.push(if span.is_some() { ' ' } else { first });
        rest = match span {
            Some((inside, close)) => inside.split_once(close).map_or("", |(_, after)| after),
            None => &rest[first.len_utf8()..],
        };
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
        let Classes { public, main } = classes(source).unwrap();
        assert_eq!((public.as_deref(), &*main), (Some("Mine"), "a.b.Mine"));
        assert!(classes("").is_none());
    }
}
