package x86

import (
	"strings"
	"sync"

	"gocc/ir"
	"gocc/mir"
)

// intrinsicRows has the rows by stem. A stem that ends in 1 is for the intrinsics on one lane, whose names end in ss or sd.
var intrinsicRows = sync.OnceValue(func() map[string]intrinsicRow {
	rows := map[string]intrinsicRow{}
	add := func(stems string, row intrinsicRow) {
		for stem := range strings.FieldsSeq(stems) {
			rows[stem] = row
		}
	}
	// each gives the instructions, in order, one of the stems each.
	each := func(row intrinsicRow, stems string, ops ...mir.Opcode) {
		for i, names := range strings.Fields(stems) {
			row.op = ops[i]
			add(strings.ReplaceAll(names, "|", " "), row)
		}
	}
	packed := func(layout, stems string, ops ...mir.Opcode) {
		each(intrinsicRow{lower: (*intrinsicCall).packed, layout: layout}, stems, ops...)
	}
	scalar := func(layout string, widthFrom int, stems string, ops ...mir.Opcode) {
		each(intrinsicRow{lower: (*intrinsicCall).scalar, layout: layout, widthFrom: widthFrom}, stems, ops...)
	}
	flag := func(cond mir.Cond, stems string, ops ...mir.Opcode) {
		each(intrinsicRow{lower: (*intrinsicCall).flag, layout: "12345", cond: cond}, stems, ops...)
	}
	special := func(lower func(*intrinsicCall, intrinsicRow) *ir.Value, stems string, ops ...mir.Opcode) {
		if ops == nil {
			add(stems, intrinsicRow{lower: lower})
		} else {
			each(intrinsicRow{lower: lower}, stems, ops...)
		}
	}

	// Floating point.
	packed("12r", "add sub mul div min max", ADDP, SUBP, MULP, DIVP, MINP, MAXP)
	packed("1r", "sqrt rcp rsqrt", SQRTP, RCPPS, RSQRTPS)
	packed("123", "addsub hadd hsub round dpps dppd insertps", ADDSUBP, HADDP, HSUBP, ROUNDP, DPPS, DPPD, INSERTPS)
	packed("231r", "vfmadd vfmaddsub", FMAP, FMADDSUBP)
	packed("1skr", "rcp14 rsqrt14 getexp", RCP14P, RSQRT14P, GETEXPP)
	packed("12skr", "getmant rndscale reduce scalef", GETMANTP, RNDSCALEP, REDUCEP, SCALEFP)
	packed("123skr", "range", RANGEP)
	packed("1234kr", "fixupimm", FIXUPP)
	packed("12", "fpclass", KCLASSP)
	scalar("12skr", 0, "add1 sub1 mul1 div1 min1 max1 scalef1", ADDS, SUBS, MULS, DIVS, MINS, MAXS, SCALEFS)
	scalar("1", 0, "rcp1 rsqrt1", RCPSS, RSQRTSS)
	scalar("-1skr", 0, "sqrt1 rcp141 rsqrt141 getexp1 cvtsd2ss cvtss2sd", SQRTS, RCP14S, RSQRT14S, GETEXPS, CVTSD2SS, CVTSS2SD)
	scalar("-12skr", 0, "round1 getmant1", ROUNDS, GETMANTS)
	scalar("-1sk2r", 0, "rndscale1 reduce1", RNDSCALES, REDUCES)
	scalar("12sk3r", 0, "range1", RANGES)
	special((*intrinsicCall).fixUpFirstLane, "fixupimm1", FIXUPS)
	scalar("231r", 0, "vfmadd1", FMAS)
	special((*intrinsicCall).compareLanes, "cmp")
	special((*intrinsicCall).compareFirstLanes, "cmp1 vcomi1 comieq1 comilt1 comile1 comigt1 comige1 comineq1 "+
		"ucomieq1 ucomilt1 ucomile1 ucomigt1 ucomige1 ucomineq1")
	special((*intrinsicCall).classifyFirstLane, "fpclass1")

	// Conversions.
	packed("1skr", "cvtps2dq cvttps2dq cvtpd2dq cvttpd2dq cvtpd2ps cvtps2pd vcvtph2ps",
		RINTPS2DQ, CVTPS2DQ, RINTPD2DQ, CVTPD2DQ, CVTPD2PS, CVTPS2PD, FROMHALVES)
	packed("1skr", "cvtps2udq cvttps2udq cvtpd2udq cvttpd2udq cvtqq2ps cvtuqq2ps", RINTPS2UDQ, CVTPS2UDQ, RINTPD2UDQ, CVTPD2UDQ, CVTQQ2PS, CVTUQQ2PS)
	packed("1skr", "cvtps2qq cvttps2qq cvtps2uqq cvttps2uqq cvtpd2qq cvttpd2qq cvtpd2uqq cvttpd2uqq",
		RINTPS2QQ, CVTPS2QQ, RINTPS2UQQ, CVTPS2UQQ, RINTPD2QQ, CVTPD2QQ, RINTPD2UQQ, CVTPD2UQQ)
	packed("12sk", "vcvtps2ph", TOHALVES)
	special((*intrinsicCall).integersToFloats, "sitofp uitofp")
	for suffixes, ops := range map[string][6]mir.Opcode{
		"wb dw qd": {TRUNC2, SSAT2, USAT2, TRUNC2STORE, SSAT2STORE, USAT2STORE},
		"db qw":    {TRUNC4, SSAT4, USAT4, TRUNC4STORE, SSAT4STORE, USAT4STORE},
		"qb":       {TRUNC8, SSAT8, USAT8, TRUNC8STORE, SSAT8STORE, USAT8STORE},
	} {
		for suffix := range strings.FieldsSeq(suffixes) {
			packed("1sk", strings.ReplaceAll("pmov% pmovs% pmovus%", "%", suffix), ops[:3]...)
			each(intrinsicRow{lower: (*intrinsicCall).packed, layout: "123", widthFrom: 1}, strings.ReplaceAll("pmov%mem pmovs%mem pmovus%mem", "%", suffix), ops[3:]...)
		}
	}
	scalar("1r", resultWidth, "cvtss2si|cvtss2si64|vcvtss2si32|vcvtss2si64 cvtsd2si|cvtsd2si64|vcvtsd2si32|vcvtsd2si64", RINTSS2SI, RINTSD2SI)
	scalar("1r", resultWidth, "cvttss2si|cvttss2si64 cvttsd2si|cvttsd2si64", CVTSS2SI, CVTSD2SI)
	scalar("1r", resultWidth, "vcvtss2usi32|vcvtss2usi64 vcvtsd2usi32|vcvtsd2usi64", RINTSS2UI, RINTSD2UI)
	scalar("1r", resultWidth, "cvttss2usi|cvttss2usi64 cvttsd2usi|cvttsd2usi64", CVTSS2UI, CVTSD2UI)
	scalar("12r", 1, "cvtsi2ss32|cvtsi2ss64 cvtsi2sd64 cvtusi2ss|cvtusi642ss cvtusi642sd", INTTOSS, INTTOSD, UINTTOSS, UINTTOSD)

	// Integer lanes.
	packed("12", "pavg pmulh pmulhu pmulhrsw pmaddwd pmaddubsw psadbw psign", PAVG, PMULHW, PMULHUW, PMULHRSW, PMADDWD, PMADDUBSW, PSADBW, PSIGN)
	packed("12", "phadd phsub phaddsw phsubsw packsswb|packssdw packuswb|packusdw", PHADD, PHSUB, PHADDSW, PHSUBSW, PACKSS, PACKUS)
	packed("12", "psll psrl psra psllv psrlv psrav", PSLL, PSRL, PSRA, PSLLV, PSRLV, PSRAV)
	special((*intrinsicCall).shiftByInteger, "pslli psrli psrai", PSLL, PSRL, PSRA)
	packed("1234", "mpsadbw dbpsadbw phminposuw conflict pternlog pmultishiftqb", MPSADBW, DBPSADBW, PHMINPOS, PCONFLICT, PTERNLOG, PMULTISHIFT)
	packed("123", "vpmadd52luq vpmadd52huq vpdpbusd vpdpbusds vpdpwssd vpdpwssds", PMADD52L, PMADD52H, PDPBUSD, PDPBUSDS, PDPWSSD, PDPWSSDS)
	packed("12", "pmovmskb movmsk vpshufbitqmb", PMOVMSKB, MOVMSKP, KSHUFBITS)
	flag(condE, "ptestz vtestz", PTEST, TESTP)
	flag(condB, "ptestc vtestc", PTEST, TESTP)
	flag(condA, "ptestnzc vtestnzc", PTEST, TESTP)
	special((*intrinsicCall).onMaskBits, "kadd ktestz ktestc")

	// Moving lanes.
	packed("123", "pshuf vpermilvar vpermi2var pblendvb blendv|blendvps|blendvpd", PSHUFB, PERMILV, PERMT2, PBLENDVB, BLENDVP)
	special((*intrinsicCall).permuteLanes, "permd permps permvar")
	special((*intrinsicCall).squeeze, "compress expand", COMPRESS, EXPAND)

	// Memory.
	special((*intrinsicCall).loadUnaligned, "ldudq")
	special((*intrinsicCall).accessBySigns, "maskload maskstore", MASKLOAD, MASKSTORE)
	special((*intrinsicCall).accessSqueezed, "expandload compressstore", EXPANDLOAD, COMPRESSSTORE)
	packed("123", "maskmovdqu", MASKMOVDQU)
	for _, kind := range strings.Fields("d q dpi dpq dps dpd qpi qpq qps qpd") {
		special((*intrinsicCall).gatherIntrinsic, "gather"+kind)
		special((*intrinsicCall).scatterIntrinsic, "scatter"+kind)
	}
	for _, kind := range strings.Fields("siv2 siv4 siv8 div2 div4 div8") {
		special((*intrinsicCall).gatherIntrinsic, "gather3"+kind)
		special((*intrinsicCall).scatterIntrinsic, "scatter"+kind)
	}

	// Strings, hashes and ciphers.
	packed("12345", "pcmpistri128 pcmpistrm128 pcmpestri128 pcmpestrm128", PCMPISTRI, PCMPISTRM, PCMPESTRI, PCMPESTRM)
	for letter, cond := range map[string]mir.Cond{"a": condA, "c": condB, "o": condO, "s": condS, "z": condE} {
		flag(cond, "pcmpistri"+letter+"128 pcmpestri"+letter+"128", PCMPISTRI, PCMPESTRI)
	}
	packed("12", "aesenc aesenclast aesdec aesdeclast aesimc aeskeygenassist", AESENC, AESENCLAST, AESDEC, AESDECLAST, AESIMC, AESKEYGEN)
	packed("123", "pclmulqdq vgf2p8mulb vgf2p8affineqb vgf2p8affineinvqb", PCLMULQDQ, GF2P8MUL, GF2P8AFFINE, GF2P8AFFINEINV)
	packed("123", "sha1msg1 sha1msg2 sha1nexte sha1rnds4 sha256msg1 sha256msg2 sha256rnds2",
		SHA1MSG1, SHA1MSG2, SHA1NEXTE, SHA1RNDS4, SHA256MSG1, SHA256MSG2, SHA256RNDS2)

	// Integers, and the state of the machine.
	packed("12", "bextr bzhi pdep pext", BEXTR, BZHI, PDEP, PEXT)
	special((*intrinsicCall).checksum, "crc32")
	special((*intrinsicCall).withCarry, "addcarry subborrow")
	special((*intrinsicCall).random, "rdrand rdseed", RDRAND, RDSEED)
	special((*intrinsicCall).readPair, "rdtsc rdtscp rdpmc xgetbv", RDTSC, RDTSCP, RDPMC, XGETBV)
	special((*intrinsicCall).accessFlags, "flagsreadu64 flagswriteu64")
	packed("123", "lfence sfence mfence pause emms wbinvd vzeroall vzeroupper clflush clflushopt clwb monitor mwait",
		LFENCE, SFENCE, MFENCE, PAUSE, EMMS, WBINVD, VZEROALL, VZEROUPPER, CLFLUSH, CLFLUSHOPT, CLWB, MONITOR, MWAIT)
	packed("123", "ldmxcsr stmxcsr rdpid rdfsbase rdgsbase wrfsbase wrgsbase xsetbv fxsave fxsave64 fxrstor fxrstor64",
		LDMXCSR, STMXCSR, RDPID, RDFSBASE, RDGSBASE, WRFSBASE, WRGSBASE, XSETBV, FXSAVE, FXSAVE64, FXRSTOR, FXRSTOR64)
	packed("123", "xsave xsave64 xsaveopt xsaveopt64 xsavec xsavec64 xsaves xsaves64 xrstor xrstor64 xrstors xrstors64",
		XSAVE, XSAVE64, XSAVEOPT, XSAVEOPT64, XSAVEC, XSAVEC64, XSAVES, XSAVES64, XRSTOR, XRSTOR64, XRSTORS, XRSTORS64)
	return rows
})
