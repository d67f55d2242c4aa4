package vorbis

const passes = 8

// The ways in which a residue lays out its vectors.
const (
	strided      = iota // a vector's values are spread across its partition
	consecutive         // they lie side by side
	interleaving        // as consecutive, with all channels interleaved into one
)

// A residue codes the detail of a spectrum. Each partition has a class, which picks a codebook
// for each of eight passes; the passes add up.
type residue struct {
	layout                    int
	begin, end, partitionSize int
	classBook                 *codebook
	books                     [][passes]*codebook
}

// readResidue refuses a pass whose codebook has no vectors, so that reading a packet need not check.
func (r *setupReader) readResidue() *residue {
	const part = "residue"
	s := &residue{layout: r.index(16, interleaving+1, part), begin: r.read(24), end: r.read(24), partitionSize: r.read(24) + 1}
	s.books = make([][passes]*codebook, r.read(6)+1)
	s.classBook = r.book(part)
	usedPasses := make([]int, len(s.books))
	for class := range usedPasses {
		if usedPasses[class] = r.read(3); r.flag() {
			usedPasses[class] |= r.read(5) << 3
		}
	}
	for class, used := range usedPasses {
		for pass := range passes {
			if used>>pass&1 != 0 {
				s.books[class][pass] = r.book(part)
				r.require(s.books[class][pass].vectors != nil, part)
			}
		}
	}
	return s
}

// read adds a packet's residue to spectra of one size. An encoder may end the packet early.
func (s *residue) read(r *bitReader, spectra [][]float32, classes *[maxChannels][]uint8) {
	partitions := (min(s.end, len(spectra[0])) - s.begin) / s.partitionSize
	perWord := s.classBook.dimensions
	for pass := range passes {
		for partition := 0; partition < partitions && !r.exhausted(); partition++ {
			if pass == 0 && partition%perWord == 0 {
				for channel := range spectra {
					word := r.entry(s.classBook.code)
					for i := perWord - 1; i >= 0; i-- {
						classes[channel][partition+i], word = uint8(word%len(s.books)), word/len(s.books)
					}
				}
			}
			for channel, spectrum := range spectra {
				if book := s.books[classes[channel][partition]][pass]; book != nil {
					s.readPartition(r, book, spectrum[s.begin+partition*s.partitionSize:])
				}
			}
		}
	}
}

func (s *residue) readPartition(r *bitReader, book *codebook, values []float32) {
	end, advance, stride := s.partitionSize, book.dimensions, 1
	if s.layout == strided {
		stride = s.partitionSize / book.dimensions
		end, advance = stride, 1
	}
	for at := 0; at < end; at += advance {
		vector := book.vector(r)
		if r.exhausted() {
			return
		}
		for i, value := range vector[:min(len(vector), len(values)-at)] {
			values[at+i*stride] += value
		}
	}
}
