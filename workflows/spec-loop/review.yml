version: 1
description: A reviewer holds the diff to the task, and ralph writes the review beside the task's file.

inputs:
  report: {description: The review's file}

outcomes:
  review.passed: No issue is critical or major, and the task is marked reviewed.
  review.rejected: The work needs a fix. The payload is the review.
  task.blocked: The design is at fault.
  reviewer.failed: The reviewer gave no answer.
  report.failed: The review could not be written.
  accept.failed: The task could not be marked.

events:
  review.given:
    description: Your review.
    schema:
      type: object
      required: [status, summary, issues]
      properties:
        status: {enum: [passed, needs_fix, partial, escalate]}
        summary: {type: string}
        issues:
          type: array
          items:
            type: object
            required: [severity, text]
            properties: {severity: {enum: [critical, major, minor]}, text: {type: string}}

hats:
  reviewing:
    steps:
      reviewer:
        name: Reviewer
        description: Holds the work to the task and the spec
        publishes: [review.given]
        writes: []
        instructions:
          - {file: builtin:spec-loop/reviewer.md}
          - {file: builtin:prompts/survivors.md}
          - {file: builtin:spec-loop/task.md}
          - {file: builtin:prompts/evidence.md}
          - >-
            ${{ let issues = latest("review.given")?.issues ?? [];
            len(issues) == 0 ? "" : "Issues of the last review, to look at again:\n" + prose(issues) }}
      report:
        description: Writes the review beside the task
        run:
          command: [ralph, tools, write, --, "${{ inputs.report }}"]
          stdin: {file: builtin:spec-loop/report.md}
          ok: review.written

  # The first of these three whose guard holds takes the review.

  accept:
    use: builtin:spec-loop/track
    triggers: [review.written]
    when: latest("review.given").status == "passed" && all(latest("review.given").issues, .severity == "minor")
    with: {step: cleanup, status: reviewed, date: reviewed_date}
    topics: {this.done: review.passed}

  object:
    description: Takes a fault of the design out of the loop at once
    triggers: [review.written]
    when: latest("review.given").status == "escalate"
    publish:
      topic: task.blocked
      payload: 'the design is at fault, so the tasks need writing again: ${{ latest("review.given").summary }}'

  reject:
    description: Sends the work back with its review
    triggers: [review.written]
    publish: {topic: review.rejected, payload: '${{ latest("review.given") }}'}
