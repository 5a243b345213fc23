package driver

import "errors"

type pipelineOptions struct{}

func (u *unit) compile() error {
	return errors.New("compiling needs the front end, which is not in this build")
}
