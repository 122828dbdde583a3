//! CSV that a spreadsheet opens safely.

use std::io::{self, Write};

/// Writes a header and rows. A cell that a spreadsheet would run as a formula gets a leading
/// apostrophe, so users' text stays text.
pub fn write<Row: IntoIterator<Item = String>>(
    out: &mut dyn Write,
    header: impl IntoIterator<Item = impl ToString>,
    rows: impl IntoIterator<Item = Row>,
) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    writer
        .write_record(header.into_iter().map(|name| inert(name.to_string())))
        .map_err(plain_cause)?;
    for row in rows {
        writer.write_record(row.into_iter().map(inert)).map_err(plain_cause)?;
    }
    writer.flush()
}

fn inert(cell: String) -> String {
    let is_formula =
        cell.starts_with(['=', '+', '-', '@', '\t', '\r']) && cell.parse::<f64>().is_err();
    if is_formula { format!("'{cell}") } else { cell }
}

/// The library's own conversion would hide a closed pipe.
fn plain_cause(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(cause) => cause,
        other => io::Error::other(format!("{other:?}")),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn formulas_stay_text_and_numbers_stay_numbers() {
        let mut out = Vec::new();
        super::write(&mut out, ["@a", "b", "c"], [["=1+1", "-2.5", "x,y"].map(String::from)])
            .unwrap();
        assert_eq!(out, b"'@a,b,c\n'=1+1,-2.5,\"x,y\"\n");
    }
}
