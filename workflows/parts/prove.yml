version: 1
description: Proves the work by its result. A reviewer, or a person, decides on each test that was changed on purpose.

inputs:
  whole: {default: false, description: "Prove all the run's work with the full suite, and not one task"}
  preserves:
    default: ${{ item?.preserves == true }}
    description: Whether the plan says that the work adds no behaviour, so that breaking nothing is enough
  verify:
    # The item comes from the journal, so an edit to the plan cannot change its Verify.
    default: '${{ item?.verify_runnable == true ? item.verify : "" }}'
    description: A command that shows the work to be done. By default it is the Verify of the scope's task
  checks: {default: "${{ params.checks }}", description: Further commands that must pass in the checkout}
  timeout: {default: 30m, description: How long each of those commands may take}
  committed: {default: false, description: Whether to refuse work that is not committed}
  exclude: {default: [.planning], description: Globs of the workflow's own papers}
  spec: {default: "${{ run.prompt_path }}", description: The file whose requirements a proof of the whole lists}

outcomes:
  this.passed: Nothing stands against the work. The payload is the proof, and its `level` says how much is shown.
  this.failed: The proof does not hold. The payload has the `problems`, for the agent that must mend them.
  this.refused: A change to the tests was not approved. The payload says why, for that agent too.

params:
  test_command: {default: "", description: The command that runs the tests. Empty detects it}
  junit: {default: "", description: "Where test_command writes JUnit XML, as a glob"}
  checks: {default: [], description: "Commands that must pass, such as a build and a linter"}
  tests: {default: true, description: Hold the project's tests to how they stood before the work}
  ignore_tests: {default: [], description: Tests that may fail or vanish}

events:
  this.approved: {description: The objective calls for each of the changes to tests. Say where it does.}
  this.refused: {description: "One of them is not called for. Say which, and what should be done instead."}

hats:
  this:
    description: Proves the work
    triggers: [this.recorded]
    run:
      command:
        - ralph
        - tools
        - test
        - prove
        - --whole=${{ inputs.whole }}
        - --preserves=${{ inputs.preserves }}
        - --committed=${{ inputs.committed }}
        - --no-tests=${{ !params.tests }}
        - --command=${{ params.test_command }}
        - --junit=${{ params.junit }}
        - '${{ map(params.ignore_tests, "--ignore=" + string(#)) }}'
        - --spec=${{ inputs.spec }}
        - '${{ map(inputs.exclude, "--exclude=" + #) }}'
        - --timeout=${{ inputs.timeout }}
        - --verify=${{ inputs.verify }}
        - --
        - ${{ inputs.checks }}
      ok: this.passed
      exits: {4: this.declared, 5: this.reserved}

  this_judge:
    name: Reviewer of changed tests
    description: Approves a change to a test only if the objective calls for it
    triggers: [this.declared]
    publishes: [this.approved, this.refused]
    writes: []
    instructions: {file: builtin:prompts/changed-tests.md}

  this_owner:
    description: Asks you, if `proof.test_changes` says so or the reviewer fails
    triggers: [this.reserved, this_judge.failed]
    ask:
      question: |
        May these tests change?
        ${{ prose((latest("this.reserved") ?? latest("this.declared")).test_changes | filter(.status == "declared")) }}
      choices:
        this.allowed: Approve them all
        this.refused: Send the work back, with the answer's text as the reason

  this_record:
    description: Approves the changes as they were seen, so that a later edit needs a new approval
    triggers: [this.approved, this.allowed]
    run:
      command: [ralph, tools, test, approve, '--by=${{ event.topic == "this.allowed" ? "person" : "reviewer" }}']
      stdin: ${{ latest("this.reserved") ?? latest("this.declared") }}
      ok: this.recorded

example:
  hats:
    work:
      triggers: [task.start]
      steps:
        builder:
          triggers: [proof.failed, proof.refused]
          max_activations: 5
          instructions: ["Meet the objective, with tests.", {file: builtin:prompts/declare.md}]
        proof: {use: builtin:parts/prove, with: {whole: true}}
        finish: {publish: LOOP_COMPLETE}
