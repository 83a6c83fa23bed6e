package balls

import (
	"math"
	"math/rand"
	"testing"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/gen"
	"github.com/leanovate/gopter/prop"

	"example.com/polya/rules"
	"example.com/polya/rules/formula"
	"example.com/polya/rules/number"
)

// randomFormula uses every operator, on the two counters of polya and n.
func randomFormula(random *rand.Rand, depth int) *formula.Expr {
	if depth == 0 {
		constant := formula.Constant(number.Fraction(random.Int63n(9)-3, 1+random.Int63n(3)))
		return []*formula.Expr{constant, {Op: formula.N}, {Op: formula.Counter}, {Op: formula.Counter, Slot: 1}}[random.Intn(4)]
	}
	e := &formula.Expr{Op: formula.Add + formula.Op(random.Intn(int(formula.If-formula.Add)+1))}
	for range 2 - bit(e.Op >= formula.Neg) + 2*bit(e.Op == formula.If) {
		e.Args = append(e.Args, randomFormula(random, random.Intn(depth)))
	}
	if e.Op == formula.Or { // the parser gives it only conditions
		e.Args[0] = &formula.Expr{Op: formula.Not, Args: []*formula.Expr{e.Args[0]}}
	}
	return e
}

func forRandomFormulas(t *testing.T, holds func(rule *rules.Rule, e *formula.Expr, random *rand.Rand) bool) {
	rule, parameters := load(t, "polya:c=1/3", "share"), gopter.DefaultTestParametersWithSeed(1)
	parameters.MinSuccessfulTests = 3000
	properties := gopter.NewProperties(parameters)
	properties.Property(t.Name(), prop.ForAll(func(seed int64) bool {
		random := rand.New(rand.NewSource(seed))
		return holds(rule, randomFormula(random, 2), random)
	}, gen.Int64()))
	properties.TestingRun(t)
}

func evaluate(rule *rules.Rule, e *formula.Expr, row []float64) *node {
	p := rowProgram(rule, []column{row[:1], row[1:2], row[2:]})
	result := p.compile(e)
	p.run(1)
	return result
}

// The counters are thirds, which floats round, so conditions and floors meet ties.
func TestFloatsAgreeWithExactArithmetic(t *testing.T) {
	forRandomFormulas(t, func(rule *rules.Rule, e *formula.Expr, random *rand.Rand) bool {
		row := []float64{float64(random.Intn(4)), float64(random.Intn(13) - 4), float64(random.Intn(13) - 4)}
		state := stateOf(rule, row)
		got, want := evaluate(rule, e, row), e.Eval(&state)
		if math.IsNaN(got.values[0]) {
			return got.why(0) == want.Cause()
		}
		return math.Abs(got.values[0]-want.Float64()) <= 1e-12*math.Abs(want.Float64())
	})
}

// Halves and remainders of large counts are as close, relatively, as rounding is in small ones.
func TestLargeCountsKeepTheirFractions(t *testing.T) {
	for _, text := range []string{"red % 2", "red % 1000", "-red % 7", "floor(red/2)", "ceil(red/10)", "(red - 1)/2 < black/2"} {
		rule := load(t, "polya", text)
		e := rule.Measures[len(rule.Measures)-1].Expr
		for _, count := range []float64{1<<16 - 1, 1<<32 + 1, 1<<46 + 3, 1e15 - 1, 1<<53 - 1} {
			row := []float64{0, count, count}
			state := stateOf(rule, row)
			if got, want := evaluate(rule, e, row).values[0], e.Eval(&state).Float64(); got != want {
				t.Errorf("%s is %v at %v, want %v", text, got, count, want)
			}
		}
	}
}

// At this n the power underflows. Each term made from it is truly under 1e-100, so the sum is the other term.
func TestASumAbsorbsANegligibleFaintTerm(t *testing.T) {
	for text, want := range map[string]float64{
		"red + sqrt(0.5^n)": 3, "sqrt(0.5^n) - red": -3, "red - 1e99*0.5^n": 3, "-(0.5^n)^0.3*black/1e-9 + red": 3,
	} {
		rule := load(t, "polya", text)
		if got := evaluate(rule, rule.Measures[len(rule.Measures)-1].Expr, []float64{5000, 3, 3}).values[0]; got != want {
			t.Errorf("%s is %v, want %v", text, got, want)
		}
	}
}

// Only a node of great reach is guarded, so none may pass its own. The counters are thirds, from the least to the most.
func TestValuesStayWithinTheirReach(t *testing.T) {
	forRandomFormulas(t, func(rule *rules.Rule, e *formula.Expr, random *rand.Rand) bool {
		count := func() float64 { return []float64{1, 2, 40, 1<<53 - 2, 1<<53 - 1}[random.Intn(5)] }
		e = &formula.Expr{Op: formula.Pow, Args: []*formula.Expr{e, formula.Constant(number.Int(random.Int63n(13) - 6))}}
		got := evaluate(rule, e, []float64{count(), count(), count()})
		return got.values[0] == 0 || !(math.Abs(math.Log2(math.Abs(got.values[0]))) > got.reach)
	})
}

// Random formulas seldom have ranges that just touch, or end at zero.
func TestEveryOperatorHoldsItsValuesOnEverySmallRange(t *testing.T) {
	var ranges []column
	for low := -2.0; low <= 3; low++ {
		for high := low; high <= 3; high++ {
			ranges = append(ranges, column{low, high})
		}
	}
	for op := formula.Add; op < formula.If; op++ {
		for pair := range len(ranges) * len(ranges) {
			xs, ys := ranges[pair/len(ranges)], ranges[pair%len(ranges)]
			n := node{op: op, args: [3]*node{{values: xs}, {values: ys}}}
			low, high := n.enclose(xs, ys)
			for x := xs[0]; x <= xs[1]; x += 0.5 {
				for y := ys[0]; y <= ys[1]; y += 0.5 {
					value := column{0}
					if apply(op, value, column{x}, column{y}); !math.IsNaN(low) && !(low <= value[0] && value[0] <= high) {
						t.Fatalf("operator %v on %v and %v gave [%v, %v], but is %v at %v and %v", op, xs, ys, low, high, value, x, y)
					}
				}
			}
		}
	}
}

func TestIntervalsHoldEveryValue(t *testing.T) {
	forRandomFormulas(t, func(rule *rules.Rule, e *formula.Expr, random *rand.Rand) bool {
		held := newColumns(3, 2)
		for _, ends := range held {
			ends[0] = float64(random.Intn(17) - 6)
			ends[1] = ends[0] + float64(random.Intn(6))
		}
		p := rowProgram(rule, held)
		bounds := p.compile(e).values
		p.enclose()
		for range 8 {
			var row []float64
			for _, ends := range held {
				row = append(row, ends[0]+float64(random.Intn(int(ends[1]-ends[0])+1)))
			}
			x := evaluate(rule, e, row).values[0]
			if rounding := 1e-12 * math.Abs(x); !math.IsNaN(bounds[0]) && !(bounds[0] <= x+rounding && x-rounding <= bounds[1]) {
				t.Errorf("%v is outside %v", x, bounds)
				return false
			}
		}
		return true
	})
}

// The two urns meet the same remembered entry, but only the second has colours enough to halt.
func TestAPartitionRemembersFormulasOnlyForItsOwnColours(t *testing.T) {
	p := newPartition(load(t, "until = 'colours > 9'\n[colours]\nstart = [1]\nweight = 'size'"))
	for urn, wantDraws := range []int{1, 0} {
		p.reset(nil)
		for range urn * len(p.freshes) {
			p.begin(p.entries[0])
		}
		if err := p.advance(t.Context(), newGenerator(seed(0)), 1); err != nil || p.n != wantDraws {
			t.Errorf("with %d colours, the urn made %d draws (%v), want %d", p.colours, p.n, err, wantDraws)
		}
	}
}
