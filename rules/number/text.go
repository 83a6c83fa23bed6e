package number

import (
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"
)

// maxExponent keeps a literal such as 1e999999999 from being expanded.
const maxExponent = 9999

var decimal = regexp.MustCompile(`^[+-]?(?:\d+(?:_\d+)*(?:\.(?:\d+(?:_\d+)*)?)?|\.\d+(?:_\d+)*)(?:[eE]([+-]?\d+))?$`)

// Parse reads a decimal exactly: "0.1" is 1/10, "010" is ten, and "1e6" and "40_000" are whole.
func Parse(text string) (Number, error) {
	match := decimal.FindStringSubmatch(text)
	if match == nil {
		return Number{}, fmt.Errorf("%q is not a decimal number", text)
	}
	exponent, _ := strconv.Atoi(match[1]) // absent is 0, and overlong is clamped
	if exponent > maxExponent || exponent < -maxExponent || len(text) > maxExponent {
		return Number{}, fmt.Errorf("%.20q is past the limit of %d digits", text, maxExponent)
	}
	value, _ := new(big.Rat).SetString(strings.ReplaceAll(text, "_", ""))
	return FromRat(value), nil
}

// String writes a fraction as "3/4", and an approximation to twelve digits.
func (x Number) String() string {
	switch {
	case x.Exact():
		return x.Rat().RatString()
	case x.Defined():
		return strconv.FormatFloat(x.Float64(), 'g', 12, 64)
	}
	return "undefined"
}

// Decimal writes x so that a formula reads it back: "1.3" where that is exact, otherwise "2/3".
func (x Number) Decimal() string {
	if x.Exact() {
		if digits, exact := x.Rat().FloatPrec(); exact {
			return x.Rat().FloatString(digits)
		}
	}
	return x.String()
}

// Brief is String, but gives a fraction too long to read as an approximation.
func (x Number) Brief() string {
	const readable = 40
	if text := x.String(); len(text) <= readable {
		return text
	}
	return new(big.Float).SetRat(x.Rat()).Text('g', 12)
}
