package diag

// Code names a kind of diagnostic. Tools rely on codes, so none is ever renamed. docs/diagnostics.md explains each.
type Code string

// The codes. Those that start with W_ are warnings.
const (
	Read     Code = "E_READ"
	Encoding Code = "E_ENCODING"
	Limit    Code = "E_LIMIT"
	Syntax   Code = "E_SYNTAX"
	Literal  Code = "E_LITERAL"

	UnknownModule Code = "E_UNKNOWN_MODULE"
	ImportCycle   Code = "E_IMPORT_CYCLE"
	Barrel        Code = "E_BARREL"
	Private       Code = "E_PRIVATE"
	Duplicate     Code = "E_DUPLICATE"
	UnknownName   Code = "E_UNKNOWN_NAME"
	UnknownType   Code = "E_UNKNOWN_TYPE"
	UnknownMember Code = "E_UNKNOWN_MEMBER"
	UnknownAsset  Code = "E_UNKNOWN_ASSET"

	Attribute          Code = "E_ATTRIBUTE"
	NoFrame            Code = "E_NO_FRAME"
	ManyFrames         Code = "E_MANY_FRAMES"
	FrameNotInRoot     Code = "E_FRAME_NOT_IN_ROOT"
	ManyInits          Code = "E_MANY_INITS"
	LifecycleSignature Code = "E_LIFECYCLE_SIGNATURE"
	InitializerCycle   Code = "E_INITIALIZER_CYCLE"
	NotConstant        Code = "E_NOT_CONSTANT"

	Type          Code = "E_TYPE"
	AssetKind     Code = "E_ASSET_KIND"
	CannotInfer   Code = "E_CANNOT_INFER"
	Operator      Code = "E_OPERATOR"
	Cast          Code = "E_CAST"
	Arguments     Code = "E_ARGUMENTS"
	Ambiguous     Code = "E_AMBIGUOUS"
	NotCallable   Code = "E_NOT_CALLABLE"
	NotAValue     Code = "E_NOT_A_VALUE"
	ReadOnly      Code = "E_READ_ONLY"
	Implements    Code = "E_IMPLEMENTS"
	MissingReturn Code = "E_MISSING_RETURN"
	NotExhaustive Code = "E_NOT_EXHAUSTIVE"
	Misplaced     Code = "E_MISPLACED"
	UnusedValue   Code = "E_UNUSED_VALUE"
	Internal      Code = "E_INTERNAL"

	IgnoredStatus  Code = "W_IGNORED_STATUS"
	UnknownPart    Code = "W_UNKNOWN_PART"
	UnusedVariable Code = "W_UNUSED_VARIABLE"
	UnusedImport   Code = "W_UNUSED_IMPORT"
	Unreachable    Code = "W_UNREACHABLE"
	Interpolation  Code = "W_INTERPOLATION"
)
