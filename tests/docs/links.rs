//! Every link within the project leads to a file, and to a heading if it names one.

use std::collections::HashSet;

use crate::page::{Page, assert_none, is_markdown};

/// The anchors that GitHub gives these headings.
fn anchors(headings: &[String]) -> HashSet<String> {
    let mut anchors = HashSet::new();
    for heading in headings {
        let mut plain = heading.to_lowercase().replace(' ', "-");
        plain.retain(|letter| letter.is_alphanumeric() || letter == '-' || letter == '_');
        let mut anchor = plain.clone();
        let mut repeats = 0;
        while !anchors.insert(anchor) {
            repeats += 1;
            anchor = format!("{plain}-{repeats}");
        }
    }
    anchors
}

fn follow(page: &Page, link: &str) -> Result<(), &'static str> {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
    if !target.exists() {
        return Err("there is no such file");
    }
    if anchor.is_empty() {
        return Ok(());
    }
    if is_markdown(&target) && anchors(&Page::read(&target).headings).contains(anchor) {
        Ok(())
    } else {
        Err("there is no such heading")
    }
}

#[test]
fn every_link_leads_somewhere() {
    let mut faults = Vec::new();
    for page in Page::all() {
        for link in page.links.iter().filter(|link| !link.text.contains("://")) {
            if let Err(why) = follow(&page, &link.text) {
                faults.push(format!("{}:{}: {}: {why}", page.name(), link.line, link.text));
            }
        }
    }
    assert_none(&faults);
}

#[test]
fn every_page_can_be_reached_from_the_readme() {
    let pages = Page::all();
    let mut reached = HashSet::new();
    let mut pending = vec![pages[0].path.canonicalize().unwrap()];
    while let Some(path) = pending.pop() {
        if !is_markdown(&path) || !reached.insert(path.clone()) {
            continue;
        }
        for link in Page::read(&path).links {
            let file = link.text.split('#').next().unwrap();
            pending.extend(path.with_file_name(file).canonicalize());
        }
    }
    let lost = pages.iter().filter(|page| !reached.contains(&page.path.canonicalize().unwrap()));
    assert_none(&Vec::from_iter(lost.map(|page| format!("no link leads to {}", page.name()))));
}

#[test]
fn a_link_to_a_missing_file_or_heading_is_noticed() {
    let readme = &Page::all()[0];
    assert_eq!(follow(readme, "#gobeta"), Ok(()));
    assert_eq!(follow(readme, "docs/nothing.md"), Err("there is no such file"));
    assert_eq!(follow(readme, "protocol.md#nothing"), Err("there is no such heading"));
}
