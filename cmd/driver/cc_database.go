package driver

import (
	"cmp"
	"encoding/json"
	"io"
	"os"
	"slices"
)

// writeDatabaseEntries carries out -MJ. Each entry ends in a comma, so that
// the files of a whole build, put between brackets, are its compile_commands.json.
func (b *build) writeDatabaseEntries(units []*unit) error {
	if b.databaseEntry == "" {
		return nil
	}
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	return b.session.WriteFile(b.databaseEntry, func(w io.Writer) error {
		for _, u := range units {
			entry, err := json.Marshal(map[string]any{
				"directory": dir,
				"file":      u.name,
				"output":    cmp.Or(u.output, u.derivedName(".o")),
				"arguments": append(withoutDatabaseFlag(b.commandWithoutInputs(), b.databaseEntry), u.name),
			})
			if err != nil {
				return err
			}
			if _, err := w.Write(append(entry, ",\n"...)); err != nil {
				return err
			}
		}
		return nil
	})
}

// withoutDatabaseFlag drops -MJ, so that a tool which runs the command does not rewrite the entry.
func withoutDatabaseFlag(command []string, path string) []string {
	if i := slices.Index(command, "-MJ"); i >= 0 {
		return slices.Delete(command, i, i+2)
	}
	return slices.DeleteFunc(command, func(arg string) bool { return arg == "-MJ"+path })
}
