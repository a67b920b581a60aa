//! A hash that is stored, to notice when something has changed.

/// FNV-1a over some lines. It is stored, so it must not change as a library's hash may.
pub(crate) fn fingerprint(lines: impl IntoIterator<Item = String>) -> String {
    let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
    for line in lines {
        for byte in line.bytes().chain([b'\n']) {
            hash = (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        }
    }
    format!("{hash:016x}")
}
