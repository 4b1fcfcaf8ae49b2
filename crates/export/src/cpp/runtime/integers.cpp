// Python's arithmetic, for either `Int`.

// part: require
// Stops where Python would raise, or where this program cannot follow it.
void require(bool holds) {
    if (!holds) abort();
}

// part: absolute
Int absolute(Int n) { return n < 0 ? checked_sub(0, n) : n; }

// part: floor_mod
// The remainder with the sign of b.
Int floor_mod(Int a, Int b) { return b == -1 ? Int(0) : a % b != 0 && (a < 0) != (b < 0) ? a % b + b : a % b; }

// part: floor_div
// The quotient rounded down.
Int floor_div(Int a, Int b) { return b == -1 ? checked_sub(0, a) : a / b - (a % b != 0 && (a < 0) != (b < 0)); }

// part: power
Int power(Int base, Int exponent) {
    if (exponent < 0) abort();
    if (exponent == 0) return 1;
    Int half = power(base, exponent / 2);
    return checked_mul(checked_mul(half, half), exponent % 2 == 0 ? Int(1) : base);
}

// part: gcd_of
Int gcd_of(Int a, Int b) { return b == 0 ? absolute(a) : gcd_of(b, floor_mod(a, b)); }

// part: isqrt
// The square root rounded down, exactly.
Int isqrt(Int n) {
    if (n < 1LL << 50) return (long long)sqrt((double)(long long)n);
    Int root = isqrt(n >> 2) * 2;
    return root + (n - root * root > root + root);
}

// part: times_mod
// a * b % m for 0 <= a, b < m, without leaving 64 bits.
long long times_mod(unsigned long long a, unsigned long long b, unsigned long long m) {
    if (m >> 32 == 0) return a * b % m;
    unsigned long long product = 0;
    for (; b > 0; b /= 2, a -= a >= m - a ? m - a : 0 - a)
        if (b % 2) product -= product >= m - a ? m - a : 0 - a;
    return product;
}

// part: power_mod inverse_mod
// The x for which a * x + m * y is 1.
long long inverse_mod(long long a, long long m) {
    long long x = 1, next = 0;
    while (m > 1) swap(x -= a / m * next, next), swap(a %= m, m);
    if (m == 0) abort();
    return next;
}

// Python's pow of three arguments. A negative power is a power of the inverse.
Int power_mod(Int base, Int exponent, Int modulus) {
    long long m = (long long)absolute(modulus), a = (long long)floor_mod(base, m), result = 1 % m;
    if (exponent < 0) a = (long long)floor_mod(inverse_mod(a, m), m);
    for (; exponent != 0; exponent = exponent / 2, a = times_mod(a, a, m))
        if (exponent % 2 != 0) result = times_mod(result, a, m);
    return floor_mod(result, modulus);
}

// part: is_prime
// Trial division, and then Miller-Rabin with bases that decide every n of 64 bits.
bool is_prime(Int number) {
    if (number < 2) return false;
    long long n = (long long)number;
    for (int d = 2; d < 100; d++)
        if (d * d > n || n % d == 0) return d * d > n;
    for (int base : {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37}) {
        long long exponent = n - 1;
        while (exponent % 2 == 0 && power_mod(base, exponent, n) == 1) exponent /= 2;
        Int last = power_mod(base, exponent, n);
        if (last != 1 && (last != n - 1 || exponent == n - 1)) return false;
    }
    return true;
}

// part: primes_of
// The distinct primes that divide n, ascending, by trial division and Pollard's rho.
vector<long long> primes_of(long long n) {
    vector<long long> primes;
    for (int d = 2; d < 1000 && d * d <= n; d++) {
        if (n % d == 0) primes.push_back(d);
        while (n % d == 0) n /= d;
    }
    while (n > 1) {
        long long p = n;
        for (int c = 1; p >= 1000000 && !is_prime(p); c++) {
            auto step = [&](long long x) { return (long long)floor_mod(times_mod(x, x, p) - c, p); };
            long long slow = 2, fast = 2, d = 1;
            while (d == 1) slow = step(slow), fast = step(step(fast)), d = (long long)gcd_of(slow - fast, p);
            p = d;
        }
        primes.push_back(p);
        while (n % p == 0) n /= p;
    }
    sort(primes.begin(), primes.end());
    return primes;
}

// part: digits_of
string digits_of(Int n, int base = 10) {
    string digits;
    for (Int rest = n; rest != 0 || digits.empty(); rest = rest / base) digits += "0123456789abcdef"[llabs((long long)(rest % base))];
    return (n < 0 ? "-" : "") + string(digits.rbegin(), digits.rend());
}

// part: item_of
// A negative index counts from the end.
template <class List> auto item_of(const List& items, Int i) { return items.at((long long)(i < 0 ? i + items.size() : i)); }

// part: deepen_stack
#ifdef __linux__
#include <sys/resource.h>
#endif
// The game's own functions call each other, as deep as the input is long.
void deepen_stack() {
#ifdef __linux__
    rlimit limit;
    if (getrlimit(RLIMIT_STACK, &limit) == 0) limit.rlim_cur = limit.rlim_max, setrlimit(RLIMIT_STACK, &limit);
#endif
}
