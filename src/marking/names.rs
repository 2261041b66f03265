//! Which student a name or an id in a TA's own file stands for.

use std::collections::{BTreeSet, HashMap};

use crate::model::results::StudentId;
use crate::text;

/// A student, with all that they may be called.
pub struct Named<'a> {
    pub id: StudentId,
    pub lasting_ids: &'a [String],
}

pub struct Directory<'a> {
    students: &'a [Named<'a>],
    /// By what the reports and the roster have.
    exact: HashMap<String, BTreeSet<usize>>,
    /// By what a person might type from memory.
    loose: HashMap<String, BTreeSet<usize>>,
}

impl<'a> Directory<'a> {
    pub fn new(students: &'a [Named<'a>]) -> Self {
        let mut exact: HashMap<_, BTreeSet<_>> = HashMap::new();
        let mut loose: HashMap<_, BTreeSet<_>> = HashMap::new();
        for (index, student) in students.iter().enumerate() {
            let id = &student.id;
            let mut printed = vec![id.name.clone(), id.to_string()];
            printed.extend(id.lms_id.clone());
            printed.extend_from_slice(student.lasting_ids);
            for name in &printed {
                loose.entry(loosely(name)).or_default().insert(index);
            }
            for name in printed {
                exact.entry(name).or_default().insert(index);
            }
        }
        loose.remove("");
        Self {
            students,
            exact,
            loose,
        }
    }

    /// The one student whom `name` fits, or else what is wrong and how to mend it.
    pub fn find(&self, name: &str) -> Result<&'a StudentId, String> {
        let fitting = self.exact.get(name).or(self.loose.get(&loosely(name)));
        let ids: Vec<&StudentId> = fitting
            .into_iter()
            .flatten()
            .map(|&index| &self.students[index].id)
            .collect();
        match ids[..] {
            [only] => Ok(only),
            [] => Err(format!(
                "`{name}` is nobody's name or id; {}",
                self.advice(name)
            )),
            _ => {
                let ids: Vec<String> = ids.iter().map(|id| format!("`{id}`")).collect();
                Err(format!(
                    "`{name}` fits several students; write {}",
                    ids.join(" or ")
                ))
            }
        }
    }

    fn advice(&self, name: &str) -> String {
        let names = self.students.iter().map(|it| it.id.name.as_str());
        match text::nearest(name, names) {
            Some(near) => format!("did you mean `{near}`?"),
            None => "write it as gradebook.csv has it, or add the student to the roster".into(),
        }
    }
}

/// Without letter case, accents, the order of the words, or the zeros that a spreadsheet drops.
fn loosely(name: &str) -> String {
    if name.bytes().all(|byte| byte.is_ascii_digit()) {
        return name.trim_start_matches('0').to_owned();
    }
    text::words_in_any_order(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_student_is_found_only_where_no_other_fits() {
        let lasting_ids = ["0042".to_owned(), "two@example.edu".to_owned()];
        let student = |name: &str, id: &str, lasting_ids| Named {
            id: StudentId {
                name: name.into(),
                lms_id: Some(id.into()),
            },
            lasting_ids,
        };
        let students = [
            student("Student One", "11", &[][..]),
            student("Student One", "12", &[]),
            student("Student Twö", "13", &lasting_ids),
        ];
        let directory = Directory::new(&students);
        for (name, id) in [
            ("12", Some("12")),
            ("Student One (11)", Some("11")),
            ("two,\u{a0}student", Some("13")),
            ("42", Some("13")),
            ("TWO@example.edu", Some("13")),
            ("Student One", None),
            ("Student", None),
            ("-", None),
        ] {
            let found = directory.find(name).ok();
            assert_eq!(found.and_then(|it| it.lms_id.as_deref()), id, "{name}");
        }
    }
}
