package lto

import (
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"gocc/ir"
)

// TraceFlags make a linker list the objects and archive members that it uses.
func TraceFlags() []string { return []string{"-t", "-t"} }

// Obstacle returns the first of a link's arguments that rules out merging, or "".
// Such a flag acts on references between objects, or on the objects' names.
func Obstacle(args []string) string {
	for _, arg := range args {
		for _, flag := range []string{"--wrap", "-wrap", "--defsym", "-T", "--script", "--allow-multiple-definition", "muldefs", "--exclude-libs"} {
			if strings.HasPrefix(arg, flag) {
				return arg
			}
		}
	}
	return ""
}

// A Plan says what to merge.
type Plan struct {
	Payloads []*Payload
	// Inputs are the link's, without the objects that have been merged. An archive
	// stays, and yields no merged member, since nothing is left to ask for one.
	Inputs []string
	// HasOtherCode says that the link has code which is neither merged nor the C library's, or lets such code in at run time.
	HasOtherCode bool

	needed map[string]bool // the symbols that something outside the IR mentions
}

// systemFiles matches the names of the C library's files, of libgcc's and of the start files.
const systemFiles = `^([Sr]?crt(1|i|n|begin.?|end.?|fastmath)\.o|ld-linux.*|lib(c|c_nonshared|m|m-[0-9.]+|mvec|gcc|gcc_eh|gcc_s)\.(a|so[0-9.]*))$`

// NewPlan reads what the linker printed under [TraceFlags], given inputs, and the file that it made.
func NewPlan(inputs []string, trace, trial string) (*Plan, error) {
	p := &Plan{Inputs: slices.Clone(inputs), needed: map[string]bool{"_start": true}}
	// GNU ld writes (ARCHIVE)MEMBER, and the others ARCHIVE(MEMBER).
	member, archives := regexp.MustCompile(`^\((.+)\)(.+)$|^(.+)\((.+)\)$`), map[string]archive{}
	wholeArchives := slices.ContainsFunc(inputs, func(arg string) bool { return strings.HasSuffix(arg, "-whole-archive") })
	system := regexp.MustCompile(systemFiles)
	seen := map[string]bool{}
	for line := range strings.Lines(trace) {
		name := strings.TrimSpace(line)
		if seen[name] {
			continue
		}
		seen[name] = true
		var err error
		payloads, code := len(p.Payloads), "" // code is the file that the line's code comes from
		if _, statErr := os.Stat(name); statErr == nil {
			err = p.addFile(name)
			if !strings.HasSuffix(name, ".a") { // an archive's members have lines of their own
				code = name
			}
		} else if parts := member.FindStringSubmatch(name); parts != nil {
			code = parts[1] + parts[3]
			err = p.addMember(archives, code, parts[2]+parts[4], !wholeArchives)
		}
		if err != nil {
			return nil, err
		}
		if code != "" && len(p.Payloads) == payloads && !system.MatchString(filepath.Base(code)) {
			p.HasOtherCode = true
		}
	}
	for _, arg := range p.Inputs {
		p.needWords(arg) // as in -u NAME or --entry=NAME
		p.HasOtherCode = p.HasOtherCode || arg == "-E" || strings.Contains(arg, "-export-dynamic") || strings.Contains(arg, "-dynamic-list")
	}
	return p, p.needExports(trial)
}

func (p *Plan) addFile(path string) error {
	if strings.HasSuffix(path, ".a") || strings.Contains(path, ".so.") && !slices.Contains(p.Inputs, path) {
		return nil // the system's are large, and hold nothing that the trace and the trial do not tell
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	merged, err := p.add(path, data, slices.Contains(p.Inputs, path))
	if merged {
		p.Inputs = slices.DeleteFunc(p.Inputs, func(arg string) bool { return arg == path })
	}
	return err
}

func (p *Plan) addMember(archives map[string]archive, path, name string, mayMerge bool) (err error) {
	if archives[path] == nil {
		if archives[path], err = readArchive(path); err != nil {
			return err
		}
	}
	candidates := archives[path][name]
	if len(candidates) == 0 {
		return fmt.Errorf("the linker used %s, which is not in %s", name, path)
	}
	for _, data := range candidates {
		if _, err := p.add(path+"("+name+")", data, mayMerge && len(candidates) == 1); err != nil {
			return err
		}
	}
	return nil
}

func (p *Plan) add(name string, data []byte, mayMerge bool) (merged bool, err error) {
	o, err := readObject(name, data)
	if o.payload != nil && mayMerge {
		p.Payloads = append(p.Payloads, o.payload)
		return true, err
	}
	for _, symbol := range o.symbols {
		p.needed[symbol] = true
	}
	return false, err
}

// needExports notes the symbols that shared libraries can see, for whatever reason.
func (p *Plan) needExports(trial string) error {
	f, err := elf.Open(trial)
	if err != nil {
		return err
	}
	symbols, err := f.DynamicSymbols()
	if errors.Is(err, elf.ErrNoSymbols) {
		err = nil
	}
	for _, s := range symbols {
		p.needed[s.Name] = true
	}
	return errors.Join(err, f.Close())
}

func (p *Plan) needWords(text string) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		p.needed[word] = true
	}
}

// Internalize makes local each definition of the merged module that nothing outside it can need.
func (p *Plan) Internalize(m *ir.Module) {
	p.needWords("memcpy memmove memset memcmp bcmp") // the back end may add calls to these, and to libgcc
	for f := range m.Funcs() {
		for v := range f.Instrs() {
			if v.Op.IsCall() && v.Arg(0).Op == ir.OpInlineAsm {
				p.needWords(v.Arg(0).InlineAsm().Template)
			}
		}
	}
	for _, g := range m.Globals() {
		// What has a section of its own may be reached through the section's bounds.
		visible := p.needed[g.Name()] || strings.HasPrefix(g.Name(), "__") || g.Used || g.Section != ""
		if !visible && !g.IsDeclaration() && !g.IsLocal() && g.Linkage != ir.AvailableExternally {
			g.Linkage, g.Visibility, g.DSOLocal, g.Comdat = ir.Internal, ir.DefaultVisibility, true, ""
		}
	}
}
