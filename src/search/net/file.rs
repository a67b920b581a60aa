//! A net as a file: a header line with the format's version, then the fields of `Net` in order,
//! little-endian.

use super::Net;

const HEADER: &[u8] = b"gobeta net 1\n";
const SIZE: usize = HEADER.len() + size_of::<Net>();

#[cfg(target_endian = "big")]
compile_error!("gobeta's nets need a little-endian processor");

/// The weights of a file. Its size is checked when it is compiled in.
pub(super) fn decode(file: &[u8; SIZE]) -> Box<Net> {
    let mut net = bytemuck::zeroed_box();
    bytemuck::bytes_of_mut::<Net>(&mut net).copy_from_slice(&file[HEADER.len()..]);
    net
}

#[cfg(feature = "train")]
impl Net {
    pub(crate) const FILE_SIZE: usize = SIZE;

    pub(crate) fn from_file(file: &[u8]) -> Option<Box<Net>> {
        file.try_into().ok().filter(|_| file.starts_with(HEADER)).map(decode)
    }

    pub(crate) fn encode(&self) -> Vec<u8> {
        [HEADER, bytemuck::bytes_of(self)].concat()
    }
}
