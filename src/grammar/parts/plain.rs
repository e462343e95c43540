//! Plain sentences, as a reading by parts puts them together.

/// An element or a value in plain words, and what it took to say it so.
#[derive(Clone, Debug, Default)]
pub struct Words {
    pub text: String,
    pub cost: u32,
    /// Only a page can tell whether the author meant this.
    pub is_doubtful: bool,
}

impl Words {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn costing(self, more: u32) -> Self {
        Self { cost: self.cost + more, ..self }
    }

    pub fn doubtful(self, is_doubtful: bool) -> Self {
        Self { is_doubtful: self.is_doubtful || is_doubtful, ..self }
    }

    pub fn then(self, link: &str, next: &Self) -> Self {
        Self { text: format!("{}{link}{}", self.text, next.text), ..self }.costing(next.cost).doubtful(next.is_doubtful)
    }
}

/// What must be so on the page for a reading to be meant, beyond its elements being there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Proof {
    #[default]
    Usual,
    /// Nothing says "click", so it must be the whole name of something that is made to be clicked.
    Control,
    /// As `Control`, and only after a link, a tab or a menu: otherwise the arrow leads to a result.
    Stop,
    /// An arrow stands between a field and a value, which is a check if the field has that value already.
    Changes,
    /// Nothing says whose value it is, so it must not stand in a table.
    Sole,
    /// The check is one of several ways to tell a page, and must hold to be the way.
    Holds,
}

/// One way to say a clause.
#[derive(Clone, Debug, Default)]
pub struct Plain {
    pub sentences: Vec<String>,
    pub cost: u32,
    pub needs_page: bool,
    pub proof: Proof,
}

impl Plain {
    /// Each `{}` of the form takes the next words.
    pub fn new(form: &str, words: &[&Words]) -> Self {
        let mut parts = form.split("{}");
        let start = Words::new(parts.next().unwrap_or_default());
        let whole = words
            .iter()
            .zip(parts)
            .fold(start, |whole, (words, rest)| whole.then("", words).then(rest, &Words::default()));
        let sentence = whole.text.strip_prefix("the ").map_or(whole.text.clone(), |rest| format!("The {rest}"));
        Self { sentences: vec![sentence], cost: whole.cost, needs_page: whole.is_doubtful, proof: Proof::Usual }
    }

    pub fn costing(self, more: u32) -> Self {
        Self { cost: self.cost + more, ..self }
    }

    pub fn doubtful(self) -> Self {
        Self { needs_page: true, ..self }
    }

    pub fn proven_by(self, proof: Proof) -> Self {
        Self { proof, ..self.doubtful() }
    }

    pub fn and(mut self, next: Self) -> Self {
        self.sentences.extend(next.sentences);
        Self { needs_page: self.needs_page || next.needs_page, proof: self.proof.max(next.proof), ..self }
            .costing(next.cost)
    }
}

/// Every way to say one thing of each list, in turn.
pub fn all_of(lists: impl IntoIterator<Item = Vec<Plain>>) -> Vec<Plain> {
    const MOST: usize = 16;
    lists.into_iter().fold(vec![Plain::default()], |starts, ways| {
        let longer = starts.iter().flat_map(|start| ways.iter().map(|way| start.clone().and(way.clone())));
        longer.take(MOST).collect()
    })
}
