//! What is printed around each answer.

/// `OUTPUT`, in pieces.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output(pub Vec<Piece>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    Text(String),
    /// The number of the case, from 1.
    Case,
    Answer,
}

impl Output {
    /// Reads a template as Python's `str.format` does.
    pub(super) fn parse(mut template: &str) -> Result<Self, String> {
        let (mut pieces, mut text) = (Vec::new(), String::new());
        while let Some(at) = template.find(['{', '}']) {
            let (before, rest) = template.split_at(at);
            text += before;
            if rest.starts_with("{{") || rest.starts_with("}}") {
                text += &rest[..1];
                template = &rest[2..];
                continue;
            }
            let (slot, after) = rest.split_at(rest.find('}').map_or(rest.len(), |end| end + 1));
            let piece = match slot {
                "{case}" => Piece::Case,
                "{answer}" => Piece::Answer,
                _ => {
                    return Err(format!(
                        "cannot read `{slot}`; the slots are {{case}} and {{answer}}, and a brace itself is doubled"
                    ));
                }
            };
            pieces.extend([Piece::Text(std::mem::take(&mut text)), piece]);
            template = after;
        }
        pieces.push(Piece::Text(text + template));
        pieces.retain(|piece| *piece != Piece::Text(String::new()));
        if pieces.contains(&Piece::Answer) { Ok(Self(pieces)) } else { Err("{answer} is missing".into()) }
    }

    /// Whether the same answer is printed differently from case to case.
    pub fn is_numbered(&self) -> bool {
        self.0.contains(&Piece::Case)
    }

    /// Appends what is printed for one case, and a line break.
    pub(crate) fn write_line(&self, case: u64, answer: &str, text: &mut Vec<u8>) {
        let mut digits = itoa::Buffer::new();
        let number = digits.format(case);
        self.0.iter().for_each(|piece| text.extend_from_slice(piece.spell(number, answer).as_bytes()));
        text.push(b'\n');
    }

    /// The answer that would be printed as `line` for this case, if one would.
    pub(crate) fn answer_in<'a>(&self, case: u64, line: &'a str) -> Option<&'a str> {
        let (before, after) = self.0.split_at(self.0.iter().position(|piece| *piece == Piece::Answer)?);
        let number = case.to_string();
        let spell = |pieces: &[Piece]| pieces.iter().map(|piece| piece.spell(&number, "")).collect::<String>();
        line.strip_prefix(spell(before).trim_start())?.strip_suffix(spell(after).trim_end())
    }
}

impl Piece {
    fn spell<'a>(&'a self, case: &'a str, answer: &'a str) -> &'a str {
        match self {
            Self::Text(text) => text,
            Self::Case => case,
            Self::Answer => answer,
        }
    }
}
