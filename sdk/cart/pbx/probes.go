package pbx

// A build for the debugger calls these intrinsics as a frame begins, and at a statement where it may have to stop.
// They link only under a debugger, so no cartridge can use them.
const (
	ProbeFrame     = "probe.frame"
	ProbeStatement = "probe.statement"
)

// ProbeSignature is that of both: the debugger may write to the bytes, is told one number, and answers with another.
func ProbeSignature() Signature { return Signature{Params: []Type{Bytes, Int}, Results: []Type{Int}} }
