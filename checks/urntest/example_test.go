package urntest_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"

	"example.com/polya/checks/urntest"
)

// A printer stands in for a test's *testing.T, and prints the first line of what it is told.
type printer struct{}

func (printer) Helper()                  {}
func (printer) Context() context.Context { return context.Background() }
func (printer) Logf(string, ...any)      { fmt.Println("ok") }
func (printer) Errorf(format string, args ...any) {
	first, _, _ := strings.Cut(fmt.Sprintf(format, args...), "\n")
	fmt.Println(first)
}

var t printer

func ExampleVerify() {
	urntest.Verify(t, "friedman:same=2", urntest.Draws(30))
	// Output: ok
}

func ExampleSequences() {
	urn := func(random *rand.Rand) []string {
		balls := []string{"red", "black"}
		for range 50 {
			balls = append(balls, balls[random.IntN(len(balls))])
		}
		return balls[2:]
	}
	urntest.Sequences(t, "polya", 50, urn)
	urntest.Sequences(t, "polya:c=3", 50, urn)
	// Output:
	// ok
	// polya:c=3: FAIL 13 checks: 7 failed, 6 passed; seed 1, false-alarm budget 1e-6
}

func ExampleValues() {
	// The one-and-one urn makes every count of reds equally likely.
	urntest.Values(t, "polya", 10, func(random *rand.Rand) float64 { return float64(random.IntN(11)) })
	urntest.Values(t, "polya", 10, func(random *rand.Rand) float64 { return float64(random.IntN(12)) })
	// Output:
	// ok
	// polya: FAIL 5 checks: 4 failed, 1 passed; seed 1, false-alarm budget 1e-6
}
