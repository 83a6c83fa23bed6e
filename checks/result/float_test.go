package result

import "testing"

func TestShortKeepsSixDigits(t *testing.T) {
	for x, want := range map[float64]string{
		2.0 / 3:   "0.666667", // rounded, not cut off
		0.5:       "0.5",      // no trailing zeros
		1.0 / 3e9: "3.33333e-10",
	} {
		if got := Short(x); got != want {
			t.Errorf("Short(%v) = %s, want %s", x, got, want)
		}
	}
}
