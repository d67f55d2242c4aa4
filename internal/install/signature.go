package install

import (
	"errors"
	"fmt"

	"aead.dev/minisign"
)

// The signature is of the manifest, which has every file's checksum. minisign has no place for the public key but its comment.
const (
	signatureName    = manifestName + ".minisig"
	signatureComment = "prometeu plugin 1 by %s"
)

var errBadSignature = errors.New("its signature doesn't verify, so it was damaged or changed after it was packed; get a fresh copy")

func sign(key minisign.PrivateKey, manifest []byte) []byte {
	return minisign.SignWithComments(key, manifest, fmt.Sprintf(signatureComment, key.Public()), "the signature of a Prometeu plugin")
}

// authorOf gives the public key that signed a manifest, or "" if the signature is nil.
func authorOf(manifest, signature []byte) (author string, err error) {
	if signature == nil {
		return "", nil
	}
	var parsed minisign.Signature
	var key minisign.PublicKey
	if parsed.UnmarshalText(signature) != nil {
		return "", errBadSignature
	}
	if _, err := fmt.Sscanf(parsed.TrustedComment, signatureComment, &author); err != nil {
		return "", errBadSignature
	}
	if key.UnmarshalText([]byte(author)) != nil || !minisign.Verify(key, manifest, signature) {
		return "", errBadSignature
	}
	return key.String(), nil
}
