//! Reads transcripts: `>` sends, `<` expects, `!` directs and `#` comments.

use std::str::FromStr;
use std::time::Duration;

use super::pattern::Pattern;
use crate::game::NotationError;
use crate::referee::report::TestFailure;

/// The newest format that is understood. A file that names none is of version 1.
const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    Send(String),
    Expect(Pattern),
    /// The next expectation must be met this soon after the last line sent.
    Within(Duration),
    Silence(Duration),
    /// From here on, such lines need not be expected.
    Skip(Pattern),
    /// From here on, such lines must be expected.
    Forbid(Pattern),
    /// From here on, an expected line must have single spaces and none at its ends.
    Tidy,
    Close,
    Exit(i32),
}

/// What is said to one fresh engine, each action with its line number.
#[derive(Debug, Default)]
pub(crate) struct Transcript {
    pub(crate) steps: Vec<(usize, Action)>,
}

impl Transcript {
    /// Reads lines, of which the first has the number `first`.
    pub(crate) fn parse(
        lines: &[impl AsRef<str>],
        first: usize,
    ) -> Result<Transcript, TestFailure> {
        let mut steps = Vec::new();
        let mut is_input_closed = false;
        for (number, line) in (first..).zip(lines) {
            let refuse = |cause| TestFailure::new(Some(number), cause);
            let Some(action) = action(line.as_ref().trim()).map_err(refuse)? else { continue };
            if is_input_closed && matches!(action, Action::Send(_)) {
                return Err(refuse(NotationError::expected("no more input after its end", ">")));
            }
            is_input_closed |= matches!(action, Action::Close | Action::Exit(_));
            steps.push((number, action));
        }
        Ok(Transcript { steps })
    }

    /// Reads each block of a Markdown page that is fenced as `ugi`.
    pub(crate) fn parse_markdown(lines: &[String]) -> Result<Vec<Transcript>, TestFailure> {
        let mut transcripts = Vec::new();
        let mut lines_left = lines.iter().map(|line| line.trim()).enumerate();
        while let Some((start, line)) = lines_left.next() {
            let Some(fence) = Fence::opened_by(line) else { continue };
            if fence.is_quoted {
                if fence.is_ugi {
                    let cause = "a ugi block cannot be read inside a quotation; take it out";
                    return Err(TestFailure::new(Some(start + 1), cause));
                }
                continue;
            }
            let closing = lines_left.find(|(_, line)| fence.is_closed_by(line));
            let end = closing.map_or(lines.len(), |(end, _)| end);
            if fence.is_ugi {
                let first_inside = start + 1;
                // Line numbers count from 1.
                transcripts.push(Transcript::parse(&lines[first_inside..end], first_inside + 1)?);
            }
        }
        Ok(transcripts)
    }

    /// Whether any step could fail: one that expects a line, a silence or an exit.
    pub(super) fn expects_something(&self) -> bool {
        let expects = |action: &Action| {
            matches!(action, Action::Expect(_) | Action::Silence(_) | Action::Exit(_))
        };
        self.steps.iter().any(|(_, action)| expects(action))
    }
}

/// The line that opens a block of code in Markdown.
struct Fence<'a> {
    /// Three or more backticks, or tildes.
    marks: &'a str,
    is_ugi: bool,
    is_quoted: bool,
}

impl Fence<'_> {
    /// The fence, if this line opens one.
    fn opened_by(line: &str) -> Option<Fence<'_>> {
        // The block may be the start of an item of a list, or be in a quotation.
        let text = line.trim_start_matches(|c: char| c.is_ascii_digit() || "-+*.)> \t".contains(c));
        let prefix = line.strip_suffix(text)?;
        let mark = text.chars().next().filter(|mark| "`~".contains(*mark))?;
        let info = text.trim_start_matches(mark);
        let marks = text.strip_suffix(info)?;
        let is_inline_code = mark == '`' && info.contains(mark);
        if marks.len() < 3 || is_inline_code {
            return None;
        }
        // Tools differ in what they put around the language: `ugi title`, `ugi,x` or `{.ugi}`.
        let mut words = info.split(|c: char| c.is_whitespace() || ",:{}.".contains(c));
        let language = words.find(|word| !word.is_empty()).unwrap_or_default();
        let is_ugi = language.eq_ignore_ascii_case("ugi");
        Some(Fence { marks, is_ugi, is_quoted: prefix.contains('>') })
    }

    /// Whether the line is nothing but the fence's marks, and has at least as many.
    fn is_closed_by(&self, line: &str) -> bool {
        line.starts_with(self.marks) && line.chars().all(|mark| self.marks.starts_with(mark))
    }
}

/// Reads one line. It is `None` if the line asks for nothing, as a comment does.
fn action(line: &str) -> Result<Option<Action>, NotationError> {
    match line.split_at_checked(1) {
        Some((">", text)) => Ok(Some(Action::Send(text.trim_start().to_owned()))),
        Some(("<", text)) => Ok(Some(Action::Expect(text.parse()?))),
        Some(("!", text)) => directive(text.trim_start()),
        _ if line.is_empty() || line.starts_with('#') => Ok(None),
        _ => Err(NotationError::expected("a line that starts with >, <, ! or #", line)),
    }
}

/// Reads what follows a `!`. A version that is understood gives no action.
fn directive(text: &str) -> Result<Option<Action>, NotationError> {
    let (name, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    let rest = rest.trim_start();
    let millis =
        || whole_number::<u32>(rest, "milliseconds").map(|ms| Duration::from_millis(ms.into()));
    let action = match (name.to_ascii_lowercase().as_str(), rest) {
        ("within", _) => Action::Within(millis()?),
        ("silence", _) => Action::Silence(millis()?),
        ("skip", _) => Action::Skip(rest.parse()?),
        ("forbid", _) => Action::Forbid(rest.parse()?),
        ("exit", _) => Action::Exit(whole_number(rest, "an exit code")?),
        ("tidy", "") => Action::Tidy,
        ("close", "") => Action::Close,
        ("tidy" | "close", _) => return Err(NotationError::expected("the end of the line", rest)),
        ("version", _) if (1..=VERSION).contains(&whole_number(rest, "a version")?) => {
            return Ok(None);
        }
        ("version", _) => {
            let what = format!("version {VERSION} (a later one needs a newer gobeta)");
            return Err(NotationError::expected(&what, rest));
        }
        _ => {
            let what = "within, silence, skip, forbid, tidy, close, exit or version";
            return Err(NotationError::expected(what, name));
        }
    };
    Ok(Some(action))
}

/// Reads all of `text` as a whole number. `what` names the number in the error.
fn whole_number<T: FromStr>(text: &str, what: &str) -> Result<T, NotationError> {
    let what = format!("{what}, as a whole number alone");
    text.parse().map_err(|_| NotationError::expected(&what, text))
}
