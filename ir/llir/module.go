package llir

import (
	"strconv"
	"strings"

	ll "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"

	"gocc/ir"
)

type converter struct {
	out        *ll.Module
	types      map[*ir.Type]types.Type
	typeNames  map[string]bool
	symbols    map[*ir.Global]constant.Constant
	blocks     map[*ir.Block]*ll.Block
	comdats    map[string]*ll.ComdatDef
	intrinsics map[string]*ll.Func
}

func newConverter() *converter {
	return &converter{
		out: ll.NewModule(), types: map[*ir.Type]types.Type{}, typeNames: map[string]bool{},
		symbols: map[*ir.Global]constant.Constant{}, blocks: map[*ir.Block]*ll.Block{},
		comdats: map[string]*ll.ComdatDef{}, intrinsics: map[string]*ll.Func{},
	}
}

func (c *converter) module(m *ir.Module) *ll.Module {
	c.out.SourceFilename, c.out.TargetTriple = m.SourceFile, "x86_64-pc-linux-gnu"
	c.out.DataLayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
	for line := range strings.Lines(m.Asm) {
		c.out.ModuleAsms = append(c.out.ModuleAsms, strings.TrimSuffix(line, "\n"))
	}
	var used []*ir.Value
	for _, g := range m.Globals() {
		c.symbols[g] = c.declare(g)
		if g.Used {
			used = append(used, g.Address())
		}
	}
	for _, g := range m.Globals() {
		c.define(g)
	}
	c.structors("llvm.global_ctors", m.Ctors)
	c.structors("llvm.global_dtors", m.Dtors)
	if len(used) > 0 {
		list := c.out.NewGlobalDef("llvm.compiler.used", c.constant(ir.ConstAggregate(ir.Array(ir.Ptr, len(used)), used...)))
		list.Linkage, list.Section = enum.LinkageAppending, "llvm.metadata"
	}
	return c.out
}

var linkages = [...]enum.Linkage{
	ir.Internal: enum.LinkageInternal, ir.Private: enum.LinkagePrivate, ir.AvailableExternally: enum.LinkageAvailableExternally,
	ir.LinkOnce: enum.LinkageLinkOnce, ir.LinkOnceODR: enum.LinkageLinkOnceODR, ir.WeakAny: enum.LinkageWeak,
	ir.WeakODR: enum.LinkageWeakODR, ir.Common: enum.LinkageCommon, ir.ExternWeak: enum.LinkageExternWeak,
}

var tlsModels = [...]enum.TLSModel{
	ir.GeneralDynamic: enum.TLSModelGeneric, ir.LocalDynamic: enum.TLSModelLocalDynamic,
	ir.InitialExec: enum.TLSModelInitialExec, ir.LocalExec: enum.TLSModelLocalExec,
}

func (c *converter) declare(g *ir.Global) constant.Constant {
	linkage, visibility, preemption := linkages[g.Linkage], enum.VisibilityNone, enum.PreemptionNone
	switch {
	case g.IsLocal():
	case g.Visibility == ir.Hidden:
		visibility = enum.VisibilityHidden
	case g.Visibility == ir.Protected:
		visibility = enum.VisibilityProtected
	case g.DSOLocal:
		preemption = enum.PreemptionDSOLocal
	}
	standIn := constant.NewNull(types.NewPointer(c.typ(g.Type)))
	switch g.Kind {
	case ir.AliasSymbol:
		a := c.out.NewAlias(g.Name(), standIn)
		a.Linkage, a.Visibility, a.Preemption, a.TLSModel = linkage, visibility, preemption, tlsModels[g.TLS]
		return a
	case ir.IFuncSymbol:
		unsupported("the ifunc @" + g.Name())
	case ir.FuncSymbol:
		f := c.declareFunc(g.Func)
		f.Linkage, f.Visibility, f.Preemption = linkage, visibility, preemption
		f.CallingConv = convention(g.Func.Attrs.Convention)
		f.Section, f.Comdat, f.Align = g.Section, c.comdat(g), ll.Align(g.Align)
		return f
	}
	v := c.out.NewGlobal(g.Name(), c.typ(g.Type))
	v.Linkage, v.Visibility, v.Preemption, v.TLSModel = linkage, visibility, preemption, tlsModels[g.TLS]
	v.Immutable, v.Section, v.Comdat, v.Align = g.Constant, g.Section, c.comdat(g), ll.Align(g.Align)
	if g.Init == nil && g.Linkage == ir.External {
		v.Linkage = enum.LinkageExternal
	}
	if g.UnnamedAddr {
		v.UnnamedAddr = enum.UnnamedAddrUnnamedAddr
	}
	return v
}

func (c *converter) comdat(g *ir.Global) *ll.ComdatDef {
	if g.Comdat == "" || g.IsDeclaration() {
		return nil
	}
	if c.comdats[g.Comdat] == nil {
		c.comdats[g.Comdat] = &ll.ComdatDef{Name: g.Comdat, Kind: enum.SelectionKindAny}
		c.out.ComdatDefs = append(c.out.ComdatDefs, c.comdats[g.Comdat])
	}
	return c.comdats[g.Comdat]
}

func (c *converter) declareFunc(f *ir.Func) *ll.Func {
	signature := c.signature(f.Type, f.Attrs)
	params := make([]*ll.Param, len(f.Params))
	for i := range params {
		params[i] = ll.NewParam("", signature.Params[i])
		params[i].Attrs = c.paramAttrs(f.Attrs.Param(i))
	}
	out := c.out.NewFunc(f.Name(), signature.RetType, params...)
	out.Sig.Variadic, out.ReturnAttrs, out.FuncAttrs = f.Type.Variadic, returnAttrs(f.Attrs), funcAttrs(f.Attrs)
	for b := range f.Blocks() {
		c.blocks[b] = out.NewBlock("")
	}
	return out
}

func (c *converter) define(g *ir.Global) {
	switch symbol := c.symbols[g].(type) {
	case *ll.Global:
		if g.Init != nil {
			symbol.Init = c.constant(g.Init)
		}
	case *ll.Alias:
		symbol.Aliasee = castConstant(c.operandConstant(g.Init), symbol.Type())
	case *ll.Func:
		if !g.IsDeclaration() {
			c.body(g.Func, symbol)
		}
	}
}

func (c *converter) structors(name string, list []ir.Structor) {
	hook := types.NewPointer(types.NewFunc(types.Void))
	t := types.NewStruct(types.I32, hook, types.I8Ptr)
	var entries []constant.Constant
	for _, s := range list {
		entries = append(entries, constant.NewStruct(t,
			constant.NewInt(types.I32, int64(s.Priority)), castConstant(c.symbols[s.Func], hook), constant.NewNull(types.I8Ptr)))
	}
	if len(entries) > 0 {
		c.out.NewGlobalDef(name, constant.NewArray(types.NewArray(uint64(len(entries)), t), entries...)).Linkage = enum.LinkageAppending
	}
}

// typ converts a type, with i8* for every pointer.
func (c *converter) typ(t *ir.Type) types.Type {
	if c.types[t] == nil {
		c.types[t] = c.newType(t)
	}
	return c.types[t]
}

func (c *converter) newType(t *ir.Type) types.Type {
	switch t.Kind {
	case ir.VoidKind:
		return types.Void
	case ir.IntKind:
		return types.NewInt(uint64(t.Bits))
	case ir.FloatKind:
		return map[int]types.Type{16: types.Half, 32: types.Float, 64: types.Double, 80: types.X86_FP80, 128: types.FP128}[t.Bits]
	case ir.PtrKind:
		return types.I8Ptr
	case ir.VectorKind:
		return types.NewVector(uint64(t.Len), c.typ(t.Elem))
	case ir.ArrayKind:
		return types.NewArray(uint64(t.Len), c.typ(t.Elem))
	case ir.FuncKind:
		return c.signature(t, ir.Attributes{})
	}
	s := &types.StructType{Packed: t.Packed}
	for _, field := range t.Fields {
		s.Fields = append(s.Fields, c.typ(field))
	}
	if t.Name == "" {
		return s
	}
	name := t.Name
	for i := 1; c.typeNames[name] || !isPlain(name); i++ {
		name = "struct." + t.Name + "." + strconv.Itoa(i)
	}
	c.typeNames[name] = true
	return c.out.NewTypeDef(name, s)
}

// isPlain reports whether the library takes name for a name, and not a number.
func isPlain(name string) bool { return !strings.ContainsAny(name[:1], "0123456789") }

// signature converts a function type. A pointer with an attribute such as byval
// must point to the attribute's type.
func (c *converter) signature(t *ir.Type, attrs ir.Attributes) *types.FuncType {
	signature := &types.FuncType{RetType: c.typ(t.Result), Variadic: t.Variadic}
	for i, param := range t.Params {
		signature.Params = append(signature.Params, c.paramType(param, attrs.Param(i)))
	}
	return signature
}

func (c *converter) paramType(t *ir.Type, attrs ir.ParamAttrs) types.Type {
	if attrs.Type != nil {
		return types.NewPointer(c.typ(attrs.Type))
	}
	return c.typ(t)
}

// A rule gives the library's word for a flag of ours.
type rule[F ~uint16 | ~uint32, W any] struct {
	flag F
	word W
}

// translate returns the words for the flags in set.
func translate[F ~uint16 | ~uint32, W any](set F, rules []rule[F, W]) []W {
	var words []W
	for _, r := range rules {
		if set&r.flag != 0 {
			words = append(words, r.word)
		}
	}
	return words
}

func (c *converter) paramAttrs(a ir.ParamAttrs) []ll.ParamAttribute {
	var pointee types.Type
	if a.Type != nil {
		pointee = c.typ(a.Type)
	}
	attrs := translate(a.Flags, []rule[ir.ParamFlags, ll.ParamAttribute]{
		{ir.SignExt, enum.ParamAttrSignExt}, {ir.ZeroExt, enum.ParamAttrZeroExt}, {ir.NoAlias, enum.ParamAttrNoAlias},
		{ir.NoCapture, enum.ParamAttrNoCapture}, {ir.NonNull, enum.ParamAttrNonNull},
		{ir.ByVal, ll.Byval{Typ: pointee}}, {ir.SRet, ll.SRet{Typ: pointee}}, {ir.ElementType, ll.ElementType{Typ: pointee}},
	})
	if a.Align != 0 {
		attrs = append(attrs, ll.Align(a.Align))
	}
	return attrs
}

func returnAttrs(a ir.Attributes) []ll.ReturnAttribute {
	return translate(a.Result.Flags, []rule[ir.ParamFlags, ll.ReturnAttribute]{
		{ir.SignExt, enum.ReturnAttrSignExt}, {ir.ZeroExt, enum.ReturnAttrZeroExt}, {ir.NoAlias, enum.ReturnAttrNoAlias},
	})
}

func funcAttrs(a ir.Attributes) []ll.FuncAttribute {
	return translate(a.Func, []rule[ir.FuncAttrs, ll.FuncAttribute]{
		{ir.AlwaysInline, enum.FuncAttrAlwaysInline}, {ir.NoInline, enum.FuncAttrNoInline}, {ir.Cold, enum.FuncAttrCold},
		{ir.OptSize, enum.FuncAttrOptSize}, {ir.OptNone, enum.FuncAttrOptNone}, {ir.Naked, enum.FuncAttrNaked},
		{ir.NoBuiltin, enum.FuncAttrNoBuiltin}, {ir.NoReturn, enum.FuncAttrNoReturn}, {ir.NoUnwind, enum.FuncAttrNoUnwind},
		{ir.ReturnsTwice, enum.FuncAttrReturnsTwice}, {ir.StackProtect, enum.FuncAttrSSP},
		{ir.StackProtectStrong, enum.FuncAttrSSPStrong}, {ir.StackProtectAll, enum.FuncAttrSSPReq},
	})
}

func convention(c ir.Convention) enum.CallingConv {
	if c == ir.PreserveNoneConvention {
		unsupported("preserve_nonecc")
	}
	return map[ir.Convention]enum.CallingConv{
		ir.Win64Convention:        enum.CallingConvWin64,
		ir.PreserveMostConvention: enum.CallingConvPreserveMost, ir.PreserveAllConvention: enum.CallingConvPreserveAll,
		ir.FastConvention: enum.CallingConvFast, ir.ColdConvention: enum.CallingConvCold,
	}[c]
}
