// Integers of 256 bits, from 32-bit limbs, since a 32-bit compiler has no `__int128`.

// part: Int
// An integer of 256 bits in two's complement. It stops the program rather than overflow.
struct Int {
    using Two = unsigned long long;
    unsigned limb[8];
    Int(long long n = 0) {
        for (int i = 0; i < 8; i++) limb[i] = n >> (i < 2 ? 32 * i : 63);
    }
    long long low() const { return Two(limb[1]) << 32 | limb[0]; }
    bool negative() const { return limb[7] >> 31; }
    bool small() const { return *this == low(); }
    explicit operator long long() const { return small() ? low() : (too_large(), 0); }
    template <class Rule> static Int by_limb(Rule rule) {
        Int n;
        for (int i = 0; i < 8; i++) n.limb[i] = rule(i);
        return n;
    }
    friend bool operator<(const Int& a, const Int& b) {
        int i = 7;
        while (i > 0 && a.limb[i] == b.limb[i]) i--;
        return a.negative() != b.negative() ? a.negative() : a.limb[i] < b.limb[i];
    }
    friend bool operator==(const Int& a, const Int& b) { return equal(a.limb, a.limb + 8, b.limb); }
    friend bool operator!=(const Int& a, const Int& b) { return !(a == b); }
    friend bool operator>(const Int& a, const Int& b) { return b < a; }
    friend bool operator<=(const Int& a, const Int& b) { return !(b < a); }
    friend bool operator>=(const Int& a, const Int& b) { return !(a < b); }
    friend Int operator&(Int a, Int b) { return by_limb([&](int i) { return a.limb[i] & b.limb[i]; }); }
    friend Int operator|(Int a, Int b) { return by_limb([&](int i) { return a.limb[i] | b.limb[i]; }); }
    friend Int operator^(Int a, Int b) { return by_limb([&](int i) { return a.limb[i] ^ b.limb[i]; }); }
    friend Int operator~(Int a) { return a ^ -1; }
    friend Int operator+(Int a, Int b) {
        Two carry = 0;
        Int sum = by_limb([&](int i) { return carry = (carry >> 32) + a.limb[i] + b.limb[i]; });
        if (a.negative() == b.negative() && sum.negative() != a.negative()) too_large();
        return sum;
    }
    friend Int operator-(Int a) { return ~a + 1; }
    friend Int operator-(Int a, Int b) { return ~(~a + b); }
    friend Int operator*(Int a, Int b) {
        if (a.negative() || b.negative()) return a.negative() ? -(-a * b) : -(a * -b);
        unsigned whole[16] = {};
        for (int i = 0; i < 8; i++) {
            Two carry = 0;
            for (int j = 0; j < 8 && a.limb[i]; j++) whole[i + j] = carry = (carry >> 32) + whole[i + j] + Two(a.limb[i]) * b.limb[j];
            if (carry >> 32 || whole[7] >> 31 || *max_element(whole + 8, whole + 16)) too_large();
        }
        return by_limb([&](int i) { return whole[i]; });
    }
    friend Int operator<<(Int a, Int k) { return a == 0 ? a : k > 62 ? a * (1LL << 62) << (k - 62) : a * (1LL << k.low()); }
    friend Int operator>>(Int a, Int k) {
        int by = k < 256 ? k.low() : 256;
        auto from = [&](int i) -> Two { return i < 8 ? a.limb[i] : a.negative() ? ~0U : 0; };
        return by_limb([&](int i) { return (from(i + by / 32 + 1) << 32 | from(i + by / 32)) >> by % 32; });
    }
    friend Int operator/(Int a, Int b) {
        if (b == 0) abort();
        if (a.small() && b.small() && b != -1) return a.low() / b.low();
        if (a.negative() || b.negative()) return a.negative() ? -(-a / b) : -(a / -b);
        Int half = a < b ? 0 : (a >> 1) / b * 2;
        return half + (a - half * b >= b);
    }
    friend Int operator%(Int a, Int b) { return a - a / b * b; }
    void operator+=(Int b) { *this = *this + b; }
    void operator++(int) { *this += 1; }
    void operator--(int) { *this += -1; }
};

// part: checked_add
Int checked_add(Int a, Int b) { return a + b; }

// part: checked_sub
Int checked_sub(Int a, Int b) { return a - b; }

// part: checked_mul
Int checked_mul(Int a, Int b) { return a * b; }

// part: checked_shl
Int checked_shl(Int a, Int k) { return a << k; }

// part: shift_right
Int shift_right(Int a, Int k) { return a >> k; }

// part: bit_count
Int bit_count(Int n) { return n < 0 ? bit_count(-n) : n == 0 ? n : bit_count(n >> 32) + __builtin_popcount(n.limb[0]); }

// part: bit_length
Int bit_length(Int n) { return n < 0 ? bit_length(-n) : n == 0 ? n : bit_length(n >> 1) + 1; }

// part: long_number
Int long_number(const string& digits) {
    Int n;
    for (char digit : digits) n = n * 10 + (digit - '0');
    return n;
}
