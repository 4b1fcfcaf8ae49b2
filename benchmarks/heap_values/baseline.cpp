// Grundy values of 0..N for an octal game or Grundy's game, by the sparse-space method of Winning Ways.
// usage: baseline 0.354|grundy N
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

static std::vector<int> wholes, takes, breaks, rare;
static bool unequal;
static std::vector<uint16_t> g;
static int bound = 2;  // A power of two above every value.

// A value is common if it has an odd number of the mask's bits; with `by_parity`, every other heap is the reverse.
// Only a split with exactly one rare part has a common value. With a mask of 0 every value is rare.
static int mask, by_parity;
static bool common(int heap, int value) {
    return __builtin_parity(value & mask) ^ (by_parity & (heap + breaks[0]));
}

static void choose_mask(int heaps) {
    std::vector<int> counts(2 * bound);
    for (int heap = 1; heap < heaps; heap++) counts[2 * g[heap] + heap % 2]++;
    bool alike = true;
    for (int taken : breaks) alike &= (taken - breaks[0]) % 2 == 0;
    int fewest = heaps / 8, best_mask = 0, best_parity = 0;
    for (by_parity = 0; by_parity <= alike; by_parity++)
        for (mask = 1; mask < bound; mask++) {
            int count = 0;
            for (int i = 0; i < 2 * bound; i++) count += common(i, i / 2) ? 0 : counts[i];
            if (count < fewest) fewest = count, best_mask = mask, best_parity = by_parity;
        }
    mask = best_mask, by_parity = best_parity;
    rare.clear();
    for (int heap = 1; heap < heaps && mask; heap++)
        if (!common(heap, g[heap])) rare.push_back(heap);
}

static int value(int n) {
    static int seen[1 << 16];
    for (int taken : wholes)
        if (taken == n) seen[0] = n;
    for (int taken : takes)
        if (taken < n) seen[g[n - taken]] = n;
    for (int taken : breaks)
        for (int part : rare) {
            int other = n - taken - part;
            if (other > 0 && !(unequal && other == part)) seen[g[part] ^ g[other]] = n;
        }
    // Other splits are tried only while the least value not seen is a rare one.
    int mex = 0;
    for (int first = 1;; first += 64) {
        while (seen[mex] == n) mex++;
        if (common(n, mex) || first > n / 2) return mex;
        for (int taken : breaks) {
            int rest = n - taken, last = std::min(first + 63, (rest - unequal) / 2);
            for (int part = first; part <= last; part++) seen[g[part] ^ g[rest - part]] = n;
        }
    }
}

int main(int, char** argv) {
    std::string code = argv[1];
    if (code == "grundy") code = "4.0", unequal = true;
    code.erase(1, 1);
    for (int taken = 0; taken < int(code.size()); taken++) {
        if (code[taken] & 1) wholes.push_back(taken);
        if (code[taken] & 2) takes.push_back(taken);
        if (code[taken] & 4) breaks.push_back(taken);
    }
    int top = atoi(argv[2]);
    g.resize(top + 1);
    long long losses = 1, sum = 0;
    for (int n = 1; n <= top; n++) {
        g[n] = value(n);
        bool grew = g[n] >= bound;
        bound <<= grew;
        if (grew || (n & (n - 1)) == 0) choose_mask(n + 1);
        else if (mask && !common(n, g[n])) rare.push_back(n);
        losses += !g[n], sum += g[n];
    }
    printf("{\"losses\": %lld, \"grundy_sum\": %lld}\n", losses, sum);
}
