package preprocess

import (
	"errors"
	"io/fs"
	"slices"
	"syscall"
	"unsafe"

	"gocc/ir/diag"
)

const (
	// maxFileSize stops the reading of a device that never ends.
	maxFileSize = 1 << 29
	// textChunk holds the usual headers of a unit, in one allocation.
	textChunk = 1 << 19
)

// A fileID tells a file on disk from every other, whatever its path.
type fileID struct{ device, inode uint64 }

// A diskReader reads whole files. It makes its own system calls, four for a
// header, where package os makes eleven, most of them for its network poller.
type diskReader struct {
	free []byte // empty, with the room that the last text left
}

// readFile returns up to limit bytes of a file. A file that is absent is no
// error, but one that is present and cannot be read is reported at pos.
func (p *Preprocessor) readFile(name string, pos diag.Pos, limit int64) (string, fileID, bool) {
	text, id, err := p.disk.readPrefix(name, int(min(limit, maxFileSize)))
	switch {
	case isAbsence(err), errors.Is(err, syscall.EISDIR):
	case err != nil:
		p.rep.Fatalf(pos, "cannot %v", err)
	case len(text) == maxFileSize:
		p.rep.Fatalf(pos, "'%s' is larger than %d MiB", name, maxFileSize>>20)
	default:
		return text, id, true
	}
	return "", fileID{}, false
}

func isAbsence(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

func (r *diskReader) readPrefix(name string, limit int) (string, fileID, error) {
	fd, err := uninterrupted(func() (int, error) { return syscall.Open(name, syscall.O_RDONLY|syscall.O_CLOEXEC, 0) })
	if err != nil {
		return "", fileID{}, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	defer func() { _ = syscall.Close(fd) }() // nothing was written, so nothing can be lost
	var info syscall.Stat_t
	if err := syscall.Fstat(fd, &info); err != nil {
		return "", fileID{}, &fs.PathError{Op: "stat", Path: name, Err: err}
	}
	text, err := r.read(fd, int(info.Size), limit)
	if err != nil {
		return "", fileID{}, &fs.PathError{Op: "read", Path: name, Err: err}
	}
	return text, fileID{info.Dev, info.Ino}, nil
}

// read returns up to limit bytes of an open file. The size that the file claims
// may be wrong, as is that of a pipe or of a file in /proc.
func (r *diskReader) read(fd, size, limit int) (string, error) {
	// With a byte to spare, a read that stops at the size claimed has met the end.
	if room := min(size, limit) + 1; cap(r.free) < room {
		r.free = make([]byte, 0, max(room, textChunk))
	}
	data := r.free
	for len(data) < limit {
		if len(data) == cap(data) {
			data = slices.Grow(data, len(data))
		}
		n, err := uninterrupted(func() (int, error) { return syscall.Read(fd, data[len(data):min(cap(data), limit)]) })
		if err != nil {
			return "", err
		}
		data = data[:len(data)+n]
		if n == 0 || len(data) == size && size < cap(data) {
			break
		}
	}
	r.free = data[len(data):]
	// Nothing else has the bytes, so they need no copy to stay as they are.
	return unsafe.String(unsafe.SliceData(data), len(data)), nil
}

// uninterrupted makes a system call again for as long as a signal cuts it short.
func uninterrupted(call func() (int, error)) (int, error) {
	for {
		if n, err := call(); err != syscall.EINTR {
			return n, err
		}
	}
}
