package importer

import "github.com/prometeu-go/prometeu/sdk/audio/codec"

func importSound(made *product, data []byte) (err error) {
	made.payload, made.warnings, err = codec.ImportWithWarnings(data)
	return err
}
