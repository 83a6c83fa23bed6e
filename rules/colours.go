package rules

import "cmp"

func (b *binder) bindColours() (err error) {
	table := b.file.colours
	if table == nil {
		return nil
	}
	c := new(Colours)
	b.rule.Colours = c
	if c.Start, err = b.sizes(table.start, "a starting size"); err != nil {
		return err
	}
	if c.Arrive, err = b.sizes(table.arrive, "an arrival's size"); err != nil {
		return err
	}
	weight := cmp.Or(table.weight, &entry{Place: table.Place, text: "size"})
	if c.Weight, err = b.read(*weight, "the weight of a colour", onSize); err != nil {
		return err
	}
	fresh := cmp.Or(table.fresh, &entry{Place: table.Place, text: "0"})
	c.New, err = b.read(*fresh, "the weight of a new colour", onState)
	return err
}

func (b *binder) sizes(entries []entry, role string) (sizes []int, err error) {
	const largest = 1_000_000 // samplers keep a table by size
	sizes = make([]int, len(entries))
	for i, e := range entries {
		if sizes[i], err = b.whole(e, role, 1, largest); err != nil {
			return nil, err
		}
	}
	return sizes, nil
}
