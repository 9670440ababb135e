package duration

import "testing"

func TestSeconds(t *testing.T) {
	for text, want := range map[string]float64{
		"0": 0, "90": 90, "0.5": 0.5, "14_400": 14400, " 30 ": 30, "100ms": 0.1, "8h": 28800, "8H": 28800, "1.5h": 5400, "1h 30m": 5400,
	} {
		if got, ok := Seconds(text); !ok || got != want {
			t.Errorf("Seconds(%q) = %v, %v; want %v", text, got, ok, want)
		}
	}
	for _, text := range []string{"", "h", "soon", "NaN", "1h30", "1 30", "8:00"} {
		if got, ok := Seconds(text); ok {
			t.Errorf("Seconds(%q) = %v, want a refusal", text, got)
		}
	}
}
