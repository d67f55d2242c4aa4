package cli

import (
	"path/filepath"
	"strings"

	"github.com/prometeu-go/prometeu/internal/output"
	"github.com/prometeu-go/prometeu/internal/web"
)

// bundleWeb writes a game as one page, a zip or a folder, by the output's extension.
func bundleWeb(job *bundleJob) error {
	if err := web.CheckDomains(job.cartridge); err != nil {
		return err
	}
	extension := strings.ToLower(filepath.Ext(job.out))
	outputs := []output.File{{Path: job.out, Kind: output.WebPage}}
	write := func(site *web.Site) error { return output.Write(job.out, 0o666, site.WritePage) }
	switch extension {
	case ".html", ".htm":
	case ".zip":
		outputs[0].Kind, write = output.WebZip, func(site *web.Site) error { return output.Write(job.out, 0o666, site.WriteZip) }
	default:
		outputs, write = webFolder(job.out), func(site *web.Site) error { return writeWebFolder(site, job.out) }
	}
	if err := job.approve(outputs...); err != nil {
		return err
	}
	site, err := web.NewSite(job.runtime, job.cartridge)
	if err != nil {
		return err
	}
	site.Rewind = job.rewinds
	return write(site)
}

// webFolder lists a site's files one by one, so that the folder may hold others, and none of those is replaced.
func webFolder(folder string) []output.File {
	return []output.File{
		{Path: filepath.Join(folder, web.PageFile), Kind: output.WebPage},
		{Path: filepath.Join(folder, web.RuntimeFile), Kind: output.WebRuntime},
		{Path: filepath.Join(folder, web.GameFile), Kind: output.Cartridge},
		{Path: filepath.Join(folder, web.NoticesFile), Kind: output.Notices},
	}
}

func writeWebFolder(site *web.Site, folder string) error {
	files, err := site.Files()
	for _, file := range files {
		if err == nil {
			err = output.WriteBytes(filepath.Join(folder, file.Name), file.Contents)
		}
	}
	return err
}
