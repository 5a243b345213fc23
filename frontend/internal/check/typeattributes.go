package check

import (
	"strconv"
	"strings"

	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/attribute"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
)

// applyTypeAttributes applies mode and vector_size, which change the type that
// the specifiers name wherever in a declaration they stand.
func (c *Checker) applyTypeAttributes(t *types.Type, lists ...[]ast.Attribute) *types.Type {
	for attr := range each(lists) {
		switch {
		case t.Kind == types.Invalid:
		case attr.Name == "mode":
			t = c.applyMode(t, attr).Qualified(t.Quals)
		case attr.Name == "vector_size" && len(attr.Args) != 1:
			c.rep.Errorf(attr.Pos, "'vector_size' attribute takes one argument")
		case attr.Name == "vector_size":
			if size, ok := c.smallConstant(attr.Args[0], "vector size"); ok {
				t = c.vectorType(attr, t.Unqualified(), size).Qualified(t.Quals)
			}
		}
	}
	return t
}

// maxVectorSize keeps the lanes of a vector, which are handled one by one, few.
const maxVectorSize = 1 << 12

func (c *Checker) vectorType(attr ast.Attribute, elem *types.Type, size int64) *types.Type {
	switch {
	case !elem.IsReal() || elem.Kind == types.Bool || elem.Kind == types.Float128 || elem.IsBitPrecise():
		c.rep.Errorf(attr.Pos, "invalid vector element type %s", elem.Quoted())
	case size < elem.Size() || size&(size-1) != 0:
		c.rep.Errorf(attr.Pos, "vector size must be a power-of-two multiple of the element size")
	case size > maxVectorSize:
		c.rep.Errorf(attr.Pos, "vectors larger than %d bytes are not supported", maxVectorSize)
	default:
		return types.VectorOf(elem, size/elem.Size())
	}
	return c.invalid
}

// integerModes are the sizes of gcc's integer machine modes.
var integerModes = map[string]int64{
	"QI": 1, "byte": 1, "HI": 2, "SI": 4, "DI": 8, "word": 8, "pointer": 8, "unwind_word": 8, "TI": 16,
}

// floatModes are gcc's floating modes by their first letter. The second is F, or C for complex.
var floatModes = map[string]types.Kind{"H": types.Float16, "S": types.Float, "D": types.Double, "X": types.LongDouble, "T": types.Float128}

func (c *Checker) applyMode(t *types.Type, attr ast.Attribute) *types.Type {
	mode := attribute.Bare(c.spell(attr.Word.Name))
	scalar, lanes := mode, 0
	if rest, ok := strings.CutPrefix(mode, "V"); ok && len(rest) > 2 {
		scalar = rest[len(rest)-2:]
		lanes, _ = strconv.Atoi(rest[:len(rest)-2])
	}
	var result *types.Type
	if size := integerModes[scalar]; size != 0 && t.IsInteger() {
		result = c.types.Integer(size, t.IsSigned())
	} else if kind, ok := floatModes[strings.TrimSuffix(scalar, "F")]; ok && t.IsFloat() {
		result = c.types.Basic(kind)
	} else if kind, ok := floatModes[strings.TrimSuffix(scalar, "C")]; ok && t.Kind == types.Complex {
		result = c.types.ComplexOf(c.types.Basic(kind))
	} else {
		c.rep.Errorf(attr.Pos, "machine mode '%s' is not supported for type %s", mode, t.Quoted())
		return c.invalid
	}
	if scalar != mode {
		return c.vectorType(attr, result, int64(lanes)*result.Size())
	}
	return result
}

// applyTypedefAttributes applies what changes the type of a typedef, but is a
// property of the object in other declarations.
func (c *Checker) applyTypedefAttributes(t *types.Type, lists ...[]ast.Attribute) *types.Type {
	for attr := range each(lists) {
		switch attr.Name {
		case "aligned":
			t = t.Aligned(c.alignedArgument(attr))
		case "may_alias":
			t = t.Aliasing()
		case "transparent_union":
			c.makeTransparent(t, attr)
		}
	}
	return t
}

func (c *Checker) makeTransparent(t *types.Type, attr ast.Attribute) {
	if t.Kind != types.Union {
		c.misplaced(attr, "anything but a union")
		return
	}
	t.Record.Transparent = true
}

func (c *Checker) applyRecordAttributes(t *types.Type, attrs []ast.Attribute) (packing types.Packing) {
	for _, attr := range c.applicable(attribute.Record, nil, attrs) {
		switch attr.Name {
		case "packed":
			packing.Packed = true
		case "aligned":
			packing.MinAlign = max(packing.MinAlign, c.alignedArgument(attr))
		case "may_alias":
			t.Record.MayAlias = true
		case "transparent_union":
			c.makeTransparent(t, attr)
		case "deprecated":
			t.Record.Deprecated = true
		case "warn_unused_result":
			t.Record.NoDiscard = true
		}
	}
	return packing
}

func (c *Checker) applyFieldAttributes(field *types.Field, lists ...[]ast.Attribute) {
	for _, attr := range c.applicable(attribute.Field, field.Type, lists...) {
		switch attr.Name {
		case "packed":
			field.Packed = true
		case "aligned":
			field.MinAlign = max(field.MinAlign, c.alignedArgument(attr))
		case "deprecated":
			field.Deprecated = true
		case "may_alias":
			field.Type = field.Type.Aliasing()
		case "counted_by", "counted_by_or_null", "sized_by", "sized_by_or_null":
			c.applyCount(field, attr)
		}
	}
}

func (c *Checker) applyCount(field *types.Field, attr ast.Attribute) {
	t, countsBytes := field.Type, strings.HasPrefix(attr.Name, "sized")
	isFlexible := t.Kind == types.Array && !t.IsComplete()
	switch {
	case attr.Word.Name == token.NoName || len(attr.Args) > 0:
		c.rep.Errorf(attr.Pos, "'%s' attribute takes the name of a member", attr.Name)
	case t.Kind != types.Pointer && (!isFlexible || attr.Name != "counted_by"):
		c.rep.Errorf(attr.Pos, "'%s' attribute does not apply to a member of type %s", attr.Name, t.Quoted())
	default:
		field.CountedBy, field.CountsBytes = c.spell(attr.Word.Name), countsBytes
	}
}

// checkCounts checks the counted members of a record that has just been defined. One
// with no tag may yet prove anonymous, and then its counts may be in the record around it.
func (c *Checker) checkCounts(record *types.Record) {
	for _, member := range record.Fields {
		member.EachNamed(func(field *types.Field) {
			if field.CountedBy == "" {
				return
			}
			count := record.Lookup(field.CountedBy)
			for count != nil && count.IsAnonymous() {
				count = count.Type.Record.Lookup(field.CountedBy)
			}
			if count == nil && record.Tag != "" || count != nil && !count.Type.IsInteger() {
				c.rep.Errorf(field.Pos, "the count of '%s' is not an integer member of the same structure", field.Name)
			}
		})
	}
}

// smallestEnumSize returns the least size in bytes that an enumeration with these attributes has.
func (c *Checker) smallestEnumSize(attrs []ast.Attribute) int64 {
	size := c.integer.Size()
	if c.config.ShortEnums {
		size = 1
	}
	for _, attr := range attrs {
		switch attr.Name {
		case "packed":
			size = 1
		case "mode":
			size = c.applyMode(c.integer, attr).Size()
		case "aligned":
			c.rep.Errorf(attr.Pos, "attribute 'aligned' is not supported on an enumeration")
		}
	}
	return size
}
