package fs_test

import (
	"fmt"
	"log"
	"os"

	"github.com/prometeu-go/prometeu/sdk/fs"
	"github.com/prometeu-go/prometeu/sdk/plugin"
)

// A keeper never lets a game delete a save. It takes every other call from the Store.
type keeper struct{ *fs.Store }

func (keeper) Delete(string) fs.FsStatus { return fs.StatusDenied }

// Embed a Store to change one call. A plugin's Open would return fs.Bind(saves).
func ExampleStore() {
	folder, err := os.MkdirTemp("", "saves")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)
	var saves fs.Calls = keeper{fs.NewStore(&plugin.Session{Path: folder})}

	_, handle := saves.Open("scores/best", fs.FsModeWrite)
	saves.Write(handle, 0, []byte("1200"))
	fmt.Println(saves.Close(handle))
	fmt.Println(saves.Delete("scores/best"))
	fmt.Println(saves.List("scores"))
	// Output:
	// Ok
	// Denied
	// Ok best
}
