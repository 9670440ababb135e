version: 1
description: Commits the work and nothing of yours. If git refuses, it asks; under --auto it tries once more.

inputs:
  message: {description: The commit's message}
  title: {description: What the work is called when a person is asked, default: The work}
  exclude: {description: A glob of files to leave out. The prompt's file always is, default: .planning}

outcomes:
  this.committed: The work is committed, or there was none.
  this.left: The work stays in the tree, unstaged.

hats:
  this:
    triggers: [this.retry]
    run:
      command: [ralph, tools, commit, -m, "${{ inputs.message }}",
                --exclude, "${{ inputs.exclude }}", --exclude, "${{ run.prompt_path }}"]
      ok: this.committed
      fail: this.refused

  this_trouble:
    triggers: [this.refused]
    when: '!run.auto || times("this.refused") == 1'
    ask:
      question: |
        ${{ inputs.title }} could not be committed: ${{ event.payload.output ?? event.payload.summary }}
      choices:
        this.retry: I have removed the cause, or made the commit myself
        this.skip: Leave the work unstaged for now, and go on
      auto: this.retry

  this_left:
    triggers: [this.skip, this.refused]
    announce: ${{ inputs.title }} is NOT committed. Its changes stay in the tree.
    publish: {topic: this.left, payload: {status: uncommitted}}

example:
  hats:
    work:
      triggers: [task.start]
      steps:
        writer: {instructions: Bring the README up to date.}
        commit: {use: builtin:parts/commit, with: {message: "docs: update the README"}}
        finish: {publish: LOOP_COMPLETE}
    stop: {triggers: [commit.left], run: ralph tools stop The README is not committed., resume_event: commit.retry}
