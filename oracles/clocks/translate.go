package clocks

import (
	"fmt"
	"slices"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/compiler"
	"github.com/expr-lang/expr/conf"
	"github.com/expr-lang/expr/parser"

	"example.com/polya/rules"
)

// A translator turns the library's parse of a formula into one that the library
// runs as a rule file means it. It keeps the first error, and carries on with 0.
type translator struct {
	rule   *rules.Rule
	config *conf.Config
	texts  map[string]ast.Node // translated already
	err    error
}

func newTranslator(rule *rules.Rule) *translator {
	config := conf.New(map[string]any{})
	for _, function := range functions {
		function(config)
	}
	return &translator{rule: rule, config: config, texts: map[string]ast.Node{}}
}

func (t *translator) fail(format string, args ...any) ast.Node {
	if t.err == nil {
		t.err = fmt.Errorf("the clocks oracle cannot read %s: %s", t.rule.Name, fmt.Sprintf(format, args...))
	}
	return literal(0)
}

func (t *translator) compile(formula rules.Formula, text string) *program {
	code, err := compiler.Compile(&parser.Tree{Node: t.text(text)}, t.config)
	if err != nil {
		t.fail("%v", err)
	}
	return &program{code, formula}
}

func (t *translator) text(text string) ast.Node {
	if node := t.texts[text]; node != nil {
		return node
	}
	tree, err := parser.Parse(text)
	if err != nil {
		return t.fail("%v", err)
	}
	t.texts[text] = t.number(tree.Node)
	return t.texts[text]
}

// number translates a node into one that gives a float.
func (t *translator) number(node ast.Node) ast.Node {
	switch node := node.(type) {
	case *ast.IntegerNode:
		return literal(float64(node.Value))
	case *ast.FloatNode:
		return literal(node.Value)
	case *ast.BoolNode:
		return counted(&ast.BoolNode{Value: node.Value})
	case *ast.IdentifierNode:
		return t.name(node.Value)
	case *ast.ConditionalNode:
		return &ast.ConditionalNode{Cond: t.condition(node.Cond), Exp1: t.number(node.Exp1), Exp2: t.number(node.Exp2)}
	case *ast.BuiltinNode:
		return t.call(node.Name, node.Arguments)
	case *ast.CallNode:
		return t.call(node.Callee.String(), node.Arguments)
	case *ast.UnaryNode:
		if node.Operator == "-" || node.Operator == "+" {
			return &ast.UnaryNode{Operator: node.Operator, Node: t.number(node.Node)}
		}
		return counted(&ast.UnaryNode{Operator: node.Operator, Node: t.condition(node.Node)})
	case *ast.BinaryNode:
		switch node.Operator {
		case "and", "or", "&&", "||":
			return counted(&ast.BinaryNode{Operator: node.Operator, Left: t.condition(node.Left), Right: t.condition(node.Right)})
		case "<", "<=", "==", "!=", ">=", ">":
			gap := apply("-", t.number(node.Left), t.number(node.Right))
			return counted(&ast.BinaryNode{Operator: node.Operator, Left: gap, Right: literal(0)})
		}
		return t.call(node.Operator, []ast.Node{node.Left, node.Right})
	}
	return t.fail("%s is no formula", node)
}

func (t *translator) condition(node ast.Node) ast.Node {
	return &ast.BinaryNode{Operator: "!=", Left: t.number(node), Right: literal(0)}
}

func (t *translator) name(name string) ast.Node {
	if value, ok := t.rule.Params[name]; ok {
		return literal(value.Float64())
	}
	if text, ok := t.rule.Definitions[name]; ok {
		return t.text(text)
	}
	return &ast.IdentifierNode{Value: name}
}

func (t *translator) call(name string, args []ast.Node) ast.Node {
	if len(args) == 0 {
		return t.fail("%s has no argument", name)
	}
	switch name {
	case "drawn":
		return t.hidden(name, drawName(args[0]))
	case "total", "peak":
		return t.hidden(name, args[0].String())
	case "chance":
		return t.chance(drawName(args[0]))
	case "having":
		return apply(name, &ast.IdentifierNode{Value: "sizes()"}, t.number(args[0]))
	}
	if t.config.Functions[name] == nil {
		return t.fail("it has no %s", name)
	}
	result := t.number(args[0])
	if len(args) == 1 && name != "min" && name != "max" {
		return apply(name, result)
	}
	for _, arg := range args[1:] {
		result = apply(name, result, t.number(arg))
	}
	return result
}

func drawName(node ast.Node) string {
	if quoted, ok := node.(*ast.StringNode); ok {
		return quoted.Value
	}
	return node.String()
}

func (t *translator) chance(name string) ast.Node {
	named, all := literal(0), literal(0)
	for _, draw := range t.rule.Draws {
		weight := t.text(draw.Weight.Source)
		if all = apply("+", all, weight); t.rule.Names[draw.Name] == name {
			named = apply("+", named, weight)
		}
	}
	return apply("/", named, all)
}

func (t *translator) hidden(kind, argument string) ast.Node {
	slot := slices.IndexFunc(t.rule.Counters, func(c rules.Counter) bool { return c.Hidden == kind && c.Argument == argument })
	if slot < 0 {
		return t.fail("no counter keeps %s(%s)", kind, argument)
	}
	return &ast.IdentifierNode{Value: variable(t.rule.Counters[slot])}
}

// variable is a counter's key in a machine.
func variable(counter rules.Counter) string {
	if counter.Hidden == "" {
		return counter.Name
	}
	return counter.Hidden + "(" + counter.Argument + ")"
}

func literal(value float64) ast.Node { return &ast.FloatNode{Value: value} }

func counted(condition ast.Node) ast.Node {
	return &ast.ConditionalNode{Cond: condition, Exp1: literal(1), Exp2: literal(0)}
}

func apply(function string, args ...ast.Node) ast.Node {
	return &ast.CallNode{Callee: &ast.IdentifierNode{Value: function}, Arguments: args}
}
