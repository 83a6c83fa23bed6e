// Package chain is the exact oracle: it sums a rule's Markov chain forward, in
// fractions or in floats. Of this module it imports only rules and the types in oracles.
package chain
