package formula

import "example.com/polya/rules/number"

var (
	errVague = number.Undefined("keeps fewer than six sure digits in floating point (use fractions, or a form in which less cancels)")
	errTie   = number.Undefined("compares numbers that floating point has left too imprecise to tell apart")
)

// Eval returns e's value in s. Comparisons and floors of fractions are exact.
// A value that rounding has made vague is undefined.
func (e *Expr) Eval(s *State) number.Number { return e.EvalSize(s, 0) }

// EvalSize is Eval for the weight of a colour of the given size.
func (e *Expr) EvalSize(s *State, size int) number.Number {
	value := e.eval(s, size)
	if value.Vague() {
		return errVague
	}
	return value
}

// Rough is Eval for a caller that judges for itself whether the value's error matters.
func (e *Expr) Rough(s *State) number.Number { return e.eval(s, 0) }

func (e *Expr) eval(s *State, size int) number.Number {
	switch e.Op {
	case Const:
		return e.Value
	case Counter:
		return s.Counters[e.Slot]
	case N:
		return number.Int(int64(s.N))
	case Size:
		return number.Int(int64(size))
	case Colours, Largest:
		return number.Int(int64(s.summary(e.Op)))
	}
	x := e.Args[0].eval(s, size)
	switch {
	case !x.Defined():
		return x
	case e.Op == If && x.Sign() != 0:
		return e.Args[1].eval(s, size)
	case e.Op == If:
		return e.Args[2].eval(s, size)
	case e.Op == And && x.Sign() == 0, e.Op == Or && x.Sign() != 0:
		return x
	case e.Op == Having:
		return number.Int(int64(s.having(x)))
	case len(e.Args) == 1:
		return e.Op.Apply(x, number.Number{})
	}
	return e.Op.Apply(x, e.Args[1].eval(s, size))
}

// Apply computes an operator from Add to Not. One that takes a single operand ignores a defined y.
func (op Op) Apply(x, y number.Number) number.Number {
	if !x.Defined() {
		return x
	}
	if !y.Defined() {
		return y
	}
	switch op {
	case Add:
		return x.Add(y)
	case Sub:
		return x.Sub(y)
	case Mul:
		return x.Mul(y)
	case Div:
		return x.Div(y)
	case Mod:
		return x.Mod(y)
	case Pow:
		return x.Pow(y)
	case Min:
		return x.Neg().Max(y.Neg()).Neg()
	case Max:
		return x.Max(y)
	case Less, LessEqual, Equal, NotEqual:
		return op.compare(x, y)
	case And:
		return truth(x.Sign() != 0 && y.Sign() != 0)
	case Or:
		return truth(x.Sign() != 0 || y.Sign() != 0)
	case Neg:
		return x.Neg()
	case Abs:
		return x.Abs()
	case Floor:
		return x.Floor()
	case Ceil:
		return x.Ceil()
	case Sqrt:
		return x.Sqrt()
	case Exp:
		return x.Exp()
	case Log:
		return x.Log()
	case Not:
		return truth(x.Sign() == 0)
	}
	panic("formula: Apply takes an arithmetic or logical operator")
}

func (op Op) compare(x, y number.Number) number.Number {
	switch order := x.Cmp(y); {
	case order < 0:
		return truth(op != Equal)
	case order > 0:
		return truth(op == NotEqual)
	case (!x.Exact() || !y.Exact()) && !closeEnough(x, y):
		return errTie
	}
	return truth(op == LessEqual || op == Equal)
}

// closeEnough reports whether two numbers that overlap are known well enough to count as equal.
func closeEnough(x, y number.Number) bool {
	if x.Sign() == 0 || y.Sign() == 0 {
		return !x.Vague() && !y.Vague()
	}
	ratio := x.Div(y) // any two that have underflowed overlap, however far apart they are
	return ratio.Defined() && !ratio.Vague()
}

func truth(holds bool) number.Number {
	if holds {
		return number.Int(1)
	}
	return number.Number{}
}

func (s *State) summary(op Op) int {
	colours, largest := 0, 0
	for _, group := range s.Groups {
		colours, largest = colours+group.Count, group.Size
	}
	if op == Largest {
		return largest
	}
	return colours
}

func (s *State) having(size number.Number) int {
	for _, group := range s.Groups {
		if size.Cmp(number.Int(int64(group.Size))) == 0 {
			return group.Count
		}
	}
	return 0
}
