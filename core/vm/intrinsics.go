package vm

import (
	"bytes"
	"math"
	"strconv"

	"github.com/prometeu-go/prometeu/core/vm/internal/abi"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// floatTextCost is the cycles that turning a float to or from text takes.
const floatTextCost = 300

func (m *Machine) serveIntrinsic() int64 {
	switch m.site.Service {
	case abi.FloatRem:
		return m.floatRemainder()
	case abi.FloatToStr:
		m.charge(floatTextCost)
		return m.newBlob([]byte(pbx.FormatFloat(m.float(0))))
	case abi.IntToStr:
		var digits [20]byte
		return m.newBlob(strconv.AppendInt(digits[:0], m.argument(0), 10))
	case abi.StrCompare:
		first, second := m.blob(0), m.blob(1)
		m.chargeBytes(min(len(first), len(second)))
		return int64(bytes.Compare(first, second))
	case abi.StrFind:
		return m.find(m.blob(0), m.blob(1), m.argument(2))
	case abi.StrToInt:
		m.charge(int64(len(m.blob(0))))
		value, err := strconv.ParseInt(string(m.blob(0)), 10, 64)
		return m.parsed(value, err == nil)
	case abi.StrToFloat:
		return m.parseFloat(m.blob(0))
	case abi.StrToBytes:
		return m.newBlob(m.blob(0))
	case abi.Slice:
		return m.newBlob(m.window(0, m.argument(1), m.argument(2)))
	case abi.BytesNew:
		buffer := m.emptyBlob(m.argument(0))
		clear(m.memory.Blob(buffer))
		return int64(buffer)
	case abi.BytesCopy:
		at, from, count := m.argument(1), m.argument(3), m.argument(4)
		m.chargeBytes(copy(m.window(0, at, at+count), m.window(2, from, from+count)))
	case abi.BytesFill:
		if window := m.window(0, m.argument(1), m.argument(2)); len(window) > 0 {
			m.chargeBytes(len(window))
			window[0] = byte(m.argument(3))
			repeatPrefix(window, 1)
		}
	}
	return 0
}

func (m *Machine) float(argument int) float64 {
	return math.Float64frombits(uint64(m.argument(argument)))
}
func (m *Machine) blob(argument int) []byte { return m.memory.Blob(m.reference(argument)) }

// window returns a range of a str or bytes argument, or Traps.
func (m *Machine) window(argument int, from, until int64) []byte {
	blob := m.blob(argument)
	m.requireRange(from, until, int64(len(blob)))
	return blob[from:until]
}

func (m *Machine) emptyBlob(length int64) uint32 {
	m.requireCount(length)
	blob := m.allocate(abi.BlobSize(length))
	m.memory.InitBlob(blob, length)
	return blob
}

func (m *Machine) newBlob(content []byte) int64 {
	blob := m.emptyBlob(int64(len(content)))
	copy(m.memory.Blob(blob), content)
	return int64(blob)
}

func (m *Machine) floatRemainder() int64 {
	dividend, divisor := m.float(0), m.float(1)
	// The work is a step for each bit by which their sizes differ.
	_, dividendExponent := math.Frexp(dividend)
	_, divisorExponent := math.Frexp(divisor)
	m.charge(20 * int64(max(dividendExponent-divisorExponent, 0)))
	return pbx.FloatBits(math.Mod(dividend, divisor))
}

func (m *Machine) find(text, needle []byte, from int64) int64 {
	rest := m.window(0, from, int64(len(text)))
	found := bytes.Index(rest, needle)
	if found < 0 {
		m.charge(int64(len(rest)))
		return -1
	}
	m.charge(int64(found + len(needle)))
	return from + int64(found)
}

// parseFloat takes only decimal numbers that a float can hold, though strconv also reads hex, "inf" and "nan".
func (m *Machine) parseFloat(text []byte) int64 {
	m.charge(floatTextCost + 8*int64(len(text)))
	value, err := strconv.ParseFloat(string(text), 64)
	return m.parsed(pbx.FloatBits(value), err == nil && !bytes.ContainsAny(text, "xXnN_"))
}

func (m *Machine) parsed(value int64, valid bool) int64 {
	if !valid {
		m.setResult(1, 0)
		return 0
	}
	m.setResult(1, value)
	return 1
}
