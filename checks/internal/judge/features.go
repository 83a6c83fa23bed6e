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
	score func(s *walk.Stop, branch int) float64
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

// periods each divide walk.Cycle.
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

// oneBall is how much one more ball would raise the logarithm of a branch's
// weight, in an urn that gains a ball a draw: the shape of an off-by-one.
func oneBall(s *walk.Stop, branch int) float64 { return min(1, 1/(s.Rough[branch]*float64(s.Draws+2))) }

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
			func(s *walk.Stop, i int) float64 { return indicator(s.Rough[i] < rare) }, together})
	}
	return features
}

func nameFeatures(name int32, label string) []feature {
	is := func(s *walk.Stop, i int) float64 { return indicator(s.Branches[i].Name == name) }
	share := "the share of " + label
	return []feature{
		{checkOverall, share, is, together},
		{checkEarly, share + ", weighted to early draws,", func(s *walk.Stop, i int) float64 { return is(s, i) / math.Sqrt(float64(s.Draws+1)) }, together},
		{checkEarly, share + ", weighted to where it is scarce,", func(s *walk.Stop, i int) float64 { return is(s, i) * oneBall(s, i) }, together},
		{checkEarly, share, is, byWindow},
		{checkStates, share, is, byState},
		{checkStates, share, is, byPhase},
	}
}

func chanceFeatures() []feature {
	const likelier = "the weighted share of draws that go the likelier way"
	chance := func(s *walk.Stop, i int) float64 { return s.Rough[i] }
	repeats := func(s *walk.Stop, i int) float64 { return indicator(s.Branches[i].Name == s.Previous) }
	return []feature{
		{checkReinforcement, likelier, chance, together},
		{checkReinforcement, likelier, func(s *walk.Stop, i int) float64 { return math.Log(max(s.Rough[i], 1e-300)) / 4 }, together}, // a wrong exponent
		{checkReinforcement, likelier, func(s *walk.Stop, i int) float64 { return -oneBall(s, i) }, together},
		{checkReinforcement, likelier, chance, byWindow},
		{checkMemory, "the share of draws that repeat the one before", repeats, together},
		{checkMemory, "the share of draws that repeat the one before", repeats, byWindow},
		{checkMemory, "the share of draws that repeat the one before", repeats, byPhase},
	}
}

// sizeFeatures bet on which old colour is drawn, whatever the chance of a new one.
func sizeFeatures() []feature {
	const larger = "the weighted share of draws that go to larger colours"
	old := func(score func(size, largest float64) float64) func(*walk.Stop, int) float64 {
		return func(s *walk.Stop, i int) float64 {
			if s.Branches[i].Name == 0 {
				return math.NaN()
			}
			return score(float64(s.Branches[i].Name), float64(s.Branches[len(s.Branches)-1].Name))
		}
	}
	logarithm := old(func(size, largest float64) float64 { return math.Log(size) / math.Log(1+largest) })
	return []feature{
		{checkReinforcement, larger, logarithm, together},
		{checkReinforcement, larger, old(func(size, _ float64) float64 { return -1 / size }), together},
		{checkReinforcement, larger, logarithm, byWindow},
	}
}
