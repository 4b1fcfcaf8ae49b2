// Strings, which hold ASCII alone.

// part: str
string str(const Val& v = "", bool is_quoted = false) {
    if (v.kind == Kind::None) return "None";
    if (v.is_int()) return v.kind == Kind::Int ? digits_of(v.n) : v.n != 0 ? "True" : "False";
    if (v.kind == Kind::Str) {
        for (char c : is_quoted ? v->text : "") require(isprint(c) && c != '\'' && c != '\\');
        return is_quoted ? "'" + v->text + "'" : v->text;
    }
    require(v.is_row());
    string text;
    for (const Val& item : v->items) text += (text.empty() ? "" : ", ") + str(item, true);
    return v.kind == Kind::List ? "[" + text + "]" : "(" + text + (v->items.size() == 1 ? ",)" : ")");
}

// part: formatted
// A specification is [[fill]align][#][0][width][b, o, d, x or s].
Val formatted(const Val& v, const Val& specification = "") {
    const char* rest = specification->text.c_str();
    if (!*rest) return str(v);
    char fill = 0, align = 0;
    if (rest[1] && strchr("<>^", rest[1])) fill = *rest++;
    if (strchr("<>^", *rest)) align = *rest++;
    bool has_prefix = *rest == '#' && rest++, has_zeros = *rest == '0';
    long long width = 0;
    while (isdigit(*rest)) width = 10 * width + *rest++ - '0';
    require((!*rest || (strchr("bodxs", *rest) && !rest[1])) && (v.is_int() || v.kind == Kind::Str));
    int base = *rest == 'b' ? 2 : *rest == 'o' ? 8 : *rest == 'x' ? 16 : 10;
    string sign = string(v.n < 0 ? "-" : "") + (has_prefix && base != 10 ? string{'0', *rest} : "");
    string body = v.is_int() ? digits_of(v.n, base).substr(v.n < 0) : v->text;
    string margin(max(width - (long long)(sign + body).size(), 0LL), fill ? fill : has_zeros ? '0' : ' ');
    if (!align && has_zeros && v.is_int()) return sign + margin + body;
    size_t left = align == '^' ? margin.size() / 2 : align == '>' || (!align && v.is_int()) ? margin.size() : 0;
    return margin.substr(0, left) + sign + body + margin.substr(left);
}

// part: to_int
Int to_int(const Val& v = 0, const Val& base = 10) {
    if (v.is_number()) return rounded(v, truncl);
    Int n = 0;
    bool is_negative = v->text[0] == '-';
    for (char c : v->text.substr(is_negative || v->text[0] == '+')) {
        int digit = isdigit(c) ? c - '0' : isalpha(c) ? tolower(c) - 'a' + 10 : 99;
        require(digit < base.n);
        n = checked_add(checked_mul(n, base.n), is_negative ? -digit : digit);
    }
    return n;
}

// part: to_float
Val to_float(const Val& v = 0) { return float_of(v.is_number() ? double(v.number()) : strtod(v->text.c_str(), nullptr)); }

// part: ord
Int ord(const Val& letter) { return letter->text.at(0); }

// part: chr
Val chr(Int code) { return require(0 <= code && code < 128), string(1, char((long long)code)); }

// part: joined
Val joined(const Val& separator, const Val& pieces) {
    string text;
    size_t count = 0;
    for (Val piece : each<Val>(pieces)) (text += count++ ? separator->text : "") += piece->text;
    return text;
}

// part: split_text
Val split_text(const Val& v, const Val& separator = None, const Val& most = -1) {
    const string& text = v->text;
    const char* spaces = " \t\n\r\v\f\x1c\x1d\x1e\x1f";
    Vals pieces;
    for (size_t from = 0; separator.object || (from = text.find_first_not_of(spaces, from)) != string::npos;) {
        size_t to = separator.object ? text.find(separator->text, from) : text.find_first_of(spaces, from);
        if (most.n == Int(pieces.size())) to = string::npos;
        pieces.push_back(text.substr(from, to - from));
        if (to == string::npos) break;
        from = to + (separator.object ? separator->text.size() : 1);
    }
    return list_of(pieces);
}

// part: replaced
Val replaced(const Val& v, const Val& old, const Val& fresh, const Val& most = -1) {
    return require(len(old) != 0), joined(fresh, split_text(v, old, most));
}

// part: stripped
// `sides` has 1 for the left and 2 for the right.
Val stripped(int sides, const Val& v, const Val& letters = None) {
    string unwanted = letters.object ? letters->text : " \t\n\r\v\f\x1c\x1d\x1e\x1f", text = v->text;
    if (sides & 2) text.erase(text.find_last_not_of(unwanted) + 1);
    return sides & 1 ? text.erase(0, text.find_first_not_of(unwanted)) : text;
}

// part: find_last
Int find_last(const Val& v, const Val& part, const Val& from = None, const Val& to = None) {
    Int last = -1;
    for (Int i = find_in(v, part, from, to); i >= 0; i = find_in(v, part, i + 1, to)) last = i;
    return last;
}

// part: has_end
bool has_end(bool is_start, const Val& v, const Val& ends, const Val& from = None, const Val& to = None) {
    long long size = v->text.size(), first = clamped(from, size, 0), last = clamped(to, size, size);
    for (const Val& end : ends.is_row() ? ends->items : Vals{ends}) {
        long long width = end->text.size();
        if (from.n <= size && first + width <= last && v->text.compare(is_start ? first : last - width, width, end->text) == 0) return true;
    }
    return false;
}

// part: recased
Val recased(const Val& v, int (*rule)(int)) {
    string text = v->text;
    for (char& c : text) c = rule(c);
    return text;
}

// part: is_made_of
bool is_made_of(const Val& v, int (*test)(int)) { return len(v) != 0 && all_of(v->text.begin(), v->text.end(), test); }

// part: is_in_case
bool is_in_case(const Val& v, int (*own)(int), int (*other)(int)) {
    return any_of(v->text.begin(), v->text.end(), own) && none_of(v->text.begin(), v->text.end(), other);
}

// part: line_of
// A list or a tuple is printed with spaces between its items.
string line_of(const Val& v) {
    if (!v.is_row()) return str(v);
    string line;
    for (size_t i = 0; i < v->items.size(); i++) (line += i ? " " : "") += str(v->items[i]);
    return line;
}

// part: lines_of
string lines_of(const Val& v) {
    if (v.kind != Kind::Iterator) return line_of(v);
    string lines;
    size_t count = 0;
    for (Val line : each<Val>(v)) (lines += count++ ? "\n" : "") += line_of(line);
    return lines;
}
