//! Reading and checking results in JSON.

use serde_json::Value;

/// One field of each item of a list, joined by blanks.
pub fn each(list: &Value, field: &str) -> String {
    let items = list.as_array().unwrap();
    let texts: Vec<String> = items.iter().map(|item| unquoted(&item[field])).collect();
    texts.join(" ")
}

fn unquoted(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// The verdict of each case, as in `AC WA SKIP`.
pub fn verdicts(result: &Value) -> String {
    each(&result["cases"], "verdict")
}

/// The name of each case, in order.
pub fn case_names(result: &Value) -> String {
    each(&result["cases"], "name")
}

/// The code of each hint.
pub fn hints(result: &Value) -> String {
    each(&result["hints"], "code")
}

#[track_caller]
pub fn assert_verdict(result: &Value, verdict: &str) {
    assert_eq!(result["verdict"], verdict, "{result:#}");
}

/// Our failure is JE with no score, never a zero.
#[track_caller]
pub fn assert_our_failure(result: &Value) {
    assert_verdict(result, "JE");
    assert_eq!(result["score"], Value::Null, "{result:#}");
}

/// Looks for `text` in the value as compact JSON, where quotes are escaped.
#[track_caller]
pub fn assert_mentions(value: &Value, text: &str) {
    assert!(
        value.to_string().contains(text),
        "`{text}` is not in {value:#}"
    );
}
