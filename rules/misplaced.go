package rules

import (
	"slices"

	"example.com/polya/rules/tomlfile"
)

// misplaced finds a key of the whole file that was written under a heading.
// Under [measures] it would pass for a measure, and the urn would never halt.
func misplaced(top map[string]*tomlfile.Value) error {
	draws, _ := top["draw"].List() // a wrong shape is reported where the table is read
	for _, table := range slices.Concat(draws, []*tomlfile.Value{top["colours"], top["measures"], top["expect"]}) {
		entries, _ := table.Entries()
		for _, v := range entries {
			// A formula in quotes may well be a measure named draws.
			if stray := v.Key == "until" || v.Key == "draws" && !v.IsString(); stray && top[v.Key] == nil {
				return underHeading(v.Place, v.Key, table.Key)
			}
		}
	}
	return nil
}

// findStrayHorizon finds a draws that was meant for the whole file but stands among
// the parameters or counters: one that no formula uses, or that no draw adds to.
func (b *binder) findStrayHorizon() error {
	const key = "draws"
	if b.file.horizon != nil || !b.rule.options.Declared { // only then has every formula been read
		return nil
	}
	if at := slices.Index(keys(b.file.params), key); at >= 0 && b.defined[key] == nil {
		return underHeading(b.file.params[at].Place, key, "params")
	}
	addsTo := func(d drawEntry) bool { return slices.Contains(keys(d.adds), key) }
	if at := slices.Index(keys(b.file.start), key); at >= 0 && !slices.ContainsFunc(b.file.draws, addsTo) {
		return underHeading(b.file.start[at].Place, key, "start")
	}
	return nil
}

func underHeading(place Place, key, table string) error {
	return place.Errorf("%s stands under the heading of %s, and so belongs to it; move it above the first heading", key, table)
}
