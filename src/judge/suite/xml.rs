//! Reading JUnit XML that a stranger's program may have written, or left unfinished.
//!
//! The reader streams: it builds no tree, expands no entity of the file's own, and stops at the
//! first thing that is not XML.

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::problem::TestId;

/// Far more than a course has, and few enough to look each test up among them.
pub const MOST_TESTS: usize = 20_000;
/// Of one name, message or trace. With [`MOST_TESTS`] and the size of a report, this bounds memory.
const LONGEST_TEXT: usize = 64 * 1024;

/// How a test ended, from the best to the worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    Passed,
    Skipped,
    /// An assertion did not hold.
    Failed,
    /// Something else went wrong, such as an exception.
    Error,
}

/// One `<testcase>`.
#[derive(Debug, Clone, PartialEq)]
pub struct ReportedTest {
    pub id: TestId,
    pub ending: Ending,
    pub message: String,
    pub trace: String,
}

/// Adds the tests in `xml` to `tests`. One that is cut off counts only if it has already failed.
pub fn read_tests(xml: &str, tests: &mut Vec<ReportedTest>) {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().allow_dangling_amp = true;
    while tests.len() < MOST_TESTS {
        match reader.read_event() {
            Ok(Event::Start(tag)) if tag.name().as_ref() == b"testcase" => {
                let mut test = begin_test(&tag);
                let is_whole = read_endings(&mut reader, &mut test).is_some();
                if is_whole || test.ending != Ending::Passed {
                    tests.push(test);
                }
                if !is_whole {
                    return;
                }
            }
            Ok(Event::Eof) | Err(_) => return,
            Ok(_) => {}
        }
    }
}

fn begin_test(tag: &BytesStart<'_>) -> ReportedTest {
    // GoogleTest and CTest say in an attribute that a test did not run.
    let ending = match attribute(tag, "status").as_str() {
        "notrun" | "disabled" => Ending::Skipped,
        _ => Ending::Passed,
    };
    ReportedTest {
        id: TestId {
            class: attribute(tag, "classname"),
            name: attribute(tag, "name"),
        },
        ending,
        message: String::new(),
        trace: String::new(),
    }
}

/// Reads up to the end of a `<testcase>`, and keeps the first of its worst endings. `None` if the
/// XML ends before.
fn read_endings(reader: &mut Reader<&[u8]>, test: &mut ReportedTest) -> Option<()> {
    loop {
        match reader.read_event().ok()? {
            Event::Start(tag) => {
                let ending = match tag.name().as_ref() {
                    b"skipped" => Ending::Skipped,
                    b"failure" => Ending::Failed,
                    b"error" => Ending::Error,
                    _ => continue,
                };
                if ending > test.ending {
                    test.ending = ending;
                    test.message = attribute(&tag, "message");
                    test.trace = read_text(reader)?;
                }
            }
            Event::End(tag) if tag.name().as_ref() == b"testcase" => return Some(()),
            Event::Eof => return None,
            _ => {}
        }
    }
}

/// The text up to the next end tag.
fn read_text(reader: &mut Reader<&[u8]>) -> Option<String> {
    let mut text = String::new();
    loop {
        match reader.read_event().ok()? {
            Event::Text(part) => text += &part.decode().ok()?,
            Event::CData(part) => text += &part.decode().ok()?,
            Event::GeneralRef(name) => {
                let reference = format!("&{};", name.decode().ok()?);
                text += unescape(&reference).as_deref().unwrap_or(&reference);
            }
            Event::End(_) => return Some(shortened(&text)),
            Event::Eof => return None,
            _ => {}
        }
    }
}

/// Empty where the tag lacks it.
fn attribute(tag: &BytesStart<'_>, name: &str) -> String {
    let Ok(Some(attribute)) = tag.try_get_attribute(name) else {
        return String::new();
    };
    let value = attribute.normalized_value(XmlVersion::Implicit1_0);
    shortened(&value.unwrap_or_default())
}

fn shortened(text: &str) -> String {
    text[..text.floor_char_boundary(LONGEST_TEXT)].to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    const REPORT: &str = r#"<?xml version="1.0"?><testsuites><testsuite>
        <testcase classname="A" name="passes"><system-out><![CDATA[<error/>]]></system-out></testcase>
        <testcase name="fails"><failure message="1 &lt; 2&#10;no">a &amp; <![CDATA[<b>]]></failure></testcase>
        <testcase name="throws"><failure/><error message="worse"/></testcase>
        <testcase name="skips"><skipped/></testcase>
        <testcase name="off" status="notrun"/>
        </testsuite></testsuites>"#;

    fn read(xml: &str) -> Vec<ReportedTest> {
        let mut tests = Vec::new();
        read_tests(xml, &mut tests);
        tests
    }

    fn endings(xml: &str) -> Vec<Ending> {
        read(xml).iter().map(|test| test.ending).collect()
    }

    #[test]
    fn each_test_has_its_worst_ending() {
        use Ending::{Error, Failed, Passed, Skipped};
        assert_eq!(endings(REPORT), [Passed, Failed, Error, Skipped, Skipped]);
    }

    #[test]
    fn a_failure_keeps_its_message_and_its_trace() {
        let failed = &read(REPORT)[1];
        assert_eq!(failed.message, "1 < 2\nno");
        assert_eq!(failed.trace, "a & <b>");
    }

    #[test]
    fn a_report_that_is_cut_anywhere_passes_no_test_that_failed() {
        let mut counts = Vec::new();
        for end in 0..=REPORT.len() {
            let tests = read(&REPORT[..end]);
            for test in &tests {
                assert_eq!(test.ending == Ending::Passed, test.id.name == "passes");
            }
            counts.push(tests.len());
        }
        counts.dedup();
        assert_eq!(counts, [0, 1, 2, 3, 4, 5]);
    }

    #[test]
    fn a_reports_own_entities_are_not_expanded() {
        let xml = r#"<!DOCTYPE a [<!ENTITY b "long">]><testcase><error>&b;</error></testcase>"#;
        assert_eq!(read(xml)[0].trace, "&b;");
    }

    #[test]
    fn depth_and_number_are_bounded() {
        let xml = "<a>".repeat(100_000) + &"<testcase/>".repeat(MOST_TESTS + 1);
        assert_eq!(read(&xml).len(), MOST_TESTS);
    }
}
