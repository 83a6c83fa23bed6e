// What the vectorised peers share: OpenMP threads over blocks of lanes, which the
// compiler vectorises, with 24-bit uniforms from xoshiro128+.
#include <math.h>
#include <omp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LANES = 256 };

typedef struct { double mean, square; } Moments;
typedef struct { uint32_t a[LANES], b[LANES], c[LANES], d[LANES]; } Streams;

// A Kernel runs one block of urns and writes each one's measure.
typedef void Kernel(Streams *s, int draws, double *measure);

static inline uint32_t scramble(uint64_t z) {
    z *= 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z >> 32;
}

static inline float uniform(Streams *s, int i) {
    uint32_t out = s->a[i] + s->d[i], t = s->b[i] << 9;
    s->c[i] ^= s->a[i];
    s->d[i] ^= s->b[i];
    s->b[i] ^= s->c[i];
    s->a[i] ^= s->d[i];
    s->c[i] ^= t;
    s->d[i] = s->d[i] << 11 | s->d[i] >> 21;
    return (float)(int)(out >> 8) * 0x1p-24f;
}

static inline Moments simulate(Kernel *kernel, int draws, long urns) {
    long blocks = (urns + LANES - 1) / LANES;
    double sum = 0, square = 0;
#pragma omp parallel for reduction(+ : sum, square) schedule(dynamic, 1 + 4000 / (draws + 1))
    for (long block = 0; block < blocks; block++) {
        _Alignas(64) Streams s;
        double measure[LANES];
        for (int i = 0; i < LANES; i++) {
            uint64_t id = 4 * (block * LANES + i);
            s.a[i] = scramble(id + 1), s.b[i] = scramble(id + 2);
            s.c[i] = scramble(id + 3), s.d[i] = scramble(id + 4);
        }
        kernel(&s, draws, measure);
#pragma omp simd reduction(+ : sum, square)
        for (int i = 0; i < LANES; i++) sum += measure[i], square += measure[i] * measure[i];
    }
    return (Moments){sum / (blocks * LANES), square / (blocks * LANES)};
}

// Every peer prints the seconds spent, then the mean and spread of its measure.
static inline int report(double start, Moments m) {
    printf("%.6f %.9f %.9f\n", omp_get_wtime() - start, m.mean, sqrt(fmax(0, m.square - m.mean * m.mean)));
    return 0;
}
