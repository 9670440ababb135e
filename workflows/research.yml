# ralph run -H builtin:research -p "How does a request get its permissions?"
version: 1
name: research
description: Answer a question with checked evidence, changing no file of the project.

params:
  max_rounds: {default: 4, description: Rounds of research and checking}
  report: {default: .ralph/agent/research.md, description: Where to save the answer}

event_loop:
  starting_event: research.start
  completion_promise: RESEARCH_COMPLETE

hats:
  researcher:
    name: Researcher
    description: Gathers evidence
    triggers: [research.start, gaps.found]
    publishes: [evidence.ready]
    max_activations: ${{ params.max_rounds }}
    writes: []
    instructions: {file: builtin:research/researcher.md}

  editor:
    name: Editor
    description: Checks the evidence and writes the answer
    triggers: [evidence.ready, report.refused]
    publishes: [gaps.found, answer.ready]
    writes: []
    instructions:
      - {file: builtin:research/editor.md}
      - {file: builtin:prompts/report-refused.md}

  report:
    use: builtin:parts/report
    triggers: [answer.ready]
    with: {path: "${{ params.report }}"}
    topics: {this.saved: RESEARCH_COMPLETE}
