// The operations of lists, tuples, sets, dicts and deques.

// part: to_tuple
Val to_tuple(const Val& v = "") { return v.kind == Kind::Tuple ? v : tuple_of(all_items(v)); }

// part: to_list
Val to_list(const Val& v = "") { return list_of(all_items(v)); }

// part: to_set
Val to_set(const Val& v = "", Kind kind = Kind::Set) {
    Val made(kind, {}, 0);
    if (v.is_set()) made->table = v->table;
    else
        for (Val member : each<Val>(v)) made->table[member];
    return made;
}

// part: to_frozenset
Val to_frozenset(const Val& v = "") { return to_set(v, Kind::FrozenSet); }

// part: place_in
inline size_t place_in(const Val& v, Int i) {
    Int size = len(v), place = i < 0 ? i + size : i;
    require(0 <= place && place < size);
    return (long long)place;
}

// part: set_item
void set_item(const Val& v, const Val& key, const Val& value) {
    static long long clock = 0;
    if (v.kind == Kind::List) v->items[place_in(v, key.n)] = value;
    else if (v.kind == Kind::Deque) v->table[v->table.begin()->first.n + Int(place_in(v, key.n))].first = value;
    else v->table.try_emplace(key, None, clock++).first->second.first = value;
}

// part: get_or
Val get_or(const Val& dict, const Val& key, const Val& otherwise = None) {
    auto found = dict->table.find(key);
    return found == dict->table.end() ? otherwise : found->second.first;
}

// part: at other_at
Val other_at(const Val& v, const Val& key) {
    if (v.kind == Kind::Str) return string(1, v->text[place_in(v, key.n)]);
    if (v.kind == Kind::Range) return v->items[0].n + v->items[2].n * Int(place_in(v, key.n));
    if (v.kind == Kind::Deque) return v->table[v->table.begin()->first.n + Int(place_in(v, key.n))].first;
    require(v.kind == Kind::Dict);
    Val found = get_or(v, key, v->is_counter ? Val(0) : Missing);
    if (found.kind == Kind::Missing) set_item(v, key, found = v->call({}));
    return found;
}
// v[key]
inline Val at(const Val& v, const Val& key) {
    return v.is_row() ? v->items.at((long long)(key.n < 0 ? key.n + v->items.size() : key.n)) : other_at(v, key);
}

// part: set_default
Val set_default(const Val& dict, const Val& key, const Val& value = None) {
    if (!dict->table.count(key)) set_item(dict, key, value);
    return get_or(dict, key);
}

// part: view_of
// The keys, the values or the items.
Val view_of(Val dict, int which) { return dict.kind = Kind::View, dict.n = which, dict; }

// part: update_with
void update_with(const Val& v, const Val& source, int sign = 1) {
    for (Val item : each<Val>(source)) {
        bool is_dict = source.kind == Kind::Dict;
        if (v.is_set()) v->table[item];
        else if (v->is_counter) {
            Val before = get_or(v, item, 0), more = is_dict ? at(source, item) : 1;
            require(before.is_int() && more.is_int());
            set_item(v, item, checked_add(before.n, checked_mul(sign, more.n)));
        } else set_item(v, is_dict ? item : at(item, 0), is_dict ? at(source, item) : at(item, 1));
    }
}

// part: to_dict
Val to_dict(const Val& source = "", bool is_counter = false) {
    Val made(Kind::Dict, {}, 0);
    return made->is_counter = is_counter, update_with(made, source), made;
}

// part: to_counter
Val to_counter(const Val& source = "") { return to_dict(source, true); }

// part: to_defaultdict
Val to_defaultdict(const Val& factory = None, const Val& source = "") {
    Val made = to_dict(source);
    if (factory.object) made->call = factory->call;
    return made;
}

// part: append
inline void append(const Val& v, Val item) {
    if (v.kind == Kind::List) v->items.push_back(std::move(item));
    else v->table[v->table.empty() ? Int(0) : v->table.rbegin()->first.n + 1].first = item;
}

// part: append_left
void append_left(const Val& v, const Val& item) { v->table[v->table.empty() ? Int(0) : v->table.begin()->first.n - 1].first = item; }

// part: extend
void extend(const Val& v, const Val& more) {
    for (Val& item : all_items(more)) append(v, std::move(item));
}

// part: to_deque
Val to_deque(const Val& source = "") {
    Val made(Kind::Deque, {}, 0);
    return extend(made, source), made;
}

// part: pop_left
Val pop_left(const Val& v) { return require(len(v) != 0), v->table.extract(v->table.begin()).mapped().first; }

// part: pop_from
Val pop_from(const Val& v, const Val& key = Missing, const Val& otherwise = Missing) {
    if (v.kind == Kind::Dict) {
        Val found = get_or(v, key, otherwise);
        return require(found.kind != Kind::Missing), v->table.erase(key), found;
    }
    require(len(v) != 0);
    if (v.kind == Kind::Set) return v->table.extract(v->table.begin()).key();
    if (v.kind == Kind::Deque) return require(key.kind == Kind::Missing), v->table.extract(--v->table.end()).mapped().first;
    size_t place = place_in(v, or_default(key, -1).n);
    Val item = v->items[place];
    return v->items.erase(v->items.begin() + place), item;
}

// part: clamped
// An end of a slice, among `size` items.
long long clamped(const Val& end, long long size, long long otherwise, long long low = 0) {
    return end.is_int() ? (long long)max<Int>(low, min<Int>(low + size, end.n < 0 ? end.n + size : end.n)) : otherwise;
}

// part: insert_at
void insert_at(const Val& v, const Val& place, const Val& item) {
    require(v.kind == Kind::List);
    v->items.insert(v->items.begin() + clamped(place, v->items.size(), 0), item);
}

// part: slice_of
// v[from:to:by]
Val slice_of(const Val& v, const Val& from, const Val& to, const Val& by = None) {
    long long size = (long long)len(v), step = by.is_int() ? (long long)by.n : 1, low = step > 0 ? 0 : -1;
    long long i = clamped(from, size, step > 0 ? 0 : size - 1, low), end = clamped(to, size, step > 0 ? size : -1, low);
    require(step != 0);
    if (v.kind == Kind::Range) return range_of(v->items[0].n + v->items[2].n * i, v->items[0].n + v->items[2].n * end, v->items[2].n * step);
    if (v.is_row() && step == 1) return Val(v.kind, Vals(v->items.begin() + i, v->items.begin() + max(i, end)), 0);
    Vals items;
    string text;
    for (; step > 0 ? i < end : i > end; i += step) v.is_row() ? items.push_back(v->items[i]) : text.push_back(v->text[i]);
    return v.is_row() ? Val(v.kind, std::move(items), 0) : Val(text);
}

// part: set_slice
// v[from:to:by] = source
void set_slice(const Val& v, const Val& from, const Val& to, const Val& by, const Val& source = "") {
    Vals items = all_items(source), &row = v->items;
    if (by.is_int() && by.n != 1) {
        Vals places = all_items(slice_of(range_of(0, len(v), 1), from, to, by));
        require(places.size() == items.size());
        for (size_t i = 0; i < items.size(); i++) set_item(v, places[i], items[i]);
        return;
    }
    long long first = clamped(from, row.size(), 0), end = max(first, clamped(to, row.size(), row.size()));
    row.insert(row.erase(row.begin() + first, row.begin() + end), items.begin(), items.end());
}

// part: contains
bool contains(const Val& v, const Val& item) {
    if (v.kind == Kind::Str) return v->text.find(item->text) != string::npos;
    if (v.is_set() || v.kind == Kind::Dict || (v.kind == Kind::View && v.n == 0)) return v->table.count(item);
    if (v.kind == Kind::Range && item.is_int()) {
        Int offset = checked_sub(item.n, v->items[0].n), place = floor_div(offset, v->items[2].n);
        return floor_mod(offset, v->items[2].n) == 0 && 0 <= place && place < v.n;
    }
    for (Val one : each<Val>(v))
        if (one == item) return true;
    return false;
}

// part: find_in
// The place of an item or of a part of a string, or -1.
Int find_in(const Val& v, const Val& item, const Val& from = None, const Val& to = None) {
    long long size = (long long)len(v), i = clamped(from, size, 0), end = clamped(to, size, size);
    if (v.kind == Kind::Str && from.n > size) return -1;
    for (; v.kind == Kind::Str && i + (long long)item->text.size() <= end; i++)
        if (v->text.compare(i, item->text.size(), item->text) == 0) return i;
    for (; v.kind != Kind::Str && i < end; i++)
        if (at(v, i) == item) return i;
    return -1;
}

// part: index_of
Int index_of(const Val& v, const Val& item, const Val& from = None, const Val& to = None) {
    Int place = find_in(v, item, from, to);
    return require(place >= 0), place;
}

// part: count_of
Int count_of(const Val& v, const Val& item, const Val& from = None, const Val& to = None) {
    Int count = 0, width = v.kind == Kind::Str ? max<Int>(len(item), 1) : 1;
    for (Int i = find_in(v, item, from, to); i >= 0; i = find_in(v, item, i + width, to)) count++;
    return count;
}

// part: remove_from
void remove_from(const Val& v, const Val& item) { v.is_set() ? require(v->table.erase(item)) : void(pop_from(v, index_of(v, item))); }

// part: reverse_list
void reverse_list(const Val& v) { require(v.kind == Kind::List), reverse(v->items.begin(), v->items.end()); }

// part: sort_list
void sort_list(const Val& v, const Val& keys, bool descends) {
    auto is_before = [&](const Val& a, const Val& b) { return order_of(a, b, true) * (descends ? -1LL : 1) < 0; };
    if (!keys.object) return stable_sort(v->items.begin(), v->items.end(), is_before);
    vector<pair<Val, Val>> rows;
    for (size_t i = 0; i < v->items.size(); i++) rows.push_back({keys->items[i], v->items[i]});
    stable_sort(rows.begin(), rows.end(), [&](auto& a, auto& b) { return is_before(a.first, b.first); });
    for (size_t i = 0; i < rows.size(); i++) v->items[i] = rows[i].second;
}

// part: copy_of
Val copy_of(const Val& v) {
    Val made(v.kind, {}, v.n);
    return *made.object = *v.object, made->owners = 1, made;
}

// part: deep_copy
Val deep_copy(const Val& v, map<Object*, Val>&& made = {}) {
    require(v.kind != Kind::View && v.kind != Kind::Iterator);
    if (v.kind < Kind::Tuple || v.kind > Kind::Dict) return v;
    if (made.count(v.object)) return made[v.object];
    Val copy = made[v.object] = copy_of(v);
    for (Val& item : copy->items) item = deep_copy(item, std::move(made));
    for (auto& entry : copy->table) entry.second.first = deep_copy(entry.second.first, std::move(made));
    return copy;
}

// part: set_algebra
// The operators | & - ^ of sets, in place or in a copy.
Val set_algebra(const Val& a, char sign, const Val& b, bool in_place = false) {
    require(a.is_set() || a.kind == Kind::View);
    Val made = in_place && a.kind == Kind::Set ? a : to_set(a, a.is_set() ? a.kind : Kind::Set);
    Val other = b.is_set() && b.object != made.object ? b : to_set(b);
    auto& table = made->table;
    if (sign == '&')
        for (auto one = table.begin(); one != table.end();) one = other->table.count(one->first) ? std::next(one) : table.erase(one);
    else
        for (auto& member : other->table)
            if (sign == '|' || (!table.erase(member.first) && sign == '^')) table.insert(member);
    return made;
}

// part: plus_of
Val plus_of(const Val& a, const Val& b, bool in_place = false) {
    if (a.is_int() && b.is_int()) return checked_add(a.n, b.n);
    require(a.is_number() == b.is_number());
    if (a.is_number()) return float_of(double(a.number()) + double(b.number()));
    if (a.kind == Kind::Str) return a->text + b->text;
    require(a.is_row());
    if (in_place && a.kind == Kind::List) return extend(a, b), a;
    Vals items;
    items.reserve(a->items.size() + b->items.size());
    for (const Val* part : {&a, &b}) items.insert(items.end(), (*part)->items.begin(), (*part)->items.end());
    return Val(a.kind, std::move(items), 0);
}

// part: minus_of
Val minus_of(const Val& a, const Val& b, bool in_place = false) {
    if (a.is_int() && b.is_int()) return checked_sub(a.n, b.n);
    require(a.is_number() == b.is_number());
    return a.is_number() ? float_of(double(a.number()) - double(b.number())) : set_algebra(a, '-', b, in_place);
}

// part: times_of
Val times_of(const Val& a, const Val& b, bool in_place = false) {
    if (a.is_int() && b.is_int()) return checked_mul(a.n, b.n);
    if (a.is_number()) return b.is_number() ? float_of(double(a.number()) * double(b.number())) : times_of(b, a);
    require(a.is_row() || a.kind == Kind::Str);
    Vals items;
    string text;
    for (Int i = 0; i < b.n && len(a) != 0; i++) items.insert(items.end(), a->items.begin(), a->items.end()), text += a->text;
    if (in_place && a.kind == Kind::List) return a->items = items, a;
    return a.is_row() ? Val(a.kind, std::move(items), 0) : Val(text);
}

// part: bitwise
Val bitwise(const Val& a, char sign, const Val& b, bool in_place = false) {
    if (!a.is_int()) return set_algebra(a, sign, b, in_place);
    return Val(a.kind == b.kind ? a.kind : Kind::Int, sign == '&' ? a.n & b.n : sign == '|' ? a.n | b.n : a.n ^ b.n);
}

// part: whole
// An operand that must not be a float or a string here.
Int whole(const Val& v) { return require(v.is_int()), v.n; }

// part: quotient_of
Val quotient_of(const Val& a, const Val& b) {
    require(b.number() != 0 && double(a.number()) == a.number() && double(b.number()) == b.number());
    return float_of(double(a.number()) / double(b.number()));
}

// part: divided
// a // b, or with `is_remainder` a % b.
Val divided(const Val& a, const Val& b, bool is_remainder) {
    require(a.is_number() && b.is_number() && b != 0);
    if (a.is_int() && b.is_int()) return is_remainder ? floor_mod(a.n, b.n) : floor_div(a.n, b.n);
    double x = a.number(), y = b.number(), rest = fmod(x, y), times = (x - rest) / y;
    if (rest != 0 && (rest < 0) != (y < 0)) rest += y, times -= 1;
    return float_of(is_remainder ? rest : floor(times) + (times - floor(times) > 0.5));
}

// part: power_of
Val power_of(const Val& a, const Val& b) { return a.is_int() && b.is_int() ? Val(power(a.n, b.n)) : float_of(pow(double(a.number()), double(b.number()))); }

// part: absolute_of
Val absolute_of(const Val& v) { return v.is_int() ? Val(absolute(v.n)) : float_of(fabsl(v.number())); }

// part: rounded
Int rounded(const Val& v, long double (*rule)(long double)) {
    return v.is_int() ? v.n : (require(fabsl(v.number()) < 9e18), Int((long long)rule(v.number())));
}

// part: prime_factors
Val prime_factors(Int n) {
    auto primes = primes_of((long long)n);
    return list_of(Vals(primes.begin(), primes.end()));
}

// part: divisors
Val divisors(Int number) {
    long long n = (long long)number;
    vector<long long> found(n > 0, 1);
    for (long long p : primes_of(n))
        for (size_t i = 0; i < found.size(); i++)
            if (n / found[i] % p == 0) found.push_back(found[i] * p);
    sort(found.begin(), found.end());
    return list_of(Vals(found.begin(), found.end()));
}

// part: clear_all
void clear_all(const Val& v) { v->items.clear(), v->table.clear(); }

// part: add_member
void add_member(const Val& v, const Val& member) { v->table[member]; }

// part: discard_member
void discard_member(const Val& v, const Val& member) { v->table.erase(member); }

// part: call_with
Val call_with(const Val& callee, Vals arguments = {}) { return callee->call(std::move(arguments)); }

// part: folded
Val folded(const Val& v, Val (*pick)(const Val&, const Val&)) { return accumulate(v->items.begin(), v->items.end(), at(v, 0), pick); }

// part: gcd_of_all
Int gcd_of_all(const Val& v) {
    Int divisor = 0;
    for (Int n : each<Int>(v)) divisor = gcd_of(divisor, n);
    return divisor;
}

// part: is_among
bool is_among(const Val& v, initializer_list<Kind> kinds) {
    return any_of(kinds.begin(), kinds.end(), [&](Kind kind) { return v.kind == kind; });
}

// part: is_a_counter
bool is_a_counter(const Val& v) { return v.kind == Kind::Dict && v->is_counter; }
