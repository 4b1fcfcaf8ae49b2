// Every value that is not known to be an integer or a truth value, and what all kinds of them can do.

// part: Val Vals Kind Object Order None Missing
// Any value of Python. Copies share their object, as names do there.
enum class Kind : char {
    Missing, None, Bool, Int, Float, Str, Tuple, List, Deque, Set, FrozenSet, Dict, Range, View, Iterator, Function,
    Split, Gain, Tree
};
struct Object;
struct Val;
using Vals = vector<Val>;
struct Val {
    Kind kind = Kind::Missing;
    Int n = 0;  // An integer, a float's bits, a range's length, a gain's points, or which view of a dict this is.
    Object* object = nullptr;
    Val() {}
    Val(Int n) : kind(Kind::Int), n(n) {}
    template <class T, class = enable_if_t<is_integral_v<T>>> Val(T n) : kind(is_same_v<T, bool> ? Kind::Bool : Kind::Int), n(n) {}
    Val(const string& text);
    Val(const char* text) : Val(text ? Val(string(text)) : Val(Kind::None, 0)) {}
    Val(Kind kind, Int n) : kind(kind), n(n) {}
    Val(Kind kind, Vals items, Int n);
    Val(const Val& other);
    Val(Val&& other) noexcept : kind(other.kind), n(other.n), object(other.object) { other.object = nullptr; }
    Val& operator=(Val other) { return kind = other.kind, n = other.n, swap(object, other.object), *this; }
    ~Val();
    Object* operator->() const { return object; }
    bool is_int() const { return kind == Kind::Int || kind == Kind::Bool; }
    bool is_number() const { return is_int() || kind == Kind::Float; }
    bool is_row() const { return kind == Kind::Tuple || kind == Kind::List; }
    bool is_set() const { return kind == Kind::Set || kind == Kind::FrozenSet; }
    long double number() const {
        long long bits = (long long)n;
        double x;
        return memcpy(&x, &bits, 8), kind == Kind::Float ? (long double)x : bits;
    }
};
struct Order {
    bool operator()(const Val& a, const Val& b) const;
};
struct Object {
    int owners = 1;
    bool is_counter = false;
    Vals items;
    string text;
    // A set's members, a deque's items by their places, or a dict's values and when each was put in.
    map<Val, pair<Val, long long>, Order> table;
    // A function, an iterator's step, or what fills a defaultdict.
    function<Val(Vals)> call;
    shared_ptr<void> tree;
};
inline Val::Val(Kind kind, Vals items, Int n) : kind(kind), n(n), object(new Object) { object->items = std::move(items); }
inline Val::Val(const Val& other) : kind(other.kind), n(other.n), object(other.object) {
    if (object) object->owners++;
}
inline Val::Val(const string& text) : kind(Kind::Str) {
    static Object letters[256];
    if (text.size() == 1) (object = &letters[(unsigned char)text[0]])->owners++;
    else object = new Object;
    if (object->text.empty()) object->text = text;
}
__attribute__((noinline)) void release(Object* object) { delete object; }
inline Val::~Val() {
    if (object && --object->owners == 0) release(object);
}
const Val None(Kind::None, 0), Missing;

// Negative, zero or positive. Where `<` is meant, and not just some order, it stops at sets.
int order_of(const Val& a, const Val& b, bool is_less = false) {
    if (a.is_int() && b.is_int()) return (a.n > b.n) - (a.n < b.n);
    if (a.is_number() && b.is_number()) return (a.number() > b.number()) - (a.number() < b.number());
    require(a.kind != Kind::View && b.kind != Kind::View);
    if (a.kind != b.kind && !(a.is_set() && b.is_set())) return a.kind < b.kind ? -1 : 1;
    if (a.object == b.object) return 0;
    if (a.kind == Kind::Str) return a->text.compare(b->text);
    require(a.kind < Kind::Range || a.kind >= Kind::Split);
    require(!a->is_counter && !b->is_counter && a.kind != Kind::Deque && !(is_less && a.is_set()));
    for (size_t i = 0; i < a->items.size() && i < b->items.size(); i++)
        if (int sign = order_of(a->items[i], b->items[i], is_less)) return sign;
    for (auto x = a->table.begin(), y = b->table.begin(); x != a->table.end() && y != b->table.end(); ++x, ++y) {
        if (int sign = order_of(x->first, y->first)) return sign;
        if (int sign = order_of(x->second.first, y->second.first)) return sign;
    }
    int longer = int(a->items.size() + a->table.size()) - int(b->items.size() + b->table.size());
    return longer ? longer : order_of(a.n, b.n);
}
inline bool Order::operator()(const Val& a, const Val& b) const { return a.is_int() && b.is_int() ? a.n < b.n : order_of(a, b) < 0; }
inline bool operator==(const Val& a, const Val& b) { return a.is_int() && b.is_int() ? a.n == b.n : order_of(a, b) == 0; }
inline bool operator!=(const Val& a, const Val& b) { return !(a == b); }

// part: tuple_of
Val tuple_of(Vals items) { return Val(Kind::Tuple, std::move(items), 0); }

// part: list_of
Val list_of(Vals items) { return Val(Kind::List, std::move(items), 0); }

// part: float_of
Val float_of(double x) {
    long long bits;
    require(x == x);
    return memcpy(&bits, &x, 8), Val(Kind::Float, bits);
}

// part: len
inline Int len(const Val& v) {
    require(v.object);
    return v.kind == Kind::Range ? v.n : Int(v->items.size() + v->text.size() + v->table.size());
}

// part: truth
bool truth(const Val& v) {
    if (v.kind == Kind::Float) return v.number() != 0;
    return v.object ? v.kind >= Kind::Iterator || len(v) != 0 : v.n != 0;
}

// part: is_below
// a < b, or with `or_equal` a <= b.
bool is_below(const Val& a, const Val& b, bool or_equal = false) {
    if (!a.is_set()) return order_of(a, b, true) < or_equal;
    for (auto& member : a->table)
        if (!b->table.count(member.first)) return false;
    return or_equal || a->table.size() < b->table.size();
}

// part: least_of
Val least_of(const Val& a, const Val& b) { return is_below(b, a) ? b : a; }

// part: greatest_of
Val greatest_of(const Val& a, const Val& b) { return is_below(a, b) ? b : a; }

// part: is_same_as
bool is_same_as(const Val& a, const Val& b) { return a.kind == b.kind && (a.kind == Kind::Str ? a == b : a.n == b.n && a.object == b.object); }

// part: or_default
Val or_default(const Val& given, const Val& otherwise) { return given.kind == Kind::Missing ? otherwise : given; }

// part: closure
Val closure(function<Val(Vals)> call, Kind kind = Kind::Function) {
    Val made(kind, {}, 0);
    return made->call = call, made;
}

// part: range_of
Val range_of(Int start, Int stop, Int step) {
    Int count = checked_sub(0, floor_div(checked_sub(start, stop), step));
    return Val(Kind::Range, {start, stop, step}, max<Int>(count, 0));
}

// part: Cursor
// A place in a loop. A list is read as it is at each step, and so are the values of a dict.
struct Cursor {
    Val source, keys;
    size_t place = 0;
    Cursor(const Val& v) : source(v) {
        require(v.object);
        if (v.kind < Kind::Deque || v->table.empty()) return;
        vector<pair<long long, const Val*>> found;
        for (auto& [key, entry] : v->table) found.push_back({entry.second, v.kind == Kind::Deque ? &entry.first : &key});
        if (v.kind >= Kind::Dict) sort(found.begin(), found.end());
        keys = list_of({});
        keys->items.reserve(found.size());
        for (auto& one : found) keys->items.push_back(*one.second);
    }
    // The next item, or Missing.
    Val step() {
        if (source.is_row()) return place < source->items.size() ? source->items[place++] : Val();
        return other_step();
    }
    Val other_step() {
        if (source.kind == Kind::Iterator) return source->call({});
        if (Int(place) >= len(keys.object ? keys : source)) return Missing;
        if (source.kind == Kind::Str) return string(1, source->text[place++]);
        if (source.kind == Kind::Range) return source->items[0].n + source->items[2].n * Int(place++);
        const Val& key = (keys.object ? keys : source)->items[place++];
        if (source.kind != Kind::View || source.n == 0) return key;
        return source.n == 1 ? source->table.at(key).first : tuple_of({key, source->table.at(key).first});
    }
};

// part: each
template <class Item> struct each {
    Cursor cursor;
    Val item;
    each(const Val& v) : cursor(v) {}
    struct Place {
        each& loop;
        bool operator!=(const Place&) {
            Cursor& c = loop.cursor;
            if (is_same_v<Item, Int> && c.source.is_row()) return c.place < c.source->items.size() && (loop.item.n = c.source->items[c.place++].n, true);
            return (loop.item = c.step()).kind != Kind::Missing;
        }
        void operator++() {}
        Item operator*() {
            if constexpr (is_same_v<Item, Val>) return std::move(loop.item);
            else if constexpr (is_same_v<Item, bool>) return loop.item.n != 0;
            else return loop.item.n;
        }
    };
    Place begin() { return {*this}; }
    Place end() { return {*this}; }
};

// part: all_items
Vals all_items(const Val& v) {
    if (v.is_row()) return v->items;
    Vals items;
    for (Val item : each<Val>(v)) items.push_back(std::move(item));
    return items;
}

// part: iter
Val iter(const Val& v) {
    return v.kind == Kind::Iterator ? v : closure([cursor = Cursor(v)](Vals) mutable { return cursor.step(); }, Kind::Iterator);
}

// part: from_input
template <class T> Val from_input(const T& plain) { return plain; }
template <class... T> Val from_input(const tuple<T...>& record);
template <class T> Val from_input(const set<T>& members);
template <class T> Val from_input(const vector<T>& row) {
    Vals items;
    for (const T& item : row) items.push_back(from_input(item));
    return tuple_of(std::move(items));
}
template <class T> Val from_input(const set<T>& members) {
    Val made(Kind::FrozenSet, {}, 0);
    for (const T& member : members) made->table[from_input(member)];
    return made;
}
template <class... T> Val from_input(const tuple<T...>& record) {
    return apply([](auto&... items) { return tuple_of({from_input(items)...}); }, record);
}
