package walk

import (
	"context"

	"example.com/polya/sims"
)

// Survey lists the views after 0, 1, 2 … draws, up to the horizon or the last
// layer that the observer can reach while it holds no more than most. What it
// lists depends on the rule alone, so bets may be chosen from it.
func Survey(ctx context.Context, o *sims.Observer, draws, most int) ([][]*sims.View, error) {
	layers := [][]*sims.View{{o.Start()}}
	seen := map[*sims.View]bool{}
	for len(layers) <= draws {
		var next []*sims.View
		for _, view := range layers[len(layers)-1] {
			if o.Held() > most {
				return layers, ctx.Err()
			}
			branches, err := o.Next(view)
			if err != nil {
				return layers, err
			}
			for _, branch := range branches {
				if !seen[branch.To] {
					seen[branch.To], next = true, append(next, branch.To)
				}
			}
		}
		if len(next) == 0 {
			break
		}
		layers = append(layers, next)
	}
	return layers, ctx.Err()
}
