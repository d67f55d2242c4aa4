package cart

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"strconv"

	"aead.dev/minisign"

	"github.com/prometeu-go/prometeu/sdk/textfile"
)

const (
	signatureVersion = 1
	maxSignatureSize = 1 << 20
	// signatureComment is minisign's trusted comment. It carries the public key, for which minisign has no other place.
	signatureComment = "prometeu cartridge %d by %s"
)

// ErrBadSignature refuses a cartridge that is not the one that its author signed.
var ErrBadSignature = errors.New("its signature doesn't verify, so it was damaged or changed after it was built; " +
	"get a fresh copy, or build it again")

// Sign signs the cartridge as it is now, in place of any earlier signature. The same key always gives the same bytes.
func (c *Cartridge) Sign(key minisign.PrivateKey) error {
	comment := fmt.Sprintf(signatureComment, signatureVersion, key.Public())
	statement := c.statement()
	signature := minisign.SignWithComments(key, statement, comment, "the signature of a Prometeu cartridge")
	author, err := verify(statement, signature)
	if err != nil {
		return errors.New("the key is damaged: what it signs doesn't verify")
	}
	c.signature, c.author = signature, author
	return nil
}

// Author gives the minisign public key that the cartridge was signed with when it was opened or last signed, or "".
func (c *Cartridge) Author() string { return c.author }

// Digest identifies the cartridge's contents, signed or not, in either of its forms.
func (c *Cartridge) Digest() [sha256.Size]byte { return sha256.Sum256(c.statement()) }

// statement is the text that is signed. It has the manifest's values and not its bytes, so that a change of line
// endings is no forgery. Signatures and save folders depend on its form: another needs another signatureVersion.
func (c *Cartridge) statement() []byte {
	manifest := c.Manifest
	if normal, err := manifest.normalized(); err == nil {
		manifest = normal
	}
	text := fmt.Appendf(nil, "prometeu cartridge %d\n", signatureVersion)
	add := func(name string, value []byte) { text = fmt.Appendf(text, "%s %x\n", name, sha256.Sum256(value)) }
	add("app_id", strconv.AppendUint(nil, manifest.AppID, 10))
	add("title", []byte(manifest.Title))
	add("app_version", []byte(manifest.AppVersion))
	add("app_mode", []byte(manifest.AppMode))
	for _, capability := range manifest.Capabilities {
		add("capability", []byte(capability))
	}
	add(ProgramFile, c.Program)
	assets := sha256.New()
	_, _ = io.Copy(assets, c.Pack()) // A pack that can't be read fails when it is written or played.
	text = fmt.Appendf(text, "%s %x\n", AssetsFile, assets.Sum(nil))
	// The line is left out with the icon, so what was signed before there were icons still verifies.
	if len(c.Icon) > 0 {
		add(IconFile, c.Icon)
	}
	return text
}

// verify gives the public key that made a signature of a cartridge's statement.
func verify(statement, signature []byte) (author string, err error) {
	if signature, err = textfile.Decode(SignatureFile, signature); err != nil {
		return "", ErrBadSignature
	}
	var parsed minisign.Signature
	var version int
	if parsed.UnmarshalText(signature) != nil {
		return "", ErrBadSignature
	}
	if _, err := fmt.Sscanf(parsed.TrustedComment, signatureComment, &version, &author); err != nil {
		return "", ErrBadSignature
	}
	if version != signatureVersion {
		return "", fmt.Errorf("its signature is of version %d, and this console reads version %d", version, signatureVersion)
	}
	var key minisign.PublicKey
	if key.UnmarshalText([]byte(author)) != nil || !minisign.Verify(key, statement, signature) {
		return "", ErrBadSignature
	}
	return key.String(), nil
}
