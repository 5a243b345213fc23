package coverage

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/fnv"
	"path/filepath"

	"gocc/ir"
)

// A profile is a file of 64-bit little-endian words, which runtime/coverage writes:
//
//	a profileHeader
//	an outline for each function
//	the counters of each function
//	a site for each indirect call of each function
//
// Profiles are kept for as long as source is, so a new layout, checksum or choice of arcs needs a new version.
const (
	profileMagic   = 0x666f727063636f67 // "goccprof"
	profileVersion = 1
	targetsPerSite = 4
)

type profileHeader struct {
	Magic, Version uint64
	ProgramTotal   uint64 // the sum of the counters of all units, over all runs
	Functions      uint64
}

// An outline says which function some counts are for, and what it looked like.
type outline struct{ Identity, Checksum, Counters, Sites uint64 }

// A site holds the most frequent targets of an indirect call, in no order.
type site [targetsPerSite]struct{ Identity, Count uint64 }

type profile struct {
	programTotal uint64
	functions    map[uint64]functionProfile // by identity
}

type functionProfile struct {
	outline
	counts []uint64
	sites  []site
}

var (
	errNoProfile = errors.New("it was not written by a program that gocc built with -fprofile-generate")
	errVersion   = errors.New("its format is that of a later gocc")
	errDamaged   = errors.New("it is damaged")
)

func parseProfile(data []byte) (*profile, error) {
	r := bytes.NewReader(data)
	var header profileHeader
	if err := binary.Read(r, binary.LittleEndian, &header); err != nil || header.Magic != profileMagic {
		return nil, errNoProfile
	}
	if header.Version != profileVersion {
		return nil, errVersion
	}
	outlines, err := readArray[outline](r, header.Functions)
	if err != nil {
		return nil, err
	}
	functions := make([]functionProfile, len(outlines))
	for i, o := range outlines {
		functions[i].outline = o
		functions[i].counts, err = readArray[uint64](r, o.Counters)
		if err != nil {
			return nil, err
		}
	}
	p := &profile{programTotal: header.ProgramTotal, functions: map[uint64]functionProfile{}}
	for _, f := range functions {
		f.sites, err = readArray[site](r, f.Sites)
		if err != nil {
			return nil, err
		}
		p.functions[f.Identity] = f
	}
	return p, nil
}

// readArray reads n items. It trusts n only as far as the file could hold them.
func readArray[T any](r *bytes.Reader, n uint64) ([]T, error) {
	if n > uint64(r.Len()/binary.Size(new(T))) {
		return nil, errDamaged
	}
	items := make([]T, n)
	return items, binary.Read(r, binary.LittleEndian, items)
}

// identityOf returns the number by which profiles know f. That of a static function includes its
// file's name, but not the directory, so that it is the same wherever the program is built.
func identityOf(f *ir.Func) uint64 {
	name := f.Name()
	if f.IsLocal() {
		name = filepath.Base(f.Module().SourceFile) + ":" + name
	}
	return hashOf([]byte(name))
}

func hashOf(data []byte) uint64 {
	h := fnv.New64a()
	h.Write(data)
	return h.Sum64()
}

// outlineOf describes a function by the shape of its graph alone, so its counts outlive a change of comments or constants.
func outlineOf(g *flowGraph) outline {
	var shape encoding
	for _, n := range g.nodes {
		shape.words(uint32(len(n.arcs)))
		for _, a := range n.arcs {
			shape.words(uint32(a.to), uint32(a.flags&onTree))
		}
	}
	return outline{identityOf(g.f), hashOf(shape), uint64(len(g.countedArcs())), uint64(len(indirectCalls(g.f)))}
}

// profiledGraphs returns the graphs of the functions that a profile has counts for.
func profiledGraphs(m *ir.Module) (graphs []*flowGraph) {
	for f := range m.Funcs() {
		if isProfiled(f) {
			graphs = append(graphs, newFlowGraph(f))
		}
	}
	return graphs
}

func indirectCalls(f *ir.Func) (calls []*ir.Value) {
	for v := range f.Instrs() {
		if v.Op.IsCall() && !v.Arg(0).IsConst() {
			calls = append(calls, v)
		}
	}
	return calls
}
