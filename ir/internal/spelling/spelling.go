// Package spelling lets package ir print with the printer of ir/text, which imports it.
package spelling

// Of returns the text of an *ir.Value or an *ir.Block. ir/text sets it as the
// program starts, and nothing changes it after that. It is nil if ir/text is not linked.
var Of func(valueOrBlock any) string
