// Package stdio gives a program somewhere to print, however it was started.
//
// Only Windows needs it. A bundle is a windowed program there, so that a double click opens no
// console window, and Windows gives such a program no console even when it is run from one.
package stdio
