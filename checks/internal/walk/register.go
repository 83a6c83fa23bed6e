package walk

import (
	"math"

	"example.com/polya/rules/number"
)

// A register numbers the values of counters that move on no grid, so that a sheet
// can hold them as whole numbers too. Values are the same if the observer takes them to be.
type register struct {
	values []number.Number
	places map[string]int // by key
	bytes  int            // of memory, roughly
	key    []byte
}

const mostRegistered = 8 << 20 // bytes

// place finds a value, or adds it. It is NaN if the value is undefined, or the register is full.
func (r *register) place(x number.Number) float64 {
	r.key = x.AppendKey(r.key[:0])
	if at, known := r.places[string(r.key)]; known {
		return float64(at)
	}
	if !x.Defined() || r.bytes > mostRegistered {
		return math.NaN()
	}
	if r.places == nil {
		r.places = map[string]int{}
	}
	r.places[string(r.key)], r.values, r.bytes = len(r.values), append(r.values, x), r.bytes+len(r.key)+64
	return float64(len(r.values) - 1)
}
