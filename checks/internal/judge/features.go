package judge

import (
	"fmt"
	"math"

	"example.com/polya/checks/internal/walk"
	"example.com/polya/rules"
)

// A feature is one way in which draws might lean away from their chances. It
// has a bet in each of its cells.
type feature struct {
	check string // the check that it belongs to
	of    string // what its score counts
	score func(m *moment, branch int) float64
	cells
}

// Cells divide the draws by what was known before them.
type cells int

const (
	together cells = iota
	byWindow       // of draws
	byState        // the earliest states, at whatever draw they recur
	byPhase        // within each of the periods, such as a block's
)

// cycle is a multiple of every period.
const cycle = 120

var periods = [...]int{2, 3, 4, 5, 6, 8, 10, 12}

const mostNames = 8 // that get features of their own

// The checks of single draws, in the order of the report.
const (
	checkOverall       = "draws overall"
	checkEarly         = "draws early"
	checkReinforcement = "draws reinforcement"
	checkMemory        = "draws memory"
	checkStates        = "draws states"
)

var drawChecks = []string{checkOverall, checkEarly, checkReinforcement, checkMemory, checkStates}

// A moment is a stop and the number of draws made before it.
type moment struct {
	*walk.Stop
	n float64
}

// oneBall is how much one more ball would raise the logarithm of a branch's
// weight, in an urn that gains a ball a draw: the shape of an off-by-one.
func (m *moment) oneBall(branch int) float64 { return min(1, 1/(m.Chances[branch]*(m.n+2))) }

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// featuresOf lists the features of a rule. The first of each check states its reach.
func featuresOf(rule *rules.Rule, label func(int32) string) []feature {
	var features []feature
	names := len(rule.Names)
	switch {
	case rule.Colours != nil:
		names, features = 3, sizeFeatures() // a new colour, and sizes 1 and 2
	case names == 2:
		names = 1 // a bet against one is a bet on the other
		fallthrough
	default:
		features = chanceFeatures()
	}
	for name := range int32(min(names, mostNames)) {
		features = append(features, nameFeatures(name, label(name))...)
	}
	for _, rare := range []float64{1e-2, 1e-4, 1e-8} {
		features = append(features, feature{checkStates, fmt.Sprintf("the share of draws that had a chance under %g, where there was one,", rare),
			func(m *moment, i int) float64 { return indicator(m.Chances[i] < rare) }, together})
	}
	return features
}

func nameFeatures(name int32, label string) []feature {
	is := func(m *moment, i int) float64 { return indicator(m.Branches[i].Name == name) }
	share := "the share of " + label
	return []feature{
		{checkOverall, share, is, together},
		{checkEarly, share + ", weighted to early draws,", func(m *moment, i int) float64 { return is(m, i) / math.Sqrt(m.n+1) }, together},
		{checkEarly, share + ", weighted to where it is scarce,", func(m *moment, i int) float64 { return is(m, i) * m.oneBall(i) }, together},
		{checkEarly, share, is, byWindow},
		{checkStates, share, is, byState},
		{checkStates, share, is, byPhase},
	}
}

func chanceFeatures() []feature {
	const likelier = "the weighted share of draws that go the likelier way"
	chance := func(m *moment, i int) float64 { return m.Chances[i] }
	repeats := func(m *moment, i int) float64 { return indicator(m.Branches[i].Name == m.Previous) }
	return []feature{
		{checkReinforcement, likelier, chance, together},
		{checkReinforcement, likelier, func(m *moment, i int) float64 { return math.Log(m.Chances[i]) / 4 }, together}, // a wrong exponent
		{checkReinforcement, likelier, func(m *moment, i int) float64 { return -m.oneBall(i) }, together},
		{checkReinforcement, likelier, chance, byWindow},
		{checkMemory, "the share of draws that repeat the one before", repeats, together},
		{checkMemory, "the share of draws that repeat the one before", repeats, byWindow},
		{checkMemory, "the share of draws that repeat the one before", repeats, byPhase},
	}
}

// sizeFeatures bet on which old colour is drawn, whatever the chance of a new one.
func sizeFeatures() []feature {
	const larger = "the weighted share of draws that go to larger colours"
	old := func(score func(size, largest float64) float64) func(*moment, int) float64 {
		return func(m *moment, i int) float64 {
			if m.Branches[i].Name == 0 {
				return math.NaN()
			}
			return score(float64(m.Branches[i].Name), float64(m.Branches[len(m.Branches)-1].Name))
		}
	}
	logarithm := old(func(size, largest float64) float64 { return math.Log(size) / math.Log(1+largest) })
	return []feature{
		{checkReinforcement, larger, logarithm, together},
		{checkReinforcement, larger, old(func(size, _ float64) float64 { return -1 / size }), together},
		{checkReinforcement, larger, logarithm, byWindow},
	}
}
