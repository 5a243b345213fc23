package edit

import (
	"math"
	"slices"

	"gocc/ir"
)

// IsProfiled reports whether the weights in f are measurements, and not a programmer's guess.
func IsProfiled(f *ir.Func) bool {
	_, profiled := f.EntryCount()
	return profiled
}

// Odds returns the weights of a terminator as shares of their sum, or nil if it has none.
func Odds(terminator *ir.Value) []float64 {
	var odds []float64
	var total float64
	for _, w := range terminator.Weights() {
		odds = append(odds, float64(w))
		total += float64(w)
	}
	for i := range odds {
		odds[i] /= max(total, 1)
	}
	return odds
}

// SetOdds gives a terminator weights in proportion to odds, of which none is zero.
func SetOdds(terminator *ir.Value, odds ...float64) {
	const largest = 1 << 30
	scale := largest / max(slices.Max(odds), math.SmallestNonzeroFloat32)
	weights := make([]uint32, len(odds))
	for i, share := range odds {
		weights[i] = uint32(max(math.Round(share*scale), 1))
	}
	terminator.SetWeights(weights)
}
