package chain

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/polya/rules/formula"
)

func randomRows(cells int) (rows [4][]float64) {
	random := rand.New(rand.NewPCG(1, uint64(cells)))
	for j := range rows {
		rows[j] = make([]float64, cells)
		for i := range rows[j] {
			rows[j][i] = random.ExpFloat64()
		}
	}
	return rows
}

func TestSweepHasTheBitsOfItsTwin(t *testing.T) {
	for cells := 0; cells <= 5*block; cells += block {
		rows := randomRows(cells)
		for _, rest := range [][]float64{nil, rows[3]} {
			run := func(kernel func(mass, stay, rise, rest, unit []float64) float64) []float64 {
				mass, unit := slices.Clone(rows[0]), make([]float64, cells)
				carry := kernel(mass, rows[1], rows[2], rest, unit)
				return slices.Concat(mass, unit, []float64{carry})
			}
			if diff := cmp.Diff(run(sweepBlocksGo), run(sweepBlocks)); diff != "" {
				t.Errorf("%d cells: %s", cells, diff)
			}
		}
	}
}

func TestCombineIsCellByCell(t *testing.T) {
	for cells := range 3 * block {
		rows := randomRows(cells)
		for _, op := range []formula.Op{formula.Add, formula.Mul, formula.Div} {
			for i := range cells {
				rows[3][i], _ = operate(op, rows[0][i], rows[1][i], 0, 0)
			}
			if combine(op, rows[2], rows[0], rows[1]); !cmp.Equal(rows[2], rows[3]) {
				t.Errorf("operator %d on %d cells: got %v, want %v", op, cells, rows[2], rows[3])
			}
		}
	}
}
