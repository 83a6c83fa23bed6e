package checks

import (
	"fmt"
	"math"
	"testing"
)

func TestWhichMeasuresRepeatAnother(t *testing.T) {
	xs := []float64{3, 1, 2, 3}
	for _, c := range []struct {
		why  string
		ys   []float64
		want string // monotone, and then the line if there is one
	}{
		{"a falling line", []float64{-1, 3, 1, -1}, "true 5 -2 true"},
		{"a constant", []float64{7, 7, 7, 7}, "true 7 0 true"},
		{"it rises", []float64{9, 1, 4, 9}, "true 0 0 false"},
		{"it falls", []float64{-9, -1, -4, -9}, "true 0 0 false"},
		{"it turns", []float64{1, 1, 4, 1}, "false 0 0 false"},
		{"it is no function of the other", []float64{3, 1, 2, 4}, "false 0 0 false"},
		{"it has no value somewhere", []float64{3, 1, math.NaN(), 3}, "false 0 0 false"},
	} {
		intercept, slope, ok := linear(xs, c.ys)
		if got := fmt.Sprint(monotone(xs, c.ys), intercept, slope, ok); got != c.want {
			t.Errorf("%s: got %s, want %s", c.why, got, c.want)
		}
	}
}
