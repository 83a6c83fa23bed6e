//go:build !purego

package balls

import "golang.org/x/sys/cpu"

// supported lists the kernels that this processor can run, fastest last.
func supported() []*kernels {
	all, has := []*kernels{portable}, &cpu.X86
	if !has.HasAVX2 || !has.HasBMI2 || !has.HasPOPCNT {
		return all
	}
	all = append(all, &kernels{
		name: "AVX2", fill: fillAVX2, sift: siftAVX2, settle: settleAVX2, countSure: countSureAVX2,
		index: indexScalar, compare: compareScalar, reinforce: reinforceScalar,
		slide: [...]slideKernel{slide1AVX2, slide2AVX2, slide3AVX2}, aim: [...]aimKernel{aim3AVX2, aim4AVX2},
	})
	if !has.HasAVX512F || !has.HasAVX512BW || !has.HasAVX512DQ {
		return all
	}
	index := indexScalar
	if has.HasAVX512VPOPCNTDQ {
		index = indexAVX512
	}
	return append(all, &kernels{
		name: "AVX512", fill: fillAVX512, sift: siftAVX512, settle: settleAVX512, countSure: countSureAVX512,
		index: index, compare: compareScalar, reinforce: reinforceScalar,
		slide: [...]slideKernel{slide1AVX512, slide2AVX512, slide3AVX512}, aim: [...]aimKernel{aim3AVX512, aim4AVX512},
	})
}
