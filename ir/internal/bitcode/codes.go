package bitcode

// This file holds the numbers of the format. LLVM never reuses one.

// What can come next in a block. Higher numbers are records, laid out by an abbreviation.
const (
	entryEnd = iota
	entryBlock
	entryAbbreviation
	entryPlainRecord
	firstAbbreviation
)

// How an abbreviation encodes an operand.
const (
	encodingLiteral = iota // not in the stream at all
	encodingFixed
	encodingVariable
	encodingArray
	encodingChar6
	encodingBlob
)

// The widths of the container's own fields, in bits.
const (
	wordBits         = 32
	topLevelBits     = 2 // of an entry outside any block
	blockIDBits      = 8
	entryWidthBits   = 4
	plainBits        = 6 // of lengths, and of all in a record without an abbreviation
	operandCountBits = 5
	literalBits      = 8
	encodingBits     = 3
	fieldWidthBits   = 5
)

// Blocks.
const (
	blockInfo            = 0
	blockModule          = 8
	blockAttributeLists  = 9
	blockAttributeGroups = 10
	blockConstants       = 11
	blockFunction        = 12
	blockIdentification  = 13
	blockNames           = 14
	blockMetadata        = 15
	blockAttachments     = 16
	blockTypes           = 17
	blockBundleTags      = 21
	blockMetadataKinds   = 22
	blockStrings         = 23
	blockSyncScopes      = 26
)

// The records of the small blocks.
const (
	infoSelectBlock        = 1
	identificationProducer = 1
	identificationEpoch    = 2
	attributeListRecord    = 2
	attributeGroupRecord   = 3
	soleRecord             = 1 // of the string table
	nameOfValue            = 1
	nameOfBlock            = 2
)

// The records of a module.
const (
	moduleVersion    = 1
	moduleTriple     = 2
	moduleDataLayout = 3
	moduleAsm        = 4
	moduleSection    = 5
	moduleVariable   = 7
	moduleFunction   = 8
	moduleComdat     = 12
	moduleAlias      = 14
	moduleSourceFile = 16
	moduleIFunc      = 18

	formatVersion = 2 // operands are relative, and symbols' names are in the string table
)

// Every symbol's record starts alike.
const (
	symbolNameOffset = iota
	symbolNameSize
	symbolType
	symbolOwnFields
)

// The fields of a variable. Those that name a value, section, comdat or list of attributes count from 1.
const (
	variableFlags = symbolOwnFields + iota
	variableInit
	variableLinkage
	variableAlign
	variableSection
	variableVisibility
	variableTLS
	variableUnnamedAddr
	variableExternallyInitialized
	variableDLL
	variableComdat
	variableAttributes
	variableDSOLocal
	_ // the partition
	variablePartitionSize
	variableSanitizer
	variableCodeModel

	variableIsConstant        = 1
	variableHasValueType      = 2 // not that of its address
	variableAddressSpaceShift = 2
)

// The fields of a function.
const (
	functionConvention = symbolOwnFields + iota
	functionIsDeclaration
	functionLinkage
	functionAttributes
	functionAlign
	functionSection
	functionVisibility
	functionCollector
	functionUnnamedAddr
	functionPrologue
	functionDLL
	functionComdat
	functionPrefix
	functionPersonality
	functionDSOLocal
	functionAddressSpace
)

// The fields of an alias. An ifunc has them up to the visibility, and then one of its own.
const (
	_ = symbolOwnFields + iota // the address space
	aliasTarget
	aliasLinkage
	aliasVisibility
	aliasDLL
	aliasTLS
	aliasUnnamedAddr
	aliasDSOLocal

	ifuncDSOLocal = aliasVisibility + 1
)

// Types.
const (
	typeCount        = 1
	typeVoid         = 2
	typeFloat        = 3
	typeDouble       = 4
	typeLabel        = 5
	typeOpaque       = 6
	typeInteger      = 7
	typeTypedPointer = 8
	typeHalf         = 10
	typeArray        = 11
	typeVector       = 12
	typeX86FP80      = 13
	typeFP128        = 14
	typePPCFP128     = 15
	typeMetadata     = 16
	typeMMX          = 17
	typeStruct       = 18
	typeName         = 19 // of the type that follows
	typeNamedStruct  = 20
	typeFunction     = 21
	typeToken        = 22
	typeBFloat       = 23
	typeAMX          = 24
	typePointer      = 25
	typeTarget       = 26
)

// Constants.
const (
	constantSetType         = 1
	constantZero            = 2
	constantUndef           = 3
	constantInteger         = 4
	constantWideInteger     = 5
	constantFloat           = 6
	constantAggregate       = 7
	constantString          = 8
	constantCString         = 9
	constantBinary          = 10
	constantCast            = 11
	constantPlainGEP        = 12 // until LLVM 18
	constantSelect          = 13
	constantCompare         = 17
	constantInBoundsGEP     = 20 // until LLVM 18
	constantBlockAddress    = 21
	constantData            = 22
	constantIndexInRangeGEP = 24 // until LLVM 18
	constantPoison          = 26
	constantLocalEquivalent = 27
	constantNoCFI           = 29
	constantAsm             = 30
	constantInRangeGEP      = 31
	constantGEP             = 32
)

// The records of a function.
const (
	bodyBlockCount       = 1
	instrBinary          = 2
	instrCast            = 3
	instrExtractElement  = 6
	instrInsertElement   = 7
	instrShuffle         = 8
	instrRet             = 10
	instrBr              = 11
	instrSwitch          = 12
	instrInvoke          = 13
	instrUnreachable     = 15
	instrPhi             = 16
	instrAlloca          = 19
	instrLoad            = 20
	instrVAArg           = 23
	instrExtractValue    = 26
	instrInsertValue     = 27
	instrCompare         = 28
	instrSelect          = 29
	instrIndirectBr      = 31
	bodySameLocation     = 33
	instrCall            = 34
	bodyLocation         = 35
	instrFence           = 36
	instrResume          = 39
	instrAtomicLoad      = 41
	instrGEP             = 43
	instrStore           = 44
	instrAtomicStore     = 45
	instrCmpXchg         = 46
	instrLandingPad      = 47
	bodyBundle           = 55
	instrFNeg            = 56
	instrCallBr          = 57
	instrFreeze          = 58
	instrAtomicRMW       = 59
	bodyAddressUsers     = 60
	bodyDebugValue       = 61
	bodyDebugDeclare     = 62
	bodyDebugAssign      = 63
	bodyDebugSimpleValue = 64
	bodyDebugLabel       = 65
	bodyDebugFixedValue  = 66
)

// The bits of a call's second operand. An invoke has its convention unshifted.
const (
	callTail            = 1 << 0
	callConventionShift = 1
	callConventionMask  = 1<<10 - 1
	callMustTail        = 1 << 14
	callHasSignature    = 1 << 15
	callNoTail          = 1 << 16
	callHasFastMath     = 1 << 17
	invokeHasSignature  = 1 << 13
)

// The bits of an alloca's last operand. The alignment outgrew its field, and goes on higher up.
const (
	allocaLowAlignBits   = 5
	allocaInArguments    = 1 << 5
	allocaHasValueType   = 1 << 6
	allocaSwiftError     = 1 << 7
	allocaHighAlignShift = 8
)

// The synchronization scopes that every module has.
const (
	scopeSingleThread = 0
	scopeSystem       = 1
)

// The records of metadata, other than the specialized nodes of nodes.go.
const (
	metadataValue            = 2
	metadataTuple            = 3
	metadataName             = 4 // of the list that follows
	metadataDistinctTuple    = 5
	metadataKind             = 6
	metadataNamedList        = 10
	metadataAttachment       = 11
	metadataEnumerator       = 14
	metadataExpression       = 29
	metadataStrings          = 35
	metadataSymbolAttachment = 36
	metadataIndexOffset      = 38
	metadataIndex            = 39
	metadataArgumentList     = 46

	nodeIsDistinct       = 1 // in the first operand of a specialized node
	enumeratorIsUnsigned = 2
	enumeratorHasWidth   = 4
	expressionVersion    = 3 << 1
)

// The forms of an attribute.
const (
	attributePlain       = 0
	attributeNumber      = 1
	attributeKey         = 3
	attributeKeyValue    = 4
	attributeWithoutType = 5
	attributeType        = 6
	attributeRange       = 7
	attributeRangeList   = 8
)

// What a group of attributes belongs to. Parameters follow the result.
const (
	slotResult   = 0
	slotFunction = 1<<32 - 1
)

// The operands of allocsize and memory are packed into one number.
const (
	allocSizeShift     = 32
	allocSizeNoCount   = 1<<32 - 1
	memoryAccessBits   = 2
	memoryVersionShift = 56
	capturesBits       = 4
)
