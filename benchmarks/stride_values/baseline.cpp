// Grundy values of 0..N by the mex rule, with a stamped scratch array.
#include <cstdio>
#include <cstdlib>
#include <vector>
int main(int, char** argv) {
    int top = atoi(argv[1]);
    std::vector<unsigned short> g(top + 1);
    std::vector<int> seen(1 << 16, -1);
    long long losses = 0, sum = 0;
    for (int n = 0; n <= top; n++) {
        for (int k = 1; k <= n / 2; k += 3) seen[g[n - k]] = n;
        while (seen[g[n]] == n) g[n]++;
        losses += !g[n], sum += g[n];
    }
    printf("{\"losses\": %lld, \"grundy_sum\": %lld}\n", losses, sum);
}
