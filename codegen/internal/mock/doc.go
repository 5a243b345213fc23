// Package mock holds a test that takes the machine-independent parts of the compiler to a made-up machine.
package mock
