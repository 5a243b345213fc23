package parse

import (
	"slices"
	"strings"

	"gocc/frontend/internal/ast"
	"gocc/ir"
	"gocc/ir/diag"
)

// This file reads the pragmas that change the [ast.FloatMode]. Each function
// takes the words after the pragma's name, and reports whether they are well formed.

// standardPragma reads #pragma STDC NAME VALUE (C17 6.10.6).
func (p *parser) standardPragma(pos diag.Pos, words []string) bool {
	if len(words) != 2 {
		return false
	}
	name, value := words[0], words[1]
	switch name {
	case "FENV_ROUND":
		if value != "FE_DYNAMIC" {
			p.rep.Errorf(pos, "'#pragma STDC FENV_ROUND %s' is not supported; call fesetround under '#pragma STDC FENV_ACCESS ON'", value)
		}
		return true
	case "FENV_DEC_ROUND": // there are no decimal types for it to affect
		return true
	}
	mode, source := p.c.FloatMode(), p.c.DefaultFloatMode()
	switch on := value == "ON"; value {
	case "ON", "OFF":
		source = ast.FloatMode{Access: on, LimitedRange: on, Contract: on}
	case "DEFAULT":
	default:
		return false
	}
	switch name {
	case "FENV_ACCESS":
		mode.Access = source.Access
	case "CX_LIMITED_RANGE":
		mode.LimitedRange = source.LimitedRange
	case "FP_CONTRACT":
		mode.Contract = source.Contract
		mode.Allow(ir.AllowContract, source.Flags&ir.AllowContract != 0)
	default:
		return false
	}
	p.c.SetFloatMode(mode)
	return true
}

// floatControlPragma reads #pragma float_control(push), (pop) or ({precise | except} [, {on | off}] [, push]).
func (p *parser) floatControlPragma(words []string) bool {
	inside, opens := strings.CutPrefix(strings.Join(words, ""), "(")
	inside, closes := strings.CutSuffix(inside, ")")
	if !opens || !closes {
		return false
	}
	if inside == "pop" {
		return p.popFloatMode()
	}
	setting, pushes := strings.CutSuffix(","+inside, ",push")
	setting, off := strings.CutSuffix(strings.TrimSuffix(setting, ",on"), ",off")
	mode := p.c.FloatMode()
	switch setting {
	case "":
	case ",except":
		mode.Exceptions = !off
	case ",precise":
		mode.Allow(ir.FastMath, off)
		mode.NoErrno = off
		mode.LimitedRange = mode.LimitedRange && off
	default:
		return false
	}
	if pushes {
		p.pushedFloatModes = append(p.pushedFloatModes, p.c.FloatMode())
	}
	p.c.SetFloatMode(mode)
	return true
}

func (p *parser) popFloatMode() bool {
	last := len(p.pushedFloatModes) - 1
	if last < 0 {
		return false
	}
	p.c.SetFloatMode(p.pushedFloatModes[last])
	p.pushedFloatModes = p.pushedFloatModes[:last]
	return true
}

// clangFloatPragma reads #pragma clang fp OPTION(VALUE)...
func (p *parser) clangFloatPragma(pos diag.Pos, words []string) bool {
	const wordsPerOption = 4
	mode := p.c.FloatMode()
	for option := range slices.Chunk(words, wordsPerOption) {
		switch text := strings.Join(option, ""); text {
		case "contract(on)", "contract(off)", "contract(fast)":
			mode.Contract = option[2] != "off"
			mode.Allow(ir.AllowContract, option[2] == "fast")
		case "reassociate(on)", "reassociate(off)":
			mode.Allow(ir.AllowReassoc, option[2] == "on")
		case "reciprocal(on)", "reciprocal(off)":
			mode.Allow(ir.AllowReciprocal, option[2] == "on")
		case "exceptions(ignore)", "exceptions(maytrap)", "exceptions(strict)":
			mode.Exceptions = option[2] != "ignore"
		case "eval_method(source)": // as it always is
		default:
			p.rep.Errorf(pos, "'%s' is invalid or not supported in '#pragma clang fp'", text)
		}
	}
	p.c.SetFloatMode(mode)
	return len(words) > 0
}
