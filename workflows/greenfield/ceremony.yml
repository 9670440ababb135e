version: 1
description: Closes a run. It checks progress.txt, archives the scratchpad as design.md, and commits both.

outcomes:
  LOOP_COMPLETE: The papers are in order, and the project's gates pass.
  this.failed: The ceremony or a gate refused. The payload is the real output.

params:
  max_ceremonies: {default: 4, description: Attempts to close the run. A refusal by the ceremony or a gate spends one}

hats:
  this:
    name: Ceremony
    description: Checks progress.txt, and archives the scratchpad as design.md
    max_activations: ${{ params.max_ceremonies }}
    run:
      command: [ralph, tools, wrap-up,
                --spec, "${{ run.prompt_path }}",
                --plan, "${{ run.scratchpad }}",
                --log, "${{ run.spec_dir }}/progress.txt",
                --archive, "${{ run.spec_dir }}/design.md",
                -m, "docs: record the design and progress"]
      ok: LOOP_COMPLETE
