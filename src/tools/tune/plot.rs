//! Each parameter's path as SVG, between its two bounds.

use std::io::{self, Write};

use super::spsa::Parameter;
use super::state::TuningState;
use crate::io::escape_xml;

const WIDTH: f64 = 600.0;
const HEIGHT: f64 = 120.0;
/// Each chart with its title, and the room on the left for its bounds.
const ROW: usize = 180;
const LEFT: usize = 70;

/// Writes an SVG with a chart for each parameter, one below the other.
pub(super) fn write_plot(out: &mut dyn Write, state: &TuningState) -> io::Result<()> {
    let width = WIDTH as usize + LEFT + 20;
    let height = ROW * state.parameters.len();
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif" font-size="13">"#
    )?;
    writeln!(out, r#"<rect width="100%" height="100%" fill="white"/>"#)?;
    for place in 0..state.parameters.len() {
        write_chart(out, state, place)?;
    }
    writeln!(out, "</svg>")
}

/// Draws the path of the parameter at index `place`, with a dashed line at its start.
fn write_chart(out: &mut dyn Write, state: &TuningState, place: usize) -> io::Result<()> {
    let TuningState { pairs, done, .. } = *state;
    let parameter = &state.parameters[place];
    let Parameter { start, min, max, .. } = *parameter;
    let name = escape_xml(&parameter.name);
    let value = state.values[place];
    let top = ROW * place + 30;
    let level = y_of(parameter, start);
    let mut points = Vec::new();
    for (pair, values) in &state.history {
        let x = WIDTH * *pair as f64 / pairs as f64;
        let y = y_of(parameter, values[place]);
        points.push(format!("{x:.1},{y:.1}"));
    }
    let points = points.join(" ");
    writeln!(
        out,
        r#"<g transform="translate({LEFT} {top})">
<text y="-10">{name}: {start} to {value:.2}</text>
<rect width="{WIDTH}" height="{HEIGHT}" fill="none" stroke="gray"/>
<path d="M0 {level:.1}H{WIDTH}" stroke="silver" stroke-dasharray="4"/>
<polyline points="{points}" fill="none" stroke="steelblue" stroke-width="2"/>
<g text-anchor="end"><text x="-6" y="10">{max}</text><text x="-6" y="{HEIGHT}">{min}</text>
<text x="{WIDTH}" y="{HEIGHT}" dy="16">{done} of {pairs} pairs</text></g>
</g>"#
    )
}

/// How far below the top of its chart a value is drawn. One that cannot move is drawn halfway up.
fn y_of(parameter: &Parameter, value: f64) -> f64 {
    let range = parameter.max - parameter.min;
    if range > 0.0 { HEIGHT * (parameter.max - value) / range } else { HEIGHT / 2.0 }
}
