package driver

import (
	"strings"
	"testing"
)

func TestPluginOfAnotherVersionIsRefused(t *testing.T) {
	err := new(pipelineOptions).addPlugins([]Plugin{{APIVersion: PluginAPIVersion + 1, Name: "later"}})
	if err == nil || !strings.Contains(err.Error(), "plugin later has API version") || !strings.Contains(err.Error(), "rebuild it") {
		t.Errorf("got %v", err)
	}
}
