package ir

import (
	"hash/maphash"
	"slices"
)

// Metadata is a node of the metadata that means nothing to gocc, which carries it for other tools and for plugins.
// It keeps no symbol alive: one that has been removed is printed as null.
type Metadata struct {
	Kind     MetadataKind
	Distinct bool        // a tuple that is not the same as another with its operands
	Operands []*Metadata // of a tuple, which may be among them; nil is null
	Text     string      // of a string
	Value    *Value      // of a constant
}

// A MetadataKind says which of its fields a [Metadata] uses.
type MetadataKind uint8

// The kinds of metadata.
const (
	MetadataTuple MetadataKind = iota
	MetadataString
	MetadataConstant
)

// An Attachment is a tuple under a name, such as "annotation" on an instruction or "llvm.ident" on a module.
type Attachment struct {
	Name string
	Node *Metadata
}

// Metadata returns what is attached to an instruction. It must not be modified.
func (v *Value) Metadata() []Attachment {
	if v.block == nil {
		return nil
	}
	return v.block.Func.notes[v]
}

// SetMetadata attaches a tuple to an instruction, in place of any with that name; nil only removes that.
// It stays with the instruction, and with a [Cloner]'s copies, whatever passes do to them. What asserts
// something that a pass could make false belongs in [Func.SetAssertions].
func (v *Value) SetMetadata(name string, node *Metadata) {
	list := slices.DeleteFunc(slices.Clone(v.Metadata()), func(a Attachment) bool { return a.Name == name })
	if node != nil {
		list = append(list, Attachment{name, node})
	}
	v.setNotes(list)
}

func (v *Value) setNotes(list []Attachment) {
	f := v.block.Func
	if len(list) == 0 {
		delete(f.notes, v)
		return
	}
	if f.notes == nil {
		f.notes = map[*Value][]Attachment{}
	}
	f.notes[v] = list
}

// assertions is metadata such as !range, with the body that it was true of.
type assertions struct {
	byInstr map[*Value][]Attachment
	seed    maphash.Seed
	body    uint64
}

// SetAssertions attaches metadata that asserts something of the function's instructions as they are now.
// No pass knows what it says, so none could keep it true: it all lapses when the body changes.
func (f *Func) SetAssertions(byInstr map[*Value][]Attachment) {
	seed := maphash.MakeSeed()
	f.assertions = &assertions{byInstr, seed, f.fingerprint(seed)}
}

// Assertions returns what [Func.SetAssertions] attached, or nil if that has lapsed. It reads the whole body.
func (f *Func) Assertions() map[*Value][]Attachment {
	if a := f.assertions; a != nil && a.body == f.fingerprint(a.seed) {
		return a.byInstr
	}
	return nil
}

// fingerprint hashes which instructions f has, where they are, and what they use. Flags that
// only promise something are left out: adding a true promise, or dropping one, makes nothing false.
func (f *Func) fingerprint(seed maphash.Seed) uint64 {
	type operation struct {
		v      *Value
		t      *Type
		op     Op
		pred   Pred
		onLoop Flags
	}
	var h maphash.Hash
	h.SetSeed(seed)
	for b := range f.Blocks() {
		maphash.WriteComparable(&h, b)
		for v := range b.Instrs() {
			maphash.WriteComparable(&h, operation{v, v.Type, v.Op, v.Pred, v.Flags & LoopFlags})
			for _, arg := range v.Args() {
				maphash.WriteComparable(&h, arg)
			}
		}
		for _, succ := range b.succs {
			maphash.WriteComparable(&h, succ)
		}
	}
	return h.Sum64()
}

// linkMetadata adds the named lists of other to those of m.
func (m *Module) linkMetadata(other *Module) {
	for _, list := range other.Metadata {
		i := slices.IndexFunc(m.Metadata, func(own Attachment) bool { return own.Name == list.Name })
		if i < 0 {
			m.Metadata = append(m.Metadata, list)
			continue
		}
		m.Metadata[i].Node = &Metadata{Operands: slices.Concat(m.Metadata[i].Node.Operands, list.Node.Operands)}
	}
}
