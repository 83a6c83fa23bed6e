package result

import (
	"crypto/sha256"
	"fmt"
)

// Takes reports whether the subject at index belongs to s. A nil shard takes them all.
func (s *Shard) Takes(index int) bool { return s == nil || index%s.Of == s.Index-1 }

// For returns s marked with a hash of plan, which is plain values that every shard must share.
func (s *Shard) For(plan ...any) *Shard {
	if s == nil {
		return nil
	}
	hash := sha256.Sum256(fmt.Appendln(nil, plan...))
	return &Shard{Index: s.Index, Of: s.Of, Plan: fmt.Sprintf("%x", hash[:8])}
}
