// The solvers. They come after the rules, which they reach by `result_at` and `moves_at`.

// part: Memo
// A table of positions: an array over the box that holds them, if they fill enough of it, and else a hash table.
template <class Key, class Value> struct Memo {
    static constexpr Value UNKNOWN = numeric_limits<Value>::min(), OPEN = UNKNOWN + 1;
    using Word = unsigned long long;
    struct Slot {
        Key key;
        Value value = UNKNOWN;
    };
    Key low{}, span{};
    vector<Value> box;
    vector<Slot> slots = vector<Slot>(16);
    size_t hashed = 0;

    Value* in_box(const Key& key) {
        size_t place = 0;
        for (size_t i = 0; i < key.size(); i++) {
            if (Word(key[i]) - low[i] >= Word(span[i])) return nullptr;
            place = place * span[i] + (key[i] - low[i]);
        }
        return &box[place];
    }
    Slot& slot(const Key& key) {
        Word mixed = 0;
        for (Word word : key) mixed = (mixed ^ mixed >> 29 ^ word) * 0x9e3779b97f4a7c15;
        size_t mask = slots.size() - 1, i = (mixed ^ mixed >> 31) * 0xbf58476d1ce4e5b9 >> 32 & mask;
        while (slots[i].value != UNKNOWN && slots[i].key != key) i = (i + 1) & mask;
        return slots[i];
    }
    Value get(const Key& key) {
        Value* value = in_box(key);
        return value ? *value : slot(key).value;
    }
    void put(const Key& key, Value value) {
        if (Value* place = in_box(key)) return void(*place = value);
        Slot& place = slot(key);
        hashed += place.value == UNKNOWN, place = {key, value};
        if (3 * hashed > 2 * slots.size()) grow();
    }
    template <class Visit> void visit_all(Visit visit) {
        Key key = low;
        for (Value value : box) {
            if (value != UNKNOWN) visit(key, value);
            for (size_t i = key.size(); i-- && ++key[i] == low[i] + span[i];) key[i] = low[i];
        }
        for (Slot& one : slots)
            if (one.value != UNKNOWN) visit(one.key, one.value);
    }
    void grow() {
        Key least, most;
        least.fill(LLONG_MAX), most.fill(LLONG_MIN);
        size_t count = 0, room = 16;
        visit_all([&](const Key& key, Value) {
            for (size_t i = 0; i < key.size(); i++) least[i] = min(least[i], key[i]), most[i] = max(most[i], key[i]);
            count++;
        });
        double volume = 1;
        for (size_t i = 0; i < least.size(); i++) volume *= most[i] > 4e18 || least[i] < -4e18 ? 1e18 : most[i] - least[i] + 1.0;
        Memo grown;
        bool is_dense = volume * sizeof(Value) <= 3.0 * count * sizeof(Slot);
        if (is_dense) {
            // A line has room to grow at both ends.
            long long margin = least.size() == 1 ? count : 0;
            size_t size = 1;
            for (size_t i = 0; i < least.size(); i++) grown.low[i] = least[i] - margin, size *= grown.span[i] = most[i] - least[i] + 1 + 2 * margin;
            grown.box.assign(size, UNKNOWN);
        }
        while (room < (is_dense ? count / 4 : 2 * count)) room *= 2;
        grown.slots.resize(room);
        visit_all([&](const Key& key, Value value) { grown.put(key, value); });
        *this = std::move(grown);
    }
};

// part: dive
// Depth-first search on a stack of its own. `evaluate` values a position from what `look` says of those after it. Any
// that are unknown are searched, until one has the value `decisive`, and then it is asked again.
template <class Key, class Value, class Evaluate>
Value dive(Memo<Key, Value>& memo, const Key& root, Value decisive, Evaluate evaluate) {
    if (Value known = memo.get(root); known != memo.UNKNOWN) return known;
    static vector<Key> waiting;
    static vector<pair<Key, size_t>> path;
    path.push_back({root, 0}), memo.put(root, memo.OPEN);
    while (!path.empty()) {
        auto [key, first] = path.back();
        if (waiting.size() > first) {
            Key child = waiting.back();
            waiting.pop_back();
            if (memo.get(child) == memo.UNKNOWN) path.push_back({child, waiting.size()}), memo.put(child, memo.OPEN);
            continue;
        }
        size_t most = max<size_t>(first + 8, 1 << 21);
        Value value = evaluate(key, [&](const Key& child) {
            Value found = memo.get(child);
            if (found == memo.UNKNOWN && waiting.size() < most) waiting.push_back(child);
            return found;
        });
        if (value == memo.UNKNOWN) continue;
        memo.put(key, value), path.pop_back();
        waiting.resize(value == decisive && !path.empty() ? path.back().second : first);
    }
    return memo.get(root);
}

// part: score_of scores
// Minimax.
Memo<Position, long long> scores;
Int score_of(const Move& sum) {
    if (sum.count == 0) return 0;
    return dive(scores, *sum.first, scores.UNKNOWN, [](const Position& position, auto look) {
        long long best = scores.UNKNOWN;
        if (is_over_at(position, best)) return best;
        bool is_known = true;
        moves_at(position, [&](const Move& move) {
            long long after = move.count ? look(*move.first) : 0;
            require(after != scores.OPEN);
            if (after == scores.UNKNOWN) return is_known = false;
            require(!__builtin_sub_overflow(move.points, after, &after) && after > scores.OPEN);
            return best = max(best, after), false;
        });
        return !is_known ? scores.UNKNOWN : best == scores.UNKNOWN ? 0 : best;
    });
}

// part: grundy_of grundies
// The xor of the parts' Grundy values, or -1 where a loop, a WIN or a DRAW can be reached.
Memo<Position, int> grundies;
int grundy_of(const Move& sum) {
    auto mex = [](const Position& position, auto look) {
        if (const char* result = result_at(position)) return *result == 'l' ? 0 : -1;
        static vector<long long> seen(1);
        static long long round = 0;
        bool is_known = true, has_none = false;
        round++;
        moves_at(position, [&](const Move& move) {
            int total = 0;
            for (const Position& part : move) {
                int value = look(part);
                if (value >= 0) total ^= value;
                else if (value == grundies.UNKNOWN) is_known = false;
                else has_none = true;
            }
            if (size_t(total) + 1 >= seen.size()) seen.resize(2 * total + 2);
            return seen[total] = round, has_none;
        });
        int least = 0;
        while (seen[least] == round) least++;
        return has_none ? -1 : is_known ? least : grundies.UNKNOWN;
    };
    int total = STUCK == LOSS ? 0 : -1;
    for (const Position& part : sum) {
        int value = total < 0 ? -1 : dive(grundies, part, -1, mex);
        total = value < 0 ? -1 : total ^ value;
    }
    return total;
}

// part: single_positions
// A state of play is one position. `visit` is given null for the end of the game, and says whether to stop.
using State = Position;
State state_of(const Move& sum) { return *sum.first; }
const char* verdict_at(const State& state) { return result_at(state); }
template <class Visit> void states_after(const State& state, Visit visit) {
    moves_at(state, [&](const Move& move) { return visit(move.count ? move.first : nullptr); });
}

// part: whole_sums sums
// A state of play is the number of a whole sum. `visit` is given null for the end of the game, and says whether to stop.
using State = array<long long, 1>;
Numbering sums;
State state_of(const Move& sum) {
    Sum parts(sum.begin(), sum.end());
    sort(parts.begin(), parts.end());
    return {sums.number({reinterpret_cast<const char*>(parts.data()), parts.size() * sizeof(Position)})};
}
Sum parts_at(const State& state) {
    Sum parts(sums[state[0]].size() / sizeof(Position));
    return memcpy(parts.data(), sums[state[0]].data(), sums[state[0]].size()), parts;
}
const char* verdict_at(const State& state) {
    Sum parts = parts_at(state);
    return parts.size() == 1 ? result_at(parts[0]) : nullptr;
}
template <class Visit> void states_after(const State& state, Visit visit) {
    Sum parts = parts_at(state);
    bool is_done = false;
    for (size_t i = 0; i < parts.size() && !is_done; i++) {
        const char* result = result_at(parts[i]);
        require(!result || *result == *OUTCOMES[STUCK]);
        if (result || (i > 0 && parts[i] == parts[i - 1])) continue;
        moves_at(parts[i], [&](const Move& move) {
            Sum after = parts;
            after.insert(after.erase(after.begin() + i), move.begin(), move.end());
            State following = after.empty() ? state : state_of(after);
            return is_done = visit(after.empty() ? nullptr : &following);
        });
    }
}

// part: retrograde
// Retrograde analysis of all that is unsolved from `root` on. A value is an outcome plus `step` for each move until
// play ends, and what never gets one is a draw.
template <class Value> void retrograde(Memo<State, Value>& memo, const State& root, int step) {
    Memo<State, int> numbers;
    // Number 0 is the end of the game.
    vector<State> states{root, root};
    vector<int> values{STUCK, DRAW}, unrefuted{0, 0}, last_arrow{-1, -1};
    vector<pair<int, int>> arrows;
    priority_queue<pair<int, int>, vector<pair<int, int>>, greater<>> settled;
    numbers.put(root, 1), settled.push({STUCK, 0});
    for (int from = 1; from < int(states.size()); from++) {
        State state = states[from];
        if (Value known = memo.get(state); known >= 0) values[from] = known;
        else if (const char* result = verdict_at(state)) values[from] = *result == 'w' ? WIN : *result == 'l' ? LOSS : DRAW;
        else {
            states_after(state, [&](const State* after) {
                int to = after ? numbers.get(*after) : 0;
                if (to < 0) numbers.put(*after, to = states.size()), states.push_back(*after), values.push_back(DRAW), unrefuted.push_back(0), last_arrow.push_back(-1);
                arrows.push_back({from, last_arrow[to]}), last_arrow[to] = arrows.size() - 1, unrefuted[from]++;
                return false;
            });
            if (unrefuted[from] == 0) values[from] = STUCK;
        }
        if (values[from] != DRAW) settled.push({values[from], from});
    }
    while (!settled.empty()) {
        auto [value, to] = settled.top();
        settled.pop();
        for (int arrow = last_arrow[to]; arrow >= 0; arrow = arrows[arrow].second) {
            int from = arrows[arrow].first;
            if (values[from] == DRAW && (value % 4 == LOSS || --unrefuted[from] == 0)) settled.push({values[from] = (value ^ WIN) + step, from});
        }
    }
    for (size_t i = 1; i < states.size(); i++) memo.put(states[i], values[i]);
}

// part: searched outcomes
// Search stops at the first winning move. Where it meets a loop, retrograde analysis takes over.
Memo<State, signed char> outcomes;
int searched(const Move& sum) {
    if (sum.count == 0) return STUCK;
    return dive(outcomes, state_of(sum), (signed char)LOSS, [](const State& state, auto look) -> signed char {
        if (const char* result = verdict_at(state)) return *result == 'w' ? WIN : *result == 'l' ? LOSS : DRAW;
        int best = -1, unknown = 0;
        bool loops = false;
        states_after(state, [&](const State* after) {
            int value = after ? look(*after) : STUCK;
            if (value >= 0) best = max(best, WIN - value);
            else if (value == outcomes.OPEN) loops = true;
            else unknown++;
            // One of these may win, and spare the listing of a vast number of others.
            return best == WIN || unknown == 4096;
        });
        if (best == WIN) return WIN;
        if (loops) return retrograde(outcomes, state, 0), outcomes.get(state);
        return unknown ? outcomes.UNKNOWN : best < 0 ? STUCK : best;
    });
}

// part: remoteness_of remotenesses
// How many moves play lasts when the winner hurries and the loser delays, or -1 for a draw.
Memo<State, int> remotenesses;
int remoteness_of(const Move& sum) {
    if (sum.count == 0) return 0;
    State state = state_of(sum);
    if (remotenesses.get(state) < 0) retrograde(remotenesses, state, 4);
    return remotenesses.get(state) == DRAW ? -1 : remotenesses.get(state) / 4;
}
