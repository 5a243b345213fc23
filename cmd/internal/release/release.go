// Package release holds what every command says about itself.
package release

// Version is gocc's own version.
const Version = "0.2.0"
