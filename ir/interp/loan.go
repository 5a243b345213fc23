package interp

import (
	"fmt"

	"gocc/ir"
)

// A loan is a pointer argument of a running call that makes promises. Every pointer that is
// based on the argument carries the loan, through registers and memory, so each use of one can be
// held to the parameter's attributes.
type loan struct {
	call    *call
	index   int
	flags   ir.ParamFlags
	address uint64
	parent  *loan // the loan that the argument itself carried

	// exposed says that the pointer has become an integer, or has gone to unknown code. Any
	// pointer into its object may then be based on it.
	exposed bool
	copies  map[slot]bool      // where it has been stored, if it must not escape
	uses    map[uint64]byteUse // by address, if it is noalias
}

type slot struct {
	object *object
	offset uint64
}

// A byteUse says how a byte has been accessed during a call with a noalias parameter.
type byteUse uint8

const (
	throughLoan byteUse = 1 << iota
	throughOther
	modified
)

func (l *loan) String() string { return fmt.Sprintf("argument %d of %s", l.index+1, l.call.name()) }

// running returns the innermost of l and its ancestors whose call has not ended, or nil.
func (l *loan) running() *loan {
	for l != nil && l.call.ended {
		l = l.parent
	}
	return l
}

func (l *loan) isBasedOn(ancestor *loan) bool {
	for l != nil && l != ancestor {
		l = l.parent
	}
	return l != nil
}

func (l *loan) expose() {
	for ; l != nil; l = l.parent {
		l.exposed = true
	}
}

// hold notes that the pointer at an offset carries a loan.
func (o *object) hold(offset uint64, held *loan) {
	if o.loans == nil {
		o.loans = map[uint64]*loan{}
	}
	o.loans[offset] = held
	o.at(offset).state |= lent
	for l := held.running(); l != nil; l = l.parent {
		if l.flags.MayEscape() {
			continue
		}
		if l.copies == nil {
			l.copies = map[slot]bool{}
		}
		l.copies[slot{o, offset}] = true
	}
}

// checkAccess holds an access through p, during l's call, to l's attributes. It reports whether p is based on l, and
// whether that is unknown.
func (vm *machine) checkAccess(l *loan, p value, size uint64, write bool) (based, unknown bool) {
	if !sameObject(l.address, p.bits) {
		return false, false
	}
	based = p.loan.isBasedOn(l)
	switch {
	case based && write && l.flags&ir.ReadOnly != 0:
		vm.undefined("write through %v, which is readonly", l)
	case !based && l.exposed:
		return false, true
	case l.flags&ir.NoAlias != 0:
		vm.checkNoAlias(l, p.bits, size, based, write)
	}
	return based, false
}

func (vm *machine) checkNoAlias(l *loan, address, size uint64, based, write bool) {
	use := throughOther
	if based {
		use = throughLoan
	}
	if write {
		use |= modified
	}
	if l.uses == nil {
		l.uses = map[uint64]byteUse{}
	}
	for i := range size {
		l.uses[address+i] |= use
		if l.uses[address+i] == throughLoan|throughOther|modified {
			vm.undefined("a byte that is written is reached both through %v, which is noalias, and otherwise", l)
		}
	}
}

// checkReturn checks, as l's call returns, that it leaves behind no copy that it should not.
func (vm *machine) checkReturn(l *loan, result value) {
	if l.flags.MayEscape() {
		return
	}
	if result.carries(l) {
		vm.undefined("%v, which must not escape, is returned", l)
	}
	for s := range l.copies {
		alive := !s.object.freed && !s.object.dormant
		if alive && s.object.at(s.offset).state&lent != 0 && s.object.loans[s.offset].isBasedOn(l) {
			vm.undefined("%v, which must not escape, is left in memory", l)
		}
	}
}

func (x value) carries(l *loan) bool {
	if x.large != nil {
		for _, member := range x.members {
			if member.carries(l) {
				return true
			}
		}
	}
	return x.loan.isBasedOn(l)
}

// revealAddress notes that something is learned of p's address, relative to other's.
//
// A test for equality breaks captures(none). An ordering or a conversion to an integer only casts
// doubt on it: the overlap test before a vector loop is one, and both its outcomes do the same.
func (vm *machine) revealAddress(p, other value, equality bool) {
	for l := p.loan.running(); l != nil; l = l.parent {
		switch {
		case l.flags&ir.NoCapture == 0 || other.loan.isBasedOn(l):
		case other.bits == 0 && equality && l.flags&ir.NonNull != 0:
		case equality:
			vm.undefined("%v, which is captures(none), is compared", l)
		default:
			vm.doubt(l.call.callee, l.index, "the address of an argument that is captures(none) is used")
		}
	}
}

// handOver holds the pointer p, which unknown code gets with the given attributes, to its loans.
func (vm *machine) handOver(p value, flags ir.ParamFlags) {
	for l := p.loan.running(); l != nil; l = l.parent {
		if !l.flags.MayEscape() && flags.MayEscape() || l.flags&^flags&ir.NoCapture != 0 {
			vm.undefined("%v, which must not be captured, goes to a function that may capture it", l)
		}
	}
	if flags.MayEscape() {
		p.loan.expose()
	}
}

// source returns the pointer through which the C library reads at an address: it is
// based on the nearest argument below. Of two that are equal, the later is the one that is read.
func (vm *machine) source(address uint64) value {
	p := value{}
	for _, arg := range vm.libraryArgs {
		if sameObject(arg.bits, address) && p.bits <= arg.bits && arg.bits <= address {
			p = arg
		}
	}
	return value{bits: address, loan: p.loan}
}

// target is like source for a write, which goes through the first argument if it can.
func (vm *machine) target(address uint64) value {
	if len(vm.libraryArgs) > 0 && sameObject(vm.libraryArgs[0].bits, address) {
		return value{bits: address, loan: vm.libraryArgs[0].loan}
	}
	return vm.source(address)
}
