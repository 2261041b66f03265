//! `[[rule]]`: what a program must do or leave, besides giving the right output.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::settings::Layers;
use super::{Case, NamePattern};
use crate::error::{Result, refuse_all};
use crate::model::Amount;

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RuleTable {
    /// Shown to the student.
    pub name: String,
    /// Names that the code may not use.
    #[serde(default)]
    pub forbid: Vec<String>,
    /// Names that the code must use.
    #[serde(default)]
    pub require: Vec<String>,
    /// No leak and no invalid access, in C or C++.
    #[serde(default)]
    pub memory: bool,
    /// With `memory`, what is still reachable at the end is a leak too.
    #[serde(default)]
    pub reachable: bool,
    /// Patterns of the cases that memory is checked on. Default: all.
    pub cases: Option<Vec<String>>,
    /// A share of the full score, or points.
    pub penalty: Amount,
}

impl RuleTable {
    pub fn checks_memory_on(&self, case: &Case) -> bool {
        let is_chosen = |patterns: &Vec<String>| {
            patterns
                .iter()
                .any(|it| NamePattern::new(it).matches(&case.name))
        };
        !case.is_suite_test() && self.cases.as_ref().is_none_or(is_chosen)
    }
}

/// The rules of the uppermost layer that has any. A problem with no cases or suites yet is being made.
pub fn read(layers: &Layers, cases: &[Case]) -> Result<Vec<RuleTable>> {
    let Some((rules, layer)) = layers.find(|it| it.rule.as_ref()) else {
        return Ok(Vec::new());
    };
    // The tests of suites join the cases only later.
    let has_suites = layers
        .get(|it| it.suite.as_ref())
        .is_some_and(|suites| !suites.is_empty());
    let is_being_made = cases.is_empty() && !has_suites;
    let mut faults = Vec::new();
    for (index, rule) in rules.iter().enumerate() {
        let mut fault = |key, title, help| {
            faults.push(layer.fault(&["rule", &index.to_string(), key], title, help));
        };
        if rule.forbid.is_empty() && rule.require.is_empty() && !rule.memory {
            fault(
                "name",
                "this rule asks for nothing",
                "add `forbid`, `require` or `memory = true`",
            );
        }
        for (key, names) in [("forbid", &rule.forbid), ("require", &rule.require)] {
            if names.iter().any(|name| name.trim().is_empty()) {
                fault(key, "this name is empty", "remove it");
            }
        }
        if rule.penalty.is_negative() {
            fault(
                "penalty",
                "this is what is taken off",
                "write it without the minus",
            );
        }
        if rule.reachable && !rule.memory {
            fault("reachable", "this is about memory", "add `memory = true`");
        }
        if rule.cases.is_some() && !rule.memory {
            fault(
                "cases",
                "only `memory` is checked on cases",
                "remove this key",
            );
        }
        if rule.memory && layers.get(|it| it.compare.interactor.as_ref()).is_some() {
            fault(
                "memory",
                "memory cannot be checked in a dialogue",
                "remove this key",
            );
        } else if rule.memory && !is_being_made && !cases.iter().any(|it| rule.checks_memory_on(it))
        {
            fault(
                "memory",
                "there is no case to check memory on",
                "`cases` must match one that is no suite's test",
            );
        }
    }
    refuse_all(faults)?;
    Ok(rules.clone())
}
