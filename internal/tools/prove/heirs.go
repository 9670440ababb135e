package prove

import (
	"slices"

	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/tools/testfile"
	"github.com/ralph/ralph/internal/tools/testreport"
)

// heirsIn maps each test of before to what it is in another run: the same test,
// or one that is new there and has its name or, failing that, its body.
func (s *span) heirsIn(after run) map[string]string {
	heirs := map[string]string{}
	strangers := lists.Filter(after.Tests, func(test testreport.Test) bool { return s.before.Find(test.ID()).Status == "" })
	for _, old := range s.before.Tests {
		if after.Find(old.ID()).Status != "" {
			heirs[old.ID()] = old.ID()
		} else if at := s.heirAmong(strangers, old); at >= 0 {
			heirs[old.ID()] = strangers[at].ID()
			strangers = slices.Delete(strangers, at, at+1)
		}
	}
	return heirs
}

func (s *span) heirAmong(strangers []testreport.Test, old testreport.Test) int {
	if at := slices.IndexFunc(strangers, func(test testreport.Test) bool { return slices.Equal(test.Path, old.Path) }); at >= 0 {
		return at
	}
	was := s.start.find(old)
	if was.Text == "" {
		return slices.IndexFunc(strangers, func(test testreport.Test) bool { return s.isMovedExample(old, test) })
	}
	if s.file(was.file) == nil {
		return -1
	}
	now := s.follow(was)
	return slices.IndexFunc(strangers, func(test testreport.Test) bool {
		return now.Text != "" && test.Answers(now.Name) && caseOf(test, now.Name) == caseOf(old, was.Name) && s.end.find(test).file == now.file
	})
}

// caseOf returns what tells a subtest or a parameter from the others of a test.
func caseOf(test testreport.Test, name string) (rest string) {
	for _, part := range slices.Backward(test.Path) {
		if len(part) >= len(name) && part[:len(name)] == name {
			return part[len(name):] + rest
		}
		rest = "/" + part + rest
	}
	return rest
}

// follow finds a test's text at the head: in its file, or in another that
// changed, where it has the same body or else the same name.
func (s *span) follow(was place) place {
	if text := s.end.outline(was.file).Named(was.Name); text != "" {
		return place{was.file, testfile.Unit{Name: was.Name, Text: text}}
	}
	var namesake place
	body := was.Body()
	for _, f := range s.judges(testfile.Tests) {
		for _, unit := range s.end.outline(f.path).Tests {
			switch {
			case s.start.outline(f.path).Named(unit.Name) != "":
			case unit.Body() == body:
				return place{f.path, unit}
			case unit.Name == was.Name:
				namesake = place{f.path, unit}
			}
		}
	}
	return namesake
}

// ancestors is heirs the other way round.
func (s *span) ancestors() map[string]testreport.Test {
	ancestors := map[string]testreport.Test{}
	for old, now := range s.heirs {
		ancestors[now] = s.before.Find(old)
	}
	return ancestors
}

// wasWritten reports a test that the base has word for word, though it may not have run there.
func (s *span) wasWritten(test testreport.Test) bool {
	now := s.end.find(test)
	return now.file != "" && (s.file(now.file) == nil || now.Text != "" && s.start.outline(now.file).Named(now.Name) == now.Text)
}
