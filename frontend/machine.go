package frontend

import (
	"errors"

	"gocc/frontend/internal/ast"
	"gocc/ir"
)

// A Machine tells the frontend what only the back end knows. The options of package codegen are one.
type Machine interface {
	// Processor returns the attributes "target-cpu" and "target-features" of a function that asks for cpu,
	// unless that is empty, and for features, a list such as "+avx2,-fma".
	Processor(cpu, features string) (ir.StringAttrs, error)
}

// processor asks the machine. Without one there is only the baseline of x86-64.
func (o *Options) processor(cpu, features string) (*ast.Processor, error) {
	if o.Machine == nil && cpu == "" && features == "" {
		return &ast.Processor{}, nil
	}
	if o.Machine == nil {
		return nil, errors.New("the options have no machine to choose from")
	}
	attrs, err := o.Machine.Processor(cpu, features)
	return &ast.Processor{Attrs: attrs}, err
}
