defaults:
  prompt_path: spec.md
  payloads:
    commit.refused: {summary: "a hook rejected the commit: lint says no"}

cases:
  - name: the papers and the prompt's file are left out
    expect: {shown: {commit: "docs: update the README --exclude .planning --exclude spec.md"}}

  - name: a person mends a refused commit
    steps: [commit: commit.refused, commit_trouble: commit.retry]
    expect: {shown: {commit_trouble: "The work could not be committed: a hook rejected the commit: lint says no"}}

  - name: a person puts it off
    steps: [commit: commit.refused, commit_trouble: commit.skip, stop: {exit: 1}]
    expect: {exit: 1, trace: [..., commit.skip, commit.left, ...]}

  - name: --auto tries twice
    auto: true
    replies: {commit: commit.refused, stop: {exit: 1}}
    expect: {exit: 1, trace: [..., commit.refused, commit.retry, commit.refused, commit.left, ...]}
