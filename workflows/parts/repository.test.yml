cases:
  - name: in a repository nobody is asked
    expect: {trace: [task.start, repository.found, LOOP_COMPLETE]}

  - name: git init with consent
    steps: [repository: repository.missing, offer_git: git.init]
    expect: {shown: {git_init: --init}}

  - name: never under --auto, and the run goes on once there is a repository
    auto: true
    steps: [repository: repository.missing, need_git: {exit: 1}, /resume: {}]
    expect: {never: [git.init], trace: [..., need_git.failed, repository.found, ...]}
