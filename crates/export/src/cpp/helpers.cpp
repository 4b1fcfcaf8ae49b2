// What a law in C++ may need, in parts that are copied as they are needed.
// Each works whether Int is long long, __int128 or the struct below.

// part: Wide
// An integer of 256 bits in two's complement. It stops the program rather than overflow.
struct Int {
    using Low = unsigned __int128;
    __int128 hi;
    Low lo;
    Int(__int128 n = 0) : hi(n < 0 ? -1 : 0), lo(n) {}
    Int(__int128 hi, Low lo) : hi(hi), lo(lo) { assert(hi >> 124 == hi >> 127); }
    explicit operator long long() const { return lo; }
    bool small() const { return hi == __int128(lo) >> 127 && lo != Low(1) << 127; }
    friend bool operator<(Int a, Int b) { return a.hi != b.hi ? a.hi < b.hi : a.lo < b.lo; }
    friend bool operator>(Int a, Int b) { return b < a; }
    friend bool operator<=(Int a, Int b) { return !(b < a); }
    friend bool operator>=(Int a, Int b) { return !(a < b); }
    friend bool operator!=(Int a, Int b) { return a < b || b < a; }
    friend bool operator==(Int a, Int b) { return !(a != b); }
    friend Int operator&(Int a, Int b) { return {a.hi & b.hi, a.lo & b.lo}; }
    friend Int operator|(Int a, Int b) { return {a.hi | b.hi, a.lo | b.lo}; }
    friend Int operator^(Int a, Int b) { return {a.hi ^ b.hi, a.lo ^ b.lo}; }
    friend Int operator~(Int a) { return {~a.hi, ~a.lo}; }
    friend Int operator+(Int a, Int b) { return {a.hi + b.hi + (a.lo + b.lo < a.lo), a.lo + b.lo}; }
    friend Int operator-(Int a) { return ~a + 1; }
    friend Int operator-(Int a, Int b) { return a + -b; }
    friend Int operator<<(Int a, Int k) { return k == 0 || a == 0 ? a : (a + a) << (k - 1); }
    friend Int operator>>(Int a, Int k) { return k == 0 ? a : Int(a.hi >> 1, Low(a.hi) << 127 | a.lo >> 1) >> (k - 1); }
    friend Int operator*(Int a, Int b) { return b < 0 ? -a * -b : b == 0 ? b : (a * (b >> 1) << 1) + (b.lo & 1 ? a : 0); }
    friend Int operator%(Int a, Int b) { return a - a / b * b; }
    friend Int operator/(Int a, Int b) {
        if (a.small() && b.small()) return __int128(a.lo) / __int128(b.lo);
        if (a < 0 || b < 0) return a < 0 ? -(-a / b) : -(a / -b);
        Int half = a < b ? 0 : (a >> 1) / b << 1;
        return half + (a - half * b >= b);
    }
};

// part: checked_add
Int checked_add(Int a, Int b) {
    if (__builtin_add_overflow(a, b, &a)) abort();
    return a;
}

// part: checked_sub
Int checked_sub(Int a, Int b) {
    if (__builtin_sub_overflow(a, b, &a)) abort();
    return a;
}

// part: checked_mul
Int checked_mul(Int a, Int b) {
    if (__builtin_mul_overflow(a, b, &a)) abort();
    return a;
}

// part: checked_power checked_mul
Int checked_power(Int base, Int exponent) {
    if (exponent == 0) return 1;
    Int half = checked_power(base, exponent / 2);
    return checked_mul(checked_mul(half, half), exponent % 2 == 0 ? 1 : base);
}

// part: checked_word
long long checked_word(Int n) {
    if (n != (long long)n) abort();
    return (long long)n;
}

// part: power
Int power(Int base, Int exponent) {
    if (exponent == 0) return 1;
    Int half = power(base, exponent / 2);
    return half * half * (exponent % 2 == 0 ? Int(1) : base);
}

// part: square
Int square(Int n) { return n * n; }

// part: absolute
Int absolute(Int n) { return n < 0 ? -n : n; }

// part: floor_mod
// The remainder with the sign of b.
Int floor_mod(Int a, Int b) { return a % b != 0 && (a < 0) != (b < 0) ? a % b + b : a % b; }

// part: floor_div
// The quotient rounded down.
Int floor_div(Int a, Int b) { return a / b - (a % b != 0 && (a < 0) != (b < 0)); }

// part: gcd_of absolute
Int gcd_of(Int a, Int b) { return b == 0 ? absolute(a) : gcd_of(b, a % b); }

// part: isqrt
// The square root rounded down, exactly.
Int isqrt(Int n) {
    if (n < 2) return n;
    Int root = isqrt(n >> 2) << 1;
    return root + (n - root * root > root + root);
}

// part: bit_length
Int bit_length(Int n) { return n == 0 ? Int(0) : bit_length(n / 2) + 1; }

// part: bit_count
Int bit_count(Int n) { return n == 0 ? Int(0) : bit_count(n / 2) + (n % 2 != 0); }

// part: decimal
string decimal(Int n) { return n < 0 ? "-" + decimal(-n) : (n > 9 ? decimal(n / 10) : "") + char('0' + (long long)(n % 10)); }

// part: power_mod
__int128 power_mod(__int128 base, long long exponent, long long modulus) {
    __int128 result = 1 % modulus;
    for (; exponent > 0; exponent /= 2, base = base * base % modulus)
        if (exponent % 2) result = result * base % modulus;
    return (result + modulus) % modulus;
}

// part: signed_power_mod power_mod
// A negative power is a power of the inverse.
__int128 inverse_mod(__int128 n, __int128 modulus) { return n <= 1 ? 1 : modulus - inverse_mod(modulus % n, n) * modulus / n; }
__int128 signed_power_mod(long long base, long long exponent, long long modulus) {
    if (exponent >= 0) return power_mod(base, exponent, modulus);
    __int128 inverse = inverse_mod(power_mod(base, 1, modulus), modulus);
    return power_mod(inverse, -(exponent + 1), modulus) * inverse % modulus;
}

// part: is_prime power_mod
// Miller-Rabin. These bases decide every n of 64 bits.
bool is_prime(long long n) {
    if (n < 2) return false;
    for (int base : {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37}) {
        if (n % base == 0) return n == base;
        long long exponent = n - 1;
        while (exponent % 2 == 0 && power_mod(base, exponent, n) == 1) exponent /= 2;
        long long last = power_mod(base, exponent, n);
        if (last != 1 && (last != n - 1 || exponent == n - 1)) return false;
    }
    return true;
}

// part: prime_factors is_prime gcd_of
// The distinct primes that divide n, ascending, by Pollard's rho.
vector<Int> prime_factors(long long n) {
    if (n < 2 || is_prime(n)) return vector<Int>(n > 1, Int(n));
    long long d = n % 2 == 0 ? 2 : n;
    for (int c = 1; d == n; c++) {
        auto step = [&](__int128 x) { return (long long)((x * x + c) % n); };
        long long slow = 2, fast = 2;
        do slow = step(slow), fast = step(step(fast)), d = (long long)gcd_of(slow - fast, n);
        while (d == 1);
    }
    set<Int> primes;
    for (long long part : {d, n / d})
        for (Int p : prime_factors(part)) primes.insert(p);
    return vector<Int>(primes.begin(), primes.end());
}

// part: divisors prime_factors
vector<Int> divisors(long long n) {
    vector<Int> found(n > 0, Int(1));
    for (Int p : prime_factors(n))
        for (size_t i = 0; i < found.size(); i++)
            if (n / found[i] % p == 0) found.push_back(found[i] * p);
    sort(found.begin(), found.end());
    return found;
}

// part: at
// A negative index counts from the end.
template <class List> auto at(const List& items, long long i) { return items.at(i < 0 ? i + items.size() : i); }

// part: slice_of
// Python's items[from:to:step].
template <class List> List slice_of(const List& items, Int from, Int to, long long step) {
    long long size = items.size(), low = step > 0 ? 0 : -1;
    auto place = [&](Int i) { return (long long)max<Int>(low, min<Int>(low + size, i < 0 ? i + size : i)); };
    List part;
    for (long long i = place(from); step > 0 ? i < place(to) : i > place(to); i += step) part.push_back(items[i]);
    return part;
}

// part: sorted_copy
template <class List> List sorted_copy(List items) { return sort(items.begin(), items.end()), items; }

// part: reversed_copy
template <class List> List reversed_copy(List items) { return reverse(items.begin(), items.end()), items; }

// part: joined
template <class List> List joined(List a, const List& b) { return a.insert(a.end(), b.begin(), b.end()), a; }

// part: repeated
template <class List> List repeated(const List& items, Int times) {
    List all;
    for (; times > 0; times = times - 1) all.insert(all.end(), items.begin(), items.end());
    return all;
}

// part: count_of
template <class List> Int count_of(const List& items, const typename List::value_type& item) {
    return count(items.begin(), items.end(), item);
}

// part: index_of
template <class List> Int index_of(const List& items, const typename List::value_type& item) {
    return find(items.begin(), items.end(), item) - items.begin();
}

// part: Degrees
// All that the law needs of a tree. Nodes are numbered from 1.
struct Tree {
    int size, root;
    vector<int> degree;
    Tree(const vector<pair<int, int>>& edges, int root) : size(edges.size() + 1), root(root), degree(size + 1) {
        for (auto [u, v] : edges) degree[u]++, degree[v]++;
    }
};

// part: Tree
// Nodes are numbered from 1. Every list of them is in a preorder that depends on the shape alone.
struct Tree {
    int size, root;
    vector<int> degree, parent, depth, subtree_size;
    vector<Int> nodes, leaves;
    vector<vector<Int>> children, edges;
    Tree(const vector<pair<int, int>>& links, int root)
        : size(links.size() + 1), root(root), degree(size + 1), parent(size + 1), depth(size + 1),
          subtree_size(size + 1, 1), children(size + 1) {
        vector<vector<int>> below(size + 1), levels{{root}};
        for (auto [u, v] : links) below[u].push_back(v), below[v].push_back(u), degree[u]++, degree[v]++;
        while (!levels.back().empty()) {
            vector<int> next;
            for (int u : levels.back()) {
                if (u != root) below[u].erase(find(below[u].begin(), below[u].end(), parent[u]));
                for (int v : below[u]) parent[v] = u, depth[v] = depth[u] + 1, next.push_back(v);
            }
            levels.push_back(next);
        }
        // Aho, Hopcroft and Ullman's ranks order the shapes of one level.
        vector<int> rank(size + 1);
        for (; !levels.empty(); levels.pop_back()) {
            map<vector<int>, vector<int>> shapes;
            for (int u : levels.back()) {
                sort(below[u].begin(), below[u].end(), [&](int a, int b) { return rank[a] < rank[b]; });
                vector<int> word;
                for (int v : below[u]) word.push_back(rank[v]), children[u].push_back(v), subtree_size[u] += subtree_size[v];
                word.push_back(size), shapes[word].push_back(u);
            }
            int place = 0;
            for (auto& shape : shapes) {
                for (int u : shape.second) rank[u] = place;
                place++;
            }
        }
        for (vector<int> waiting{root}; !waiting.empty();) {
            int u = waiting.back();
            waiting.pop_back(), waiting.insert(waiting.end(), below[u].rbegin(), below[u].rend());
            nodes.push_back(u);
            if (degree[u] <= 1) leaves.push_back(u);
            if (u != root) edges.push_back({parent[u], u});
        }
    }
};

// part: read_int
long long read_int() {
    long long n = 0;
    cin >> n;
    return n;
}

// part: read_natural read_int
// The law does not speak of negative numbers.
long long read_natural() {
    long long n = read_int();
    assert(n >= 0);
    return n;
}

// part: read_word
string read_word() {
    string word;
    cin >> word;
    for (unsigned char letter : word)
        if (letter > 127) abort();  // A `string` would count it as several.
    return word;
}

// part: is_over
// Whether the input is over, or goes on with the tokens of `ending`. It is held in memory, to look ahead in.
bool is_over(const vector<string>& ending) {
    static stringstream whole;
    if (cin.rdbuf() != whole.rdbuf()) whole << cin.rdbuf(), cin.rdbuf(whole.rdbuf());
    if ((cin >> ws).eof()) return true;
    auto start = cin.tellg();
    bool is_ending = !ending.empty();
    string word;
    for (const string& token : ending) is_ending = is_ending && cin >> word && word == token;
    cin.clear(), cin.seekg(start);
    return is_ending;
}
