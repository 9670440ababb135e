package move_test

import (
	"testing"

	"github.com/ralph/ralph/internal/dev/scenario"
	"github.com/ralph/ralph/internal/dev/testkit"
)

const settingsWithSecrets = `
-- ../ralph.yml --
cli: {backend: mine}
backends:
  mine: {command: agent, prompt_mode: stdin, env: {MODEL_KEY: model-secret-1, MODEL: sonnet-4-5-20250929}}
RObot: {enabled: false, telegram: {bot_token: "123456:telegram-secret-abcdefghijkl"}}
backpressure:
  gates: [{name: leaky, command: 'cat .env; echo "$SERVICE_TOKEN"; false'}]
-- ../turn.sh --
echo "$MODEL $MODEL_KEY" >~/model
cat .env .env.local ralph.yml id_rsa db.yml 2>&1 | tee -a "$RALPH_SCRATCHPAD" || true
echo "$SERVICE_TOKEN $MODEL_KEY ghp_$(printf 'g%.0s' $(seq 36)) in $PWD and $HOME"
if [ "$RALPH_ITERATION" = 1 ]; then
	ralph tools memory add "The token is $SERVICE_TOKEN"
	cp .env copy.txt; echo PORT=80 >>.env; echo KEY= >.env.example; echo >>README.md
	ralph emit LOOP_COMPLETE "with $SERVICE_TOKEN"
fi
`

func TestNoSecretAndNoPathTravels(t *testing.T) {
	a := newProject(t, settingsWithSecrets+"-- db.yml --\npassword: none\n")
	a.Sh(`git rm -q ralph.yml; git commit -qm Unset; git push -q origin main; mv ../ralph.yml .
		echo 'DB_PASSWORD="env-secret-\&-1"' >.env; echo STRIPE_KEY=ignored-secret-1 >.env.local; echo my-diary >diary.txt
		printf -- '-----BEGIN KEY-----\nMIIEvQIBADANBgkqhkiG9w0BAQEFAASC\n' >id_rsa
		echo 'password: staged-secret-1' >db.yml; git add db.yml; echo 'password: dirty-secret-1' >db.yml`)
	a.Exits(2, "SERVICE_TOKEN=session-secret-1 ralph run -p Build --max-iterations 2")
	a.Sh("echo second-diary >later.txt; ralph rewind 1 --yes; echo DB_PASSWORD=changed-secret-1 >.env")
	a.Contains(a.Sh(export), "left behind: .env, db.yml, diary.txt, id_rsa", "copy.txt, ralph.yml\n", "masked in its prompt or settings: MODEL_KEY")
	scenario.BundleLacks(a, "~/run.bundle", a.Home, "-secret-", "-diary", "ghp_g", "MIIEvQ")

	b := cloneOf(a, "b")
	b.Contains(b.Sh("echo DB_PASSWORD=theirs >.env; "+imports), "masked in its prompt or settings: MODEL_KEY", "comes from your environment")
	equal(b, "git status --short", "M README.md\n?? .env\n?? .env.example\n?? copy.txt\n?? ralph.yml\n?? work.txt")
	b.Exits(2, "MODEL_KEY=their-own-1 ralph run --continue --max-iterations 2")
	equal(b, "cat ~/model; "+export+" >/dev/null; ralph rewind 0 --yes >/dev/null; cat .env", "sonnet-4-5-20250929 their-own-1\nDB_PASSWORD=theirs")

	a.Sh(imports)
	goOn(a, "3")
	equal(a, "cat ~/model copy.txt db.yml", "sonnet-4-5-20250929 model-secret-1\nDB_PASSWORD=\"env-secret-\\&-1\"\npassword: dirty-secret-1")
}

func TestWhatOnlyLooksSecretIsNotMasked(t *testing.T) {
	const words = "http://localhost:3000 keycloak dev_password_123 identifier"
	a := newProject(t, "-- .env.example --\nDB_PASSWORD=dev_password_123\n-- ../turn.sh --\necho "+words+" | tee loose.txt >code.txt; git add code.txt; git commit -qm Code")
	a.Sh(`mkdir -p ignored/node_modules; echo '{"token": "identifier"}' >ignored/node_modules/tokens.json
		{ cat .env.example; echo NEXTAUTH_URL=http://localhost:3000; echo AUTH_PROVIDER=keycloak; echo RELEASE=$(git rev-parse HEAD); } >.env.local`)
	a.Exits(2, "ralph run -p 'Use "+words+"' --max-iterations 1")
	a.Sh(export)
	b := cloneOf(a, "b")
	equal(b, imports+" >/dev/null; cat loose.txt; grep -r __withheld .git/ralph || true", words)
}

func TestAFileThatComesBackKeepsItsSecrets(t *testing.T) {
	a := newProject(t, "-- db.yml --\npassword: none\n-- ../turn.sh --\necho pool: $RALPH_ITERATION >>db.yml")
	a.Sh("echo 'password: dirty-secret-1' >db.yml")
	a.Exits(2, "ralph run -p Build --max-iterations 1")
	a.Sh(export)
	b := cloneOf(a, "b")
	b.Sh(imports)
	goOn(b, "2")
	b.Sh(export)
	equal(a, imports+" >/dev/null; cat db.yml; "+export+" >/dev/null", "password: dirty-secret-1\npool: 1\npool: 2")
	scenario.BundleLacks(a, "~/run.bundle", "-secret-")
}

func TestTheUserMaySendTheirOwnFiles(t *testing.T) {
	testkit.Costly(t)
	a := newProject(t, "")
	a.Sh("mkdir ignored; echo data >ignored/data.csv; echo test >shop_test.sh; echo mine >mine.txt")
	a.Exits(2, "ralph run -p Build --max-iterations 1")
	a.Contains(a.Sh(export+" --include '*.sh' --include ignored"), "left behind: mine.txt\n")
	b := cloneOf(a, "b")
	b.Sh(imports + "; " + export)
	equal(cloneOf(a, "c"), imports+" >/dev/null; cat shop_test.sh ignored/data.csv", "test\ndata")
}

func TestASecretInACommitStopsTheExport(t *testing.T) {
	a := newProject(t, "-- ../turn.sh --\necho TOKEN= >.env.example; git add -A; git commit -qm All")
	a.Sh("echo TOKEN=short >.env")
	a.Exits(2, "ralph run -p Build --max-iterations 1")
	a.Contains(a.Exits(1, export), "commits hold a secret of yours, in .env,", "--include .env")
	a.Sh("test ! -e ~/run.bundle; " + export + " --include .env")
}

const wholeDiff = `
-- diff.yml --
version: 1
event_loop: {starting_event: start}
hats:
  each:
    triggers: [start]
    for_each: {items: '["one"]', key: item, start: item.start, ok: [diff.made], done: all.done}
  builder: {triggers: [item.start], publishes: [built], default_publishes: built, instructions: Build.}
  differ: {triggers: [built], run: {command: [ralph, tools, diff, --since=run, -o, ignored/diff], ok: diff.made}}
  finish: {triggers: [all.done], run: {command: "true", ok: LOOP_COMPLETE}}
`

func TestAClonesOwnFilesAreNoPartOfTheWork(t *testing.T) {
	a := newProject(t, wholeDiff)
	a.Exits(2, "ralph run -H diff.yml -p Build --step")
	a.Sh(export)
	b := cloneOf(a, "b")
	b.Sh("echo mine >mine.txt; echo edit >>README.md; " + imports + "; ralph run --continue")
	equal(b, "grep '^+++' ignored/diff", "+++ b/work.txt")
}
