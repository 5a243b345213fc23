package interp

import (
	"cmp"
	"slices"

	"gocc/ir"
)

// The exit statuses of a process that a signal ends.
const (
	illegalInstructionStatus = 128 + 4
	abortStatus              = 128 + 6
)

func (vm *machine) runProgram(m *ir.Module) {
	main := m.Lookup("main")
	if main == nil || main.Func == nil || main.IsDeclaration() {
		vm.unsupported("the module has no main")
	}
	for _, s := range byPriority(m.Dtors) {
		vm.atExit = append(vm.atExit, vm.addressOf(s.Func))
	}
	for _, s := range byPriority(m.Ctors) {
		vm.callAddress(vm.addressOf(s.Func))
	}
	argv := vm.allocate(staticObject, 16, 8)
	vm.objectAt(argv).set(ir.Ptr, 0, 0, value{bits: vm.newString(staticObject, "a.out")})
	args := []value{{bits: 1}, {bits: argv}, {bits: argv + 8}}
	if len(main.Func.Params) > len(args) {
		vm.unsupported("main has too many parameters")
	}
	vm.exit(vm.defined(vm.invoke(&call{callee: main.Func, args: args}), "main returns"))
}

func byPriority(list []ir.Structor) []ir.Structor {
	return slices.SortedStableFunc(slices.Values(list), func(a, b ir.Structor) int { return cmp.Compare(a.Priority, b.Priority) })
}

// exit runs the exit handlers, last first, and ends the program.
func (vm *machine) exit(status uint64) {
	vm.leaveAll()
	for n := len(vm.atExit); n > 0; n = len(vm.atExit) {
		handler := vm.atExit[n-1]
		vm.atExit = vm.atExit[:n-1]
		vm.callAddress(handler)
	}
	vm.halt(int(uint8(status)))
}

func (vm *machine) halt(status int) {
	vm.leaveAll()
	vm.Status = status
	panic(exit{})
}

// addressOf returns the address of a symbol, and creates its object on first
// use. A pass's new symbols are thus found before they join the module.
func (vm *machine) addressOf(g *ir.Global) uint64 {
	if address, ok := vm.symbols[g]; ok {
		return address
	}
	var address uint64
	switch {
	case g.Kind == ir.IFuncSymbol:
		address = vm.callAddress(vm.constant(g.Init).bits).bits
	case g.Kind == ir.AliasSymbol:
		address = vm.constant(g.Init).bits
	case vm.world != nil:
		address = vm.world.addressOf(g)
	case g.Linkage == ir.ExternWeak && modelOf(g.Name()) == nil:
	case g.Func == nil && g.Init == nil:
		address = vm.libraryVariable(g.Name())
	case g.Func != nil:
		address = vm.allocate(staticObject, 0, max(g.Align, 1))
		vm.objectAt(address).define(g)
	default:
		address = vm.allocate(staticObject, uint64(g.Type.Size()), cmp.Or(g.Align, g.Type.Align()))
		vm.objectAt(address).define(g)
	}
	vm.symbols[g] = address
	return address
}

// define makes o the object of a symbol.
func (o *object) define(g *ir.Global) {
	o.symbol, o.init, o.readOnly = g, g.Init, g.Constant
	o.serial = -1
}

func (vm *machine) initializeOnce(o *object) {
	if init := o.init; init != nil {
		o.init = nil
		vm.initialize(o, 0, init)
	}
}

func (vm *machine) initialize(o *object, offset uint64, init *ir.Value) {
	switch init.Op {
	case ir.OpConstZero:
	case ir.OpUndef:
		for i := range uint64(init.Type.Size()) {
			o.at(offset + i).unspecified = 0xFF
		}
	case ir.OpConstData:
		o.setBytes(offset, init.Data())
	case ir.OpConstAggregate:
		for i, member := range init.Args() {
			vm.initialize(o, offset+uint64(init.Type.Offset(i)), member)
		}
	default:
		o.set(init.Type, offset, 0, vm.constant(init))
	}
}

// blockAddress lies just past the function's own, so that differences between labels are small.
func (vm *machine) blockAddress(b *ir.Block) uint64 {
	if vm.world != nil {
		return vm.addressOf(&b.Func.Global) + vm.world.labelOffset(b)
	}
	return vm.addressOf(&b.Func.Global) + 1 + uint64(b.ID)
}

func (vm *machine) constant(c *ir.Value) value {
	switch c.Op {
	case ir.OpConstInt, ir.OpConstFloat:
		return fromScalar(c)
	case ir.OpPoison:
		return poisonOf(c.Type)
	case ir.OpUndef:
		return vm.freeze(c.Type, poisonOf(c.Type))
	case ir.OpGlobal:
		return value{bits: vm.addressOf(c.Global())}
	case ir.OpBlockAddress:
		return value{bits: vm.blockAddress(c.AddressedBlock())}
	case ir.OpAddress:
		return integer(c.Type, vm.constant(c.Arg(0)).bits+uint64(c.Offset()))
	case ir.OpAddressDiff:
		return integer(c.Type, vm.constant(c.Arg(0)).bits-vm.constant(c.Arg(1)).bits)
	}
	return compose(c.Type, func(i int) value { return vm.constant(c.Member(i)) })
}
