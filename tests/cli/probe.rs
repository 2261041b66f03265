//! Runs `tests/fixtures/probe.c` at each level of isolation, as root and as an ordinary user.
//!
//! The probe reads an order, such as `burn 100`, as its input. It prints `yes` if it could carry
//! the order out.

use serde_json::Value;

use crate::support::*;

/// The `--isolation` flag for each level that this machine gives.
pub fn isolation_flags() -> &'static [&'static str] {
    if isolates() {
        &[
            "--isolation none",
            "--isolation partial",
            "--isolation auto",
        ]
    } else {
        &["--isolation none"]
    }
}

/// Calls `test` for each user and level, with a folder that holds the probe and no problem, and
/// with the flag for that level.
pub fn in_every_setting(test: impl Fn(&Place, &str)) {
    let mut places = Vec::new();
    if has_root_to("run this test as root too") {
        places.push(Place::new());
    }
    places.push(Place::as_ordinary_user());

    let levels = isolation_flags();
    for place in places {
        place.compile("probe.c", "probe", &[]);
        for level in levels {
            if place.path("p").exists() {
                place.remove("p");
            }
            println!("{level}, user {:?}", place.user);
            test(&place, level);
        }
    }
}

/// Makes a case of each order, named by its index and with the answer `yes`. Returns the probe's
/// result on each.
pub fn probe(place: &Place, flags: &str, orders: &[impl AsRef<str>]) -> Vec<Value> {
    for (index, order) in orders.iter().enumerate() {
        place.case(&index.to_string(), order.as_ref(), "yes\n");
    }
    place.write("p/problem.toml", "compare.mode = 'tokens'");
    let result = place.grade(&format!("probe {flags}"));
    result["cases"].as_array().unwrap().clone()
}

/// An order for the probe, and what its result must be.
pub struct Expectation {
    order: String,
    verdict: &'static str,
    mentions: Option<&'static str>,
}

/// Expects this verdict on this order.
pub fn expect(order: &str, verdict: &'static str) -> Expectation {
    Expectation {
        order: order.to_owned(),
        verdict,
        mentions: None,
    }
}

impl Expectation {
    /// Also expects this text in the case's result, as JSON.
    pub fn mentioning(self, text: &'static str) -> Self {
        Self {
            mentions: Some(text),
            ..self
        }
    }
}

/// Runs the orders as the cases of one problem, checks each result, and returns them.
#[track_caller]
pub fn assert_probe(place: &Place, flags: &str, table: &[Expectation]) -> Vec<Value> {
    let orders: Vec<&String> = table.iter().map(|row| &row.order).collect();
    let cases = probe(place, flags, &orders);
    assert_eq!(cases.len(), table.len(), "{cases:#?}");
    for (row, case) in table.iter().zip(&cases) {
        assert_eq!(case["verdict"], row.verdict, "{:.200}: {case:#}", row.order);
        if let Some(text) = row.mentions {
            assert_mentions(case, text);
        }
    }
    cases
}
