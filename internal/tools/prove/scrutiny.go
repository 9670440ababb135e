package prove

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/text/source"
	"github.com/ralph/ralph/internal/tools/mutate"
	"github.com/ralph/ralph/internal/tools/testfile"
)

// A scrutiny asks whether the tests reach the changed code, and notice when it is wrong.
type scrutiny struct {
	*trial
	witnesses []witness
	// only holds the files of the new tests.
	only     []string
	deadline time.Time
	doubts
	// cut says that more time might have given another answer.
	cut bool
}

// doubts are what a scrutiny finds.
type doubts struct {
	// Reason, if set, is why the tests show too little. Harmless says that they still show that nothing broke.
	Reason    string
	Harmless  bool
	Survivors []job.Survivor
}

// scrutinize lowers a level that the tests have not earned. It refuses nothing.
func (t *trial) scrutinize(witnesses []witness) error {
	v, rules := &t.verdict, t.rules.Proof
	if v.Level == job.Unproved || v.Level == job.Preserved && rules.Mutants == 0 {
		return nil
	}
	s := &scrutiny{trial: t, witnesses: witnesses, only: t.filesOfNew(witnesses), deadline: time.Now().Add(rules.MutantTime)}
	key := []any{t.work.from, t.work.withoutProse(), t.after.suite, fmt.Sprint(v.Level, witnesses, s.only, rules, t.rules.Wrapper)}
	if !t.lab.cache.get(&s.doubts, key...) {
		if err := s.examine(mutate.Read(lists.Filter(t.work.code(), t.isTestable))); err != nil {
			return err
		}
		if !s.cut {
			t.lab.cache.put(s.doubts, key...)
		}
	}
	if v.Survivors = s.Survivors; s.Reason != "" {
		v.Level, v.Reason = job.Unproved, s.Reason
	}
	if s.Harmless {
		v.Level, v.Reason = job.Preserved, "nothing broke, and no assertion shows anything new"
	}
	return nil
}

// withoutProse is the change but for its documents, which cannot alter what a mutant does.
func (s *span) withoutProse() (texts []string) {
	for _, f := range s.files {
		if f.side != testfile.Product || !testfile.IsProse(f.path) {
			texts = append(texts, f.path, f.new)
		}
	}
	return texts
}

// isTestable takes a shell script for one of the project's tools, unless its tests are in shell too.
func (t *trial) isTestable(c source.Change) bool {
	isShell := func(file string) bool { return source.LanguageOf(file) == source.Shell }
	return !isShell(c.File) || len(t.after.Tests) > 0 && isShell(t.work.end.find(t.after.Tests[0]).file)
}

// filesOfNew is nil, which stands for all, if the file of a test is unknown.
func (t *trial) filesOfNew(witnesses []witness) []string {
	tests := t.freshTests()
	for _, w := range witnesses {
		tests = append(tests, w.Test)
	}
	if only := t.work.end.filesWith(tests); !slices.Contains(only, "") {
		return only
	}
	return nil
}

func (s *scrutiny) examine(code mutate.Code) error {
	reached, err := s.checkReach(code)
	if err != nil || len(s.witnesses) == 0 {
		return err
	}
	reason, err := s.checkMutants(reached)
	// After a rename, the old tests fail on the base only for the name.
	isNew := func(w witness) bool { return slices.Contains(s.verdict.NewTests, w.ID()) }
	s.Harmless = s.Reason == "" && reason != "" && !reached.HasMutants() && !slices.ContainsFunc(s.witnesses, isNew)
	s.Reason = cmp.Or(s.Reason, reason)
	return err
}

// checkReach tries the new tests, then the nearest old ones, then all. It returns the code that is worth their mutants.
func (s *scrutiny) checkReach(code mutate.Code) (mutate.Code, error) {
	left, reached := code, code
	if len(s.only) > 0 {
		missed, report, err := s.probe(code, s.only)
		if err != nil {
			return code, err
		}
		if left = missed; s.ranWell(report) {
			reached = code.Without(missed)
		}
	}
	left, err := s.probeNear(left)
	if err != nil {
		return code, err
	}
	left, report, err := s.probe(left, nil)
	switch places := phrase.Names(left.Places()); {
	case places == "":
	case s.ranWell(report):
		s.Reason, reached = "no test reaches "+places, reached.Without(left)
	case s.verdict.Level == job.Preserved: // it claims no more than that the tests pass
		s.cut = report.TimedOut
	case report.TimedOut:
		s.Reason, s.cut = "no test was seen to reach "+places+" before time ran out: test it, or raise proof.mutant_seconds", true
	default:
		s.Reason = "no test was seen to reach " + places + ", since the tests do not run on code with probes in it: set proof.command to one that runs no linter"
	}
	return reached, err
}

func (s *scrutiny) probeNear(code mutate.Code) (unreached mutate.Code, err error) {
	if !code.NeedsTests() {
		return code, nil
	}
	near, err := s.work.nearTests()
	if err != nil || len(near) == 0 {
		return code, err
	}
	unreached, _, err = s.probe(code, near)
	return unreached, err
}

func (s *scrutiny) ranWell(r run) bool { return r.passes() && len(s.stuckIn(r)) == 0 }

// probe runs where the other tests ran: the code is not wrong, and may need its secrets.
func (s *scrutiny) probe(code mutate.Code, only []string) (unreached mutate.Code, r run, err error) {
	if !code.NeedsTests() {
		return unreached, r, nil
	}
	dir, suite, err := s.lab.prepare(s.work.to, s.after.suite)
	if err != nil {
		return unreached, r, err
	}
	s.announce("seeing which code the tests reach")
	options := s.lab.options(dir, suite, only)
	unreached, err = code.Unreached(dir, func() (err error) {
		options.NoLint, options.Timeout = true, max(time.Until(s.deadline), time.Millisecond)
		r.Report, err = suite.Run(s.ctx, options)
		return err
	})
	return unreached, r, err
}

// checkMutants says why the new tests have not shown that they notice wrong code.
func (s *scrutiny) checkMutants(code mutate.Code) (reason string, err error) {
	result := mutate.Result{Trouble: "no mutant can be made of the new code"}
	if s.rules.Proof.Mutants == 0 {
		result.Trouble = "mutants are off"
	} else if code.HasMutants() {
		if result, err = s.tryMutants(code); err != nil {
			return "", err
		}
	}
	s.Survivors, s.cut = result.Survivors, s.cut || result.Cut && result.Noticed == 0
	switch {
	case result.Noticed > 0 && result.Noticed == result.Emptied && len(result.Survivors) > 0 && !slices.ContainsFunc(s.witnesses, s.asksForMore):
		return "the new tests ask only that there is a result, and pass with a wrong one: assert what it is", nil
	case result.Noticed > 0:
	case len(result.Survivors) > 0:
		return "the new tests noticed none of the wrong versions of the new code: assert what it returns or does", nil
	case slices.ContainsFunc(s.witnesses, s.asserts):
	default:
		return "no new test fails an assertion on the base's code, and " + result.Trouble, nil
	}
	return "", nil
}

// asserts takes the word of a test's text only from a user who has turned mutants off.
func (s *scrutiny) asserts(w witness) bool {
	return w.asserted || s.rules.Proof.Mutants == 0 && mutate.Asserts(w.file, s.work.end.find(w.Test).Text)
}

// asksForMore is also true of a test whose result the base's code lacked, since to give one is then the work.
func (s *scrutiny) asksForMore(w witness) bool {
	return w.asserted || !mutate.AsksOnlyForAResult(w.file, s.work.end.find(w.Test).Text)
}

func (s *scrutiny) tryMutants(code mutate.Code) (result mutate.Result, err error) {
	maker := s.lab.maker
	maker.NoSecrets = true
	scratch, err := maker.Throwaway(s.ctx, s.work.to)
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, scratch.Close()) }()
	dir := scratch.Workspace()
	trial := mutate.Trial{Dir: dir, Environ: environ(dir), Wrapper: s.wrapper(), Files: s.only, Most: s.rules.Proof.Mutants, Deadline: s.deadline}
	if trial.Suite, err = s.after.suite.Resolve(dir); err != nil {
		return result, err
	}
	if s.lab.build != nil {
		trial.BuildDir = s.lab.build.dir
	}
	for _, w := range s.witnesses {
		trial.Tests = append(trial.Tests, w.ID())
	}
	s.announce("running the new tests on mutants")
	return trial.Run(s.ctx, code)
}

// wrapper takes a relative program from the checkout, as for an agent.
func (s *scrutiny) wrapper() []string {
	argv := slices.Clone(s.rules.Wrapper)
	if len(argv) > 0 && strings.Contains(argv[0], "/") {
		argv[0] = files.From(s.Repo.Workspace(), argv[0])
	}
	return argv
}
