//! The user's configuration header, which outlives every install.

/// The name and value of each `#define`.
fn defines(header: &str) -> impl Iterator<Item = (&str, &str)> {
    header.lines().filter_map(|line| {
        let directive = line.trim_start().strip_prefix('#')?;
        let mut words = directive.split_whitespace();
        (words.next()? == "define").then_some(())?;
        Some((words.next()?, words.next().unwrap_or("")))
    })
}

/// Whether the header plainly sets the option to 0.
pub fn is_off(header: &[u8], option: &str) -> bool {
    defines(&String::from_utf8_lossy(header)).any(|define| define == (option, "0"))
}

/// The user's header, with the template's paragraph for each option that it doesn't mention.
/// An option that the user commented out counts as mentioned: it is off, and stays so.
pub fn with_new_options(header: &[u8], template: &str) -> Vec<u8> {
    let text = String::from_utf8_lossy(header);
    let mentions = |option: &str| {
        text.lines()
            .filter(|line| line.contains("define"))
            .flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'))
            .any(|word| word == option)
    };
    let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };

    let mut merged = header.to_vec();
    for paragraph in template.split("\n\n") {
        if defines(paragraph).next().is_some()
            && !defines(paragraph).any(|(name, _)| mentions(name))
        {
            if !merged.ends_with(b"\n") {
                merged.extend_from_slice(ending.as_bytes());
            }
            let paragraph = format!("\n{}\n", paragraph.trim_end());
            merged.extend_from_slice(paragraph.replace('\n', ending).as_bytes());
        }
    }
    merged
}
