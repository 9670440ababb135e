package plan

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

func isNumber(id string) bool { return id != "" && strings.Trim(id, "0123456789") == "" }

// isBare reports an id that nothing marks as one: "12", but not "12." or "Task 12".
func (it item) isBare() bool { return isNumber(it.id) && !it.dotted && it.named == "" }

func (it item) beginsSmall() bool {
	first, _ := utf8.DecodeRuneInString(it.title)
	return unicode.IsLower(first)
}

// dropCounts gives a number back to its title where it counts things, as in
// "12 files are committed". An id is one of a sequence.
func (o *outline) dropCounts() {
	numbers, allHaveIDs, allBare := map[int]bool{}, true, true
	for _, e := range o.entries {
		whole, _, isSubtask := strings.Cut(e.item.id, ".")
		if n, err := strconv.Atoi(whole); err == nil && isSubtask {
			// 2.1 vouches for 2 as 3 would.
			numbers[n+1] = true
		} else if err == nil && (!e.item.isBare() || !e.item.beginsSmall()) {
			numbers[n] = true
		}
		allHaveIDs, allBare = allHaveIDs && e.item.id != "", allBare && (e.item.isBare() || isSubtask)
	}
	fromOne := allBare && slices.ContainsFunc(o.entries, func(e *entry) bool { return e.item.id == "1" })
	for _, e := range o.entries {
		if !e.item.isBare() || e.item.id[0] == '0' {
			continue
		}
		n, _ := strconv.Atoi(e.item.id)
		isID := numbers[n-1] || numbers[n+1] || allHaveIDs
		if e.item.beginsSmall() {
			isID = fromOne
		}
		if !isID {
			e.task.ID, e.task.Title = "", strings.TrimSpace(e.item.id+" "+e.item.title)
		}
	}
}
