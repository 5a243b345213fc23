package ir

import (
	"fmt"
	"slices"
)

// A ModuleFlag is a setting of the whole module: an entry of LLVM's !llvm.module.flags.
type ModuleFlag struct {
	Key   string
	Value int64
	Merge FlagMerge
	// Node is the value, if that is no number.
	Node *Metadata
}

// SemanticInterposition is the key of the flag that lets another shared object replace the module's definitions by ones that differ.
const SemanticInterposition = "SemanticInterposition"

// A FlagMerge says what linking makes of a flag on which two modules differ. The numbers are LLVM's.
type FlagMerge uint8

// The ways to merge a flag.
const (
	MergeError FlagMerge = 1 // the modules cannot be linked
	MergeMax   FlagMerge = 7
	MergeMin   FlagMerge = 8 // a module without the flag counts as 0
)

// Flag returns the value of one of the module's flags, or 0.
func (m *Module) Flag(key string) int64 {
	if i := m.flagIndex(key); i >= 0 {
		return m.Flags[i].Value
	}
	return 0
}

// SetFlag adds a flag, or replaces the one with the same key.
func (m *Module) SetFlag(flag ModuleFlag) {
	if i := m.flagIndex(flag.Key); i >= 0 {
		m.Flags[i] = flag
	} else {
		m.Flags = append(m.Flags, flag)
	}
}

func (m *Module) flagIndex(key string) int {
	return slices.IndexFunc(m.Flags, func(flag ModuleFlag) bool { return flag.Key == key })
}

// differsIn reports whether m has another number or string for a flag.
func (m *Module) differsIn(flag ModuleFlag) bool {
	i := m.flagIndex(flag.Key)
	if i < 0 {
		return false
	}
	own := m.Flags[i]
	return own.Value != flag.Value || own.Node != nil && flag.Node != nil && own.Node.Text != flag.Node.Text
}

// linkFlags gives m the flags of the modules that it is made of. Under any other rule, the first module's value wins.
func (m *Module) linkFlags(modules []*Module) error {
	for _, owner := range modules {
		for _, flag := range owner.Flags {
			if m.flagIndex(flag.Key) >= 0 {
				continue
			}
			for _, other := range modules {
				switch value := other.Flag(flag.Key); {
				case flag.Merge == MergeMin:
					flag.Value = min(flag.Value, value)
				case flag.Merge == MergeMax:
					flag.Value = max(flag.Value, value)
				case flag.Merge == MergeError && other.differsIn(flag):
					return fmt.Errorf("%s and %s differ in the module flag '%s'", owner.SourceFile, other.SourceFile, flag.Key)
				}
			}
			m.SetFlag(flag)
		}
	}
	return nil
}
