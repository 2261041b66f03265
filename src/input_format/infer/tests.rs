use super::*;

fn inferred(inputs: &[impl AsRef<[u8]>]) -> Inferred {
    let inputs: Vec<&[u8]> = inputs.iter().map(AsRef::as_ref).collect();
    infer(&inputs).expect("a format fits")
}

#[track_caller]
fn check(inputs: &[impl AsRef<[u8]>], valid: &[&str], invalid: &[&str]) {
    let Inferred { format, wider, .. } = inferred(inputs);
    for input in valid {
        assert!(format.read(input.as_bytes()).is_ok(), "{input:?}\n{format}");
        assert!(wider.read(input.as_bytes()).is_ok(), "{input:?}\n{wider}");
    }
    for input in invalid {
        assert!(
            format.read(input.as_bytes()).is_err(),
            "{input:?}\n{format}"
        );
    }
}

/// Scattered numbers below `limit`, the same on every run.
fn scattered(seed: usize, limit: usize) -> usize {
    blake3::hash(&seed.to_le_bytes()).as_bytes()[0] as usize % limit
}

/// For each size from 2 to 20, that size and then a line for each number from 2 to it.
fn tables(line: impl Fn(usize, usize) -> String) -> Vec<String> {
    let mut inputs = Vec::new();
    for size in 2..=20 {
        let lines: Vec<String> = (2..=size).map(|index| line(size, index)).collect();
        inputs.push(format!("{size}\n{}\n", lines.join("\n")));
    }
    inputs
}

#[test]
fn a_few_triples_without_a_tie_allow_ties() {
    let inputs = ["1 2 3", "6 4 2 \n", "3 9 1\r\n", "2 1 7\n\n", "8 5 6"];
    check(&inputs, &["5 5 1\n", "3 3 3\n"], &["5 5 0\n", "1 2\n"]);
}

#[test]
fn the_wider_format_has_zeros_negatives_and_shorter_lists() {
    let found = inferred(&["3\n40 10 70\n", "4\n90 20 20 50\n"]);
    for input in ["1\n40\n", "3\n0 10 20\n", "3\n-1 10 20\n"] {
        assert!(found.format.read(input.as_bytes()).is_err(), "{input}");
        assert!(found.wider.read(input.as_bytes()).is_ok(), "{input}");
    }
}

#[test]
fn a_count_and_its_list_may_be_laid_out_in_any_way() {
    let inputs = ["3 70 10 40", "2\n90\n20\n", "4\n50 60 10 30\n"];
    check(&inputs, &["2 10 10\n"], &["3 10 10\n"]);
    assert_eq!(inferred(&inputs).tidy(b"2\n90\n20"), b"2 90 20\n");
}

#[test]
fn many_edges_that_form_trees_are_a_rule() {
    let inputs = tables(|size, vertex| {
        let parent = 1 + scattered(size * 100 + vertex, vertex - 1);
        if vertex % 2 == 0 {
            format!("{parent} {vertex}")
        } else {
            format!("{vertex} {parent}")
        }
    });
    check(
        &inputs,
        &["4\n4 1\n2 4\n3 4\n"],
        &["4\n1 2\n2 3\n3 1\n", "3\n1 2\n2 4\n"],
    );
}

#[test]
fn intervals_keep_their_order_and_their_bound() {
    let inputs = tables(|size, index| {
        let left = 1 + scattered(size * 100 + index, size);
        let right = left + scattered(size * 999 + index, size - left + 1);
        format!("{left} {right}")
    });
    check(
        &inputs,
        &["3\n1 3\n2 2\n"],
        &["3\n3 1\n2 2\n", "3\n1 4\n2 2\n"],
    );
}

#[test]
fn order_and_parity_are_rules_where_many_values_show_them() {
    let inputs = tables(|size, index| (2 * (index / 2 + size % 3)).to_string());
    check(&inputs, &["3\n4\n4\n"], &["3\n6\n4\n", "3\n4\n5\n"]);
}

#[test]
fn a_file_may_hold_several_tests() {
    let inputs = [
        "2\n1\n50\n3\n10 90 20\n",
        "1\n2\n70 70\n",
        "3\n1\n30\n1\n80\n2\n60 10\n",
    ];
    check(
        &inputs,
        &["2\n2\n10 10\n1\n90\n"],
        &["2\n1\n50\n", "1\n2\n50\n"],
    );
}

#[test]
fn a_sentinel_ends_the_input() {
    let inputs = ["1 7\n9 2\n0 0\n", "4 4\n0 0\n", "3 1\n2 8\n5 5\n0 0\n"];
    check(&inputs, &["2 2\n0 0\n"], &["2 2\n"]);
}

#[test]
fn lines_may_go_on_to_the_end() {
    let inputs = ["10 70\n90 20\n", "40 40\n", "30 10\n20 80\n50 50\n"];
    check(&inputs, &["20 20\n30 30\n"], &["20\n"]);
}

#[test]
fn a_command_word_says_what_follows() {
    let inputs = ["3\npush 10\npop\npush 70\n", "4\npop\npush 30\ntop\ntop\n"];
    check(
        &inputs,
        &["3\ntop\npush 20\npop\n"],
        &["3\npop 20\ntop\ntop\n"],
    );
}

#[test]
fn a_grid_keeps_its_width_and_its_one_start() {
    let inputs = [
        "2 3\nS.#\n...\n",
        "1 2\n.S\n",
        "3 4\n#...\n.#S.\n....\n",
        "3 2\n##\nS#\n..\n",
    ];
    check(
        &inputs,
        &["2 2\n.S\n#.\n"],
        &["2 2\n..\n#.\n", "2 2\n.S.\n#..\n"],
    );
}

#[test]
fn nothing_fits_no_text_or_ragged_numbers() {
    let ragged: [&[u8]; 2] = [
        b"70 80 90\n70\n70 60\n70 50 90 80\n70\n70\n70 90 50\n70 80\n",
        b"90\n80 70 60 50 40\n",
    ];
    for inputs in [&[][..], &[&b""[..]], &[&b"\xff\n"[..]], &ragged] {
        assert!(infer(inputs).is_none(), "{inputs:?}");
    }
}

#[test]
fn a_sample_has_the_smallest_inputs_and_the_largest() {
    assert_eq!(choose_sample(&[40, 10, 50, 30, 20], 100), [1, 4, 2]);
    assert_eq!(choose_sample(&[900, 10], 100), [1]);
}

#[test]
fn any_jumble_of_tokens_gets_no_format_or_one_whose_inputs_the_wider_one_reads() {
    let pieces = [
        "0 ",
        "1 ",
        "2 ",
        "3\n",
        "1\n",
        "\n",
        "-1 ",
        "a ",
        "1.50 ",
        "007 ",
        "é",
        "9223372036854775807 ",
    ];
    for seed in 0..300 {
        let mut inputs = vec![String::new(); 1 + seed % 3];
        for (index, input) in inputs.iter_mut().enumerate() {
            for place in 0..1 + seed % 7 {
                *input += pieces[scattered(seed * 1000 + index * 50 + place, pieces.len())];
            }
        }
        let inputs: Vec<&[u8]> = inputs.iter().map(String::as_bytes).collect();
        let Some(found) = infer(&inputs) else {
            continue;
        };
        for input in inputs {
            let tidy = found.tidy(input);
            assert!(found.format.read(&tidy).is_ok(), "{}", found.format);
            assert!(found.wider.read(&tidy).is_ok(), "{}", found.wider);
        }
    }
}
