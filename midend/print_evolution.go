package midend

import (
	"fmt"
	"strings"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/ir/text"
	"gocc/midend/analysis"
)

func describeEvolutions(w *strings.Builder, f *ir.Func, am *pass.FunctionAnalyses) {
	forest, names := analysis.Loops.Result(f, am), text.NamesOf(f)
	fmt.Fprintf(w, "Classifying expressions for: @%s\n", f.Name())
	for v := range f.Instrs() {
		l := forest.LoopOf(v.Block())
		if l == nil || v.Type != ir.Ptr && !v.Type.IsInt() || v.Type == ir.I1 {
			continue
		}
		description := names.Value(v)
		if e, ok := analysis.EvolutionOf(l, v); ok && e.Step.IsZero() {
			description = sumText(names, e.Start)
		} else if ok {
			description = fmt.Sprintf("{%s,+,%s}<%s>", sumText(names, e.Start), sumText(names, e.Step), names.Block(l.Header))
		}
		fmt.Fprintf(w, "  %s\n  -->  %s\n", names.Instr(v), description)
	}
	fmt.Fprintf(w, "Determining loop execution counts for: @%s\n", f.Name())
	for _, l := range forest.Loops {
		if count, ok := analysis.BackEdgeCount(l); ok {
			fmt.Fprintf(w, "Loop %s: backedge-taken count is %s\n", names.Block(l.Header), countText(names, count))
		} else {
			fmt.Fprintf(w, "Loop %s: Unpredictable backedge-taken count.\n", names.Block(l.Header))
		}
	}
}

func sumText(names *text.Names, s analysis.Sum) string {
	var parts []string
	if s.Const != 0 || s.IsConst() {
		parts = append(parts, fmt.Sprint(s.Const))
	}
	for _, t := range s.Terms {
		part := names.Value(t.Value)
		if t.Unsigned {
			part = fmt.Sprintf("(zext %s)", part)
		}
		if t.Scale != 1 {
			part = fmt.Sprintf("(%d * %s)", t.Scale, part)
		}
		parts = append(parts, part)
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return "(" + strings.Join(parts, " + ") + ")"
}

func countText(names *text.Names, c analysis.Count) string {
	if n, constant := c.Constant(); constant {
		return fmt.Sprintf("%s %d", c.Type, n)
	}
	description := sumText(names, c.Distance)
	if c.Step != 1 {
		description = fmt.Sprintf("(%s /u %d)", description, c.Step)
	}
	if g := c.Guard; g != nil {
		description += fmt.Sprintf(" if %s %s %s, else 0", sumText(names, g.X), g.Pred, sumText(names, g.Y))
	}
	return description
}
