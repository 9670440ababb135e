package released

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"

	"github.com/ralph/ralph/internal/dev/testkit"
)

// show is `show 'COMMAND' ARGS…`: it runs ralph, and keeps what that printed under
// the command's name. It is a program so that hats and agents can call it too.
const show = `#!/bin/sh
command=$1; shift
printed=$(mktemp "$PRINTED/$command.XXXXXX")
ralph $command "$@" >"$printed"; status=$?
cat "$printed"
exit $status
`

// jsonFields gives the path and type of each field that the scripts in testdata/print make a command print.
func jsonFields(t *testing.T) names {
	printed, params := t.TempDir(), scripts(t, "testdata/print")
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("PRINTED", printed)
		testkit.Write(t, filepath.Join(env.WorkDir, "bin", "show"), show, 0o755)
		return setup(env)
	}
	t.Run("print", func(t *testing.T) { testscript.Run(t, params) })

	found := names{}
	for _, file := range testkit.Must(os.ReadDir(printed)) {
		command, _, _ := strings.Cut(file.Name(), ".")
		text := testkit.Read(t, filepath.Join(printed, file.Name()))
		if !gjson.Valid(text) {
			t.Errorf("`ralph %s` printed no JSON:\n%s", command, text)
		}
		addFields(found, command, "", gjson.Parse(text))
	}
	return found
}

// usersOwn are the fields that hold a user's data, whose shape is not ralph's to promise.
var usersOwn = []string{"payload", "params[].default", "inputs[].default", "hook_metadata"}

func addFields(found names, command, path string, value gjson.Result) {
	if slices.ContainsFunc(usersOwn, func(field string) bool { return strings.HasSuffix(path, field) }) {
		found.add(command, path, "any")
		return
	}
	switch {
	case value.IsObject():
		for key, field := range value.Map() {
			addFields(found, command, path+"."+key, field)
		}
	case value.IsArray():
		path = cmp.Or(path, ".")
		found.add(command, path, "list")
		for _, item := range value.Array() {
			addFields(found, command, path+"[]", item)
		}
	case value.IsBool():
		found.add(command, path, "boolean")
	default:
		found.add(command, path, strings.ToLower(value.Type.String()))
	}
}
