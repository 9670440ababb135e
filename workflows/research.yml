# ralph run -H builtin:research -p "How does a request get its permissions?"
#
# Every hat uses the run's backend. To give one its own, add `backend` and `model` to it.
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
    instructions: |
      Gather the evidence that answers the objective. Split it into the few questions that decide the
      answer. On `gaps.found`, work on those gaps alone.

      Go to the source: the code before its documents, and a run before a reading of the code. Look at
      tests and history, and at outside sources if you can reach them. Run experiments in a temporary
      folder. Look for what would contradict your first idea.

      In the scratchpad, under each question, write the findings. Give each a file and line, a command
      and its output, or an address that you opened. Mark what you only infer, and say where you looked
      and found nothing. End with `evidence.ready` and the answer so far.

  editor:
    name: Editor
    description: Checks the evidence and writes the answer
    triggers: [evidence.ready, report.refused]
    publishes: [gaps.found, answer.ready]
    writes: []
    instructions: |
      Check the findings in the scratchpad. Open each source that the answer rests on, and see that it
      says what is claimed. Strike what it does not. Then ask whether the objective itself is answered.

      This is round ${{ times("evidence.ready") }} of ${{ params.max_rounds }}. If a round is left, and
      more research could change the answer, emit `gaps.found` with the exact questions.

      Otherwise rewrite the scratchpad as the report, for someone who has seen none of this:

      ## Answer
      A few sentences, with a recommendation if one was asked for, and how sure it is.

      ## Evidence
      The findings that hold, each with its source.

      ## Open questions
      What is not known, and how it could be found out.

      Then emit `answer.ready` with the answer. On `report.refused`, the event says why the scratchpad
      could not be saved.

  # The project's gates run here. No hat may mend what they find, so a refusal
  # stops the run, with the report already saved.
  report:
    description: Saves the answer
    triggers: [answer.ready]
    max_activations: 3
    announce: Saving the answer as ${{ params.report }}, numbered if that is taken
    run:
      command: [ralph, tools, archive, --, "${{ run.scratchpad }}", "${{ params.report }}"]
      ok: RESEARCH_COMPLETE
      fail: report.refused
