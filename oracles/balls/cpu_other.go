//go:build !amd64 || purego

package balls

func supported() []*kernels { return []*kernels{portable} }
