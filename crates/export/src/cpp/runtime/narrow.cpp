// Integers of 64 bits. `wide.cpp` defines the same names.

// part: Int
using Int = long long;

// part: checked_add
Int checked_add(Int a, Int b) {
    if (__builtin_add_overflow(a, b, &a)) too_large();
    return a;
}

// part: checked_sub
Int checked_sub(Int a, Int b) {
    if (__builtin_sub_overflow(a, b, &a)) too_large();
    return a;
}

// part: checked_mul
Int checked_mul(Int a, Int b) {
    if (__builtin_mul_overflow(a, b, &a)) too_large();
    return a;
}

// part: checked_shl
Int checked_shl(Int a, Int k) {
    if (a != 0 && (k < 0 || k > 62)) too_large();
    return a == 0 ? 0 : checked_mul(a, 1LL << k);
}

// part: shift_right
Int shift_right(Int a, Int k) { return a >> (k < 63 ? k : 63); }

// part: bit_count
Int bit_count(Int n) { return __builtin_popcountll(n < 0 ? 0ULL - n : n); }

// part: bit_length
Int bit_length(Int n) { return n == 0 ? 0 : 64 - __builtin_clzll(n < 0 ? 0ULL - n : n); }
