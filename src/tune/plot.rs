//! Each parameter's path as SVG, between its two bounds.

use std::io::{self, Write};

use super::state::State;
use crate::io::escape_xml;

const WIDTH: f64 = 600.0;
const HEIGHT: f64 = 120.0;
/// Each chart with its title, and the room on the left for its bounds.
const ROW: usize = 180;
const LEFT: usize = 70;

pub(super) fn write_plot(out: &mut dyn Write, state: &State) -> io::Result<()> {
    let State { parameters, pairs, done, values, history, .. } = state;
    let (width, height) = (WIDTH as usize + LEFT + 20, ROW * parameters.len());
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif" font-size="13">"#
    )?;
    writeln!(out, r#"<rect width="100%" height="100%" fill="white"/>"#)?;
    for (place, (parameter, value)) in parameters.iter().zip(values).enumerate() {
        let (name, start, min, max) =
            (escape_xml(&parameter.name), parameter.start, parameter.min, parameter.max);
        let y = |value: f64| HEIGHT * (max - value) / (max - min);
        let point = |(pair, values): &(u64, Vec<f64>)| {
            format!("{:.1},{:.1}", WIDTH * *pair as f64 / *pairs as f64, y(values[place]))
        };
        let (points, top, level) =
            (Vec::from_iter(history.iter().map(point)).join(" "), ROW * place + 30, y(start));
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
        )?;
    }
    writeln!(out, "</svg>")
}
