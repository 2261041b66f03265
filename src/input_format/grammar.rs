//! What a format says, as data.
//!
//! An input is a sequence of tokens and line ends, with one blank between two tokens of a line. A
//! name stands for the latest field of that name in the same body, or in one around it.

/// An integer of an input or of an expression. It has room for sums and products of 64-bit values.
pub type Number = i128;

/// No repeat has more rounds, and no word more characters, whatever a format asks for.
pub const MOST_ROUNDS: Number = 10_000_000;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Format {
    pub body: Vec<Part>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Part {
    /// One token.
    Field(Field),
    /// One token that is always this text.
    Keyword(String),
    LineEnd,
    /// It goes over lines if each round ends in a line end, and else stays within one line.
    Repeat(Repeat),
    /// One of these bodies. Each starts with a keyword that no other does, and ends in a line end.
    Choice(Vec<Vec<Part>>),
    /// It takes no token, and is about the parts before it in the same body.
    Rule(Rule),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Field {
    pub name: String,
    pub kind: Kind,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Kind {
    Integer(Bounds),
    /// Its value, and so its bounds, count units of the last place: 2.5 with two places is 250.
    Decimal {
        bounds: Bounds,
        places: u32,
        /// All places are written, with their trailing zeros.
        is_padded: bool,
    },
    /// A row of a grid is a word too. With a blank in its alphabet, it takes the rest of its line.
    Word {
        length: Bounds,
        alphabet: Vec<char>,
    },
    /// One of these words.
    OneOf(Vec<String>),
}

/// Both ends belong to it.
#[derive(Debug, Clone, PartialEq)]
pub struct Bounds {
    pub least: Expression,
    pub most: Expression,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Repeat {
    pub rounds: Bounds,
    pub end: End,
    pub body: Vec<Part>,
}

impl Repeat {
    /// Whether each round ends in a line end.
    pub fn is_over_lines(&self) -> bool {
        self.body.iter().any(|part| match part {
            Part::LineEnd | Part::Choice(_) => true,
            Part::Repeat(inner) => inner.is_over_lines(),
            Part::Field(_) | Part::Keyword(_) | Part::Rule(_) => false,
        })
    }
}

/// How a reader knows that there is no further round.
#[derive(Debug, Clone, PartialEq)]
pub enum End {
    /// Both of its bounds are one expression.
    Count,
    /// The input ends or, for a repeat within a line, the line does.
    Exhausted,
    /// This text stands where a round would start: a whole line, or one token within a line.
    Sentinel(String),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Expression {
    Number(Number),
    /// The value of an integer field, or the length of a word.
    Name(String),
    Binary(Box<Expression>, Operator, Box<Expression>),
    /// Only in a rule: the sum over every round that has the fields which it names.
    Sum(Box<Expression>),
    /// Only in a rule: how often a character stands in all the words of this field.
    Count(String, char),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    /// It rounds down.
    Divide,
    Remainder,
    Power,
    Min,
    Max,
}

/// All but `Compare` name fields inside a repeat before the rule, and are about all their values
/// there, in order and at any depth. A graph's vertices are all the values that `from` may have.
#[derive(Debug, Clone, PartialEq)]
pub enum Rule {
    /// No two rounds have the same values in all these fields.
    Distinct(Vec<String>),
    Sorted {
        field: String,
        is_descending: bool,
    },
    /// Each value within the field's bounds is there once.
    Permutation(String),
    Graph {
        shape: GraphShape,
        from: String,
        to: String,
    },
    /// Such as `u != v`, `N % 2 == 0` or `sum(N) <= 200000`.
    Compare(Expression, Relation, Expression),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum GraphShape {
    Tree,
    /// With the edges taken both ways.
    Connected,
    /// With the edges taken as directed.
    Acyclic,
    /// No loop, and no two edges between the same two vertices in either direction.
    Simple,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Relation {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
}
