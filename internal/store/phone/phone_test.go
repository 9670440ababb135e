package phone_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/store/phone"
)

// The files in testdata/format1 are never regenerated.

func TestAStoredPairingOpensWhole(t *testing.T) {
	want := phone.Pairing{Project: "/home/me/shop", Bot: "1234", Chat: -100987654321, API: "http://127.0.0.1:9000", Token: "1234:not-a-token"}
	if diff := cmp.Diff(want, testkit.Must(phone.Pairings("testdata/format1/telegram.json").Of(want.Project))); diff != "" {
		t.Error(diff)
	}
}

func TestAStoredRecordOpensWhole(t *testing.T) {
	const ticket = "2.hmzk0a1b2c.primary-20261231-030000"
	since := time.Date(2026, 12, 31, 3, 0, 0, 0, time.UTC)
	want := &phone.Record{Since: since, Told: map[string]time.Time{ticket: since.Add(5 * time.Minute)}, Tickets: map[string]string{"k7f2ab": ticket}}
	if diff := cmp.Diff(want, phone.Line("testdata/format1").Read()); diff != "" {
		t.Error(diff)
	}
}
