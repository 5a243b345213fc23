package driver

import (
	"strings"

	"gocc/cmd/internal/flags"
	"gocc/frontend"
	"gocc/ir"
)

// unsafeMath is what -funsafe-math-optimizations allows, besides contraction.
const unsafeMath = ir.AllowReassoc | ir.NoSignedZeros | ir.AllowReciprocal | ir.ApproxFunc

// floatOptions holds the floating-point flags in their order, since a later one takes back
// part of an earlier one, and -Ofast counts, in its place, only if it is the last -O.
type floatOptions struct {
	steps     []func(*floatSettings)
	fastLevel bool  // the last -O is -Ofast
	flush     *bool // -mdaz-ftz; nil unless that flag chose
}

// floatSettings is what the flags read so far add up to.
type floatSettings struct {
	liberties             ir.Flags
	noErrno, limitedRange bool
	rounding, trapping    bool
	flush                 bool   // the program starts with subnormal numbers taken for zero
	contraction           string // on, off or fast; empty is on
	chosenContraction     string // that of the last -ffp-contract
}

func (s *floatSettings) allow(liberties ir.Flags, on bool) {
	s.liberties &^= liberties
	if on {
		s.liberties |= liberties
	}
}

func (s *floatSettings) setUnsafe(on bool) {
	s.allow(unsafeMath, on)
	s.flush = on
	s.contraction = s.chosenContraction
	if on {
		s.contraction = "fast"
		s.trapping = false
	}
}

func (s *floatSettings) setFast(on bool) {
	s.setUnsafe(on)
	s.allow(ir.NoNaNs|ir.NoInfs, on)
	s.noErrno = on
	s.limitedRange = on
	s.rounding = s.rounding && !on
}

func (s *floatSettings) setModel(model string) {
	s.setFast(model == "fast" || model == "aggressive")
	switch model {
	case "fast":
		s.allow(ir.NoNaNs|ir.NoInfs, false)
		s.limitedRange = false
	case "precise":
		s.contraction = "on"
	case "strict":
		s.contraction = "off"
		s.rounding = true
		s.trapping = true
	}
}

// toggle returns a flag and its negation. It tells set whether the one that is named here was given.
func (o *floatOptions) toggle(name, help string, set func(s *floatSettings, on bool)) flags.Flag {
	var given bool
	return flags.Toggle(name, help, &given, true).Also(func() {
		on := given
		o.steps = append(o.steps, func(s *floatSettings) { set(s, on) })
	})
}

func (o *floatOptions) liberty(name, help string, liberties ir.Flags) flags.Flag {
	return o.toggle(name, help, func(s *floatSettings, on bool) { s.allow(liberties, on) })
}

func (o *floatOptions) choice(specification, help string, set func(s *floatSettings, value string)) flags.Flag {
	var given string
	return flags.Choice(specification, help, &given).Also(func() {
		value := given
		o.steps = append(o.steps, func(s *floatSettings) { set(s, value) })
	})
}

func (o *floatOptions) flags() []flags.Flag {
	setTrapping := func(s *floatSettings, on bool) { s.trapping = on }
	return []flags.Flag{
		o.toggle("-ffast-math", "All of -funsafe-math-optimizations, -ffinite-math-only, -fno-math-errno and -fcx-limited-range.",
			(*floatSettings).setFast),
		o.toggle("-funsafe-math-optimizations", "All of -fassociative-math, -freciprocal-math, -fno-signed-zeros, -fapprox-func, "+
			"-ffp-contract=fast and -mdaz-ftz.", (*floatSettings).setUnsafe),
		o.liberty("-fassociative-math", "Let sums and products be reordered. It needs -fno-signed-zeros.", ir.AllowReassoc),
		o.liberty("-freciprocal-math", "Let a quotient become a product.", ir.AllowReciprocal),
		o.liberty("-fno-signed-zeros", "Let the sign of a zero be lost.", ir.NoSignedZeros),
		o.liberty("-fapprox-func", "Let mathematical functions be approximated.", ir.ApproxFunc),
		o.liberty("-ffinite-math-only", "Both -fno-honor-nans and -fno-honor-infinities.", ir.NoNaNs|ir.NoInfs),
		o.liberty("-fno-honor-nans", "Assume that no operand or result is a NaN.", ir.NoNaNs),
		o.liberty("-fno-honor-infinities", "Assume that no operand or result is infinite.", ir.NoInfs),
		o.toggle("-fno-math-errno", "Assume that mathematical functions do not set errno.",
			func(s *floatSettings, on bool) { s.noErrno = on }),
		o.toggle("-fcx-limited-range", "Multiply and divide complex numbers by the plain formulas.",
			func(s *floatSettings, on bool) { s.limitedRange = on }),
		o.toggle("-fcx-fortran-rules", "", func(s *floatSettings, _ bool) { s.limitedRange = false }),
		o.choice("-fcomplex-arithmetic=<full,improved,promoted,basic>", "With basic, the same as -fcx-limited-range; the others are all full.",
			func(s *floatSettings, kind string) { s.limitedRange = kind == "basic" }),
		o.choice("-ffp-contract=<on,off,fast,fast-honor-pragmas>",
			"Let a*b + c within one expression be rounded once, where -march has FMA; on is the default.",
			func(s *floatSettings, kind string) {
				s.contraction = strings.TrimSuffix(kind, "-honor-pragmas")
				s.chosenContraction = s.contraction
			}),
		o.toggle("-frounding-math", "Assume that the program changes the rounding mode.", func(s *floatSettings, on bool) { s.rounding = on }),
		o.toggle("-ftrapping-math", "Assume that the program tests the exception flags.", setTrapping),
		o.choice("-ffp-exception-behavior=<ignore,maytrap,strict>", "Unless ignore, the same as -ftrapping-math.",
			func(s *floatSettings, kind string) { setTrapping(s, kind != "ignore") }),
		o.choice("-ffp-model=<precise,strict,fast,aggressive>", "precise is the default; strict is -frounding-math -ftrapping-math "+
			"-ffp-contract=off; fast is -funsafe-math-optimizations -fno-math-errno; aggressive is -ffast-math.", (*floatSettings).setModel),
		flags.Set("-mdaz-ftz", "Link crtfastmath.o, which has subnormal numbers taken for zero.", &o.flush, new(true)),
		flags.Set("-mno-daz-ftz", "", &o.flush, new(false)),
	}
}

// setLevel notes an -O flag.
func (o *floatOptions) setLevel(fast bool) {
	o.fastLevel = fast
	if fast {
		o.steps = append(o.steps, func(s *floatSettings) {
			if o.fastLevel {
				s.setFast(true)
			}
		})
	}
}

func (o *floatOptions) settings() (s floatSettings) {
	for _, step := range o.steps {
		step(&s)
	}
	// Another order of operations may change the sign of a zero, or what is raised.
	if s.liberties&ir.NoSignedZeros == 0 || s.trapping {
		s.allow(ir.AllowReassoc, false)
	}
	s.allow(ir.AllowContract, s.contraction == "fast")
	return s
}

// apply tells the frontend what the flags add up to.
func (o *floatOptions) apply(f *frontend.Options, hasFMA bool) {
	s := o.settings()
	f.FloatFlags = s.liberties
	f.Contract = hasFMA && s.contraction != "off"
	f.NoMathErrno = s.noErrno
	f.LimitedComplexRange = s.limitedRange
	f.RoundingMath = s.rounding
	f.TrappingMath = s.trapping
}

// flushesSubnormals reports whether crtfastmath.o is linked. It changes the whole
// process, so a shared library gets it only when asked by name.
func (o *floatOptions) flushesSubnormals(shared bool) bool {
	if o.flush != nil {
		return *o.flush
	}
	return !shared && (o.fastLevel || o.settings().flush)
}
