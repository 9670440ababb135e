# What each agent does in the demo, turn by turn.
analyst:
  - write:
      .planning/angry-ralph-interview.md: |
        # Interview

        A small command in POSIX shell. One planning unit: roman.

        - What is the range? Assumed: 1 to 3999, which needs no signs beyond M.
    emit: {spec.understood: {units: [roman]}}

planner:
  - write:
      .planning/angry-ralph-spec.md: |
        # Roman numerals

        `sh roman.sh N` prints N, from 1 to 3999, in subtractive Roman numerals.
        Any other argument is an error, with exit status 2. POSIX shell only.
      .planning/angry-ralph-plan.md: |
        # Plan

        Planning units: roman.

        roman.sh checks its argument and hands it to `to_roman N` in numerals.sh, which prints the numeral.
        Errors are handled in roman.sh, the one boundary. tests/run.sh runs a test for each contract.

        ## Section 1: Numerals

        `to_roman`. Depends on nothing. Tested on additive and subtractive forms, which must both be right.

        ## Section 2: Command

        roman.sh. Depends on section 1. Tested on good and bad arguments; a bad one must exit 2.
    emit:
      plan.written:
        checklist:
          every_component_has_a_section: true
          every_section_has_tests: true
          dependencies_are_acyclic: true
          one_test_runner: true
          errors_handled_at_every_boundary: true
          every_answer_is_reflected: true

plan_reviewer:
  - emit:
      plan.opinion:
        verdict: reject
        summary: Sound, but for one input.
        findings: [{severity: WARNING, text: "The shell reads 010 as octal, so it would print VIII."}]
  - emit: {plan.opinion: {verdict: approve, findings: [], closed: [F1], summary: The leading zero is handled.}}

plan_triage:
  - run: echo 'A leading zero is an error, since the shell would read the number as octal.' >>.planning/angry-ralph-plan.md
    emit: {plan.revised: {replies: [{id: F1, fixed: true, text: Section 2 now refuses a leading zero.}]}}

splitter:
  - write:
      .planning/sections/section-01-numerals.md: |
        # Section 1: Numerals

        `to_roman N` in numerals.sh prints the numeral for N, from 1 to 3999.

        ```yaml
        - {name: test_adds_signs, input: 2026, expected_output: MMXXVI}
        - {name: test_subtracts_signs, input: 1994, expected_output: MCMXCIV}
        ```
      .planning/sections/section-02-command.md: |
        # Section 2: Command

        roman.sh checks its argument, then calls `to_roman N` from numerals.sh. A bad argument exits 2.

        ```yaml
        - {name: test_prints_the_numeral, input: 14, expected_output: XIV}
        - {name: test_refuses_bad_numbers, input: [0, "010", 4000, ten], expected_error: give a whole number from 1 to 3999}
        ```
    emit:
      sections.written:
        sections:
          - {id: 01-numerals, scope: Turn a number into a numeral., depends_on: []}
          - {id: 02-command, scope: Check the argument and print the numeral., depends_on: [01-numerals]}

test_writer:
  - item: 01-numerals
    write:
      numerals.sh: |
        to_roman() { :; }
      tests/numerals_test.sh: |
        . ./numerals.sh

        test_adds_signs() { expect MMXXVI to_roman 2026; }
        test_subtracts_signs() { expect MCMXCIV to_roman 1994; }
    emit: tests.written
  - item: 02-command
    write:
      tests/roman_test.sh: |
        with_status() { sh roman.sh "$1"; echo "exit $?"; }

        test_prints_the_numeral() { expect XIV sh roman.sh 14; }
        test_refuses_bad_numbers() {
          for bad in 0 010 4000 ten; do
            expect "roman: give a whole number from 1 to 3999
        exit 2" with_status $bad
          done
        }
    emit: tests.written

builder:
  - item: 01-numerals
    turns:
      # The first try forgets the subtractive forms, and reports success all the same.
      - write:
          numerals.sh: |
            to_roman() {
              left=$1 numeral=
              for pair in 1000=M 500=D 100=C 50=L 10=X 5=V 1=I; do
                while [ "$left" -ge "${pair%=*}" ]; do
                  left=$((left - ${pair%=*})) numeral=$numeral${pair#*=}
                done
              done
              echo "$numeral"
            }
        emit: code.written All tests pass.
      - write:
          numerals.sh: |
            to_roman() {
              left=$1 numeral=
              for pair in 1000=M 900=CM 500=D 400=CD 100=C 90=XC 50=L 40=XL 10=X 9=IX 5=V 4=IV 1=I; do
                while [ "$left" -ge "${pair%=*}" ]; do
                  left=$((left - ${pair%=*})) numeral=$numeral${pair#*=}
                done
              done
              echo "$numeral"
            }
        emit: code.written Added the subtractive forms.
  - item: 02-command
    write:
      roman.sh: |
        #!/bin/sh
        . "${0%roman.sh}./numerals.sh"

        case $1 in
          [1-9] | [1-9][0-9] | [1-9][0-9][0-9] | [1-3][0-9][0-9][0-9]) to_roman "$1" ;;
          *) echo "roman: give a whole number from 1 to 3999" >&2; exit 2 ;;
        esac
    emit: code.written

section_reviewer:
  - emit: {section.opinion: {verdict: approve, findings: [], summary: It does what the section says.}}

final_reviewer:
  - emit: {final.opinion: {verdict: approve, findings: [], summary: The two parts meet as planned.}}
