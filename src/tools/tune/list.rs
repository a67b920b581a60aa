//! Reads the lists of parameters that other tuners keep.

use std::path::Path;

use anyhow::{Context, bail, ensure};
use serde::Deserialize;

use super::request::{Numbers, ParameterRequest};
use super::spsa::{ALPHA, DAMPED, GAMMA, MIN_C_END};
use crate::io::{cells, excerpt, read_text};

/// The largest file, in MiB.
const MAX_FILE: u64 = 4;

/// An entry of weather-factory's `config.json`.
#[derive(Deserialize)]
struct WeatherFactoryEntry {
    value: f64,
    min_value: f64,
    max_value: f64,
    step: f64,
}

/// The parameters in a file, for a run of so many `games`.
pub(crate) fn read_list(path: &Path, games: u64) -> anyhow::Result<Vec<ParameterRequest>> {
    let lines = read_text(path, MAX_FILE)?;
    let name = path.display();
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

/// Reads one row of a list. `None` if it is empty, a header or a comment.
///
/// fishtest has `NAME,START,MIN,MAX,C_END,R_END`. OpenBench puts a type after the name, and
/// zamar/spsa ends with a figure that only its simulator uses.
fn from_row(line: &str) -> anyhow::Result<Option<ParameterRequest>> {
    let cells = filled_cells(line);
    let Some((name, mut rest)) = cells.split_first() else { return Ok(None) };
    let is_header =
        name.eq_ignore_ascii_case("name") && rest.iter().all(|cell| cell.parse::<f64>().is_err());
    if is_header || name.starts_with('#') {
        return Ok(None);
    }
    let stated = rest.first().and_then(|cell| stated_numbers(cell));
    if stated.is_some() {
        rest = &rest[1..];
    }
    let mut figures = parse_figures(rest)?;
    let is_from_zamar = stated.is_none() && figures.len() == 6;
    if is_from_zamar {
        figures.pop();
    }
    // No shorter row is taken: it could be another tuner's, whose columns mean something else.
    let [start, min, max, c_end, r_end] = figures[..] else {
        bail!("expected NAME,[int|float,]START,MIN,MAX,C_END,R_END, found '{}'", excerpt(line));
    };
    let mut request = ParameterRequest::new(name, start, min, max);
    request.c_end = Some(c_end);
    request.r_end = Some(r_end);
    match stated {
        Some(numbers) => request.numbers = numbers,
        None => keep_start_in_range(&mut request),
    }
    // zamar/spsa sends its values unrounded, and fishtest rounds all of them.
    let has_fraction = [start, min, max].iter().any(|figure| figure.fract() != 0.0);
    if is_from_zamar && (has_fraction || c_end < MIN_C_END) {
        request.numbers = Numbers::DecimalUnlessSpin;
    }
    request.check()?;
    Ok(Some(request))
}

fn parse_figures(cells: &[String]) -> anyhow::Result<Vec<f64>> {
    let mut figures = Vec::new();
    for cell in cells {
        let complaint = || format!("expected a number, found '{}'", excerpt(cell));
        figures.push(cell.parse::<f64>().with_context(complaint)?);
    }
    Ok(figures)
}

/// The row's cells, without the empty ones at its end. A spreadsheet may have saved it with tabs or
/// semicolons, so one of those is the separator if the row has several.
fn filled_cells(line: &str) -> Vec<String> {
    let separates = |separator: &u8| line.matches(char::from(*separator)).count() > 2;
    let separator = [b'\t', b';'].into_iter().find(separates).unwrap_or(b',');
    let mut cells = cells(line.trim(), separator);
    while cells.last().is_some_and(String::is_empty) {
        cells.pop();
    }
    cells
}

/// Reads OpenBench's type, `int` or `float`. `None` if the cell is neither.
fn stated_numbers(cell: &str) -> Option<Numbers> {
    match cell.to_ascii_lowercase().as_str() {
        "int" => Some(Numbers::Whole),
        "float" => Some(Numbers::Decimal),
        _ => None,
    }
}

/// Moves a start outside the range to the nearer bound, as every tuner but OpenBench does.
fn keep_start_in_range(request: &mut ParameterRequest) {
    if request.min <= request.max {
        request.start = request.start.clamp(request.min, request.max);
    }
}

/// Reads weather-factory's `config.json`, for a run of so many `games`.
fn from_json(text: &str, games: u64) -> anyhow::Result<Vec<ParameterRequest>> {
    let entries: serde_json::Map<_, _> = serde_json::from_str(text)?;
    let mut list = Vec::new();
    for (name, entry) in entries {
        let entry: WeatherFactoryEntry = serde_json::from_value(entry)
            .with_context(|| format!("{}: expected weather-factory's keys", excerpt(&name)))?;
        list.push(entry.request(&name, games as f64)?);
    }
    Ok(list)
}

impl WeatherFactoryEntry {
    /// Converts the entry to fishtest's terms, which give the step sizes at the end of a run.
    ///
    /// `step` is the perturbation at the first game, and it also scales a gain that starts at 1.
    /// Both shrink with the games played, so where they end depends on the number of `games`.
    fn request(&self, name: &str, games: f64) -> anyhow::Result<ParameterRequest> {
        let step = self.step;
        ensure!(step > 0.0, "expected a step above 0 for {}, found {step}", excerpt(name));
        let shrinkage = games.powf(GAMMA);
        let step_per_win = step * shrinkage / (DAMPED * games + games).powf(ALPHA);
        // The step must go on parting two whole numbers.
        let c_end = (step / shrinkage).max(MIN_C_END);
        let mut request = ParameterRequest::new(name, self.value, self.min_value, self.max_value);
        request.c_end = Some(c_end);
        request.r_end = Some(step_per_win / c_end);
        keep_start_in_range(&mut request);
        request.check()?;
        Ok(request)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_tuner_s_row_means_the_same() {
        let wanted: ParameterRequest = "psq[1][2]=-30,-90,200,10,0.003".parse().unwrap();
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
            ("a, int, 10, 0, 9, 1, 0.002", "START between them"),
            ("a,5,9,0,1,0.002", "START between them"),
            ("a,5,0,9,1,-1", "R_END of 0 or more"),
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
        let [large, small] = [10.0, 1.0].map(|step| list(step).unwrap()[0].settle(true).unwrap());
        assert!((large.c_end / 3.908 - 1.0).abs() < 0.02, "{large:?}");
        assert!((large.c_end * large.r_end / 0.0953 - 1.0).abs() < 0.02, "{large:?}");
        assert_eq!(small.c_end, MIN_C_END);
        assert_eq!(list(0.2).unwrap()[0].c_end, Some(MIN_C_END));
        assert!(list(0.0).is_err());
    }
}
