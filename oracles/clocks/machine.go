package clocks

import (
	"errors"
	"fmt"
	"math"

	"github.com/expr-lang/expr/vm"

	"example.com/polya/rules"
)

// A program is the compiled text of a formula.
type program struct {
	code    *vm.Program
	formula rules.Formula // only to say where a fault lies
}

// A machine runs programs on the values of one position.
type machine struct {
	vm     vm.VM
	values map[string]any
}

func newMachine() *machine { return &machine{values: map[string]any{}} }

// A cause says why a formula has no value. It reads on from the formula's role.
type cause string

func (c cause) Error() string { return string(c) }

const (
	byZero   cause = "divides by zero"
	tooLarge cause = "is too large for a float"
	tooSmall cause = "is too small for a float"
)

type fault struct {
	formula rules.Formula
	cause   cause
}

func (f *fault) Error() string { return f.formula.Role + " " + string(f.cause) }

func (m *machine) run(p *program) (float64, error) {
	value, err := m.vm.Run(p.code, m.values)
	if err != nil {
		why := cause("cannot be evaluated: " + err.Error())
		errors.As(err, &why)
		return 0, &fault{p.formula, why}
	}
	x := value.(float64)
	if math.IsInf(x, 0) || math.IsNaN(x) {
		return 0, &fault{p.formula, tooLarge}
	}
	return x, nil
}

func (m *machine) weigh(p *program) (float64, error) {
	weight, err := m.run(p)
	if weight < 0 {
		return 0, &fault{p.formula, cause(fmt.Sprintf("is negative (%.12g)", weight))}
	}
	return weight, err
}
