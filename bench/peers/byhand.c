// Rules written out by hand, each as tightly as the compiler allows.
//
//   cc -O3 -march=native -fopenmp byhand.c -o byhand -lm
//   byhand three DRAWS URNS        three.toml at alpha = 1.3: the red share
//   byhand winner DRAWS URNS       play-the-winner: the share of a's balls
//   byhand efron DRAWS URNS        Efron's coin: the peak size of the imbalance
//   byhand long DRAWS URNS ALPHA   too few urns to vectorise, so plain C: the red share
#include "lanes.h"

static float *weight;

static void three(Streams *restrict s, int draws, double *share) {
    _Alignas(64) int reds[LANES] = {0}, blacks[LANES] = {0};
    const float *restrict w = weight;
    for (int m = 0; m < draws; m++) {
#pragma omp simd
        for (int i = 0; i < LANES; i++) {
            float red = w[reds[i]], either = red + w[blacks[i]];
            float point = uniform(s, i) * (either + w[m - reds[i] - blacks[i]]);
            reds[i] += point < red;
            blacks[i] += (point < either) - (point < red);
        }
    }
    for (int i = 0; i < LANES; i++) share[i] = (reds[i] + 1.0) * (1 / (draws + 3.0));
}

// A ball for a is added by a success on a, or a failure on b, so one uniform settles a draw.
static void winner(Streams *restrict s, int draws, double *share) {
    const float pa = 0.7f, pb = 0.3f;
    _Alignas(64) int gained[LANES] = {0};
    for (int m = 0; m < draws; m++) {
        float total = m + 2;
#pragma omp simd
        for (int i = 0; i < LANES; i++) {
            float a = gained[i] + 1;
            gained[i] += uniform(s, i) * total < a * pa + (total - a) * (1 - pb);
        }
    }
    for (int i = 0; i < LANES; i++) share[i] = (gained[i] + 1.0) * (1 / (draws + 2.0));
}

static void efron(Streams *restrict s, int draws, double *worst) {
    const float p = 2.0f / 3;
    _Alignas(64) int lead[LANES] = {0}, peak[LANES] = {0};
    for (int m = 0; m < draws; m++) {
#pragma omp simd
        for (int i = 0; i < LANES; i++) {
            float up = 0.5f + (p - 0.5f) * (float)((lead[i] < 0) - (lead[i] > 0));
            lead[i] += 2 * (uniform(s, i) < up) - 1;
            int size = abs(lead[i]);
            peak[i] = size > peak[i] ? size : peak[i];
        }
    }
    for (int i = 0; i < LANES; i++) worst[i] = peak[i];
}

// xoshiro256+, since 24 bits are too few for ten million balls.
static inline double fine(uint64_t *s) {
    uint64_t out = s[0] + s[3], t = s[1] << 17;
    s[2] ^= s[0], s[3] ^= s[1], s[1] ^= s[2], s[0] ^= s[3], s[2] ^= t;
    s[3] = s[3] << 45 | s[3] >> 19;
    return (double)(int64_t)(out >> 11) * 0x1p-53;
}

static Moments plain(int draws, long urns, double alpha) {
    double *w = NULL, sum = 0, square = 0;
    if (alpha != 1) {
        w = malloc(sizeof *w * (draws + 1));
#pragma omp parallel for
        for (int k = 0; k <= draws; k++) w[k] = pow(1 + k, alpha);
    }
#pragma omp parallel for reduction(+ : sum, square) schedule(dynamic)
    for (long urn = 0; urn < urns; urn++) {
        uint64_t s[4];
        for (int i = 0; i < 4; i++) s[i] = (uint64_t)scramble(8 * urn + 2 * i + 1) << 32 | scramble(8 * urn + 2 * i + 2);
        long reds = 0;
        if (alpha == 1) {
            for (int m = 0; m < draws; m++) reds += (long)(fine(s) * (m + 2)) <= reds;
        } else { // one colour soon takes nearly every draw, so a branch is predicted well
            for (int m = 0; m < draws; m++)
                if (__builtin_expect_with_probability(fine(s) * (w[reds] + w[m - reds]) < w[reds], 1, 0.999)) reds++;
        }
        double share = (reds + 1.0) / (draws + 2);
        sum += share, square += share * share;
    }
    return (Moments){sum / urns, square / urns};
}

int main(int argc, char **argv) {
    double start = omp_get_wtime();
    const char *rule = argc > 3 ? argv[1] : "";
    int draws = argc > 3 ? atoi(argv[2]) : 0;
    long urns = argc > 3 ? atol(argv[3]) : 0;
    if (!strcmp(rule, "three")) {
        weight = malloc(sizeof *weight * (draws + 1));
        for (int k = 0; k <= draws; k++) weight[k] = pow(1 + k, 1.3);
        return report(start, simulate(three, draws, urns));
    }
    if (!strcmp(rule, "winner")) return report(start, simulate(winner, draws, urns));
    if (!strcmp(rule, "efron")) return report(start, simulate(efron, draws, urns));
    if (!strcmp(rule, "long") && argc == 5) return report(start, plain(draws, urns, atof(argv[4])));
    fputs("usage: byhand three|winner|efron DRAWS URNS | byhand long DRAWS URNS ALPHA\n", stderr);
    return 2;
}
