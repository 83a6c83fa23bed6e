//go:build !purego

package balls

import "golang.org/x/sys/cpu"

// supported lists the kernels that this processor can run, fastest last.
func supported() []*kernels {
	all, has := []*kernels{portable}, &cpu.X86
	if !has.HasAVX2 || !has.HasBMI2 {
		return all
	}
	all = append(all, &kernels{
		name: "AVX2", fill: fillAVX2, walk: walkAVX2, aim: aimAVX2, sift: siftAVX2, countSure: countSureAVX2,
		slide: [...]slideKernel{slidePlainAVX2, slide1AVX2, slide2AVX2, slide3AVX2},
	})
	if !has.HasAVX512F || !has.HasAVX512BW || !has.HasAVX512DQ {
		return all
	}
	return append(all, &kernels{
		name: "AVX512", fill: fillAVX512, walk: walkAVX2, aim: aimAVX512, sift: siftAVX512, countSure: countSureAVX512,
		slide: [...]slideKernel{slidePlainAVX512, slide1AVX512, slide2AVX512, slide3AVX512},
	})
}
