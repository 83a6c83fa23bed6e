package clocks

import (
	"math"

	"github.com/expr-lang/expr"
)

// functions are what the library lacks, or does otherwise than a rule file
// means: it gives NaN for what is undefined, truncates %, and compares floats
// to the last bit.
var functions = []expr.Option{
	unary("abs", always(math.Abs)),
	unary("floor", always(floor)),
	unary("ceil", always(func(x float64) float64 { return -floor(-x) })),
	unary("exp", func(x float64) (float64, error) { return nonZero(math.Exp(x)) }),
	unary("sqrt", func(x float64) (float64, error) {
		if x < 0 {
			return 0, cause("takes the square root of a negative number")
		}
		return math.Sqrt(x), nil
	}),
	unary("log", func(x float64) (float64, error) {
		if x <= 0 {
			return 0, cause("takes the logarithm of a number that is not positive")
		}
		return math.Log(x), nil
	}),
	dyadic("min", func(x, y float64) (float64, error) { return min(x, y), nil }),
	dyadic("max", func(x, y float64) (float64, error) { return max(x, y), nil }),
	dyadic("+", func(x, y float64) (float64, error) { return sum(x, y), nil }),
	dyadic("-", func(x, y float64) (float64, error) { return sum(x, -y), nil }),
	dyadic("*", product),
	dyadic("/", quotient),
	dyadic("%", remainder),
	dyadic("^", power),
	dyadic("**", power),
	expr.Function("having", func(args ...any) (any, error) {
		count := 0.0
		for _, size := range args[0].([]float64) {
			if tied(size, args[1].(float64)) {
				count++
			}
		}
		return count, nil
	}),
}

func always(f func(float64) float64) func(float64) (float64, error) {
	return func(x float64) (float64, error) { return f(x), nil }
}

func unary(name string, f func(float64) (float64, error)) expr.Option {
	return expr.Function(name, func(args ...any) (any, error) { return finite(f(args[0].(float64))) })
}

func dyadic(name string, f func(x, y float64) (float64, error)) expr.Option {
	return expr.Function(name, func(args ...any) (any, error) { return finite(f(args[0].(float64), args[1].(float64))) })
}

func finite(x float64, err error) (any, error) {
	if err == nil && (math.IsInf(x, 0) || math.IsNaN(x)) {
		return nil, tooLarge
	}
	return x, err
}

// nonZero refuses a result that underflowed, as a weight of 0 is a different rule.
func nonZero(x float64) (float64, error) {
	if math.Abs(x) < 0x1p-1022 {
		return 0, tooSmall
	}
	return x, nil
}

// tied reports whether x and y differ by no more than rounding. Whole numbers have
// none, and a gap of 1/64 is real however large they are.
func tied(x, y float64) bool {
	rounding := min(0x1p-44*min(math.Abs(x), math.Abs(y)), 1.0/64)
	return x == y || math.Abs(x-y) < rounding && (x != math.Trunc(x) || y != math.Trunc(y))
}

// sum gives 0 where all that would be left is rounding. Comparisons take the sign of it.
func sum(x, y float64) float64 {
	if tied(x, -y) {
		return 0
	}
	return x + y
}

func floor(x float64) float64 {
	if whole := math.Round(x); tied(x, whole) {
		return whole
	}
	return math.Floor(x)
}

func product(x, y float64) (float64, error) {
	if x == 0 || y == 0 {
		return 0, nil
	}
	return nonZero(x * y)
}

func quotient(x, y float64) (float64, error) {
	switch {
	case y == 0:
		return 0, byZero
	case x == 0:
		return 0, nil
	}
	return nonZero(x / y)
}

func remainder(x, y float64) (float64, error) {
	if y == 0 {
		return 0, byZero
	}
	if math.Abs(x) >= 1<<53 { // its last digits may be lost
		return 0, tooLarge
	}
	rest := math.Mod(x, y)
	if rest != 0 && (rest < 0) != (y < 0) {
		rest += y
	}
	if whole := x == math.Trunc(x) && y == math.Trunc(y); !whole && tied(x/y, math.Round(x/y)) {
		return 0, nil
	}
	return rest, nil
}

func power(x, y float64) (float64, error) {
	switch {
	case x == 0 && y < 0:
		return 0, byZero
	case x == 0:
		return math.Pow(0, y), nil
	case x < 0 && !tied(y, math.Round(y)):
		return 0, cause("raises a negative number to a fractional power")
	case x < 0:
		y = math.Round(y)
	}
	return nonZero(math.Pow(x, y))
}
