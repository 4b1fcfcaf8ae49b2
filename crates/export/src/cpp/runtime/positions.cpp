// What the rules and the solver share. A `Position` is an array of words, and is defined before these parts.

// part: Sum Move
// Positions that are played side by side.
using Sum = vector<Position>;
// What a move leaves and earns. It lasts as long as the statement that plays it.
struct Move {
    const Position* first;
    size_t count;
    long long points = 0;
    Move(const Position& position, long long points = 0) : first(&position), count(1), points(points) {}
    Move(const Position* first, size_t count, long long points = 0) : first(first), count(count), points(points) {}
    Move(const Sum& parts, long long points = 0) : first(parts.data()), count(parts.size()), points(points) {}
    template <size_t N> Move(const array<Position, N>& parts) : first(parts.data()), count(N) {}
    const Position* begin() const { return first; }
    const Position* end() const { return first + count; }
};

// part: END
const Move END(nullptr, 0);

// part: opening
Sum opening;

// part: Numbering
// Gives strings of bytes the numbers from 0, in the order in which they are met.
struct Numbering {
    string bytes;
    vector<size_t> starts{0};
    vector<int> slots = vector<int>(16, -1);
    string_view operator[](long long number) const { return {bytes.data() + starts[number], starts[number + 1] - starts[number]}; }
    int& slot(string_view key) {
        size_t mask = slots.size() - 1, i = std::hash<string_view>()(key) & mask;
        while (slots[i] >= 0 && (*this)[slots[i]] != key) i = (i + 1) & mask;
        return slots[i];
    }
    int number(string_view key) {
        if (2 * starts.size() > slots.size()) {
            slots.assign(2 * slots.size(), -1);
            for (size_t i = 0; i + 1 < starts.size(); i++) slot((*this)[i]) = i;
        }
        int& found = slot(key);
        if (found < 0) found = starts.size() - 1, bytes += key, starts.push_back(bytes.size());
        return found;
    }
};

// part: AsInt
// Each `As...` writes one kind of field as bytes that are equal for equal positions, and reads it back.
struct AsInt {
    static void pack(const Val& v, string& bytes) {
        unsigned long long n = (long long)whole(v);
        for (n = n << 1 ^ (0 - (n >> 63)); n > 127; n >>= 7) bytes += char(n | 128);
        bytes += char(n);
    }
    static long long word(const char*& bytes) {
        unsigned long long n = 0;
        for (int shift = 0, more = 1; more; shift += 7, more = *bytes++ & 128) n |= (*bytes & 127ULL) << shift;
        return n >> 1 ^ (0 - (n & 1));
    }
    static Val unpack(const char*& bytes) { return word(bytes); }
};

// part: AsBool
struct AsBool : AsInt {
    static Val unpack(const char*& bytes) { return word(bytes) != 0; }
};

// part: AsStr
struct AsStr {
    static void pack(const Val& v, string& bytes) { AsInt::pack(len(v), bytes), bytes += v->text; }
    static Val unpack(const char*& bytes) {
        size_t size = AsInt::word(bytes);
        return bytes += size, string(bytes - size, size);
    }
};

// part: AsTuple
template <class Item> struct AsTuple {
    static void pack(const Val& v, string& bytes) {
        Val row = v.is_row() ? v : to_list(v);
        AsInt::pack(row->items.size(), bytes);
        for (const Val& item : row->items) Item::pack(item, bytes);
    }
    static Val unpack(const char*& bytes) {
        Vals items(AsInt::word(bytes));
        for (Val& item : items) item = Item::unpack(bytes);
        return tuple_of(std::move(items));
    }
};

// part: AsHeaps
struct AsHeaps : AsTuple<AsInt> {
    static void pack(const Val& v, string& bytes) {
        static vector<Int> heaps;
        heaps.clear();
        for (Int heap : each<Int>(v)) heaps.push_back(heap);
        sort(heaps.begin(), heaps.end()), AsInt::pack(heaps.size(), bytes);
        for (Int heap : heaps) AsInt::pack(heap, bytes);
    }
};

// part: AsSet
template <class Item> struct AsSet {
    static void pack(const Val& v, string& bytes) {
        vector<string> members;
        for (Val member : each<Val>(v)) Item::pack(member, members.emplace_back());
        sort(members.begin(), members.end()), members.erase(unique(members.begin(), members.end()), members.end());
        AsInt::pack(members.size(), bytes);
        for (const string& member : members) bytes += member;
    }
    static Val unpack(const char*& bytes) { return to_frozenset(AsTuple<Item>::unpack(bytes)); }
};

// part: AsRecord
template <class... Items> struct AsRecord {
    static void pack(const Val& v, string& bytes) {
        int i = 0;
        (Items::pack(at(v, i++), bytes), ...);
    }
    static Val unpack(const char*& bytes) { return tuple_of({Items::unpack(bytes)...}); }
};

// part: AsTree
struct AsTree {
    static void pack(const Val& v, string& bytes) { AsTuple<AsInt>::pack(tuple_of(v->items), bytes); }
    static Val unpack(const char*& bytes) {
        vector<pair<int, int>> edges;
        vector<int> path;
        for (Int depth : each<Int>(AsTuple<AsInt>::unpack(bytes))) {
            path.resize((long long)depth);
            if (depth > 0) edges.push_back({path.back(), edges.size() + 2});
            path.push_back(edges.size() + 1);
        }
        return tree_from(edges, 1);
    }
};

// part: Column
// A field that is no word. A position holds the number of its value, so a field that no move changes costs nothing.
template <class As> struct Column {
    Numbering known;
    Val latest;
    long long latest_number = -1;
    string bytes;
    long long number(const Val& v) {
        if (v.object == latest.object) return latest_number;
        return bytes.clear(), As::pack(v, bytes), known.number(bytes);
    }
    Val value(long long number) {
        const char* from = known[number].data();
        if (number != latest_number) latest = As::unpack(from), latest_number = number;
        return latest;
    }
};

// part: split_of
Val split_of(const Val& parts) { return Val(Kind::Split, all_items(parts), 0); }

// part: gain_of
Val gain_of(Int points, const Val& position = Missing) { return Val(Kind::Gain, Vals(position.kind != Kind::Missing, position), points); }

// part: position_of
Position position_of(const Val& v);

// part: parts_of
Sum parts_of(const Val& v, Sum parts = {}) {
    if (v.kind != Kind::Split && v.kind != Kind::Gain) parts.push_back(position_of(v));
    else
        for (const Val& part : v->items) parts = parts_of(part, std::move(parts));
    return parts;
}

// part: stored_sum
Val stored_sum(const Sum& parts) {
    Vals words;
    for (const Position& part : parts) words.insert(words.end(), part.begin(), part.end());
    return tuple_of(words);
}

// part: loaded_sum
Sum loaded_sum(const Val& words) {
    if (!words.object) return opening;
    size_t width = Position().size();
    Sum parts(words->items.size() / width);
    for (size_t i = 0; i < words->items.size(); i++) parts[i / width][i % width] = (long long)words->items[i].n;
    return parts;
}

// part: outcome_name
const char* outcome_name(const Val& v) { return !v.object ? nullptr : v == "win" ? "win" : v == "loss" ? "loss" : "draw"; }

// part: count_or_none
Val count_or_none(long long count) { return count < 0 ? None : Val(count); }

// part: LOSS DRAW WIN
enum { LOSS, DRAW, WIN };

// part: OUTCOMES
const char* const OUTCOMES[] = {"loss", "draw", "win"};

// part: outcome_of
int outcome_of(const Move& sum);

// part: grundy_of
int grundy_of(const Move& sum);

// part: remoteness_of
int remoteness_of(const Move& sum);

// part: score_of
Int score_of(const Move& sum);

// part: any_move
// A move in a game for points, where the rules do not show its form.
struct any_move {
    Sum parts;
    long long points;
    any_move(const Val& v) : parts(parts_of(v)), points(v.kind == Kind::Gain ? (long long)v.n : 0) {}
    operator Move() const { return {parts, points}; }
};
