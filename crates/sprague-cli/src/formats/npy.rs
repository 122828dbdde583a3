//! NumPy's `.npy` format, version 1.0, for arrays of signed 64-bit integers.

use std::io::{self, Write};

const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
const ALIGNMENT: usize = 64;

/// Writes `values` as an array of this shape, the first index outermost.
pub fn write(
    out: &mut dyn Write,
    shape: &[usize],
    values: impl Iterator<Item = i64>,
) -> io::Result<()> {
    let shape: String = shape.iter().map(|length| format!("{length},")).collect();
    let header = format!("{{'descr': '<i8', 'fortran_order': False, 'shape': ({shape}), }}");
    let before_header = MAGIC.len() + size_of::<u16>();
    let length = (before_header + header.len() + 1).next_multiple_of(ALIGNMENT) - before_header;
    out.write_all(MAGIC)?;
    out.write_all(&u16::try_from(length).map_err(io::Error::other)?.to_le_bytes())?;
    writeln!(out, "{header:0$}", length - 1)?;
    // A buffer of our own saves a dynamic call for each value.
    let mut out = io::BufWriter::with_capacity(1 << 16, out);
    values.into_iter().try_for_each(|value| out.write_all(&value.to_le_bytes()))?;
    out.flush()
}
