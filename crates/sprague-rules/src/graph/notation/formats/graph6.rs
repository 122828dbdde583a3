//! McKay's graph6, sparse6 and digraph6: six bits to a character, the number of vertices first.

use sprague_core::Result;

use crate::graph::notation::{Builder, family, lines, metered};

const HEADERS: [&str; 3] = [">>graph6<<", ">>sparse6<<", ">>digraph6<<"];

fn body(line: &str) -> &str {
    HEADERS.iter().find_map(|header| line.strip_prefix(header)).unwrap_or(line)
}

/// The code without the mark of sparse6 or digraph6.
fn digits(code: &str) -> &str {
    code.strip_prefix([':', '&']).unwrap_or(code)
}

pub fn has_header(text: &str) -> bool {
    body(text).len() < text.len()
}

pub fn is_code(line: &str) -> bool {
    digits(line).bytes().all(|byte| (63..=126).contains(&byte))
}

pub fn read(builder: &mut Builder<'_>) -> Result<()> {
    let codes = lines::content(builder.text).map(|line| body(line.trim()));
    let mut codes = codes.filter(|code| !code.is_empty());
    let code = codes.next().unwrap_or(builder.text.trim());
    if !is_code(code) {
        return Err(builder.error(code, "graph6 uses only the characters from ? to ~"));
    }
    if let Some(second) = codes.next() {
        return Err(builder.second_graph(second));
    }
    metered::check_room(code.len())?;
    let digits: Vec<u8> = digits(code).bytes().map(|byte| byte - 63).collect();
    let (size, data) = match &digits[..] {
        [63, 63, rest @ ..] => rest.split_at_checked(6),
        [63, rest @ ..] => rest.split_at_checked(3),
        all => all.split_at_checked(1),
    }
    .ok_or_else(|| builder.error(code, "the graph6 line is cut short"))?;
    let count = size.iter().fold(0, |count, &digit| count << 6 | usize::from(digit));
    builder.declare(0, count, code)?;
    let bits = data.iter().flat_map(|digit| (0..6).rev().map(move |bit| digit >> bit & 1 == 1));
    if code.starts_with(':') {
        metered::check_room(6 * data.len())?;
        return read_sparse(count, metered::each(bits).collect(), code, builder);
    }
    builder.directed = code.starts_with('&');
    let cells = if builder.directed { count * count } else { count * count.saturating_sub(1) / 2 };
    let wanted = cells.div_ceil(6);
    if data.len() != wanted {
        if code.chars().all(|c| c.is_ascii_lowercase()) {
            return Err(family::unknown(code));
        }
        let fault = if data.len() < wanted { "cut short" } else { "too long" };
        let message = format!(
            "the graph6 line is {fault}: {count} vertices take {wanted} more characters, not {}",
            data.len()
        );
        return Err(builder.error(code, message));
    }
    // digraph6 has the whole matrix by rows, and graph6 its upper triangle by columns.
    let directed = builder.directed;
    let pairs = (0..count).flat_map(|outer| {
        let pair = move |inner| if directed { (outer, inner) } else { (inner, outer) };
        (0..if directed { count } else { outer }).map(pair)
    });
    let mut edges = metered::each(pairs.zip(bits)).filter(|&(_, present)| present);
    edges.try_for_each(|((from, to), _)| builder.edge(from, to, code))
}

/// Each record is a bit that advances the current vertex, then a vertex to join or to jump to.
fn read_sparse(count: usize, bits: Vec<bool>, code: &str, builder: &mut Builder<'_>) -> Result<()> {
    let width = count.next_power_of_two().trailing_zeros().max(1) as usize;
    let mut current = 0;
    for record in metered::each(bits.chunks_exact(width + 1)) {
        current += usize::from(record[0]);
        let other = record[1..].iter().fold(0, |value, &bit| value << 1 | usize::from(bit));
        if current.max(other) >= count {
            break;
        } else if other > current {
            current = other;
        } else {
            builder.edge(other, current, code)?;
        }
    }
    Ok(())
}
