package scratchpad

import (
	"strings"
	"testing"

	"github.com/ralph/ralph/internal/dev/testkit"
)

func titles(tasks []Task) string {
	var list []string
	for _, task := range tasks {
		list = append(list, task.Title)
	}
	return strings.Join(list, " ")
}

func TestPending(t *testing.T) {
	for loop, want := range map[string]string{"a": "API Queries/Queries", "": "API Queries Docs/Queries Docs", "c": "/"} {
		unfinished, ready, err := Tasks("testdata/tasks.jsonl").Pending(loop)
		if got := titles(unfinished) + "/" + titles(ready); got != want || err != nil {
			t.Errorf("loop %q: got %q, %v; want %q", loop, got, err, want)
		}
	}
}

func TestAChangeKeepsATasksStrayBytes(t *testing.T) {
	const title, owner = "\"title\":\"café\x92s\"", "\"owner\":\"Zo\xeb\""
	tasks := Tasks(saved(t, `{"id":"t",`+title+","+owner+"}\n"))
	task := testkit.Must(tasks.SetStatus("t", Closed, ""))
	if after := contents(tasks); task.Title != "café\uFFFDs" || !strings.Contains(after, title) || !strings.Contains(after, owner) {
		t.Errorf("%q was saved as %q", task.Title, after)
	}
}

func TestAChangeKeepsWhatItDoesNotKnow(t *testing.T) {
	const torn = "{\"id\":\"task-9\",\"title\":\"caf\xc3"
	before := contents("testdata/tasks.jsonl") + torn
	tasks := Tasks(saved(t, before))
	testkit.Must(tasks.Put(Task{Title: "Renamed", Key: "db:queries"}))
	testkit.Must(tasks.Put(Task{Title: "日本"}))
	if want := strings.Replace(before, "Queries", "Renamed", 1) + "\n{"; !strings.HasPrefix(contents(tasks), want) {
		t.Errorf("got\n%s\nwant it to begin\n%s", contents(tasks), want)
	}
	if got := titles(testkit.Must(tasks.List())); got != "Schema Renamed API Docs 日本" {
		t.Errorf("got %q", got)
	}
}

func TestATaskCannotWaitForItself(t *testing.T) {
	tasks := Tasks(saved(t, contents("testdata/tasks.jsonl")))
	_, err := tasks.Put(Task{Title: "Queries", Key: "db:queries", BlockedBy: []string{"task-1737372000-0003"}})
	if err == nil || !strings.Contains(err.Error(), "wait for itself") {
		t.Errorf("got %v", err)
	}
}
