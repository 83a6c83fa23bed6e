package judge

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/polya/oracles"
	"example.com/polya/rules"
)

const (
	mostOutcomes = 1 << 21
	mostRuns     = 1 << 53

	// wholeDraws is as far as the chain can follow whole partitions.
	wholeDraws = 50
)

// An outcome is one way for a run to end.
type outcome struct {
	values []float64 // of the rule's measures; NaN where one has none
	whole  string    // a partition's state, up to wholeDraws
	count  int64
	row    int // of the first run to end so
}

// Finals count the runs by outcome.
type finals struct {
	list  []outcome
	index map[string]int32
	key   []byte
	small [1 << 12]int32 // the numbers of small whole values, from 1
}

// place numbers an outcome, and copies it if it is new.
func (f *finals) place(o outcome, row int) (int32, error) {
	f.key = append(f.key[:0], o.whole...)
	for _, x := range o.values {
		f.key = binary.LittleEndian.AppendUint64(f.key, math.Float64bits(x))
	}
	id, known := f.index[string(f.key)]
	if known {
		return id, nil
	}
	if len(f.list) == mostOutcomes {
		return 0, fmt.Errorf("row %d: the runs end in more than %d different ways; check --column, or test fewer runs", row, mostOutcomes)
	}
	if f.index == nil {
		f.index = map[string]int32{}
	}
	f.index[string(f.key)] = int32(len(f.list))
	f.list = append(f.list, outcome{values: slices.Clone(o.values), whole: o.whole, row: row})
	return int32(len(f.list) - 1), nil
}

// smallID is the number of a small count that has been placed, without the hashing; or else -1.
func (f *finals) smallID(x float64) int32 {
	if k := uint(int(x)) % uint(len(f.small)); float64(int(k)) == x {
		return f.small[k] - 1
	}
	return -1
}

func (f *finals) placeValue(x float64, row int) (int32, error) {
	id, err := f.place(outcome{values: []float64{x}}, row)
	if x >= 0 && x < float64(len(f.small)) && x == math.Trunc(x) {
		f.small[int(x)] = id + 1
	}
	return id, err
}

func outcomeOf(rule *rules.Rule, state *oracles.State) outcome {
	var o outcome
	for _, m := range rule.Measures {
		o.values = append(o.values, m.Eval(state).Float64())
	}
	if state.N <= wholeDraws {
		o.whole = sizesOf(state)
	}
	return o
}

// sizesOf writes a partition's sizes, largest first.
func sizesOf(state *oracles.State) string {
	var sizes []string
	for _, group := range slices.Backward(state.Groups) {
		sizes = append(sizes, slices.Repeat([]string{strconv.Itoa(group.Size)}, group.Count)...)
	}
	return strings.Join(sizes, " ")
}

// bindPartition measures a partition in several ways: the number of colours alone
// is right however the old ones are chosen.
func (j *Judge) bindPartition() error {
	of := []string{cmp.Or(j.o.Of, "colours")}
	for _, usual := range []string{"colours", "largest", "having(1)", "having(2)"} {
		if usual != of[0] {
			of = append(of, usual)
		}
	}
	return j.bind(of...)
}

var errNoDraws = errors.New("final values do not say how many draws led to them; give --draws")

// AddValues takes final values and their rows. weights, unless nil, counts the
// runs with each. header is the name of their column, or empty.
func (j *Judge) AddValues(header string, values []float64, weights []int64, rows []int) error {
	if j.o.Draws < 0 {
		return errNoDraws
	}
	if _, declared := j.rule.Definitions[header]; declared && j.runs == 0 && j.o.Of == "" {
		if err := j.bind(header); err != nil {
			return err
		}
	}
	if j.runs == 0 && j.o.Of == "" {
		j.details = []string{"the values are taken as " + j.rule.Measures[0].Name + " (--of chooses)"}
	}
	for i, x := range values {
		id, runs := j.finals.smallID(x), int64(1)
		if id < 0 {
			var err error
			if id, err = j.finals.placeValue(x, rows[i]); err != nil {
				return err
			}
		}
		if weights == nil {
			j.order.add(id)
		} else if runs = weights[i]; runs > mostRuns-j.runs {
			return fmt.Errorf("row %d: the counts add up to more than 2^53 runs", rows[i])
		}
		j.finals.list[id].count += runs
		j.runs += runs
	}
	return nil
}
