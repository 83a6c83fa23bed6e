package data

import (
	"errors"
	"hash/maphash"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// findRunAndStep finds the columns that would group and order a long form's rows.
func (t *table) findRunAndStep(c *roles) (run, step int) {
	run, step = none, none
	for _, word := range slices.Backward(stepWords) { // so that the likeliest word wins
		for _, column := range c.data {
			if t.headed(column, []string{word}) && t.whole(column) && (len(c.data) > 1 || t.Column != "") {
				step = column
			}
		}
	}
	for _, column := range c.index {
		word := heading(t.head.cell(column))
		if !slices.Contains(rowWords, word) {
			return column, step
		}
		// An id is the run's, and not the row's, if it or the step comes round again.
		if word != "" && (t.repeated(column) != nil || step != none && t.repeated(step) != nil) {
			run = column
		}
	}
	return run, step
}

// A gatherer puts the rows of a long form together into runs.
type gatherer struct {
	*table
	run, step int
	column    []int
	parse     rowParser
	seats     *seating

	mixed    bool // the runs' rows are mixed together, so none is finished before the file ends
	origin   float64
	current  *gathering
	open     map[string]*gathering
	order    []*gathering
	held     int
	key      []byte
	finished map[uint64]struct{} // hashes of keys, where there are no steps to show that a run came back
	seed     maphash.Seed
}

// A gathering is one run so far.
type gathering struct {
	key, stratum string
	row          int
	draws        []int32
	steps        []float64
}

func (t *table) long(c *roles) (reader, error) {
	g := &gatherer{table: t, run: c.run, step: c.step, column: t.drawColumns(c), origin: 1, seed: maphash.MakeSeed(),
		open: map[string]*gathering{}, finished: map[uint64]struct{}{}, parse: t.appendDraws(false)}
	if rest := t.where(t.all(), func(column int) bool { return column != t.by }); t.head == nil && t.Layout == Long && len(rest) > 1 {
		if len(rest) > 3 || t.Column != "" && g.column[0] != rest[len(rest)-1] {
			return reader{}, errors.New("with no header, a long form's columns are the run, optionally the step, and the draw")
		}
		g.run, g.column = rest[0], rest[len(rest)-1:]
		if len(rest) == 3 {
			g.step = rest[1]
		}
	}
	if err := g.checkColumns(c); err != nil {
		return reader{}, err
	}
	if t.rule.Colours != nil {
		g.seats = t.newSeating(g.column)
		g.parse = g.seats.appendCodes
	}
	g.mixed = g.sampleIsMixed()
	return reader{row: g.add, end: g.finishAll}, nil
}

func (g *gatherer) checkColumns(c *roles) error {
	if len(g.column) > 1 {
		return ambiguous("the draws may be in "+g.describe(g.column...), g.flag(g.column[0]), g.flag(g.column[len(g.column)-1]))
	}
	unknown := g.where(c.data, func(column int) bool { return column != g.column[0] && column != g.step })
	if g.Column == "" { // pandas heads neither level of a stacked table's index
		unknown = append(unknown, g.where(c.index, func(column int) bool { return g.repeated(column) != nil })...)
	}
	if g.run == none && len(unknown) > 0 {
		flags := []string{g.flag(g.column[0]) + " (one sequence)", "--by (a sequence for each value of a column)"}
		if g.head == nil {
			flags = append(flags, "--layout long (run, step, draw)")
		}
		return ambiguous("no column is headed run, so the rows may be one sequence or be divided by "+g.describe(unknown...), flags...)
	}
	g.noteUse(c, "draws", g.column, g.run, g.step)
	switch {
	case g.run != none:
		g.note("runs from %s", g.describe(g.run))
	case g.by != none:
		g.note("each stratum is one sequence")
	default:
		g.note("all the rows are one sequence")
	}
	if g.step != none {
		g.note("their order from %s", g.describe(g.step))
	}
	return nil
}

func (g *gatherer) setKey(r *row) {
	g.key = g.key[:0]
	for _, column := range [...]int{g.by, g.run} {
		if column != none {
			g.key = append(append(g.key, r.cell(column)...), 0)
		}
	}
}

// sampleIsMixed reports whether a run comes back in the sample, or may yet.
func (g *gatherer) sampleIsMixed() bool {
	seen, last := map[string]bool{}, ""
	for _, r := range g.sample {
		g.setKey(r)
		if string(g.key) != last && seen[string(g.key)] {
			return true
		}
		last = string(g.key)
		seen[last] = true
	}
	return g.run == none || 2*len(seen) > len(g.sample) && g.Draws != 1
}

func (g *gatherer) add(r *row) (err error) {
	if g.setKey(r); g.current == nil || g.current.key != string(g.key) {
		if err := g.turnTo(r); err != nil {
			return err
		}
	}
	run := g.current
	if run.draws, err = g.parse(run.draws, r, g.column); err != nil {
		return err
	}
	if g.step != none {
		step, err := g.count(r, g.step)
		if err != nil {
			return err
		}
		run.steps, g.origin = append(run.steps, step), min(g.origin, step)
	}
	if g.held++; g.held > maxHeld || len(g.order) > maxOpen {
		return rowError(r.number, "more than the limit of %d draws or %d runs are unfinished; sort the rows by run, or write one run a row", maxHeld, maxOpen)
	}
	return nil
}

// turnTo makes the row's run the current one.
func (g *gatherer) turnTo(r *row) (err error) {
	if g.current = g.open[string(g.key)]; g.current != nil {
		return nil
	}
	if g.run != none && isMissing(r.cell(g.run)) {
		return g.missing(r, g.run)
	}
	if !g.mixed {
		if err := g.finishAll(); err != nil {
			return err
		}
	}
	if !g.mixed && g.step == none {
		hash := maphash.Bytes(g.seed, g.key)
		if _, back := g.finished[hash]; back {
			return rowError(r.number, "run %s comes back after others; sort the rows by run, or tell the two apart with --by", quote(r.cell(g.run)))
		}
		g.finished[hash] = struct{}{}
	}
	g.current = &gathering{key: string(g.key), row: r.number}
	if g.by != none {
		g.current.stratum, err = g.stratum(r)
	}
	g.open[g.current.key], g.order = g.current, append(g.order, g.current)
	return err
}

func (g *gatherer) finishAll() error {
	for _, run := range g.order {
		if err := g.finish(run); err != nil {
			return err
		}
	}
	clear(g.open)
	if g.order, g.held = g.order[:0], 0; g.seats != nil {
		clear(g.seats.codes)
	}
	return nil
}

func (g *gatherer) finish(run *gathering) error {
	if !slices.IsSorted(run.steps) {
		order, unsorted := make([]int, len(run.steps)), slices.Clone(run.draws)
		floats.Argsort(run.steps, order)
		for i, from := range order {
			run.draws[i] = unsorted[from]
		}
	}
	for i, step := range run.steps {
		if i > 0 && step == run.steps[i-1] {
			return rowError(run.row, "the run that begins here has step %v twice; if these are different runs, name the column that tells them apart with --by", step)
		}
		// The steps of strata may be numbered across the whole trial.
		if want := g.origin + float64(i); step != want && (g.run != none || g.by == none) {
			return rowError(run.row, "the run that begins here lacks step %v; mend or remove the run, or sort the rows by run", want)
		}
	}
	start := len(g.draws)
	if g.draws = append(g.draws, run.draws...); g.seats != nil {
		if err := g.seats.renumber(g.draws[start:], run.row); err != nil {
			return err
		}
	}
	if g.endPath(start); g.by != none {
		g.batch.Strata = append(g.batch.Strata, run.stratum)
	}
	return g.endRun(run.row, 1)
}
