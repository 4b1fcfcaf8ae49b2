//! Picks the helpers that a program needs from a file of them.

/// The parts of `file` that are `wanted` or that those need, in the file's order.
///
/// A part begins with a line of `marker`, its name and the names of the parts that it needs, which come before it.
pub fn pick<'a>(file: &'a str, marker: &str, wanted: impl Fn(&str) -> bool) -> Vec<&'a str> {
    let (mut needed, mut picked) = (Vec::new(), Vec::new());
    let parts: Vec<_> = file.split(marker).skip(1).filter_map(|part| part.split_once('\n')).collect();
    for (heading, text) in parts.into_iter().rev() {
        let mut names = heading.split_whitespace();
        if names.next().is_some_and(|name| wanted(name) || needed.contains(&name)) {
            needed.extend(names);
            picked.push(text.trim_end().trim_start_matches(['\r', '\n']));
        }
    }
    picked.reverse();
    picked
}
