package filters

// A deficiency is a kind of colour blindness. A correction moves what is lost to channels that are still told apart.
type deficiency struct {
	// seen gives what is left of a colour, row by row. These are the matrices of Machado, Oliveira and Fernandes (2009), at full severity.
	seen [3]light
	// moved gives what each channel gains from the loss.
	moved [3]light
}

var (
	fromRed  = [3]light{{0, 0, 0}, {0.7, 1, 0}, {0.7, 0, 1}}
	fromBlue = [3]light{{1, 0, 0.7}, {0, 1, 0.7}, {0, 0, 0}}

	protanopia   = deficiency{[3]light{{0.152286, 1.052583, -0.204868}, {0.114503, 0.786281, 0.099216}, {-0.003882, -0.048116, 1.051998}}, fromRed}
	deuteranopia = deficiency{[3]light{{0.367322, 0.860646, -0.227968}, {0.280085, 0.672501, 0.047413}, {-0.011820, 0.042940, 0.968881}}, fromRed}
	tritanopia   = deficiency{[3]light{{1.255528, -0.076749, -0.178779}, {-0.078411, 0.930809, 0.147602}, {0.004733, 0.691367, 0.303900}}, fromBlue}
)

func (d deficiency) see(color light) light {
	return light{d.seen[0].dot(color), d.seen[1].dot(color), d.seen[2].dot(color)}
}

func (d deficiency) correct(color light) light {
	seen := d.see(color)
	lost := light{color[0] - seen[0], color[1] - seen[1], color[2] - seen[2]}
	for channel, row := range d.moved {
		color[channel] += row.dot(lost)
	}
	return color
}
