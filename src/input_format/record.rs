//! An input that has been read by its format.

use super::grammar::Number;

/// One value for each part of a body, in its order.
pub type Record = Vec<Value>;

#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    /// Of an integer or a decimal.
    Number(Number),
    Text(String),
    Rounds(Vec<Record>),
    /// The position of the body that was chosen, and its record.
    Chosen(usize, Record),
    /// Of a keyword, a line end or a rule.
    Nothing,
}
