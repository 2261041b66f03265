use super::super::tests::listed;
use super::*;
use crate::language::Languages;

fn claims(pattern: &str, names: &[&str]) -> Vec<Option<Claim>> {
    ByPattern.claims(&Download {
        folder: "download",
        items: &listed(names),
        problems: &ProblemNames::of(["sum", "maze"]),
        languages: &Languages::built_in(),
        pattern: Some(&Pattern::parse(pattern).unwrap()),
    })
}

fn claim_of(pattern: &str, name: &str) -> Claim {
    claims(pattern, &[name]).remove(0).unwrap()
}

#[test]
fn a_pattern_gives_the_student_the_id_and_the_file() {
    let table = [
        ("{student}-{id}-{file}", "one-11-a.c", "one|11|a.c"),
        ("{id:digits}{student:short}_*", "1x_y.c", "x|1|1x_y.c"),
        ("hw (*) {id}", "hw (2) 11/src/a.c", "11|11|src/a.c"),
        ("{student:short}_{file}", "학생_my_a.c", "학생||my_a.c"),
        ("{student}/src/{file}", "one/src/x/a.c", "one||x/a.c"),
        ("{problem}/{student}.*", "sum/one.c", "one||sum.c"),
        ("{id}_{problem:short}.*", "1_sum.tar.gz", "1|1|sum.tar.gz"),
        ("{problem}/{student}/", "sum/one/a.c", "one||sum/a.c"),
    ];
    for (pattern, name, expected) in table {
        let Claim {
            student, id, file, ..
        } = claim_of(pattern, name);
        let found = format!("{student}|{}|{}", id.unwrap_or_default(), file.unwrap());
        assert_eq!(found, expected, "{pattern}");
    }
}

#[test]
fn a_name_that_does_not_fit_is_nobodys() {
    let table = [
        ("{student}.c", "onexc"),
        ("{student}_{file}", "folder/one_a.c"),
        ("{id:digits}_{file}", "one_a.c"),
        ("{student}_{time}.c", "one_2026-13-05-10-00.c"),
    ];
    for (pattern, name) in table {
        assert_eq!(claims(pattern, &[name]), [None], "{pattern}");
    }
}

#[test]
fn late_is_missing_together_with_its_separator() {
    let table = [
        ("{student}_{late}_{file}", "one_LATE_a.c", Some(true)),
        ("{student}_{late}_{file}", "one_latest.c", Some(false)),
        ("{late}-{student}.c", "late-one.c", Some(true)),
        ("{late}-{student}.c", "one.c", Some(false)),
        ("{student}_{file}", "one_a.c", None),
    ];
    for (pattern, name, is_late) in table {
        let claim = claim_of(pattern, name);
        assert_eq!((&*claim.student, claim.is_late), ("one", is_late), "{name}");
    }
}

#[test]
fn a_time_has_a_zone_only_with_a_z() {
    let local = Moment::Local("2026-10-05T21:26:00".parse().unwrap());
    let exact = Moment::Exact("2026-10-05T21:26:07Z".parse().unwrap());
    for (name, time) in [
        ("one 2026-10-05-21-26-00-a.c", local),
        ("one 20261005_2126-a.c", local),
        ("one 2026-10-05T21:26:07Z-a.c", exact),
    ] {
        assert_eq!(claim_of("{id} {time}-{file}", name).time, Some(time));
    }
}

#[test]
fn a_team_is_known_as_one() {
    let claim = claim_of("{team}-*/{file}", "red-one/a.c");
    assert_eq!(claim.student, "red");
    assert!(matches!(claim.handed_in_by, HandedInBy::Team { .. }));
}

#[test]
fn two_files_that_get_one_name_leave_a_doubt() {
    let claims = claims("*/{student}/{file}", &["a/one/a.c", "b/one/a.c"]);
    assert!(claims[1].as_ref().unwrap().doubt.is_some());
}

#[test]
fn only_a_name_with_two_readings_is_refused() {
    let table = [
        ("{student}_{file}", "one_a.c", true),
        ("{student}_{file}", "one_my_a.c", false),
        ("{student:short}_{file}", "one_my_a.c", true),
        ("{student}_{id:digits}_{file}", "s_one_11_my_a.c", true),
        ("{student}_{id:digits}_{file}", "s_1_11_a.c", false),
        ("{student}{id:digits}.c", "one11.c", false),
        ("{id:digits}_*_*", "11_a_b_c.c", true),
        ("*_{id}_*", "a_b_c_d.c", false),
    ];
    for (pattern, name, is_clear) in table {
        let checked = Pattern::parse(pattern).unwrap().check_is_clear(name);
        assert_eq!(checked.is_ok(), is_clear, "{pattern} on {name}");
    }
}

#[test]
fn a_wrong_pattern_is_refused_with_the_fix() {
    let table = [
        ("", "add {student}, {id} or {team}"),
        ("{student", "without its }"),
        ("student}", "without its {"),
        ("{name}", "unknown part {name}; use {student}"),
        ("{id}_{id}", "{id} twice"),
        ("{id:long}", "{id:digits}"),
        ("{id}_{file:short}", "cannot be narrowed"),
        ("{id:short}", "a character after it"),
        ("{id}{late}", "beside it"),
        ("{file}_{id}", "come last"),
        ("{team}_{student}", "write * for the member"),
    ];
    for (pattern, expected) in table {
        let message = Pattern::parse(pattern).err().unwrap().to_string();
        assert!(message.contains(expected), "{pattern}: {message}");
    }
}
