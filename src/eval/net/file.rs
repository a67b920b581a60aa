//! A net as a file: a header line, then the fields of `Net` in order, little-endian.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::Context;

use super::weights::Net;

/// Version 2 names the rule that it was trained under, and version 1 is for play without passing.
const HEADERS: [&[u8]; 2] = [b"gobeta net 1\n", b"gobeta net 2 passing\n"];

#[cfg(target_endian = "big")]
compile_error!("gobeta's nets need a little-endian processor");

/// The weights of a file that is compiled in, which checks its size.
pub(super) const fn decode(file: &[u8], passing: bool) -> Net {
    match file.split_last_chunk::<{ size_of::<Net>() }>() {
        Some((header, weights)) if header.len() == HEADERS[passing as usize].len() => {
            bytemuck::must_cast(*weights)
        }
        _ => panic!("a built-in net has the wrong size"),
    }
}

impl Net {
    pub(crate) fn load(path: &Path) -> anyhow::Result<Box<Net>> {
        let (name, mut file) = (path.display(), Vec::new());
        // A pipe or a device might never answer.
        let is_file = path.metadata().with_context(|| format!("cannot read {name}"))?.is_file();
        if is_file {
            let read = File::open(path)
                .and_then(|source| source.take(2 * size_of::<Net>() as u64).read_to_end(&mut file));
            read.with_context(|| format!("cannot read {name}"))?;
        }
        let weights = HEADERS.iter().find_map(|header| file.strip_prefix(*header));
        let weights = weights.filter(|weights| weights.len() == size_of::<Net>());
        let weights = weights.with_context(|| format!("{name} is not a net of format 1 or 2"))?;
        let mut net = bytemuck::zeroed_box();
        bytemuck::bytes_of_mut::<Net>(&mut net).copy_from_slice(weights);
        Ok(net)
    }

    #[cfg(feature = "train")]
    pub(crate) fn encode(&self, rules: crate::rules::Rules) -> Vec<u8> {
        [HEADERS[usize::from(rules.passing)], bytemuck::bytes_of(self)].concat()
    }
}
