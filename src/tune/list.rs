//! Reads the lists of parameters that other tuners keep.

use std::path::Path;

use anyhow::{Context, bail, ensure};
use serde::Deserialize;

use super::spsa::{ALPHA, DAMPED, GAMMA, MIN_C_END, Parameter};
use crate::io::{excerpt, read_text};

/// The largest file, in MiB.
const MAX_FILE: u64 = 4;

/// An entry of weather-factory's `config.json`.
#[derive(Deserialize)]
struct Stepped {
    value: f64,
    min_value: f64,
    max_value: f64,
    step: f64,
}

/// The parameters in a file, for a run of so many `games`.
pub(crate) fn read_list(path: &Path, games: u64) -> anyhow::Result<Vec<Parameter>> {
    let (lines, name) = (read_text(path, MAX_FILE)?, path.display());
    let text = lines.join("\n");
    let mut list = Vec::new();
    if text.trim_start().starts_with('{') {
        list = from_json(&text, games).with_context(|| name.to_string())?;
    } else {
        for (number, line) in (1..).zip(&lines) {
            list.extend(from_row(line).with_context(|| format!("{name}:{number}"))?);
        }
    }
    ensure!(!list.is_empty(), "{name}: expected parameters, found none");
    Ok(list)
}

/// fishtest has `NAME,START,MIN,MAX,C_END,R_END`. OpenBench puts a type after the name, and
/// zamar/spsa ends with a figure that only its simulator uses.
fn from_row(line: &str) -> anyhow::Result<Option<Parameter>> {
    // A spreadsheet may have saved it with another separator, and pads its rows.
    let separator = b"\t;".iter().find(|&&it| line.bytes().filter(|&byte| byte == it).count() > 2);
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(*separator.unwrap_or(&b',')).has_headers(false);
    let row = builder.from_reader(line.trim().as_bytes()).into_records().flatten().next();
    let mut cells = Vec::from_iter(row.iter().flatten().map(str::trim));
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    let Some((name, rest)) = cells.split_first().filter(|(name, _)| !name.starts_with('#')) else {
        return Ok(None);
    };
    if name.eq_ignore_ascii_case("name") && rest.iter().all(|it| it.parse::<f64>().is_err()) {
        return Ok(None);
    }
    let is = |word: &str| rest.first().is_some_and(|it| it.eq_ignore_ascii_case(word));
    let is_typed = is("int") || is("float");
    let number = |cell: &&str| {
        cell.parse().with_context(|| format!("expected a number, found '{}'", excerpt(cell)))
    };
    let numbers = rest.iter().skip(is_typed.into()).map(number);
    // No shorter row is taken: it could be another tuner's, whose columns mean something else.
    match (&numbers.collect::<anyhow::Result<Vec<f64>>>()?[..], is_typed) {
        (&[start, min, max, c_end, r_end], _) | (&[start, min, max, c_end, r_end, _], false) => {
            Parameter::new(name, is("float"), [start, min, max], Some(c_end), Some(r_end)).map(Some)
        }
        _ => {
            bail!("expected NAME,[int|float,]START,MIN,MAX,C_END,R_END, found '{}'", excerpt(line))
        }
    }
}

/// There, `step` is the perturbation at the first game, and it also scales a gain that starts at 1.
/// Both shrink with the games played, so where they end depends on the length of the run.
fn from_json(text: &str, games: u64) -> anyhow::Result<Vec<Parameter>> {
    let entries: serde_json::Map<_, _> = serde_json::from_str(text)?;
    let games = games as f64;
    let parameter = |(name, entry): (String, serde_json::Value)| {
        let Stepped { value, min_value, max_value, step } = serde_json::from_value(entry)
            .with_context(|| format!("{}: expected weather-factory's keys", excerpt(&name)))?;
        let shrunk = games.powf(GAMMA);
        let per_win = step * shrunk / (DAMPED * games + games).powf(ALPHA);
        // A step that parts two whole numbers at first must go on doing so.
        let c_end = (step / shrunk).max(step.min(MIN_C_END));
        let range = [value, min_value, max_value];
        Parameter::new(&name, false, range, Some(c_end), Some(per_win / c_end))
    };
    entries.into_iter().map(parameter).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_tuner_s_row_means_the_same() {
        let wanted: Parameter = "psq[1][2]=-30,-90,200,10,0.003".parse().unwrap();
        for row in [
            "psq[1][2],-30,-90,200,10,0.003",
            "psq[1][2], int, -30.0, -90.0, 200.0, 10.0, 3e-3",
            "\"psq[1][2]\",-30,-90,+200,10,.0030,7",
            "psq[1][2];INT;-30;-90;200;10;0.003;;",
            "psq[1][2]\t-30\t-90\t200\t10\t0.003",
        ] {
            assert_eq!(from_row(row).unwrap().as_ref(), Some(&wanted), "{row}");
        }
        for row in ["", " ,,", "# a, b", "Name,Start,Min,Max,c_end,r_end"] {
            assert_eq!(from_row(row).unwrap(), None, "{row}");
        }
    }

    #[test]
    fn a_row_that_could_be_misread_is_refused() {
        for (row, cause) in [
            ("a, 5", "expected NAME,"),
            ("a, int, 5, 0, 9, 1, 0.002, 0", "expected NAME,"),
            ("a, bool, 5, 0, 9, 1, 0.002", "found 'bool'"),
            ("a, int, 5, 0, 9, 0.4, 0.002", "C_END of 0.5 or more"),
            ("a, float, 5, 0, 9, 0, 0.002", "above 0"),
            ("a,nan,0,9,1,0.002", "numbers"),
        ] {
            let error = format!("{:#}", from_row(row).unwrap_err());
            assert!(error.contains(cause), "{row}: {error}");
        }
    }

    /// The figures are those of its formulas at game 10,000, with `A` at a tenth of that.
    #[test]
    fn a_weather_factory_step_ends_where_it_would_there() {
        let list = |step: f64| {
            let entry = format!(r#""value": 50, "min_value": 0, "max_value": 100, "step": {step}"#);
            from_json(&format!(r#"{{"P": {{{entry}}}}}"#), 10_000)
        };
        let [large, small] = [10.0, 1.0].map(|step| list(step).unwrap().remove(0));
        assert!((large.c_end / 3.908 - 1.0).abs() < 0.02, "{large:?}");
        assert!((large.c_end * large.r_end / 0.0953 - 1.0).abs() < 0.02, "{large:?}");
        assert_eq!(small.c_end, MIN_C_END);
        assert!(list(0.2).unwrap_err().to_string().contains("0.5 or more"));
    }
}
