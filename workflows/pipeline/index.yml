version: 1
description: Writes the index of sections afresh, from how they stand in the run.

outcomes:
  this.done: The index is up to date.

hats:
  this:
    run:
      command: ralph tools items sections --fill .planning/sections/index.md
      stdin: {file: builtin:pipeline/index.md}
      ok: this.done
