package token

import (
	"strconv"
	"strings"
	"testing"
)

func TestNamesOutlastGrowth(t *testing.T) {
	const names = 5 * UsualNames
	// The lengths cover each way of hashing, and the long ones differ only in the middle.
	spelling := func(i int) string {
		padding := strings.Repeat("_", i%11)
		return padding + strconv.Itoa(i) + padding
	}
	table := NewTable(Language{Standard: C17})
	var numbers ByName[int]
	first := table.Intern(spelling(0))
	for i := range names {
		*numbers.Ref(table.Intern(spelling(i))) = i
	}
	for i := range names {
		if n := table.Intern(spelling(i)); n != first+Name(i) || table.String(n) != spelling(i) || numbers.Get(n) != i {
			t.Fatalf("%s is name %d, spelled %s, with number %d", spelling(i), n, table.String(n), numbers.Get(n))
		}
	}
	if got := numbers.Get(table.Intern("unseen")); got != 0 {
		t.Errorf("a new name has number %d", got)
	}
}
