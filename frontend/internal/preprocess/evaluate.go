package preprocess

import (
	"cmp"
	"errors"
	"math"
	"strconv"
	"strings"

	"gocc/frontend/internal/constant"
	"gocc/frontend/internal/token"
	"gocc/ir/diag"
)

// A value is an intmax_t or a uintmax_t, the only types of #if (C17 6.10.1p4).
type value struct {
	bits     uint64
	unsigned bool
}

func truth(b bool) value {
	if b {
		return value{bits: 1}
	}
	return value{}
}

// An evaluator computes a controlling expression as it parses it.
type evaluator struct {
	*Preprocessor
	tok     token.Token
	depth   int
	skipped int // how many enclosing operands are not evaluated
	failed  bool
}

// evaluate computes the expression that fills the rest of the directive or
// argument. It returns zero and false after an error.
func (p *Preprocessor) evaluate() (value, bool) {
	e := evaluator{Preprocessor: p}
	e.advance()
	v := e.expression()
	if e.tok.Kind != token.EOF {
		e.fail(e.tok.Pos, "'%s' is not a binary operator in a preprocessor expression", p.table.Text(e.tok))
	}
	if e.failed {
		return value{}, false
	}
	return v, true
}

func (e *evaluator) advance() {
	if !e.failed {
		e.tok = e.expanded()
	}
}

// fail reports the first error, and makes the rest of the input read as EOF.
func (e *evaluator) fail(pos diag.Pos, format string, args ...any) value {
	if !e.failed {
		e.rep.Errorf(pos, format, args...)
	}
	e.failed, e.tok.Kind = true, token.EOF
	return value{}
}

func (e *evaluator) expect(kind token.Kind) {
	if e.tok.Kind != kind {
		e.fail(e.tok.Pos, "expected '%s' in preprocessor expression", kind)
	}
	e.advance()
}

// nested parses an operand one level down, evaluating it only if it is live.
func (e *evaluator) nested(live bool, parse func() value) value {
	if e.depth++; e.depth > maxNesting {
		return e.fail(e.tok.Pos, "preprocessor expression nested more than %d deep", maxNesting)
	}
	saved := e.skipped
	if !live {
		e.skipped++
	}
	v := parse()
	e.depth, e.skipped = e.depth-1, saved
	return v
}

func (e *evaluator) expression() value {
	v := e.conditional()
	for e.tok.Kind == token.Comma {
		if e.skipped == 0 { // C17 6.6p3
			e.rep.Warnf(e.tok.Pos, "pedantic", "a comma operator in #if is a GNU extension")
		}
		e.advance()
		v = e.conditional()
	}
	return v
}

func (e *evaluator) conditional() value {
	test := e.binary(1)
	if e.tok.Kind != token.Question {
		return test
	}
	e.advance()
	a := e.nested(test.bits != 0, e.expression)
	e.expect(token.Colon)
	b := e.nested(test.bits == 0, e.conditional)
	if test.bits != 0 {
		return value{a.bits, a.unsigned || b.unsigned}
	}
	return value{b.bits, a.unsigned || b.unsigned}
}

var precedence = [token.NumKinds]int{
	token.OrOr: 1, token.AndAnd: 2, token.Pipe: 3, token.Caret: 4, token.Amp: 5,
	token.Eq: 6, token.NotEq: 6, token.Less: 7, token.Greater: 7, token.LessEq: 7, token.GreaterEq: 7,
	token.Shl: 8, token.Shr: 8, token.Plus: 9, token.Minus: 9,
	token.Star: 10, token.Slash: 10, token.Percent: 10,
}

func (e *evaluator) binary(lowest int) value {
	left := e.unary()
	for precedence[e.tok.Kind] >= lowest {
		op := e.tok
		e.advance()
		decided := op.Kind == token.AndAnd && left.bits == 0 || op.Kind == token.OrOr && left.bits != 0
		right := e.nested(!decided, func() value { return e.binary(precedence[op.Kind] + 1) })
		if e.skipped == 0 && overflows(op.Kind, left, right) { // C17 6.6p4
			e.rep.Warnf(op.Pos, "integer-overflow", "integer overflow in preprocessor expression")
		}
		left = e.apply(op, left, right)
	}
	return left
}

func (e *evaluator) apply(op token.Token, a, b value) value {
	unsigned := a.unsigned || b.unsigned
	order := cmp.Compare(int64(a.bits), int64(b.bits))
	if unsigned {
		order = cmp.Compare(a.bits, b.bits)
	}
	switch op.Kind {
	case token.OrOr:
		return truth(a.bits != 0 || b.bits != 0)
	case token.AndAnd:
		return truth(a.bits != 0 && b.bits != 0)
	case token.Eq:
		return truth(order == 0)
	case token.NotEq:
		return truth(order != 0)
	case token.Less:
		return truth(order < 0)
	case token.Greater:
		return truth(order > 0)
	case token.LessEq:
		return truth(order <= 0)
	case token.GreaterEq:
		return truth(order >= 0)
	case token.Shl, token.Shr:
		return shift(a, b, op.Kind == token.Shl)
	case token.Pipe:
		return value{a.bits | b.bits, unsigned}
	case token.Caret:
		return value{a.bits ^ b.bits, unsigned}
	case token.Amp:
		return value{a.bits & b.bits, unsigned}
	case token.Plus:
		return value{a.bits + b.bits, unsigned}
	case token.Minus:
		return value{a.bits - b.bits, unsigned}
	case token.Star:
		return value{a.bits * b.bits, unsigned}
	}
	return e.divide(op, a.bits, b.bits, unsigned)
}

func overflows(op token.Kind, a, b value) bool {
	if a.unsigned || b.unsigned {
		return false
	}
	x, y := constant.Int64(int64(a.bits)), constant.Int64(int64(b.bits))
	switch op {
	case token.Plus:
		return !x.Add(y).Fits(64, true)
	case token.Minus:
		return !x.Sub(y).Fits(64, true)
	case token.Star:
		return !x.Mul(y).Fits(64, true)
	}
	return false
}

// shift follows gcc: a negative count shifts the other way.
func shift(v, count value, left bool) value {
	n := count.bits
	if !count.unsigned && int64(n) < 0 {
		n, left = -n, !left
	}
	switch {
	case left:
		v.bits <<= n
	case v.unsigned:
		v.bits >>= n
	default:
		v.bits = uint64(int64(v.bits) >> n)
	}
	return v
}

func (e *evaluator) divide(op token.Token, a, b uint64, unsigned bool) value {
	if b == 0 {
		if e.skipped == 0 {
			e.fail(op.Pos, "division by zero in preprocessor expression")
		}
		return value{0, unsigned}
	}
	quotient := a / b
	if !unsigned {
		quotient = uint64(int64(a) / int64(b))
	}
	if op.Kind == token.Percent {
		return value{a - quotient*b, unsigned}
	}
	return value{quotient, unsigned}
}

func (e *evaluator) unary() value {
	op := e.tok.Kind
	if op != token.Plus && op != token.Minus && op != token.Tilde && op != token.Not {
		return e.primary()
	}
	e.advance()
	v := e.nested(true, e.unary)
	switch op {
	case token.Minus:
		v.bits = -v.bits
	case token.Tilde:
		v.bits = ^v.bits
	case token.Not:
		v = truth(v.bits == 0)
	}
	return v
}

func (e *evaluator) primary() (v value) {
	switch tok := e.tok; tok.Kind {
	case token.LParen:
		e.advance()
		v = e.nested(true, e.expression)
		e.expect(token.RParen)
		return v
	case token.Ident:
		return e.identifier()
	case token.Number:
		v = e.integer(tok)
	case token.CharLit:
		v = e.character(tok)
	default:
		return e.fail(tok.Pos, "expected a value in preprocessor expression")
	}
	e.advance()
	return v
}

// identifier evaluates "defined", or a name left over after expansion.
func (e *evaluator) identifier() value {
	tok := e.tok
	if tok.Name() == e.names.defined {
		return e.defined()
	}
	e.advance()
	switch keyword := e.table.Classify(tok.Name()); {
	case keyword == token.True || keyword == token.False:
		return truth(keyword == token.True)
	case e.tok.Kind == token.LParen:
		e.fail(tok.Pos, "function-like macro '%s' is not defined", e.word(tok))
	case e.skipped == 0 && e.rep.Enabled(tok.Pos, "undef"):
		e.rep.Warnf(tok.Pos, "undef", "'%s' is not defined, evaluates to 0", e.word(tok))
	}
	return value{}
}

func (e *evaluator) defined() value {
	name := e.unexpanded()
	inParens := name.Kind == token.LParen
	if inParens {
		name = e.unexpanded()
	}
	if name.Kind != token.Ident {
		return e.fail(name.Pos, "operator 'defined' requires an identifier")
	}
	if e.advance(); inParens {
		e.expect(token.RParen)
	}
	return truth(e.isDefined(name.Name()))
}

func (e *evaluator) integer(tok token.Token) value {
	text := e.table.Text(tok)
	if len(text) == 1 { // a digit, as most are
		return value{bits: uint64(text[0] - '0')}
	}
	text = strings.ReplaceAll(text, "'", "")
	digits := strings.TrimRight(text, "uUlL")
	suffix := strings.ToLower(text[len(digits):])
	bits, err := strconv.ParseUint(digits, 0, 64)
	switch length := strings.Trim(suffix, "u"); {
	case errors.Is(err, strconv.ErrRange):
		return e.fail(tok.Pos, "integer literal is too large to be represented in any integer type")
	case err != nil, strings.Contains(digits, "_"), len(suffix) > len(length)+1, !strings.HasPrefix("ll", length):
		return e.fail(tok.Pos, "'%s' is not an integer constant in a preprocessor expression", text)
	}
	return value{bits, bits > math.MaxInt64 || strings.Contains(suffix, "u")}
}

// character gives a character constant the value it has outside #if.
func (e *evaluator) character(tok token.Token) value {
	prefix, text, _ := strings.Cut(e.table.Text(tok), "'")
	units := decodeEscapes(text[:len(text)-1], prefix != "" && prefix != "u8")
	if len(units) == 0 {
		return e.fail(tok.Pos, "empty character constant")
	}
	last := units[len(units)-1]
	switch {
	case prefix == "L":
		return value{bits: uint64(int32(last))}
	case prefix != "":
		return value{uint64(last), true}
	case len(units) == 1 && !e.cfg.UnsignedChar:
		return value{bits: uint64(int8(last))}
	}
	var packed int32
	for _, unit := range units {
		packed = packed<<8 | int32(unit&0xff)
	}
	return value{bits: uint64(packed)}
}
