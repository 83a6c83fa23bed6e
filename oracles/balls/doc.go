// Package balls is the oracle that holds many urns and adds the balls: every
// urn makes every draw, with random bits of its own. It has its own generator
// and its own arithmetic for formulas, and calls no distribution sampler. Of
// this module it imports only rules and the types in oracles.
//
// # Methods
//
// plan.go chooses a method from the rule's shape and the job's size, and never
// from the machine. Two methods run any rule, and also give paths:
//
//   - a batch evaluates the formulas for a few hundred urns at a time (batch.go, draw.go);
//   - a partition runs a rule whose colours grow (partition.go, sizes.go).
//
// While urns far outnumber their states, those in one state are kept together
// and weighed once. Each still compares its own uniform with the chance, but
// reads only as many binary digits as that takes (split.go):
//
//   - a crowd does this for any rule with counters, and hands on to batches (crowd.go);
//   - a line does it for two ways with constant additions, and hands on to linear or brackets (line.go).
//
// The others hold each urn apart, and need constant additions (counting.go).
// They look at sixteen random bits a draw, and leave a draw that those cannot
// settle to full precision (noise.go), so no probability is rounded:
//
//   - linear, where each draw adds constants to the weights (linear.go, slide.go, stretch.go, replay.go);
//   - brackets, for two draws whose chances drift slowly (brackets.go, interval.go, tables.go);
//   - separate, where each weight depends only on its own draw's count (separate.go, tables.go).
//
// # Shared parts
//
// program.go and arithmetic.go evaluate formulas by columns, cause.go says why
// one is undefined, and limits.go how large a counter may grow. census.go counts
// states, and random.go is the generator.
//
// kernels.go lists the inner loops. The program in _asm writes them for AVX2 and
// AVX-512 (run go generate), and each has a Go twin that gives the same results.
package balls
