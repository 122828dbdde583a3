//! McKay's graph6 and sparse6: six bits to a character, the number of vertices first.

use super::{Builder, family};
use crate::Result;

fn body(line: &str) -> &str {
    line.trim_start_matches(">>graph6<<").trim_start_matches(">>sparse6<<")
}

fn is_code(line: &str) -> bool {
    body(line).trim_start_matches(':').bytes().all(|byte| (63..=126).contains(&byte))
}

pub(super) fn is_graph6(lines: &[&str]) -> bool {
    lines[0].starts_with(">>") || lines.iter().all(|line| is_code(line))
}

pub(super) fn read(lines: &[&str], builder: &mut Builder<'_>) -> Result<()> {
    let mut codes = lines.iter().map(|line| body(line)).filter(|code| !code.is_empty());
    let code = codes.next().unwrap_or(lines[0]);
    if let Some(second) = codes.next() {
        let error = builder.error(second, "a second graph6 line starts here");
        return Err(error.with_help("keep one graph in the file"));
    }
    if !is_code(code) {
        return Err(builder.error(code, "graph6 uses only the characters from ? to ~"));
    }
    let digits: Vec<u8> = code.trim_start_matches(':').bytes().map(|byte| byte - 63).collect();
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
        return read_sparse(count, bits.collect(), code, builder);
    }
    let wanted = (count * count.saturating_sub(1) / 2).div_ceil(6);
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
    let pairs = (0..count).flat_map(|to| (0..to).map(move |from| (from, to)));
    let mut edges = pairs.zip(bits).filter(|&(_, present)| present);
    edges.try_for_each(|((from, to), _)| builder.edge(from, to, code))
}

/// Each record is a bit that advances the current vertex, then a vertex to join or to jump to.
fn read_sparse(count: usize, bits: Vec<bool>, code: &str, builder: &mut Builder<'_>) -> Result<()> {
    let width = count.next_power_of_two().trailing_zeros().max(1) as usize;
    let mut current = 0;
    for record in bits.chunks_exact(width + 1) {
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
