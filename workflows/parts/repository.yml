version: 1
description: Makes sure of a git repository. It makes one only if a person agrees.

outcomes:
  repository.found: The folder is in a repository.

hats:
  repository:
    run: {command: ralph tools repository, ok: repository.found, fail: repository.missing}

  offer_git:
    triggers: [repository.missing]
    ask:
      question: This folder is not a git repository, and the workflow commits its work. Make it one?
      choices:
        git.init: Run git init, and commit the files that are here
        git.declined: Stop
      auto: git.declined

  git_init:
    triggers: [git.init]
    run: {command: ralph tools repository --init, ok: repository.found}

  need_git:
    description: Stops the run, for as long as there is no repository.
    triggers: [git.declined]
    run: {command: ralph tools repository, ok: repository.found}

example:
  hats:
    git: {use: builtin:parts/repository, triggers: [task.start]}
    finish: {triggers: [repository.found], publish: LOOP_COMPLETE}
