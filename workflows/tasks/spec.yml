version: 1
description: Finds the spec, or names a new one, and moves off the default branch.

outcomes:
  branch.ready: The work has its branch, and spec.found says where the spec is.

params:
  name: {default: "", description: "The spec's name. By default it is the prompt file's spec, or the current one"}
  branch: {default: true, description: Move from the default branch to feat/NAME}

hats:
  find:
    description: Finds the spec, or names a new one, and makes it the current one
    # Later on, a resume goes to the documents.
    when: times("documents.listed") == 0
    run:
      command:
        - ralph
        - tools
        - spec
        - find
        - --switch
        - '--file=${{ run.prompt_path != "" ? run.prompt_path : run.prompt[:200] }}'
        - '--goal=${{ run.prompt == "Carry on with the current spec." ? "" : run.prompt[:200] }}'
        - --
        - ${{ params.name }}
      ok: spec.found

  branch:
    description: Moves off the default branch
    triggers: [spec.found]
    run:
      command: [ralph, tools, branch, '${{ params.branch ? "feat/" + replace(event.payload.name, " ", "-") : "" }}']
      ok: branch.ready
