//! The C++ that a program may need beside the game's own. A part is copied only if the program uses one of its names.

use std::collections::HashSet;
use std::sync::LazyLock;

use itertools::Itertools;

use crate::{snippets, words};

const MARKER: &str = "// part: ";
const OVERFLOW: &str = include_str!("runtime/overflow.cpp");
const NARROW: &str = include_str!("runtime/narrow.cpp");
const WIDE: &str = include_str!("runtime/wide.cpp");
const SEARCH: &str = include_str!("runtime/search.cpp");
const LIBRARY: [&str; 7] = [
    include_str!("runtime/integers.cpp"),
    include_str!("runtime/values.cpp"),
    include_str!("runtime/collections.cpp"),
    include_str!("runtime/text.cpp"),
    include_str!("runtime/trees.cpp"),
    include_str!("runtime/positions.cpp"),
    include_str!("runtime/input.cpp"),
];

/// C++'s keywords, common macros, and the names that a translation uses beside those of the parts.
const RESERVED: &str = "alignas alignof and_eq asm auto bitand bitor bool case catch char char8_t char16_t char32_t \
    co_await co_return co_yield compl concept const const_cast consteval constexpr constinit decltype default delete \
    do double dynamic_cast enum explicit export extern false float friend goto inline int long mutable namespace new \
    noexcept not_eq nullptr operator or_eq private protected public register reinterpret_cast requires short signed \
    sizeof static static_assert static_cast struct switch template this thread_local throw true typedef typeid \
    typename typeof union unsigned using virtual void volatile wchar_t xor xor_eq \
    errno stdin stdout stderr linux unix i386 WIN32 NULL EOF BUFSIZ NAN INFINITY HUGE_VAL RAND_MAX PATH_MAX NAME_MAX \
    INT_MAX INT_MIN LONG_MAX LONG_MIN LLONG_MAX LLONG_MIN SIZE_MAX DOMAIN OVERFLOW M_PI M_E alloca offsetof \
    game main std min max sort vector array set tuple pair string abort cin cout cerr ios sqrt log log2 log10 floorl \
    ceill rintl tolower toupper isdigit isalpha isspace islower isupper Position Play play given yielded State STUCK \
    result_at moves_at is_over_at";

static TAKEN: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    let parts = LIBRARY.into_iter().chain([OVERFLOW, WIDE, SEARCH]).flat_map(|file| snippets::parts(file, MARKER));
    parts.flat_map(|(names, _)| names.split_whitespace()).chain(RESERVED.split_whitespace()).collect()
});

/// A Python name as C++ can spell it.
pub fn spelling(name: &str) -> String {
    let name: String = name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
    let name = Some(name.trim_start_matches('_')).filter(|name| name.starts_with(char::is_alphabetic)).unwrap_or("v");
    if TAKEN.contains(name) { format!("{name}_") } else { name.into() }
}

/// The names in some code, outside its comments and strings.
pub fn names_in(code: &str) -> HashSet<String> {
    let (mut bare, mut letters) = (String::new(), code.chars().peekable());
    while let Some(letter) = letters.next() {
        match letter {
            '/' if letters.peek() == Some(&'/') => while letters.next_if(|&next| next != '\n').is_some() {},
            '"' | '\'' => {
                while let Some(next) = letters.next().filter(|&next| next != letter) {
                    letters.next_if(|_| next == '\\');
                }
                bare.push(' ');
            }
            // A member is not the part of that name.
            '.' => while letters.next_if(|&next| next.is_alphanumeric() || next == '_').is_some() {},
            _ => bare.push(letter),
        }
    }
    words(&bare)
}

/// The parts that `used` names or that those use, in order. Their own names are added to `used`.
fn pick(files: &[&'static str], used: &mut HashSet<String>) -> String {
    let parts = files.iter().flat_map(|file| snippets::parts(file, MARKER)).collect_vec();
    let mut picked = Vec::new();
    for (names, text) in parts.into_iter().rev() {
        if names.split_whitespace().any(|name| used.contains(name)) {
            used.extend(names_in(text));
            picked.push(text);
        }
    }
    picked.into_iter().rev().flat_map(|text| [text, "\n\n"]).collect()
}

pub fn solvers(used: &mut HashSet<String>) -> String {
    pick(&[SEARCH], used)
}

pub fn library(is_wide: bool, used: &mut HashSet<String>) -> String {
    pick(&[&[OVERFLOW, if is_wide { WIDE } else { NARROW }], &LIBRARY[..]].concat(), used)
}

pub fn includes(used: &HashSet<String>) -> String {
    let headers = [
        ("algorithm", "sort stable_sort reverse equal min max min_element max_element all_of any_of"),
        ("array", "array"),
        ("cassert", "assert"),
        ("cctype", "isdigit isalpha isspace isprint islower tolower toupper"),
        ("climits", "LLONG_MIN"),
        ("cmath", "sqrt fmod pow fabsl log log2 log10 HUGE_VAL"),
        ("cstdlib", "abort llabs strtod"),
        ("cstring", "memcpy strchr"),
        ("functional", "function greater"),
        ("iostream", "cout"),
        ("limits", "numeric_limits"),
        ("map", "map"),
        ("memory", "shared_ptr"),
        ("numeric", "accumulate"),
        ("queue", "priority_queue"),
        ("set", "set"),
        ("sstream", "stringstream"),
        ("string", "string"),
        ("string_view", "string_view"),
        ("tuple", "tuple"),
        ("unordered_map", "unordered_map"),
        ("vector", "vector"),
    ];
    let needed = headers.into_iter().filter(|(_, names)| names.split(' ').any(|name| used.contains(name)));
    needed.flat_map(|(header, _)| ["#include <", header, ">\n"]).collect()
}
