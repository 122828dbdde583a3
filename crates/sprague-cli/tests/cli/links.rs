//! Every relative link in the manual leads to a file, and to a heading if it names one.

use std::fs;
use std::path::Path;

use crate::docs::pages;

/// The lines outside fenced blocks.
fn prose(page: &str) -> Vec<&str> {
    let mut is_fenced = false;
    let mut lines = Vec::new();
    for line in page.lines() {
        if line.trim_start().starts_with("```") {
            is_fenced = !is_fenced;
        } else if !is_fenced {
            lines.push(line);
        }
    }
    lines
}

/// The targets of a page's relative links and pictures.
fn targets(page: &str) -> Vec<&str> {
    let outside_code = prose(page).into_iter().flat_map(|line| line.split('`').step_by(2));
    let links = outside_code.flat_map(|text| text.split("](").skip(1));
    links.filter_map(|rest| rest.split(')').next()).filter(|link| !link.contains("://")).collect()
}

/// The anchor that GitHub gives a line, if it is a heading.
fn anchor(line: &str) -> Option<String> {
    let title = line.strip_prefix('#')?.trim_start_matches('#').strip_prefix(' ')?;
    let kept: String =
        title.chars().filter(|&c| c.is_alphanumeric() || " -_".contains(c)).collect();
    Some(kept.to_lowercase().replace(' ', "-"))
}

fn leads_somewhere(page: &Path, target: &str) -> bool {
    let (file, heading) = target.split_once('#').unwrap_or((target, ""));
    let file = if file.is_empty() { page.to_owned() } else { page.parent().unwrap().join(file) };
    if heading.is_empty() {
        return file.exists();
    }
    let text = fs::read_to_string(file).unwrap_or_default();
    let anchors: Vec<String> = prose(&text).into_iter().filter_map(anchor).collect();
    anchors.contains(&heading.to_owned())
}

fn broken_links(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    let mut broken = targets(&text);
    broken.retain(|target| !leads_somewhere(page, target));
    broken.into_iter().map(str::to_owned).collect()
}

#[test]
fn no_link_in_the_manual_is_broken() {
    let mut faults = Vec::new();
    for page in pages() {
        for target in broken_links(&page) {
            faults.push(format!("{}: {target}", page.display()));
        }
    }
    assert!(faults.is_empty(), "these links are broken:\n{}", faults.join("\n"));
}

#[test]
fn a_missing_file_or_heading_is_noticed() {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("page.md");
    let text = "## Misère play, `solve`\n\
                [a](page.md) [b](#misère-play-solve) [c](https://example.org) `h[0](x)`\n\
                [d](gone.md) [`e`](page.md#comment)\n\
                ```\n# comment\n[f](fenced.md)\n```\n";
    fs::write(&page, text).unwrap();
    assert_eq!(broken_links(&page), ["gone.md", "page.md#comment"]);
}
