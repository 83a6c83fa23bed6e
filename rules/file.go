package rules

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"example.com/polya/rules/tomlfile"
)

// maxEntries is the most counters, draws, parameters or measures in a rule.
const maxEntries = 1000

// A File is a rule file whose layout has been checked, and whose formulas have not yet been read.
type File struct {
	Name   string // the catalogue's name for it, or its path
	Path   string // empty in the catalogue
	About  string
	SHA256 string
	Text   []byte

	params, start, measures []entry
	horizon, until          *entry
	draws                   []drawEntry
	colours                 *coloursEntry
	exchangeable            *entry
	martingales, coin       []entry
	ranges                  []*tomlfile.Value
}

// An entry is a key with its formula's text.
type entry struct {
	Place
	key, text string
}

type drawEntry struct {
	name   entry
	weight *entry
	adds   []entry
}

type coloursEntry struct {
	Place
	start, arrive []entry
	weight, fresh *entry
}

// Parse reads a rule file's text. Errors name the file as name.
func Parse(name string, text []byte) (*File, error) {
	root, err := tomlfile.Parse(name, text)
	if err != nil {
		return nil, err
	}
	var l layout
	if slices.ContainsFunc(l.values(root.Entries()), func(v *tomlfile.Value) bool { return v.Key == "claim" }) {
		return nil, root.Errorf("this is a claims file, not a rule; give it to polya audit")
	}
	top := l.fields(root, "about", "params", "start", "draws", "until", "draw", "colours", "measures", "expect", "ranges")
	l.keep(misplaced(top))
	expect := l.fields(top["expect"], "exchangeable", "martingale", "coin")
	if v := expect["martingale"]; v != nil && !v.IsTable() {
		l.keep(v.Errorf("martingale names its measures, as in martingale = { share = true }"))
	}
	f := &File{
		Name: name, SHA256: fmt.Sprintf("%x", sha256.Sum256(text)), Text: text,
		params: l.names(top["params"]), start: l.names(top["start"]), measures: l.names(top["measures"]),
		horizon: l.optional(top["draws"]), until: l.optional(top["until"]),
		draws: l.draws(top["draw"]), colours: l.colours(top["colours"]),
		exchangeable: l.optional(expect["exchangeable"]),
		martingales:  l.table(expect["martingale"]), coin: l.table(expect["coin"]),
		ranges: l.values(top["ranges"].Entries()),
	}
	if about := l.optional(top["about"]); about != nil {
		f.About = strings.TrimSpace(about.text)
	}
	switch {
	case l.err != nil:
		return nil, l.err
	case f.colours != nil && len(f.draws)+len(f.start) > 0:
		return nil, f.colours.Errorf("a rule has either [colours], or start and [[draw]], but not both")
	case f.colours == nil && len(f.draws) == 0:
		return nil, root.Errorf("a rule needs at least one [[draw]]; `polya rules polya` prints an example")
	}
	return f, nil
}

// misplaced finds a key of the whole file that was written under a heading.
// Under [measures] it would pass for a measure, and the urn would never halt.
func misplaced(top map[string]*tomlfile.Value) error {
	draws, _ := top["draw"].List() // a wrong shape is reported where the table is read
	for _, table := range slices.Concat(draws, []*tomlfile.Value{top["colours"], top["measures"], top["expect"]}) {
		entries, _ := table.Entries()
		for _, v := range entries {
			// A formula in quotes may well be a measure named draws.
			if stray := v.Key == "until" || v.Key == "draws" && !v.IsString(); stray && top[v.Key] == nil {
				return v.Errorf("%s stands under the heading of %s, and so belongs to it; move it above the first heading", v.Key, table.Key)
			}
		}
	}
	return nil
}

// IsRule reports whether text is meant as a rule file, faulty or not, rather than as some other TOML.
func IsRule(text []byte) bool {
	root, err := tomlfile.Parse("", text)
	if err != nil {
		return true // a rule with a slip in it must not be passed over
	}
	entries, _ := root.Entries()
	return slices.ContainsFunc(entries, func(v *tomlfile.Value) bool {
		key := strings.ToLower(v.Key)
		return key == "draw" || key == "draws" || v.IsTable() && (key == "start" || key == "colours" || key == "expect")
	})
}

// A layout reads a file's tables and keeps the first error.
type layout struct{ err error }

func (l *layout) keep(err error) {
	if l.err == nil {
		l.err = err
	}
}

func (l *layout) fields(v *tomlfile.Value, known ...string) map[string]*tomlfile.Value {
	fields, err := v.Fields(known...)
	l.keep(err)
	return fields
}

func (l *layout) values(values []*tomlfile.Value, err error) []*tomlfile.Value {
	if l.keep(err); len(values) > maxEntries {
		l.keep(values[maxEntries].Errorf("a table or list may have at most %d entries", maxEntries))
		return nil
	}
	return values
}

func (l *layout) optional(v *tomlfile.Value) *entry {
	if v == nil {
		return nil
	}
	text, err := v.Text()
	l.keep(err)
	return &entry{v.Place, v.Key, text}
}

func (l *layout) entries(values []*tomlfile.Value, err error) []entry {
	var entries []entry
	for _, v := range l.values(values, err) {
		entries = append(entries, *l.optional(v))
	}
	return entries
}

func (l *layout) table(v *tomlfile.Value) []entry { return l.entries(v.Entries()) }

// names reads a table whose keys will stand in formulas.
func (l *layout) names(v *tomlfile.Value) []entry {
	entries := l.table(v)
	for _, e := range entries {
		if slices.Contains(reserved, e.key) {
			l.keep(e.Errorf("%q already has a meaning in formulas; choose another name", e.key))
		} else if !isName(e.key) {
			l.keep(e.Errorf("%q cannot stand in a formula; use letters, digits and _, and begin with no digit", e.key))
		}
	}
	return entries
}

func (l *layout) draws(v *tomlfile.Value) []drawEntry {
	var draws []drawEntry
	for _, table := range l.values(v.List()) {
		fields := l.fields(table, "name", "weight", "adds")
		name := l.optional(fields["name"])
		if name == nil || strings.TrimSpace(name.text) == "" {
			l.keep(table.Errorf(`a [[draw]] needs a name, such as name = "red"`))
			return nil
		}
		draws = append(draws, drawEntry{*name, l.optional(fields["weight"]), l.table(fields["adds"])})
	}
	return draws
}

func (l *layout) colours(v *tomlfile.Value) *coloursEntry {
	if v == nil {
		return nil
	}
	fields := l.fields(v, "start", "weight", "new", "arrive")
	return &coloursEntry{
		Place: v.Place, start: l.entries(fields["start"].List()), arrive: l.entries(fields["arrive"].List()),
		weight: l.optional(fields["weight"]), fresh: l.optional(fields["new"]),
	}
}

var reserved = []string{
	"n", "and", "or", "not", "true", "false", "nil", "in", "if", "else", "let",
	"matches", "contains", "startsWith", "endsWith",
}

func isName(word string) bool {
	for i, r := range word {
		if r != '_' && !unicode.IsLetter(r) && (i == 0 || !unicode.IsDigit(r)) {
			return false
		}
	}
	return word != "" && !slices.Contains(reserved, word)
}

func keys(entries []entry) []string {
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = e.key
	}
	return names
}

// byKey sorts a copy, since the order of a file's keys never matters.
func byKey(entries []entry) []entry {
	return slices.SortedFunc(slices.Values(entries), func(a, b entry) int { return strings.Compare(a.key, b.key) })
}
